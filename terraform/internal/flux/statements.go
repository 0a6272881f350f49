package flux

import (
	"slices"
	"strings"
)

// An expression is a row of tokens.
type expression []string

// A call has its arguments by name.
type call struct {
	name      string
	arguments map[string]expression
}

// A simpleScript has nothing but imports, options, assignments and pipelines.
type simpleScript struct {
	// values has what each name stands for, a record's properties as "task.every".
	values map[string]expression
	// streams are the pipelines that have a name, and pipelines are all of them. Each begins with a call.
	streams   map[string][]call
	pipelines [][]call
	options   []string
}

// readSimple is false for a script that holds anything else, such as a function of its own.
func readSimple(script string) (simpleScript, bool) {
	s := simpleScript{values: map[string]expression{}, streams: map[string][]call{}}
	for rest := expression(tokenize(script)); len(rest) > 0; {
		length := s.readStatement(rest)
		if length == 0 {
			return s, false
		}
		rest = rest[length:]
	}
	return s, true
}

// readStatement returns how many tokens it has read, which is none if it could not.
func (s *simpleScript) readStatement(e expression) int {
	switch {
	case e.startsWith("import") && len(e) > 1 && literal(e[1]) != nil:
		return 2
	case e.startsWith("option") && len(e) > 1:
		s.options = append(s.options, e[1])
		return plus(1, s.readStatement(e[1:]))
	case len(e) > 2 && e[1] == "=":
		return plus(2, s.readAssignment(e[0], e[2:]))
	}
	_, length := s.readPipeline(e)
	return length
}

// plus keeps a length of zero, which stands for a failure.
func plus(read, length int) int {
	if length == 0 {
		return 0
	}
	return read + length
}

func (s *simpleScript) readAssignment(name string, e expression) int {
	if e.startsWith("{") {
		properties, length := e.enclosed()
		for key, value := range properties {
			s.values[name+"."+key] = s.resolve(value)
		}
		return length
	}
	if calls, length := s.readPipeline(e); length > 0 {
		s.streams[name] = calls
		return length
	}
	length := 1
	if e.startsWith("-") && len(e) > 1 {
		length = 2
	}
	s.values[name] = s.resolve(e[:length])
	return length
}

func (s *simpleScript) readPipeline(e expression) (calls []call, length int) {
	if named, isStream := s.streams[e[0]]; isStream {
		calls, length = slices.Clone(named), 1
	}
	for length == 0 || e[length:].startsWith("|", ">") {
		start := plus(2, length)
		if len(e) < start+2 || !isName(e[start]) || e[start+1] != "(" {
			return nil, 0
		}
		arguments, size := e[start+1:].enclosed()
		if size == 0 {
			return nil, 0
		}
		for name, value := range arguments {
			arguments[name] = s.resolve(value)
		}
		calls, length = append(calls, call{e[start], arguments}), start+1+size
	}
	s.pipelines = append(s.pipelines, calls)
	return calls, length
}

// resolve puts its value in the place of each name that has one.
func (s *simpleScript) resolve(e expression) (resolved expression) {
	for i, t := range e {
		value, known := s.values[t]
		if !known || e[i+1:].startsWith(":") {
			value = expression{t}
		}
		resolved = append(resolved, value...)
	}
	return resolved
}

func (e expression) startsWith(tokens ...string) bool {
	return len(e) >= len(tokens) && slices.Equal(e[:len(tokens)], tokens)
}

func (e expression) String() string { return strings.Join(e, "") }

// text is empty for anything but one string literal.
func (e expression) text() string {
	if len(e) != 1 || literal(e[0]) == nil {
		return ""
	}
	return *literal(e[0])
}

// depths has the number of brackets that are open after each token.
func (e expression) depths() []int {
	depths, depth := make([]int, len(e)), 0
	for i, t := range e {
		switch t[0] {
		case '(', '[', '{':
			depth++
		case ')', ']', '}':
			depth--
		}
		depths[i] = depth
	}
	return depths
}

// split cuts at each separator that is not within brackets.
func (e expression) split(separator string) (parts []expression) {
	start := 0
	for i, depth := range e.depths() {
		if depth == 0 && e[i] == separator {
			parts, start = append(parts, e[start:i]), i+1
		}
	}
	return append(parts, e[start:])
}

// enclosed reads the named values between an opening bracket and its match. The length is zero if it cannot.
func (e expression) enclosed() (values map[string]expression, length int) {
	end := slices.Index(e.depths(), 0)
	if end < 1 {
		return nil, 0
	}
	values = map[string]expression{}
	for _, part := range e[1:end].split(",") {
		switch {
		case len(part) > 2 && part[1] == ":":
			values[strings.Trim(part[0], `"`)] = part[2:]
		case len(part) > 0:
			return nil, 0
		}
	}
	return values, end + 1
}

// bare is without the parentheses that stand round all of it.
func (e expression) bare() expression {
	for e.startsWith("(") && slices.Index(e.depths(), 0) == len(e)-1 {
		e = e[1 : len(e)-1]
	}
	return e
}
