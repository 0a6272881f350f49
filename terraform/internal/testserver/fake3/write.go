package fake3

import (
	"fmt"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"time"
)

var (
	// One line of line protocol: the table, its tags, its fields and an optional time.
	linePattern = regexp.MustCompile(`^((?:\\.|[^ ,\\])+)((?:\\.|[^ \\])*) ((?:\\.|[^ \\])+)(?: (-?[0-9]+))?$`)
	pairPattern = regexp.MustCompile(`((?:\\.|[^,=\\])+)=((?:\\.|[^,\\])+)`)
	unescape    = strings.NewReplacer(`\ `, " ", `\,`, ",", `\=`, "=", `\\`, `\`).Replace
)

// write keeps the columns and the time of each point, but no values. Times are in seconds. Of a refused line it
// keeps the columns before the fault, as the server does.
func (s *Server) write(r request) reply {
	d := s.ensureDatabase(r.parameter("db"))
	var tables []string
	for index, line := range strings.Split(strings.TrimSpace(r.text), "\n") {
		if problem := d.writeLine(line); problem != "" {
			line = strings.ReplaceAll(line, `"`, "")
			return reply{http.StatusBadRequest, object{
				"error": "partial write of line protocol occurred",
				"data":  []object{{"error_message": problem, "line_number": index + 1, "original_line": line[:min(len(line), 20)]}},
			}}
		}
		s.linesWritten[d.name]++
		tables = append(tables, unescape(linePattern.FindStringSubmatch(line)[1]))
	}
	s.wrote(d, tables)
	return noContent
}

func (d *database) writeLine(line string) (problem string) {
	parts := linePattern.FindStringSubmatch(line)
	if parts == nil {
		return "the fake cannot parse this line"
	}
	t := d.table(unescape(parts[1]))
	if t == nil {
		t = newTable(unescape(parts[1]))
		d.tables = append(d.tables, t)
	}
	tags := pairPattern.FindAllStringSubmatch(parts[2], -1)
	for i, pair := range append(tags, pairPattern.FindAllStringSubmatch(parts[3], -1)...) {
		name, kind := unescape(pair[1]), "tag"
		if i >= len(tags) {
			kind = fieldKind(pair[2])
		}
		if t.columns[name] == "" {
			t.addColumn(name, kind)
		} else if t.columns[name] != kind {
			return fmt.Sprintf("invalid column type for column '%s', expected %s, got %s", name, columnType(t.columns[name]), columnType(kind))
		}
	}
	at := time.Now()
	if seconds, err := strconv.ParseInt(parts[4], 10, 64); err == nil {
		at = time.Unix(seconds, 0)
	}
	t.points = append(t.points, at)
	return ""
}

func fieldKind(value string) string {
	switch value[len(value)-1] {
	case '"':
		return "string"
	case 'i':
		return "integer"
	case 'u':
		return "uinteger"
	case 'e', 't', 'f':
		return "boolean"
	}
	return "float"
}
