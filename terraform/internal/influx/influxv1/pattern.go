package influxv1

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// allBut is a regular expression for every name but these. The server's expressions cannot negate, so it lists each
// place at which a name can part from them.
func allBut(names []string) string {
	if len(names) == 0 {
		return ".*"
	}
	return "^" + partingFrom(slices.Compact(slices.Sorted(slices.Values(names))))
}

// partingFrom takes what is left of sorted names after their common start.
func partingFrom(rests []string) string {
	var ways []string
	if rests[0] == "" {
		rests = rests[1:]
	} else {
		ways = append(ways, "$")
	}
	if len(rests) == 0 {
		return "(?s:.)"
	}
	var taken strings.Builder
	for len(rests) > 0 {
		first, size := utf8.DecodeRuneInString(rests[0])
		start := rests[0][:size]
		var longer []string
		for len(rests) > 0 && strings.HasPrefix(rests[0], start) {
			longer, rests = append(longer, rests[0][size:]), rests[1:]
		}
		taken.WriteString(literally(first))
		ways = append(ways, literally(first)+partingFrom(longer))
	}
	return "(?:[^" + taken.String() + "]|" + strings.Join(ways, "|") + ")"
}

// literally means the character inside and outside brackets, and passes through InfluxQL's own escapes unchanged.
func literally(character rune) string {
	if character == '_' || unicode.IsLetter(character) || unicode.IsDigit(character) {
		return string(character)
	}
	return fmt.Sprintf(`\x{%x}`, character)
}
