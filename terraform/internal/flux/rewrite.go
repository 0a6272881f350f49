package flux

import (
	"slices"
	"strings"
)

// SplitImports returns a script's imports, their paths, and the statements that follow.
func SplitImports(script string) (imports string, paths []string, body string) {
	rest, end := wordsOf(script), 0
	for len(rest) > 2 && rest[0].text == "import" {
		path := rest[1]
		rest = rest[2:]
		if IsIdentifier(path.text) {
			path, rest = rest[0], rest[1:]
		}
		name, _ := text(path.text)
		paths, end = append(paths, name), path.end
	}
	return script[:end], paths, script[end:]
}

// WithProperty gives a new value, as Flux source, to each argument and each property of a record that has the name.
func WithProperty(script, name, value string) string {
	words := wordsOf(script)
	var edits []edit
	for i := 0; i+2 < len(words); i++ {
		if strings.Trim(words[i].text, `"`) != name || words[i+1].text != ":" {
			continue
		}
		length := lengthOfValue(words[i+2:])
		if length > 0 {
			edits = append(edits, edit{words[i+2].start, words[i+1+length].end, value})
			i += 1 + length
		}
	}
	return edited(script, edits)
}

// WithDefault adds an argument to each call of the function that lacks it.
func WithDefault(script, function, name, value string) string {
	words := wordsOf(script)
	var edits []edit
	for i, w := range words {
		if w.text != function {
			continue
		}
		call := words[i : i+lengthOfCall(words[i:])]
		if len(call) > 0 && !slices.ContainsFunc(call, func(w word) bool { return w.text == name }) {
			inside := call[1].start + 1
			edits = append(edits, edit{inside, inside, name + ": " + value + ", "})
		}
	}
	return edited(script, edits)
}

// WithoutStage takes each call of the function out of its pipeline.
func WithoutStage(script, function string) string {
	words := wordsOf(script)
	var edits []edit
	for i := 2; i < len(words); i++ {
		if words[i-2].text != "|" || words[i-1].text != ">" || words[i].text != function {
			continue
		}
		if length := lengthOfCall(words[i:]); length > 0 {
			edits = append(edits, edit{words[i-2].start, words[i+length-1].end, ""})
			i += length
		}
	}
	return edited(script, edits)
}

// lengthOfValue counts the words up to the comma or the bracket that ends an expression.
func lengthOfValue(words []word) int {
	depth := 0
	for i, w := range words {
		switch sign := w.text[:1]; {
		case depth == 0 && slices.Contains([]string{",", ")", "]", "}"}, sign):
			return i
		case slices.Contains([]string{"(", "[", "{"}, sign):
			depth++
		case slices.Contains([]string{")", "]", "}"}, sign):
			depth--
		}
	}
	return 0
}

// edit puts a text in the place of some bytes of a script.
type edit struct {
	start, end int
	text       string
}

// edited takes edits that are in order, and apart.
func edited(script string, edits []edit) string {
	for _, e := range slices.Backward(edits) {
		script = script[:e.start] + e.text + script[e.end:]
	}
	return script
}
