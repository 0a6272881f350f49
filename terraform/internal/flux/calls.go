package flux

import (
	"cmp"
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

// OutlineOf accepts any text, since the server stores scripts that do not parse.
func OutlineOf(script string) (outline Outline) {
	tokens := tokenize(script)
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
			if next := at(i + 2); next == "" || next == "," || next == ")" || next == "}" {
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
