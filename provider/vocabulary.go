package provider

import (
	"regexp"
	"sync"

	tfshim "github.com/pulumi/pulumi-terraform-bridge/v3/pkg/tfshim"

	"github.com/seriesops/pulumi-influxdb/provider/internal/names"
)

var (
	identifier = regexp.MustCompile(`\w+`)
	codeSpan   = regexp.MustCompile("`[^`\n]+`")
)

// A Vocabulary rewrites the names of the framework's schema as Pulumi users know them. It leaves other words alone,
// since text like `_monitoring` or `my_bucket` is a value and must be copied as it stands.
type Vocabulary struct {
	words func() map[string]string
}

// Code rewrites every name in a piece of code, such as "force_destroy" or "resource.org_id".
func (v *Vocabulary) Code(code string) string {
	words := v.words()
	return identifier.ReplaceAllStringFunc(code, func(word string) string {
		if translated, known := words[word]; known {
			return translated
		}
		return word
	})
}

// Markdown rewrites the names that stand between backticks.
func (v *Vocabulary) Markdown(text string) string {
	return codeSpan.ReplaceAllStringFunc(text, v.Code)
}

// learn puts the work off until a word is needed, which in most runs is never.
func (v *Vocabulary) learn(provider tfshim.Provider) {
	v.words = sync.OnceValue(func() map[string]string {
		words := map[string]string{}
		addAttributes(words, provider.Schema())
		for name, lookup := range provider.DataSourcesMap().Range {
			words[name] = names.InCode(names.FunctionToken(name))
			addAttributes(words, lookup.Schema())
		}
		// A name that both a lookup and a resource have means the resource.
		for name, resource := range provider.ResourcesMap().Range {
			words[name] = names.InCode(names.ResourceToken(name))
			addAttributes(words, resource.Schema())
		}
		return words
	})
}

func addAttributes(words map[string]string, attributes tfshim.SchemaMap) {
	for name, attribute := range attributes.Range {
		words[name] = names.Property(name)
		if nested := NestedAttributes(attribute); nested != nil {
			addAttributes(words, nested)
		}
	}
}
