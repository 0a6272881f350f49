package transfer

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/BurntSushi/toml"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/attrs"
)

const variable = `(?:\$\{[^}\n]*\}|\$[A-Za-z_]\w*)`

var (
	variableLine = regexp.MustCompile(`(?m)^[ \t]*\$\{[^}\n]*\}[ \t]*\r?$`)
	variableRun  = regexp.MustCompile(`(?:` + variable + `[\w.-]*)+`)
)

// sameTelegrafConfig overlooks the line ends of an editor or a checkout on Windows.
var sameTelegrafConfig = attrs.SameWhen(func(stored, configured string) bool {
	clean := func(text string) string { return strings.ReplaceAll(text, "\r\n", "\n") }
	return stored == configured || clean(stored) == clean(configured)
})

// maskVariables stands in for the agent, which expands environment variables before it parses. Each becomes a number,
// which is valid as a value, as a key and within a string, padded so that an error keeps its position.
func maskVariables(config string) string {
	if !strings.Contains(config, "$") {
		return config
	}
	count := 0
	return variableRun.ReplaceAllStringFunc(variableLine.ReplaceAllString(config, ""), func(run string) string {
		count++
		return fmt.Sprintf("%-*d", utf8.RuneCountInString(run), count)
	})
}

// parseTelegrafConfig gives only the position of a mistake, because the parser's messages quote the secret text.
func parseTelegrafConfig(config string) (map[string]any, error) {
	masked := maskVariables(config)
	var tables map[string]any
	_, err := toml.Decode(masked, &tables)
	if err == nil {
		return tables, nil
	}
	mistake, _ := errors.AsType[toml.ParseError](err)
	// The parser's own column counts bytes, and is wrong at the start of a line.
	before := masked[:min(max(mistake.Position.Start, 0), len(masked))]
	line, column := strings.Count(before, "\n")+1, utf8.RuneCountInString(before[strings.LastIndexByte(before, '\n')+1:])+1
	return nil, fmt.Errorf("is not valid TOML at line %d, column %d: correct the text there", line, column)
}

// outputBuckets names the buckets that the server's UI shows beside a configuration. It is never nil.
func outputBuckets(config string) []string {
	tables, _ := parseTelegrafConfig(config) // A broken one that was stored by hand names none.
	outputs, _ := tables["outputs"].(map[string]any)
	plugins, _ := outputs["influxdb_v2"].([]map[string]any)
	buckets := []string{}
	for _, plugin := range plugins {
		// A name with a masked variable is not in the text.
		if name, _ := plugin["bucket"].(string); name != "" &&
			(strings.Contains(config, `"`+name+`"`) || strings.Contains(config, "'"+name+"'")) {
			buckets = append(buckets, name)
		}
	}
	return buckets
}
