// Package provider joins the generations' catalogues into one framework provider, and configures it.
package provider

import (
	"context"
	"fmt"
	"os"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/provider"
	"github.com/hashicorp/terraform-plugin-framework/resource"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/crud"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/dialect"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/settings"
	v2 "github.com/seriesops/pulumi-influxdb/terraform/internal/v2"
)

type influxProvider struct {
	version string
	engine  dialect.Engine
	kinds   []crud.Kind
}

// New returns the provider for an engine. A nil engine means Terraform or OpenTofu.
func New(version string, engine dialect.Engine) provider.Provider {
	if engine == nil {
		engine = dialect.Terraform{}
	}
	return &influxProvider{version: version, engine: engine, kinds: catalog()}
}

func catalog() []crud.Kind {
	return slices.Concat(
		v2.Catalog(),
	)
}

func (p *influxProvider) Metadata(_ context.Context, _ provider.MetadataRequest, resp *provider.MetadataResponse) {
	resp.TypeName, resp.Version = "influxdb", p.version
}

func (p *influxProvider) Schema(_ context.Context, _ provider.SchemaRequest, resp *provider.SchemaResponse) {
	resp.Schema = configSchema()
}

// Configure makes no request, because the same run may be about to create the server.
func (p *influxProvider) Configure(ctx context.Context, req provider.ConfigureRequest, resp *provider.ConfigureResponse) {
	connection := &crud.Connection{}
	resp.ResourceData, resp.DataSourceData = connection, connection
	if !req.Config.Raw.IsFullyKnown() {
		return
	}
	var config configModel
	if resp.Diagnostics.Append(req.Config.Get(ctx, &config)...); resp.Diagnostics.HasError() {
		return
	}
	// The environment is read here rather than through defaults, which Pulumi would store in state.
	resolved, err := settings.Resolve(config.input(), os.Getenv)
	if err != nil {
		resp.Diagnostics.AddError("Invalid provider settings", dialect.Translate(p.engine, err.Error()))
		return
	}
	connection.Transport = influx.NewTransport(resolved, fmt.Sprintf("pulumi-influxdb/%s (%s)", p.version, p.engine.Name()))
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
