package scan

import (
	"strings"
	"unicode"
)

// A TagRange is the series whose tag sorts at or after From, and before Until unless that is empty. A series without
// the tag counts as having it empty.
type TagRange struct{ Key, From, Until string }

// Pattern matches the values in the range, for the servers that compare tags only by regular expressions. It can stand
// between slashes in InfluxQL and in Flux, if the bounds are printable.
func (r TagRange) Pattern() string {
	if r.Until == "" {
		return "^" + atLeast([]rune(r.From))
	}
	return "^" + between([]rune(r.From), []rune(r.Until))
}

func atLeast(from []rune) string {
	if len(from) == 0 {
		return "(?:)"
	}
	return either(class(from[0], from[0])+atLeast(from[1:]), class(from[0]+1, unicode.MaxRune))
}

// between takes from to sort before until, or both to be empty.
func between(from, until []rune) string {
	switch {
	case len(until) == 0:
		return ""
	case len(from) == 0:
		return either("$", class(0, until[0]-1), startingWith(until[0], between(nil, until[1:])))
	case from[0] == until[0]:
		return startingWith(from[0], between(from[1:], until[1:]))
	}
	return either(
		startingWith(from[0], atLeast(from[1:])),
		class(from[0]+1, until[0]-1),
		startingWith(until[0], between(nil, until[1:])),
	)
}

// In what follows, the empty text stands for a pattern that matches nothing.

func startingWith(first rune, rest string) string {
	if rest == "" {
		return ""
	}
	return class(first, first) + rest
}

func class(lowest, highest rune) string {
	if lowest > highest {
		return ""
	}
	if lowest == 0 {
		return "[^" + literally(highest+1) + "-" + literally(unicode.MaxRune) + "]"
	}
	return "[" + literally(lowest) + "-" + literally(highest) + "]"
}

// literally uses no numbered escape, since Flux takes none that Go does.
func literally(character rune) string {
	if strings.ContainsRune(`\/[]^-&~`, character) {
		return `\` + string(character)
	}
	return string(character)
}

func either(patterns ...string) string {
	var ways []string
	for _, pattern := range patterns {
		if pattern != "" {
			ways = append(ways, pattern)
		}
	}
	return "(?:" + strings.Join(ways, "|") + ")"
}
