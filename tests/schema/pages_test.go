package schema

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/testserver"
)

// A page is a resource's entry in the schema, and its file in terraform/docs.
type page struct {
	token             string
	resource          gjson.Result
	pulumi, terraform string
}

// pagesOf returns the pages by names such as v3_database.
func pagesOf(t *testing.T, schema gjson.Result) map[string]page {
	pages := map[string]page{}
	for token, resource := range schema.Get("resources").Map() {
		module, class := moduleAndClass(token)
		name := strings.TrimPrefix(module+snakeCase(class), "index_")
		text := read(t, "terraform/docs/resources", name+".md")
		pages[name] = page{token, resource, resource.Get("description").Str, text}
	}
	return pages
}

var capital = regexp.MustCompile(`[A-Z]`)

func snakeCase(name string) string { return strings.ToLower(capital.ReplaceAllString(name, "_$0")) }

func read(t *testing.T, path ...string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(testserver.Root(), filepath.Join(path...)))
	require.NoError(t, err)
	return string(text)
}

// captures returns the first group of each match.
func captures(pattern, text string) (groups []string) {
	for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(text, -1) {
		groups = append(groups, match[1])
	}
	return groups
}

// tests/terraform imports each example's own object with the line of its import.sh.
func TestBothPagesImportTheSameID(t *testing.T) {
	for name, p := range pagesOf(t, load(t)) {
		ids := captures(`(?m)^terraform import \S+ (.+)$`, p.terraform)
		assert.Equal(t, ids, captures(`(?m)^\$ pulumi import `+p.token+` \w+ (.+)$`, p.pulumi), name)
		assert.NotContains(t, ids, "ID", name)
	}
}

func TestFurtherExamplesHaveTheSameTitlesOnBothPages(t *testing.T) {
	pages := pagesOf(t, load(t))
	for name, p := range pages {
		titles := captures("### (.+)\n\n```typescript", p.pulumi)
		assert.Equal(t, titles, captures("### (.+)\n\n```terraform", p.terraform), name)
		if examples := strings.Count(p.pulumi, "```typescript"); examples > 1 {
			assert.Len(t, titles, examples, "give each example of %s a description, which is its title", name)
		}
	}
	for _, name := range []string{"bucket", "authorization", "organization", "task", "v3_database"} {
		assert.GreaterOrEqual(t, strings.Count(pages[name].pulumi, "```typescript"), 2, name)
	}
}

// notesOf returns the source of each resource's notes, followed by the shared parts that it includes.
func notesOf(t *testing.T) map[string]string {
	files, err := filepath.Glob(filepath.Join(testserver.Root(), "terraform/notes/*.md"))
	require.NoError(t, err)
	require.NotEmpty(t, files)
	notes := map[string]string{}
	for _, file := range files {
		text := read(t, "terraform/notes", filepath.Base(file))
		for _, part := range captures(`\{\{template "(\w+)" \.\}\}`, text) {
			text += "\n" + read(t, "terraform/notes/shared", part+".md")
		}
		notes[strings.TrimSuffix(filepath.Base(file), ".md")] = text
	}
	return notes
}

func TestNotesReachBothPages(t *testing.T) {
	pages := pagesOf(t, load(t))
	// Each engine spells names its own way, and may have passages of its own.
	differs := regexp.MustCompile("`[^`\n]+`|(?s:\\{\\{-? ?if .*?end\\}\\})|\\{\\{.*?\\}\\}|\n")
	for name, notes := range notesOf(t) {
		p, found := pages[name]
		if !assert.True(t, found, "terraform/notes/%s.md is named after no resource", name) {
			continue
		}
		assert.NotContains(t, notes, "## Import", "%s: the Registry would drop all from this heading on", name)
		for _, passage := range differs.Split(notes, -1) {
			passage = strings.TrimSpace(passage)
			assert.True(t, strings.Contains(p.pulumi, passage), "Pulumi's page of %s lacks %q", name, passage)
			assert.True(t, strings.Contains(p.terraform, passage), "terraform/docs of %s lacks %q", name, passage)
		}
	}
}

// otherWords look like attributes, but are the engines' or the server's.
var otherWords = []string{
	"create_before_destroy", "depends_on", "replace_triggered_by", "dependsOn", "retainOnDelete",
	"endpointName", "envRef", "secretRef", "retentionRules",
}

// A name of one word cannot be told from a value, so only those of several words are checked.
func TestNotesNameOnlyAttributesThatExist(t *testing.T) {
	schema := load(t)
	pages := pagesOf(t, schema)
	for name, notes := range notesOf(t) {
		known := slices.Concat(otherWords, attributesOf(schema, pages[name].resource))
		for _, other := range captures("`influxdb_(\\w+)`", notes) {
			if p, found := pages[other]; found {
				known = slices.Concat(known, []string{"influxdb_" + other}, attributesOf(schema, p.resource))
			}
		}
		for _, word := range captures("`([a-z][a-z0-9]*[_A-Z]\\w*)`", notes) {
			assert.True(t, slices.Contains(known, word),
				"the notes of %s name %s, which is no attribute of it or of a resource that they name", name, word)
		}
	}
}

// attributesOf lists the properties of a resource or a type, at any depth, in Terraform's spelling.
func attributesOf(schema, object gjson.Result) (attributes []string) {
	for _, property := range propertiesOf("", object, "properties") {
		attributes = append(attributes, snakeCase(property.property))
		if token, named := strings.CutPrefix(property.element().Get("$ref").Str, "#/types/"); named {
			attributes = append(attributes, attributesOf(schema, schema.Get("types."+gjson.Escape(token)))...)
		}
	}
	return attributes
}
