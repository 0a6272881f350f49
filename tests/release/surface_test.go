package release

import (
	"cmp"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/testserver"
	"github.com/seriesops/pulumi-influxdb/terraform/tests/pulumitest"
	"github.com/seriesops/pulumi-influxdb/terraform/tests/terraformtest"
)

// A surface is a schema reduced to what programs depend on. It maps each owner, such as "resource influxdb_user", to
// its members, and each member to its type and marks, such as "string required secret". Not required means optional.
type surface map[string]map[string]string

// kinds lists the types of the resources.
func (s surface) kinds() (kinds []string) {
	for owner := range s {
		if words := strings.Fields(strings.TrimSuffix(owner, " outputs")); len(words) == 2 && words[0] == "resource" {
			kinds = append(kinds, words[1])
		}
	}
	return kinds
}

// mark is a word to append to a member's type, if it applies.
func mark(word string, applies bool) string {
	if applies {
		return " " + word
	}
	return ""
}

func pulumiSurface(t *testing.T) surface {
	pulumitest.Plugin(t) // Brings schema.json up to date.
	schema := gjson.Parse(folder(testserver.Root()).read(t, "provider/cmd/pulumi-resource-influxdb/schema.json"))
	r := pulumiReader{surface{}, schema.Get("types").Map()}
	r.add("config", "inputs", schema.Get("config.{\"properties\":variables,\"required\":defaults}"))
	r.addResource("provider", schema.Get("provider"))
	for token, resource := range schema.Get("resources").Map() {
		r.addResource("resource "+token, resource)
		r.add("get "+token, "inputs", resource.Get("stateInputs"))
		if listing := resource.Get("listInputs"); listing.Exists() {
			r.add("list "+token, "inputs", listing)
		}
	}
	for token, function := range schema.Get("functions").Map() {
		r.add("function "+token, "inputs", function.Get("inputs"))
		r.add("function "+token, "outputs", function.Get("outputs"))
	}
	return r.surface
}

type pulumiReader struct {
	surface surface
	types   map[string]gjson.Result
}

func (r pulumiReader) addResource(name string, resource gjson.Result) {
	r.add(name, "inputs", resource.Get(`{"properties":inputProperties,"required":requiredInputs}`))
	r.add(name, "outputs", resource)
	for method := range resource.Get("methods").Map() {
		r.surface[name+" outputs"][method] = "method"
	}
}

// add enters an object, and the types that it refers to, as "inputs" or "outputs".
func (r pulumiReader) add(name, direction string, object gjson.Result) {
	members := map[string]string{}
	r.surface[name+" "+direction] = members
	for member, property := range object.Get("properties").Map() {
		listedIn := func(path string) bool { return object.Get(fmt.Sprintf("%s.#(==%q)", path, member)).Exists() }
		inCSharp := property.Get("language.csharp.name")
		members[member] = r.typeOf(property, direction) + mark("required", listedIn("required")) +
			mark("required-in-nodejs", direction == "outputs" && listedIn("language.nodejs.requiredOutputs") && !listedIn("required")) +
			mark("secret", property.Get("secret").Bool()) + mark("csharp="+inCSharp.Str, inCSharp.Exists())
	}
}

func (r pulumiReader) typeOf(property gjson.Result, direction string) string {
	if element := property.Get("[items,additionalProperties].0"); element.Exists() {
		return property.Get("type").Str + "(" + r.typeOf(element, direction) + ")"
	}
	token, named := strings.CutPrefix(property.Get("$ref").Str, "#/types/")
	if named && r.surface["type "+token+" "+direction] == nil {
		r.add("type "+token, direction, r.types[token])
	}
	return cmp.Or(token, property.Get("type").Str)
}

// terraformSurface asks Terraform, since OpenTofu knows no list resources.
func terraformSurface(t *testing.T) surface {
	printed := terraformtest.New(t, "terraform", "").Run("providers", "schema", "-json")
	schema := gjson.Get(printed, "provider_schemas").Map()[terraformtest.Address]
	require.True(t, schema.Exists(), printed)
	s := surface{}
	s.addBlock("provider", schema.Get("provider.block"))
	for _, sort := range []string{"resource", "data_source", "ephemeral_resource", "list_resource"} {
		for name, entry := range schema.Get(sort + "_schemas").Map() {
			s.addBlock(sort+" "+name, entry.Get("block"))
		}
	}
	for name, identity := range schema.Get("resource_identity_schemas").Map() {
		s.addBlock("identity "+name, identity)
	}
	for name, function := range schema.Get("functions").Map() {
		members := map[string]string{"result": s.typeOf("function "+name+" result", function.Get("return_type"), true)}
		for i, parameter := range function.Get("parameters").Array() {
			argument := fmt.Sprint("argument ", i+1)
			members[argument] = s.typeOf("function "+name+" "+argument, parameter.Get("type"), false) + " required"
		}
		s["function "+name] = members
	}
	return s
}

func (s surface) addBlock(owner string, block gjson.Result) {
	members := map[string]string{}
	s[owner] = members
	for name, attribute := range block.Get("attributes").Map() {
		is := func(flag string) bool { return attribute.Get(flag).Bool() }
		readOnly := is("computed") && !is("optional")
		shape := s.typeOf(owner+" "+name, attribute.Get("type"), readOnly)
		if nested := attribute.Get("nested_type"); nested.Exists() {
			shape = "nested(" + nested.Get("nesting_mode").Str + ")"
			s.addBlock(owner+" "+name, nested)
		}
		members[name] = shape + mark("required", is("required") || is("required_for_import")) + mark("computed", is("computed")) +
			mark("read-only", readOnly) + mark("secret", is("sensitive")) + mark("write-only", is("write_only"))
	}
	for name, nested := range block.Get("block_types").Map() {
		members[name] = "block(" + nested.Get("nesting_mode").Str + ")" + mark("required", nested.Get("min_items").Int() > 0)
		s.addBlock(owner+" "+name, nested.Get("block"))
	}
}

// typeOf spells a type as one word, such as set(string). An object's attributes become members of the owner, so that a
// read-only one may gain more; a program that writes an object must give them all.
func (s surface) typeOf(owner string, shape gjson.Result, readOnly bool) string {
	if !shape.IsArray() {
		return shape.Str
	}
	if outer := shape.Get("0").Str; outer != "object" {
		return outer + "(" + s.typeOf(owner, shape.Get("1"), readOnly) + ")"
	}
	s[owner] = map[string]string{}
	for name, attribute := range shape.Get("1").Map() {
		s[owner][name] = s.typeOf(owner+" "+name, attribute, readOnly) + mark("required", !readOnly)
	}
	return "object"
}
