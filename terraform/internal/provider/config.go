package provider

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/provider/schema"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/attrs"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/settings"
)

type configModel struct {
	URL                types.String `tfsdk:"url"`
	Token              types.String `tfsdk:"token"`
	Username           types.String `tfsdk:"username"`
	Password           types.String `tfsdk:"password"`
	Profile            types.String `tfsdk:"profile"`
	Org                types.String `tfsdk:"org"`
	CACertificate      types.String `tfsdk:"ca_certificate"`
	ClientCertificate  types.String `tfsdk:"client_certificate"`
	ClientKey          types.String `tfsdk:"client_key"`
	InsecureSkipVerify types.Bool   `tfsdk:"insecure_skip_verify"`
	Headers            types.Map    `tfsdk:"headers"`
	RequestTimeout     types.String `tfsdk:"request_timeout"`
	MaxRetries         types.Int64  `tfsdk:"max_retries"`
	AccountID          types.String `tfsdk:"account_id"`
	ClusterID          types.String `tfsdk:"cluster_id"`
}

func (m configModel) input() settings.Input {
	return settings.Input{
		URL:                m.URL.ValueString(),
		Profile:            m.Profile.ValueString(),
		Org:                m.Org.ValueString(),
		Token:              m.Token.ValueString(),
		Username:           m.Username.ValueString(),
		Password:           m.Password.ValueString(),
		CACertificate:      m.CACertificate.ValueString(),
		InsecureSkipVerify: m.InsecureSkipVerify.ValueBool(),
		ClientCertificate:  m.ClientCertificate.ValueString(),
		ClientKey:          m.ClientKey.ValueString(),
		Headers: attrs.Entries(
			m.Headers,
		),
		RequestTimeout: m.RequestTimeout.ValueString(),
		MaxRetries:     m.MaxRetries.ValueInt64Pointer(),
		AccountID:      m.AccountID.ValueString(),
		ClusterID:      m.ClusterID.ValueString(),
	}
}

func configSchema() schema.Schema {
	text := func(description string) schema.StringAttribute {
		return schema.StringAttribute{Optional: true, MarkdownDescription: description}
	}
	secret := func(description string) schema.StringAttribute {
		return schema.StringAttribute{Optional: true, Sensitive: true, MarkdownDescription: description}
	}
	return schema.Schema{
		MarkdownDescription: "Manages InfluxDB 1, 2 and 3. One provider instance talks to one server.",
		Attributes: map[string]schema.Attribute{
			"url": text(
				"The server's address, such as `http://localhost:8086`, with a proxy's path prefix if there is one. " +
					"Defaults to `INFLUXDB_URL`, then `INFLUX_HOST`.",
			),
			"token": secret(
				"An API token. On InfluxDB 1, `username:password` or a JSON Web Token. " +
					"Conflicts with `username` and `password`. Defaults to `INFLUXDB_TOKEN`, " +
					"then `INFLUX_TOKEN`, unless the environment names another server than this provider's.",
			),
			"username": text("The user to sign in as, for InfluxDB 1 and 2. Needs `password`. Defaults to `INFLUXDB_USERNAME`."),
			"password": secret("The password of `username`. Defaults to `INFLUXDB_PASSWORD`, " +
				"unless the environment names another server than this provider's."),
			"profile": text(
				"An entry of the `influx` CLI's `configs` file to take the address, credentials and organization from; the " +
					"environment's are then ignored. " +
					"The file is `~/.influxdbv2/configs`, or the one that `INFLUX_CONFIGS_PATH` names.",
			),
			"org": text("The name or ID of the InfluxDB 2 organization for resources that leave `org_id` out. " +
				"Changing it to another organization's ID replaces those resources, " +
				"which is refused if that would lose points; a name never moves them. " +
				"Defaults to `INFLUXDB_ORG`, then `INFLUX_ORG_ID` and `INFLUX_ORG`."),
			"ca_certificate": text("PEM text of certificate authorities to trust besides the system's."),
			"client_certificate": text(
				"PEM text of the certificate to present to a server that asks for one. Needs `client_key`.",
			),
			"client_key": secret("PEM text of the unencrypted private key of `client_certificate`."),
			"insecure_skip_verify": schema.BoolAttribute{
				Optional: true,
				MarkdownDescription: "Accepts any server certificate, which lets anyone on the path read the credentials. " +
					"Off by default; prefer `ca_certificate`.",
			},
			"headers": schema.MapAttribute{
				Optional: true, Sensitive: true, ElementType: types.StringType,
				MarkdownDescription: "HTTP headers to add to every request, such as a gateway's key.",
			},
			"request_timeout": text("How long one request may take, such as `30s`. Defaults to `1m`."),
			"max_retries": schema.Int64Attribute{
				Optional: true,
				MarkdownDescription: "How often a request is repeated after a temporary error, such as a 429, " +
					"a 503 or a refused connection. From 0 to 100; defaults to 8.",
			},
			"account_id": text(
				"The Cloud Dedicated account to manage. Needs `cluster_id`, and a management token as `token`; `url` then " +
					"defaults to InfluxData's console.",
			),
			"cluster_id": text("The Cloud Dedicated cluster to manage. Needs `account_id`."),
		},
	}
}

// ConfigType is that of the provider's configuration.
func ConfigType(ctx context.Context) tftypes.Type { return configSchema().Type().TerraformType(ctx) }

// InputOf reads a configuration of ConfigType, without what is unknown.
func InputOf(ctx context.Context, config tftypes.Value) settings.Input {
	var m configModel
	if !config.IsNull() {
		_ = tfsdk.Config{Schema: configSchema(), Raw: config}.Get(ctx, &m) // The model holds any value of the type.
	}
	if !attrs.Known(m.MaxRetries) {
		m.MaxRetries = types.Int64Null()
	}
	return m.input()
}
