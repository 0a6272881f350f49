package provider

import (
	"context"
	"fmt"
	"os"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/provider"
	"github.com/hashicorp/terraform-plugin-framework/provider/metaschema"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/attrs"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/caller"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/crud"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/dialect"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/report"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/rules"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/settings"
)

var invalidSettings = report.Summary(rules.InvalidInput, "Invalid provider settings")

func (p *influxProvider) MetaSchema(
	_ context.Context,
	_ provider.MetaSchemaRequest,
	resp *provider.MetaSchemaResponse,
) {
	resp.Schema.Attributes = map[string]metaschema.Attribute{
		caller.ModuleNameAttribute: metaschema.StringAttribute{
			Optional:            true,
			MarkdownDescription: "The module's name, such as `telemetry/1.2`, to add to the User-Agent of its requests.",
		},
	}
}

func (p *influxProvider) ValidateConfig(
	ctx context.Context,
	req provider.ValidateConfigRequest,
	resp *provider.ValidateConfigResponse,
) {
	var config configModel
	resp.Diagnostics.Append(req.Config.Get(ctx, &config)...)
	if resp.Diagnostics.HasError() {
		return
	}
	in := config.input()
	// An unknown value may yet turn out null, so only a conflict among the known ones is certain.
	if !attrs.Known(config.Username, config.Password) && in.Token == "" || config.Token.IsUnknown() {
		return
	}
	if err := settings.CheckCredentials(in, os.Getenv); err != nil {
		resp.Diagnostics.AddError(invalidSettings, dialect.Translate(p.engine, err.Error()))
	}
}

// An Observer is shown the connection that a provider's resources get.
type Observer func(dialect.Engine, *crud.Connection)

type observerKey struct{}

// Observed is a context for Configure.
func Observed(ctx context.Context, observer Observer) context.Context {
	return context.WithValue(ctx, observerKey{}, observer)
}

// Configure makes no request, because the same run may be about to create the server.
func (p *influxProvider) Configure(
	ctx context.Context,
	req provider.ConfigureRequest,
	resp *provider.ConfigureResponse,
) {
	connection := &crud.Connection{Kinds: p.kinds}
	resp.ResourceData, resp.DataSourceData, resp.EphemeralResourceData, resp.ListResourceData = connection, connection, connection, connection
	if observe, given := ctx.Value(observerKey{}).(Observer); given {
		observe(p.engine, connection)
	}
	if !req.Config.Raw.IsFullyKnown() {
		if req.ClientCapabilities.DeferralAllowed {
			resp.Deferred = &provider.Deferred{Reason: provider.DeferredReasonProviderConfigUnknown}
		}
		return
	}
	var config configModel
	resp.Diagnostics.Append(req.Config.Get(ctx, &config)...)
	if resp.Diagnostics.HasError() {
		return
	}
	// The environment is read here rather than through defaults, which Pulumi would store in state.
	resolved, err := settings.Resolve(config.input(), os.Getenv)
	if err != nil {
		resp.Diagnostics.AddError(invalidSettings, dialect.Translate(p.engine, err.Error()))
		return
	}
	connection.Transport = influx.NewTransport(resolved, p.userAgent(req.TerraformVersion))
}

func (p *influxProvider) userAgent(cliVersion string) string {
	if _, isCLI := p.engine.(dialect.Terraform); isCLI {
		return fmt.Sprintf(
			"terraform-provider-influxdb/%s (%s)",
			p.version,
			strings.TrimSpace(p.engine.Name()+" "+cliVersion),
		)
	}
	// The bridge reports a phrase in place of a version.
	return fmt.Sprintf("pulumi-influxdb/%s (%s)", p.version, p.engine.Name())
}
