package flux

import (
	"regexp"
	"slices"
	"strings"
)

var (
	// computingPackages hold nothing that writes or sends, but for the effectNames.
	computingPackages = []string{
		"array", "date", "date/boundaries", "dict", "experimental", "experimental/aggregate", "experimental/array",
		"experimental/geo", "influxdata/influxdb/schema", "influxdata/influxdb/tasks", "influxdata/influxdb/v1",
		"interpolate", "join", "json", "math", "regexp", "strings", "timezone", "types",
	}
	// effectNames write points. A check's script has the package monitor without importing it.
	effectNames = []string{"to", "wideTo", "monitor"}
	// effectInText finds those names, and a read from another server, within a string that interpolates.
	effectInText = regexp.MustCompile(
		`\b(?:to|wideTo)"?\]?\s*\(|\bmonitor\s*[.\[]|\$\{[^}]*(?:[(,]\s*host\b|\b(?:to|wideTo)\b)`,
	)
)

// OnlyReads tells whether running a script can do no more than read from the server that runs it. In doubt it is false.
func OnlyReads(script string) bool {
	_, paths, body := SplitImports(script)
	if slices.ContainsFunc(paths, func(path string) bool { return !slices.Contains(computingPackages, path) }) {
		return false
	}
	tokens := slices.Concat([]string{""}, tokenize(body), []string{""})
	for i := 1; i+1 < len(tokens); i++ {
		if mayHaveEffect(tokens[i-1], tokens[i], tokens[i+1]) {
			return false
		}
	}
	return true
}

func mayHaveEffect(before, token, after string) bool {
	value := literal(token)
	switch {
	case token == "import" || token == "host":
		return true
	case value != nil:
		return *value == "host" && after == ":" || before == "[" && slices.Contains(effectNames, *value)
	case token[0] == '"':
		return effectInText.MatchString(token)
	case strings.HasPrefix(token, "r."):
		return after == "("
	}
	return slices.ContainsFunc(strings.Split(token, "."), func(name string) bool {
		return slices.Contains(effectNames, name)
	})
}

// IsOneBlock tells whether statements could be the body of a function, which options and packages cannot.
func IsOneBlock(body string) bool {
	return !slices.ContainsFunc(tokenize(body), func(token string) bool {
		return token == "option" || token == "package" || token == "import"
	})
}
