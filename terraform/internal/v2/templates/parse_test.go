package templates

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/attrs"
)

func TestTemplatesAsPeopleSaveThem(t *testing.T) {
	t.Parallel()
	file, err := os.ReadFile("testdata/plant.yml")
	require.NoError(t, err)
	clean := string(file)
	entries, err := parseTemplate(clean)
	require.NoError(t, err)
	require.Len(t, entries, 9)
	var objects []any
	for _, e := range entries {
		objects = append(objects, e.value)
	}
	documents := strings.Split(clean, "---\n")
	var list string
	for _, document := range documents {
		list += "- " + strings.ReplaceAll(document, "\n", "\n  ") + "\n"
	}
	slices.Reverse(documents)
	for name, text := range map[string]string{
		"CRLF":                strings.ReplaceAll(clean, "\n", "\r\n"),
		"no last line end":    strings.TrimSpace(clean),
		"empty documents":     "# Plant\n---\n" + clean + "---\n---\n# End\n",
		"another order":       strings.Join(documents, "---\n"),
		"another indentation": strings.ReplaceAll(clean, "\n  ", "\n      "),
		"a YAML list":         list,
		"a JSON array":        "\r\n" + attrs.FormatJSON(objects),
	} {
		assert.True(t, sameTemplate(clean, text), name)
	}
	assert.False(t, sameTemplate(clean, strings.Replace(clean, "604800", "604801", 1)))
	assert.False(t, sameTemplate(clean, strings.Join(documents[1:], "---\n")))
}

func TestYAMLValuesReachTheServerAsWritten(t *testing.T) {
	t.Parallel()
	entries, err := parseTemplate("base: &b {since: 2024-01-31}\nvalues: {<<: *b, 1: 9007199254740993, true: no}")
	require.NoError(t, err)
	assert.Equal(t, `{"1":9007199254740993,"since":"2024-01-31","true":"no"}`, attrs.FormatJSON(at(entries[0].value, "values")))
}

func TestBrokenTemplatesGetTheirPosition(t *testing.T) {
	t.Parallel()
	const label = "kind: Label\nmetadata: {name: a}\n"
	for want, text := range map[string]string{
		"not valid YAML: line 5":                   label + "---\nkind: Label\nspec: a: 1",
		`line 3: mapping key "kind" already`:       label + "kind: Bucket",
		"not valid JSON: line 2, column 18":        "[\n{\"kind\": \"Label\",}]",
		"line 1 needs a kind":                      "templates/plant.yml",
		"object 1 needs a kind":                    `[{"kind": "Label"}]`,
		`line 4: the kind "Check" is not allowed`:  label + "---\nkind: Check\nmetadata: {name: a}",
		`spec.tagRules[0].operator is an operator`: "kind: NotificationRule\nmetadata: {name: a}\nspec: {tagRules: [{operator: notequal}]}",
		`line 2 repeats the key "name"`:            "[{\"kind\": \"Label\", \"metadata\": {\"name\": \"a\",\n\"name\": \"b\"}}]",
		"an export of the older web UI":            `{"meta": {"version": "1", "type": "dashboard"}, "content": {"data": {"type": "dashboard"}, "included": []}}`,
		"not valid YAML: line 1":                   "```yaml\n" + label,
		"has no objects":                           "# nothing\n",
		"a value that the server cannot take":      label + "spec: {a: .inf}",
		"above the limit of 16 MiB":                strings.Repeat("#", 16<<20+1),
	} {
		assert.ErrorContains(t, isTemplate(text), want)
	}
}
