// Package schema holds schema.json to the standards of the manual and of the SDKs.
package schema

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/testserver"
	"github.com/seriesops/pulumi-influxdb/terraform/tests/pulumitest"
)

func load(t *testing.T) gjson.Result {
	t.Helper()
	pulumitest.Plugin(t) // Brings the file up to date.
	text, err := os.ReadFile(filepath.Join(testserver.Root(), "provider/cmd/pulumi-resource-influxdb/schema.json"))
	if err != nil {
		t.Fatal(err)
	}
	schema := gjson.ParseBytes(text)
	if len(schema.Get("resources").Map()) == 0 {
		t.Fatal("the schema has no resources")
	}
	return schema
}

// A member is a resource, a function or a property: something with its own entry in the manual.
type member struct {
	gjson.Result
	owner, property string
}

func (m member) String() string { return strings.TrimSpace(m.owner + " " + m.property) }

// prose is the description without its example.
func (m member) prose() string {
	return exampleSection.ReplaceAllString(m.Get("description").String(), "")
}

var exampleSection = regexp.MustCompile(`(?s)\{\{% examples %\}\}.*\{\{% /examples %\}\}`)

func members(schema gjson.Result) []member {
	all := propertiesOf("config", schema.Get("config"), "variables")
	for token, resource := range schema.Get("resources").Map() {
		all = append(all, member{Result: resource, owner: token})
		all = append(all, propertiesOf(token, resource, "stateInputs.properties", "listInputs.properties")...)
	}
	for token, function := range schema.Get("functions").Map() {
		all = append(all, member{Result: function, owner: token})
		all = append(all, propertiesOf(token, function, "inputs.properties", "outputs.properties")...)
	}
	for token, object := range schema.Get("types").Map() {
		all = append(all, propertiesOf(token, object, "properties")...)
	}
	return all
}

func propertiesOf(owner string, object gjson.Result, paths ...string) []member {
	var properties []member
	for _, path := range paths {
		for name, property := range object.Get(path).Map() {
			// A method's receiver shows in no SDK.
			if name != "__self__" {
				properties = append(properties, member{property, owner, name})
			}
		}
	}
	return properties
}

func TestEverythingIsDescribed(t *testing.T) {
	for _, m := range members(load(t)) {
		if text, _, _ := strings.Cut(m.prose(), "## Import"); len(strings.Fields(text)) < 2 {
			t.Errorf("%s has no description; write one in the framework's schema", m)
		}
	}
}

func TestAListedObjectIsDescribedLikeASingleOne(t *testing.T) {
	schema := load(t)
	single := schema.Get("functions").Map()["influxdb:v1/getRetentionPolicy:getRetentionPolicy"].Get("outputs")
	listed := schema.Get("types").Map()["influxdb:v1/getRetentionPoliciesRetentionPolicy:getRetentionPoliciesRetentionPolicy"]
	for _, name := range []string{"id", "database", "shardDuration"} {
		path := "properties." + name + ".description"
		if got, want := listed.Get(path).Str, single.Get(path).Str; got != want || got == "" {
			t.Errorf("%s is described as %q, want %q", name, got, want)
		}
	}
}

func TestEveryResourceAndFunctionHasAnExampleInSixLanguages(t *testing.T) {
	schema := load(t)
	for sort, key := range map[string]string{"resources": "type", "functions": "function"} {
		for token, entry := range schema.Get(sort).Map() {
			// The provider's one method has no page of its own.
			if token == schema.Get("provider.methods.terraformConfig").Str {
				continue
			}
			example := exampleSection.FindString(entry.Get("description").String())
			if example == "" {
				t.Errorf("%s has no example; add examples/%s/NAME/Pulumi.yaml, or see what `make tfgen` says of it", token, sort)
				continue
			}
			for _, one := range strings.Split(example, "{{% example %}}")[1:] {
				checkExample(t, token, key, one)
			}
		}
	}
}

