package access

import (
	"context"
	"errors"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/attrs"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/crud"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/dialect"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx/influxv2"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/report"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/rules"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/v2/v2kind"
)

// userID exists because the lookup of a user requires the ID, and released SDKs could not take that as optional.
type userID struct {
	engine     dialect.Engine
	connection *crud.Connection
}

// UserID is the lookup of a user's ID.
func UserID(engine dialect.Engine) datasource.DataSourceWithConfigure {
	return &userID{engine: engine, connection: &crud.Connection{}}
}

func (*userID) Metadata(_ context.Context, _ datasource.MetadataRequest, resp *datasource.MetadataResponse) {
	resp.TypeName = "influxdb_user_id"
}

func (*userID) Schema(_ context.Context, _ datasource.SchemaRequest, resp *datasource.SchemaResponse) {
	resp.Schema = schema.Schema{
		MarkdownDescription: "Finds the ID of a user of InfluxDB 2 by name, or that of the user whom the provider runs as.",
		Attributes: map[string]schema.Attribute{
			"id": schema.StringAttribute{Computed: true, MarkdownDescription: "The user's ID."},
			"name": schema.StringAttribute{
				Optional:            true,
				Validators:          []validator.String{attrs.NotBlank},
				MarkdownDescription: "The user's name. When left out, the user is the provider's own.",
			},
		},
	}
}

func (u *userID) Configure(_ context.Context, req datasource.ConfigureRequest, _ *datasource.ConfigureResponse) {
	if connection, configured := req.ProviderData.(*crud.Connection); configured {
		u.connection = connection
	}
}

func (u *userID) Read(ctx context.Context, req datasource.ReadRequest, resp *datasource.ReadResponse) {
	var m struct {
		ID   types.String `tfsdk:"id"`
		Name types.String `tfsdk:"name"`
	}
	resp.Diagnostics.Append(req.Config.Get(ctx, &m)...)
	ctx, outcome := report.New(ctx, u.engine, &resp.Diagnostics)
	if id, err := u.find(ctx, m.Name); !outcome.Failed("Cannot look up `influxdb_user_id`", err) {
		m.ID = types.StringValue(id)
		resp.Diagnostics.Append(resp.State.Set(ctx, m)...)
	}
}

func (u *userID) find(ctx context.Context, name types.String) (string, error) {
	c, err := v2kind.Generation.Client(u.connection)
	if err != nil {
		return "", err
	}
	if !name.IsNull() {
		id, err := c.UserID(ctx, name.ValueString())
		if errors.Is(err, influxv2.ErrNoSuchUser) {
			return "", report.Refuse(rules.NothingFound, "name",
				"is not found: %w. Correct it, or create the user first", err)
		}
		return id, c.Explain(ctx, err)
	}
	id, err := c.OwnUserID(ctx)
	if id == "" && err == nil {
		return "", report.Invalid(
			"name",
			"is needed, as the provider's credentials may not read their own user: give it, or a token that may read users",
		)
	}
	return id, c.Explain(ctx, err)
}
