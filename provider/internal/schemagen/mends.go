package schemagen

import (
	"regexp"
	"strings"
)

// mend corrects what a program generator gets wrong in an example.
func mend(code, language string) string {
	code = withoutArguments.Replace(code)
	switch language {
	case "go":
		return mendGoExports(goAll.ReplaceAllStringFunc(code, idsAsStrings.Replace))
	case "java":
		code = javaIndex.ReplaceAllString(code, "().get($1)")
		code = javaOutputs.ReplaceAllString(code, "$1(Output.all($2))")
		return javaTextBlock.ReplaceAllString(code, "return String.format($1\"\"\", ")
	case "typescript":
		return typescriptTemplate.ReplaceAllStringFunc(code, func(template string) string {
			return environmentVariable.ReplaceAllString(template, `\$0`)
		})
	}
	return code
}

// Go's generator takes each result of All for a string, which panics on an ID.
var (
	goAll        = regexp.MustCompile(`pulumi\.All\(.*\)\.ApplyT`)
	idsAsStrings = strings.NewReplacer(".ID()", ".ID().ToStringOutput()")
)

// TypeScript's generator does not escape a text's own ${INFLUX_TOKEN} in a template literal.
var (
	typescriptTemplate  = regexp.MustCompile("`[^`]*`")
	environmentVariable = regexp.MustCompile(`\$\{[A-Z_]+\}`)
)

// javaTextBlock matches a text of several lines with values in it, which Java's generator neither closes nor formats.
var javaTextBlock = regexp.MustCompile(`(?s)return ("""\n.*?\n)", `)

// javaOutputs matches where Java's generator passes outputs as the elements of a list, which takes only plain strings.
var javaOutputs = regexp.MustCompile(`(Ids|\.destinations)\(((?:,?\s*\w+(?:\.id\(\))?)+)\)`)

// javaIndex matches where Java's generator takes a list for an array.
var javaIndex = regexp.MustCompile(`\(\)\[(\d+)\]`)

// withoutArguments mends Go's and Java's calls of a function that takes no arguments.
var withoutArguments = strings.NewReplacer(
	"(ctx, map[string]interface{}{}, nil)", "(ctx)",
	"(%!v(PANIC=Format method: runtime error: invalid memory address or nil pointer dereference);", "();",
)

var goLookup = regexp.MustCompile(`(\w+), err := \w+\.(?:Get|Lookup)`)

// mendGoExports wraps what a program exports of a function's result. That is a plain value, and Export takes none.
func mendGoExports(code string) string {
	for _, lookup := range goLookup.FindAllStringSubmatch(code, -1) {
		export := regexp.MustCompile(`(ctx\.Export\("\w+", )(` + lookup[1] + `\.[\w.\[\]]+)\)`)
		code = export.ReplaceAllString(code, "${1}pulumi.ToOutput($2))")
	}
	return code
}
