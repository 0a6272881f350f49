package check

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/seriesops/pulumi-influxdb/provider/internal/names"
	"github.com/seriesops/pulumi-influxdb/terraform/shim/review"
)

// terraformConfiguration shows of each expression its value if it is a constant, and otherwise only what it refers to.
type terraformConfiguration struct {
	Providers map[string]terraformProvider `json:"provider_config"`
	Root      terraformModule              `json:"root_module"`
}

type terraformProvider struct {
	FullName    string `json:"full_name"`
	Expressions map[string]any
}

type terraformModule struct {
	Resources []terraformBlock
	Calls     map[string]struct{ Module terraformModule } `json:"module_calls"`
}

// terraformBlock is a resource in the configuration.
type terraformBlock struct {
	Address    string `plan:"required"`
	Mode, Type string
	Provider   string `json:"provider_config_key"`
	// Expressions has no trace of a dynamic block.
	Expressions map[string]any
}

// terraformSource ends the provider's address, in whichever registry.
const terraformSource = "/seriesops/" + names.Package

// ourProviders are in the order of their keys, which are their names.
func (c terraformConfiguration) ourProviders() []*review.Provider {
	var providers []*review.Provider
	for _, key := range slices.Sorted(maps.Keys(c.Providers)) {
		if config := c.Providers[key]; strings.HasSuffix(config.FullName, terraformSource) {
			providers = append(providers, &review.Provider{Name: key, Settings: config.settings()})
		}
	}
	if len(providers) == 0 {
		// The last resource has left a configuration that has no provider block.
		return []*review.Provider{{Name: names.Package, Settings: review.Values{}}}
	}
	return providers
}

// settings knows only constants. The plan has the variables' values, but shows `var.x` no differently from
// "${var.x}/influx" or `file(var.x)`.
func (p terraformProvider) settings() review.Values {
	settings := review.Values{}
	for name, expression := range p.Expressions {
		settings[name] = review.Unknown{}
		if constant, isConstant := constantOf(expression); isConstant {
			settings[name] = constant
		}
	}
	return settings
}

func constantOf(expression any) (value any, isConstant bool) {
	fields, _ := expression.(map[string]any)
	value, isConstant = fields["constant_value"]
	return value, isConstant
}

// omits is also true of a block that is only given dynamically.
func (b terraformBlock) omits(attribute string) bool {
	expression, given := b.Expressions[attribute]
	constant, isConstant := constantOf(expression)
	return !given || isConstant && constant == nil
}

var instanceKey = regexp.MustCompile(`\[(?:\d+|"(?:\\.|[^"\\])*")\]`)

// blockOf is the address of an instance's block in the configuration.
func blockOf(address string) string { return instanceKey.ReplaceAllString(address, "") }

// collect adds the blocks of a module, and of those that it calls, by their addresses.
func (m terraformModule) collect(prefix string, blocks map[string]terraformBlock) {
	for _, block := range m.Resources {
		blocks[prefix+block.Address] = block
	}
	for name, call := range m.Calls {
		call.Module.collect(prefix+"module."+name+".", blocks)
	}
}
