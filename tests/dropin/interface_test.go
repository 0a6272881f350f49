// Package dropin tests that users of the archived provider can move to this one, and that new users get from an empty
// server to working access.
package dropin

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/testserver"
	"github.com/seriesops/pulumi-influxdb/terraform/tests/pulumitest"
)

func readJSON(t *testing.T, path string) gjson.Result {
	t.Helper()
	text, err := os.ReadFile(path)
	require.NoError(t, err)
	return gjson.ParseBytes(text)
}

func names(list gjson.Result) []string {
	var texts []string
	for _, name := range list.Array() {
		texts = append(texts, name.Str)
	}
	return texts
}

// comparison follows the archived schema's types into ours.
type comparison struct {
	t              *testing.T
	archived, ours gjson.Result
}

// inputs holds that every old argument is accepted and no new one is demanded.
func (c comparison) inputs(where string, old, current gjson.Result, properties, required string) {
	c.properties(where, old.Get(properties), current.Get(properties), func(where string, old, current gjson.Result) {
		c.inputs(where, old, current, "properties", "required")
	})
	for _, name := range names(current.Get(required)) {
		assert.Contains(c.t, names(old.Get(required)), name, "%s has a new required input", where)
	}
}

// outputs holds that every old result is there, and that none has become optional, which would change its type in most SDKs.
func (c comparison) outputs(where string, old, current gjson.Result) {
	c.properties(where, old.Get("properties"), current.Get("properties"), c.outputs)
	for _, name := range names(old.Get("required")) {
		assert.Contains(c.t, names(current.Get("required")), name, "an output of %s has become optional", where)
	}
}

func (c comparison) properties(where string, old, current gjson.Result, nested func(where string, old, current gjson.Result)) {
	for name, property := range old.Map() {
		ours := current.Map()[name]
		if !assert.True(c.t, ours.Exists(), "%s lacks %s", where, name) {
			continue
		}
		assert.Equal(c.t, property.Get("secret").Bool(), ours.Get("secret").Bool(), "the secret mark of %s %s", where, name)
		const shape = "{type,$ref,items,additionalProperties}"
		// Pulumi has deprecated the archived spelling of a reference to the provider; the SDKs are the same for both.
		archivedShape := strings.ReplaceAll(property.Get(shape).Raw, "#/resources/pulumi:providers:influxdb", "#/provider")
		assert.Equal(c.t, gjson.Parse(archivedShape).Value(), ours.Get(shape).Value(), "the type of %s %s", where, name)
		if token, isObject := strings.CutPrefix(property.Get("$ref").Str+property.Get("items.$ref").Str, "#/types/"); isObject {
			nested(token, c.archived.Get("types").Map()[token], c.ours.Get("types").Map()[token])
		}
	}
}

func TestSchemaOffersTheArchivedInterface(t *testing.T) {
	t.Parallel()
	archived := readJSON(t, testserver.Shared(t, "archived-provider/interface.json"))
	pulumitest.Plugin(t) // Brings schema.json up to date.
	ours := readJSON(t, filepath.Join(testserver.Root(), "provider/cmd/pulumi-resource-influxdb/schema.json"))
	c := comparison{t, archived, ours}

	c.inputs("the configuration", archived.Get("config"), ours.Get("config"), "variables", "defaults")
	c.inputs("the provider", archived.Get("provider"), ours.Get("provider"), "inputProperties", "requiredInputs")
	c.outputs("the provider", archived.Get("provider"), ours.Get("provider"))
	assert.Equal(t, archived.Get("provider.methods").Value(), ours.Get("provider.methods").Value())
	require.NotEmpty(t, archived.Get("resources").Map())
	for token, old := range archived.Get("resources").Map() {
		c.inputs(token, old, ours.Get("resources").Map()[token], "inputProperties", "requiredInputs")
		c.outputs(token, old, ours.Get("resources").Map()[token])
	}
	for token, old := range archived.Get("functions").Map() {
		current := ours.Get("functions").Map()[token]
		c.inputs(token, old.Get("inputs"), current.Get("inputs"), "properties", "required")
		c.outputs(token, old.Get("outputs"), current.Get("outputs"))
		// Either would change the function's signature in Go, or the order of its arguments in Python.
		assert.ElementsMatch(t, names(old.Get("inputs.required")), names(current.Get("inputs.required")), token)
		if !old.Get("inputs").Exists() && !strings.HasSuffix(token, ":getBuckets") && !strings.HasSuffix(token, ":getAuthorizations") {
			assert.False(t, current.Get("inputs").Exists(), "%s has gained arguments", token)
		}
	}
}
