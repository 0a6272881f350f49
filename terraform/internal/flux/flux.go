// Package flux writes users' text into Flux scripts so that it stays text, and reads what a script shows without being
// run.
package flux

import (
	"fmt"
	"strings"
)

// String is the Flux string literal, quotes included, whose value is the text.
func String(text string) string {
	var literal strings.Builder
	literal.WriteByte('"')
	for i := range len(text) {
		switch c := text[i]; {
		case c == '"' || c == '\\':
			literal.WriteString(`\` + string(c))
		case c == '\n':
			literal.WriteString(`\n`)
		// A dollar sign can open an interpolation, and Flux's own escape for it works only before a brace.
		case c == '$' || c < ' ' || c == 0x7f:
			fmt.Fprintf(&literal, `\x%02x`, c)
		default:
			literal.WriteByte(c)
		}
	}
	literal.WriteByte('"')
	return literal.String()
}
