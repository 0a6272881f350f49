package alerting

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/attrs"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/flux"
)

// The server pastes names, tags, URLs and templates into the Flux of a task. It escapes quotes and backslashes but not
// "${", and it escapes any escape that we might add, so text that would turn into code can only be refused.

var staysText = attrs.Check(func(text string) error {
	if strings.Contains(text, "${") {
		return errors.New("it contains \"${\", which the server would run as Flux code: remove the \"$\" or the \"{\"")
	}
	return nil
})

// isIdentifier guards the keys of a check's tags, which the server does not even quote.
var isIdentifier = attrs.Check(func(text string) error {
	if !flux.IsIdentifier(text) {
		return fmt.Errorf(
			"the server would read the key %q as Flux code: use letters, digits and _, start with a letter, "+
				"and avoid Flux keywords",
			text,
		)
	}
	return nil
})

var isTemplate = attrs.Check(func(text string) error {
	for _, rest := range strings.Split(text, "${")[1:] {
		expression, _, closed := strings.Cut(rest, "}")
		switch {
		case !closed || strings.TrimSpace(expression) == "":
			return errors.New(`a "${" lacks its expression or its "}": write a column as ${r._level}`)
		case strings.ContainsAny(expression, `"\`):
			return fmt.Errorf("the server breaks quotes and backslashes within ${%s}: write a column as ${r.name}", expression)
		}
	}
	return nil
})

var (
	literalOrComment = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|//[^\n]*|[~:]\s*/(?:[^/\\\n]|\\.)+/`)
	fieldComparison  = regexp.MustCompile(`(?:\.\s*_field|\[\s*"_field"\s*\])\s*[=!]=\s*"`)
	brackets         = regexp.MustCompile(`\([^()]*\)`)
	assignment       = regexp.MustCompile(`(\w+)\s*=[^=~>]`)
)

// skeleton is a query without its comments and the contents of its literals. The real parser needs cgo.
func skeleton(query string) string {
	return literalOrComment.ReplaceAllStringFunc(query, func(token string) string {
		switch {
		case token == `"_field"`:
			return token
		case token[0] == '"':
			return `""`
		}
		return " "
	})
}

// countFields counts as the server does when it looks for the field that thresholds apply to.
func countFields(query string) int { return len(fieldComparison.FindAllString(skeleton(query), -1)) }

// excludesField tells whether a comparison that the server counts is one by !=.
func excludesField(query string) bool {
	return strings.Contains(fieldComparison.FindString(skeleton(query)), "!=")
}

// isCheckQuery refuses what the server accepts but can never run: it names a lone pipeline "data" and then reads that
// variable, and leaves a longer script as it is.
var isCheckQuery = attrs.Check(func(query string) error {
	outline := skeleton(query)
	for brackets.MatchString(outline) {
		outline = brackets.ReplaceAllString(outline, " ")
	}
	if strings.ContainsAny(outline, "()") || strings.Count(outline, `"`)%2 != 0 {
		return errors.New("the Flux has a bracket or a quote without its partner: add or remove one")
	}
	assigned := assignment.FindAllStringSubmatch(outline, -1)
	if len(assigned) > 0 && !slices.ContainsFunc(assigned, func(match []string) bool { return match[1] == "data" }) {
		return errors.New(
			"a check cannot run several statements: write one pipeline, or assign the result to a variable named data",
		)
	}
	return nil
})
