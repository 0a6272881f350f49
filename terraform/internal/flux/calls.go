package flux

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"
)

// Outline is what a script's text shows of the names that it uses, without running it.
type Outline struct {
	// Calls holds the named arguments of each call, and the properties of each record.
	Calls []Arguments
	// Texts are the values of all string literals.
	Texts []string
	// Members are the selections such as v.host, as they are written.
	Members []string
}

// Arguments are nil where the value is anything but a string literal, or a name that is assigned one.
type Arguments map[string]*string

// Text is empty for an argument that is missing or computed.
func (a Arguments) Text(name string) string { return *cmp.Or(a[name], new("")) }

// A regular expression can hold quotes and brackets, and is told from a division by what precedes it.
var token = regexp.MustCompile(`//.*|"(?s:\\.|[^"\\])*"|(?:=~|!~|[:=])\s*/(?:\\.|[^/\\\n])+/|[\pL_][\pL\pN_]*(?:\.[\pL_][\pL\pN_]*)*|\S`)

// OutlineOf accepts any text, since the server stores scripts that do not parse.
func OutlineOf(script string) (outline Outline) {
	var tokens []string
	for _, t := range token.FindAllString(script, -1) {
		if !strings.HasPrefix(t, "//") {
			tokens = append(tokens, t)
		}
	}
	at := func(i int) string {
		if i < 0 || i >= len(tokens) {
			return ""
		}
		return tokens[i]
	}
	assigned, open := map[string]*string{}, []Arguments{{}}
	for i, t := range tokens {
		switch {
		case t == "(" || t == "{":
			open = append(open, Arguments{})
		case (t == ")" || t == "}") && len(open) > 1:
			outline.Calls, open = append(outline.Calls, open[len(open)-1]), open[:len(open)-1]
		case t == ":":
			var value *string
			if strings.Contains(",)}", at(i+2)) {
				value = cmp.Or(literal(at(i+1)), assigned[at(i+1)])
			}
			open[len(open)-1][at(i-1)] = value
		case t == "=" && len(open) == 1 && at(i+2) != "+":
			assigned[at(i-1)] = literal(at(i + 1))
		case literal(t) != nil:
			outline.Texts = append(outline.Texts, *literal(t))
		case t[0] != '"' && strings.Contains(t, "."):
			outline.Members = append(outline.Members, t)
		}
	}
	return outline
}

var (
	escape        = regexp.MustCompile(`\\(?:x[[:xdigit:]]{2}|.)`)
	interpolation = regexp.MustCompile(`(?:^|[^\\])(?:\\\\)*\$\{`)
)

// literal is nil for any other token, and for a string whose value is computed.
func literal(token string) *string {
	if len(token) < 2 || token[0] != '"' || interpolation.MatchString(token) {
		return nil
	}
	return new(escape.ReplaceAllStringFunc(token[1:len(token)-1], func(sequence string) string {
		if text, err := strconv.Unquote(`"` + sequence + `"`); err == nil {
			return text
		}
		return sequence[1:]
	}))
}
