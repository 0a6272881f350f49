// Package lineprotocol writes and reads points as the servers take them. The libraries for that know only the escapes
// of InfluxDB 1 and 2, where a backslash in a name stands for itself. InfluxDB 3 wants it doubled.
package lineprotocol

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// A Point's fields are of the types float64, int64, uint64, bool and string. Its time is in nanoseconds.
type Point struct {
	Measurement string
	Tags        map[string]string
	Fields      map[string]any
	At          int64
}

// A Dialect is one generation's way to escape names.
type Dialect struct {
	measurement, key *strings.Replacer
	// unspellable are the characters for which it has no escape, and misread the pairs that end a field's name early.
	unspellable string
	misread     []string
	onlyUTF8    bool
}

var (
	// V1 serves InfluxDB 2 as well.
	V1 = Dialect{
		measurement: escaping(", "), key: escaping(", ="), unspellable: "\n", misread: []string{`\,`, `\ `, `\=`, `\"`},
	}
	V3 = Dialect{measurement: escaping(`, \`), key: escaping(`, =\`), unspellable: "\n\t", onlyUTF8: true}

	inString = escaping(`"\`)
)

func escaping(characters string) *strings.Replacer {
	var pairs []string
	for _, character := range characters {
		pairs = append(pairs, string(character), `\`+string(character))
	}
	return strings.NewReplacer(pairs...)
}

// Line has no line break at its end.
func (d Dialect) Line(p Point) string {
	var line strings.Builder
	line.WriteString(d.measurement.Replace(p.Measurement))
	for _, key := range slices.Sorted(maps.Keys(p.Tags)) {
		line.WriteString("," + d.key.Replace(key) + "=" + d.key.Replace(p.Tags[key]))
	}
	separator := " "
	for _, key := range slices.Sorted(maps.Keys(p.Fields)) {
		line.WriteString(separator + d.key.Replace(key) + "=" + literal(p.Fields[key]))
		separator = ","
	}
	return line.String() + " " + strconv.FormatInt(p.At, 10)
}

func literal(value any) string {
	switch value := value.(type) {
	case int64:
		return strconv.FormatInt(value, 10) + "i"
	case uint64:
		return strconv.FormatUint(value, 10) + "u"
	case string:
		return `"` + inString.Replace(value) + `"`
	}
	return fmt.Sprint(value)
}

// Batches joins lines into bodies that every server takes with its default limits.
func Batches(lines []string) (bodies [][]byte) {
	const batchBytes = 4 << 20
	for _, line := range lines {
		if len(bodies) == 0 || len(bodies[len(bodies)-1]) >= batchBytes {
			bodies = append(bodies, nil)
		}
		body := &bodies[len(bodies)-1]
		*body = append(append(*body, line...), '\n')
	}
	return bodies
}

// ParseV3 undoes V3.Line.
func ParseV3(line string) (Point, error) {
	p := Point{Tags: map[string]string{}, Fields: map[string]any{}}
	s := &scanner{rest: line}
	p.Measurement = s.until(", ")
	for s.ended == ',' {
		key := s.until("=")
		p.Tags[key] = s.until(", ")
	}
	for more := true; more; more = s.ended == ',' {
		key := s.until("=")
		value, err := s.value()
		if err != nil {
			return p, fmt.Errorf("the field %q of %q has no value: %w", key, p.Measurement, err)
		}
		p.Fields[key] = value
	}
	var err error
	p.At, err = strconv.ParseInt(s.rest, 10, 64)
	return p, err
}

type scanner struct {
	rest string
	// ended is the character at which the last piece ended, or zero at the end of the line.
	ended byte
}

// until returns the text before the next of the characters that has no backslash, without its escapes.
func (s *scanner) until(characters string) string {
	var piece strings.Builder
	for i := 0; i < len(s.rest); i++ {
		if strings.IndexByte(characters, s.rest[i]) >= 0 {
			s.ended, s.rest = s.rest[i], s.rest[i+1:]
			return piece.String()
		}
		if s.rest[i] == '\\' && i+1 < len(s.rest) {
			i++
		}
		piece.WriteByte(s.rest[i])
	}
	s.ended, s.rest = 0, ""
	return piece.String()
}

func (s *scanner) value() (any, error) {
	if inside, quoted := strings.CutPrefix(s.rest, `"`); quoted {
		s.rest = inside
		text := s.until(`"`)
		s.until(", ")
		return text, nil
	}
	text := s.until(", ")
	switch {
	case text == "true" || text == "false":
		return text == "true", nil
	case strings.HasSuffix(text, "i"):
		return strconv.ParseInt(strings.TrimSuffix(text, "i"), 10, 64)
	case strings.HasSuffix(text, "u"):
		return strconv.ParseUint(strings.TrimSuffix(text, "u"), 10, 64)
	}
	return strconv.ParseFloat(text, 64)
}
