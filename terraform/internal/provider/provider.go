// Package provider joins the generations' catalogues into one framework provider, and configures it.
package provider

import (
	"context"
	"slices"
	"strings"
	"sync"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/ephemeral"
	"github.com/hashicorp/terraform-plugin-framework/function"
	"github.com/hashicorp/terraform-plugin-framework/list"
	"github.com/hashicorp/terraform-plugin-framework/provider"
	"github.com/hashicorp/terraform-plugin-framework/resource"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/crud"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/dedicated"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/dialect"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/functions"
	v1 "github.com/seriesops/pulumi-influxdb/terraform/internal/v1"
	v2 "github.com/seriesops/pulumi-influxdb/terraform/internal/v2"
	v3 "github.com/seriesops/pulumi-influxdb/terraform/internal/v3"
)

type influxProvider struct {
	version string
	engine  dialect.Engine
	kinds   []crud.Kind
}

// wholeProvider adds what belongs to no kind, and what only CLIs that speak protocol 6 can use.
type wholeProvider struct{ influxProvider }

var _ interface {
	provider.ProviderWithEphemeralResources
	provider.ProviderWithFunctions
	provider.ProviderWithListResources
	provider.ProviderWithMetaSchema
	provider.ProviderWithValidateConfig
} = (*wholeProvider)(nil)

// New returns the provider as its kinds declare it, for code that reads the schemas. A nil engine means Terraform or
// OpenTofu.
func New(version string, engine dialect.Engine) provider.Provider { return newWhole(version, engine) }

func newWhole(version string, engine dialect.Engine) *wholeProvider {
	if engine == nil {
		engine = dialect.Terraform{}
	}
	return &wholeProvider{influxProvider{version: version, engine: engine, kinds: Catalog()}}
}

// NewPart returns a provider of only the kinds whose type name has the prefix, for a mux to combine with others.
func NewPart(version string, engine dialect.Engine, prefix string) provider.Provider {
	others := func(kind crud.Kind) bool { return !strings.HasPrefix(kind.TypeName(), prefix) }
	return &influxProvider{version: version, engine: engine, kinds: slices.DeleteFunc(Catalog(), others)}
}

// Catalog lists every kind of every generation.
func Catalog() []crud.Kind { return slices.Clone(catalog()) }

// catalog is built once, since each kind keeps the schema that it has built.
var catalog = sync.OnceValue(func() []crud.Kind {
	return slices.Concat(
		v1.Catalog(),
		v2.Catalog(),
		v3.Catalog(),
		dedicated.Catalog(),
	)
})

func (p *influxProvider) Metadata(_ context.Context, _ provider.MetadataRequest, resp *provider.MetadataResponse) {
	resp.TypeName, resp.Version = "influxdb", p.version
}

func (p *influxProvider) Schema(_ context.Context, _ provider.SchemaRequest, resp *provider.SchemaResponse) {
	resp.Schema = configSchema()
}

func (p *influxProvider) Resources(context.Context) []func() resource.Resource {
	resources := make([]func() resource.Resource, len(p.kinds))
	for i, kind := range p.kinds {
		resources[i] = func() resource.Resource { return kind.Resource(p.engine) }
	}
	return resources
}

func (p *influxProvider) DataSources(context.Context) []func() datasource.DataSource {
	var sources []func() datasource.DataSource
	for _, kind := range p.kinds {
		sources = append(sources, kind.DataSources(p.engine)...)
	}
	return sources
}

func (p *wholeProvider) DataSources(ctx context.Context) []func() datasource.DataSource {
	return append(p.influxProvider.DataSources(ctx), v2.DataSources(p.engine)...)
}

func (p *wholeProvider) ListResources(context.Context) []func() list.ListResource {
	var listers []func() list.ListResource
	for _, kind := range p.kinds {
		if kind.ListResource(p.engine) != nil {
			listers = append(listers, func() list.ListResource { return kind.ListResource(p.engine) })
		}
	}
	return listers
}

func (p *wholeProvider) EphemeralResources(context.Context) []func() ephemeral.EphemeralResource {
	return v2.EphemeralResources(p.engine)
}

func (p *wholeProvider) Functions(context.Context) []func() function.Function {
	return functions.All()
}