// checkExample takes the key by which YAML names the token.
func checkExample(t *testing.T, token, key, example string) {
	for _, language := range []string{"typescript", "python", "csharp", "go", "java", "yaml"} {
		if !strings.Contains(example, "```"+language+"\n") {
			t.Errorf("the example of %s lacks %s", token, language)
		}
	}
	module, class := moduleAndClass(token)
	if !regexp.MustCompile(`(?m)` + key + `: influxdb:(` + module + `:)?` + class + `\b`).MatchString(example) {
		t.Errorf("the example of %s does not use it", token)
	}
	// This is what the generators write for an expression that they cannot translate.
	if regexp.MustCompile(`TODO|PANIC|(?i:notimplemented)`).MatchString(example) {
		t.Errorf("the example of %s was not translated in full:\n%s", token, example)
	}
	for language, mistake := range mistranslations {
		_, code, _ := strings.Cut(example, "```"+language+"\n")
		code, _, _ = strings.Cut(code, "\n```\n")
		if found := mistake.FindString(code); found != "" {
			t.Errorf("the example of %s would fail in %s, at %q", token, language, found)
		}
	}
}

// mistranslations match what the generators get wrong: an ID that is taken for a string, a text block that is not
// closed, and an environment variable that is taken for the program's.
var mistranslations = map[string]*regexp.Regexp{
	"go":         regexp.MustCompile(`pulumi\.All\(.*\.ID\(\)[,)]`),
	"java":       regexp.MustCompile(`(?m)^", |Ids\(\s*\w+\.id\(\)`),
	"typescript": regexp.MustCompile(`[^\\]\$\{[A-Z_]+\}`),
}

func TestEveryResourceSaysHowToImportIt(t *testing.T) {
	cannotBeImported := regexp.MustCompile(`(?i)(cannot|can't|not) be imported|nothing to import`)
	for token, resource := range load(t).Get("resources").Map() {
		description := resource.Get("description").String()
		if !strings.Contains(description, "pulumi import "+token) && !cannotBeImported.MatchString(description) {
			t.Errorf(`%s: end its description with a paragraph that starts "Import by", or say that it cannot be imported`, token)
		}
	}
}

func TestNoTerraformWordingShows(t *testing.T) {
	schema := load(t)
	// The archived provider's method terraformConfig keeps its name.
	product := regexp.MustCompile(`(?i)terraform|opentofu|\bHCL\b|pulumi-lang-`)
	for _, match := range regexp.MustCompile(`.{0,60}(`+product.String()+`).{0,60}`).FindAllString(strings.ReplaceAll(schema.Raw, "terraformConfig", ""), -1) {
		t.Errorf("the schema says: %s", match)
	}

	all := members(schema)
	attributes := map[string]bool{}
	for _, m := range all {
		attributes[snakeCase(m.property)] = true
	}
	snakeCased := regexp.MustCompile(`\b[a-z][a-z0-9]*(_[a-z0-9]+)+\b`)
	for _, m := range all {
		if strings.Contains(m.property, "_") {
			t.Errorf("%s is not in camelCase", m)
		}
		for _, word := range snakeCased.FindAllString(m.prose(), -1) {
			if attributes[word] || strings.HasPrefix(word, "influxdb_") || strings.HasSuffix(word, "_wo") {
				t.Errorf("%s mentions %s; only names that Pulumi has, put between backticks, are translated", m, word)
			}
		}
	}
}

func TestNoPropertyIsNamedLikeItsCSharpClass(t *testing.T) {
	schema := load(t)
	for _, kind := range []string{"resources", "types"} {
		for token, object := range schema.Get(kind).Map() {
			_, class := moduleAndClass(token)
			for _, m := range propertiesOf(token, object, "properties") {
				name := m.Get("language.csharp.name").String()
				if name == "" {
					name = strings.ToUpper(m.property[:1]) + m.property[1:]
				}
				if name == class {
					t.Errorf("%s would not compile in C#", m)
				}
			}
		}
	}
}

// moduleAndClass splits a token such as influxdb:v3/database:Database.
func moduleAndClass(token string) (module, class string) {
	parts := strings.Split(token, ":")
	module, _, _ = strings.Cut(parts[1], "/")
	return module, parts[2]
}
