package check

import (
	"bytes"
	"fmt"
	"reflect"
	"strconv"
	"strings"
)

// Decoded JSON takes many times the memory of its text. So the text is first compared with the type that it is to fill,
// and what no engine writes is refused before any of it is decoded.

const (
	mostEntries = 500_000
	mostDepth   = 256
	// longestName is for a required field, all of which are names or keywords.
	longestName   = 64 << 10
	longestNumber = 1000
	// An engine's plan takes more than twice as many bytes for each value. A small plan may have freeValues regardless.
	bytesPerValue = 8
	freeValues    = 100_000
)

// shape walks a text beside a type.
type shape struct {
	cursor
	// budget is the number of values that may still come.
	budget int
	fields map[reflect.Type][]field
}

// field is one of a struct. With the tag `plan:"required"`, it must be a text that is not empty.
type field struct {
	name     []byte
	holds    reflect.Type
	required bool
}

// misfit names the innermost field that the text does not fit. It quotes nothing, since a plan holds secrets.
type misfit struct{ field, why string }

func (m *misfit) Error() string {
	return fmt.Sprintf("the input's %q is not as Pulumi, Terraform or OpenTofu writes it: %s", m.field, m.why)
}

// checkShape takes valid JSON.
func checkShape(text []byte, document reflect.Type) error {
	s := shape{
		cursor: cursor{text: text},
		budget: freeValues + len(text)/bytesPerValue,
		fields: map[reflect.Type][]field{},
	}
	if problem := s.value(document, 0); problem != nil {
		return problem
	}
	return nil
}

func (s *shape) value(t reflect.Type, depth int) *misfit {
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	s.budget--
	start := s.peek()
	switch {
	case s.budget < 0:
		return &misfit{why: "it has too many values for its size"}
	case depth > mostDepth:
		return &misfit{why: "it is nested too deeply"}
	case t == reflect.TypeFor[ignored]():
		s.skip()
		return nil
	case !fits(t.Kind(), start):
		return &misfit{why: "it has a value of another type"}
	case start == '{' && t.Kind() == reflect.Struct:
		return s.object(t, depth)
	case start == '{' || start == '[':
		return s.collection(t, depth)
	}
	scalar := s.skip()
	if startsNumber(start) && !isFinite(scalar) {
		return &misfit{why: "it has a number that is out of range"}
	}
	return nil
}

// fits tells whether a value that starts with a byte can be decoded into a kind of type.
func fits(kind reflect.Kind, start byte) bool {
	if kind == reflect.Interface {
		return true
	}
	switch start {
	case 'n':
		return true
	case 't', 'f':
		return kind == reflect.Bool
	case '"':
		return kind == reflect.String
	case '[':
		return kind == reflect.Slice
	case '{':
		return kind == reflect.Map || kind == reflect.Struct
	}
	return kind == reflect.Float64
}

func startsNumber(start byte) bool { return start == '-' || '0' <= start && start <= '9' }

func isFinite(number []byte) bool {
	if len(number) > longestNumber {
		return false
	}
	_, err := strconv.ParseFloat(string(number), 64)
	return err == nil
}

func (s *shape) collection(t reflect.Type, depth int) *misfit {
	if t.Kind() != reflect.Interface {
		t = t.Elem()
	}
	count := 0
	for range s.entries() {
		count++
		if count > mostEntries {
			return &misfit{why: "it has too many entries"}
		}
		if t.Kind() == reflect.Struct && s.peek() == 'n' {
			return &misfit{why: "an entry is null"}
		}
		if problem := s.value(t, depth+1); problem != nil {
			return problem
		}
	}
	return nil
}

func (s *shape) object(t reflect.Type, depth int) *misfit {
	fields := s.fieldsOf(t)
	var given uint64
	for key := range s.entries() {
		at := indexOf(fields, key)
		if at < 0 {
			s.skip()
			continue
		}
		given |= 1 << at
		if problem := s.field(fields[at], depth); problem != nil {
			return problem
		}
	}
	for at, f := range fields {
		if f.required && given&(1<<at) == 0 {
			return &misfit{string(f.name), "it is missing"}
		}
	}
	return nil
}

func (s *shape) field(f field, depth int) *misfit {
	start := s.peek()
	from := s.at
	problem := s.value(f.holds, depth+1)
	length := s.at - from - len(`""`)
	if problem == nil && f.required && (start != '"' || length == 0 || length > longestName) {
		problem = &misfit{why: "it is empty, or too long"}
	}
	if problem != nil && problem.field == "" {
		problem.field = string(f.name)
	}
	return problem
}

// indexOf ignores case, as encoding/json does.
func indexOf(fields []field, key []byte) int {
	for at, f := range fields {
		if bytes.EqualFold(f.name, key) {
			return at
		}
	}
	return -1
}

func (s *shape) fieldsOf(t reflect.Type) []field {
	if fields, known := s.fields[t]; known {
		return fields
	}
	var fields []field
	for _, f := range reflect.VisibleFields(t) {
		name, tagged := f.Tag.Lookup("json")
		if !tagged {
			name = strings.ToLower(f.Name)
		}
		if f.IsExported() {
			fields = append(fields, field{[]byte(name), f.Type, f.Tag.Get("plan") == "required"})
		}
	}
	s.fields[t] = fields
	return fields
}
