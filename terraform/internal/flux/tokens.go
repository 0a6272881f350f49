package flux

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

var (
	// A comment, a string, a regular expression with the sign that tells it from a division, a word, or any other sign.
	token = regexp.MustCompile(
		`//.*|"(?s:\\.|[^"\\])*"|[~=:(,\[]\s*/(?:\\.|[^/\\\n])+/|[\pL\pN_]+(?:\.[\pL_][\pL\pN_]*)*|\S`,
	)
	escape        = regexp.MustCompile(`\\(?:x[[:xdigit:]]{2}|.)`)
	interpolation = regexp.MustCompile(`(?:^|[^\\])(?:\\\\)*\$\{`)
)

// literal is nil for any other token, and for a string whose value is computed.
func literal(token string) *string {
	if len(token) < 2 || token[0] != '"' || token[len(token)-1] != '"' || interpolation.MatchString(token) {
		return nil
	}
	return new(escape.ReplaceAllStringFunc(token[1:len(token)-1], func(sequence string) string {
		if text, err := strconv.Unquote(`"` + sequence + `"`); err == nil {
			return text
		}
		return sequence[1:]
	}))
}

// tokenize leaves comments out. Flux's own parser needs cgo, and this is enough to find statements and arguments.
func tokenize(script string) []string {
	return slices.DeleteFunc(token.FindAllString(script, -1), func(t string) bool { return strings.HasPrefix(t, "//") })
}

// text reads source that is one string literal and interpolates nothing.
func text(source string) (value string, plain bool) {
	if value := literal(source); value != nil && len(tokenize(source)) == 1 {
		return *value, true
	}
	return "", false
}
