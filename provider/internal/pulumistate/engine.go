// Package pulumistate knows how Pulumi spells the provider's names, and what the plugin keeps in Pulumi's state.
// The plugin and influxdb-check share it. It must not import the bridge, which would triple the command's size.
package pulumistate

import (
	"regexp"
	"sync"

	"github.com/seriesops/pulumi-influxdb/provider/internal/names"
	"github.com/seriesops/pulumi-influxdb/terraform/shim"
)

// Engine tells the framework provider how to speak to Pulumi's users.
type Engine struct{}

func (Engine) Name() string { return "Pulumi" }

// Word is Respell, with a quick way for a single name.
func (Engine) Word(name string) string {
	if word, known := words()[name]; known {
		return word
	}
	return Respell(name)
}

func (Engine) ImportCommand(resourceType, id string) string {
	return names.ImportCommand(resourceType, id)
}

// KeepsSecretsOutOfState is false because Pulumi saves every input, write-only or not.
func (Engine) KeepsSecretsOutOfState() bool { return false }

var identifier = regexp.MustCompile(`\w+`)

// Respell rewrites the schema's names in a piece of code, such as "force_destroy" or "resource.org_id". It leaves other
// words alone, since text like `_monitoring` or `my_bucket` is a value and must be copied as it stands.
func Respell(code string) string {
	return identifier.ReplaceAllStringFunc(code, func(name string) string {
		if word, known := words()[name]; known {
			return word
		}
		return name
	})
}

// words has Pulumi's word for each name of the schema. It is built on first use, which most runs never come to.
var words = sync.OnceValue(func() map[string]string {
	schema := shim.SchemaNames(Engine{})
	words := map[string]string{}
	for _, name := range schema.Attributes {
		words[name] = names.Property(name)
	}
	for _, name := range schema.DataSources {
		words[name] = names.InCode(names.FunctionToken(name))
	}
	// A name that both a lookup and a resource have means the resource.
	for _, name := range schema.Resources {
		words[name] = names.InCode(names.ResourceToken(name))
	}
	return words
})
