package access

import (
	"context"
	"encoding/json"
	"errors"

	"github.com/hashicorp/terraform-plugin-framework/ephemeral"
	"github.com/hashicorp/terraform-plugin-framework/ephemeral/schema"
	managed "github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/crud"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/dialect"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/object"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/report"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/v2/v2kind"
)

type ephemeralModel struct {
	ID             types.String `tfsdk:"id"`
	OrgID          types.String `tfsdk:"org_id"`
	UserID         types.String `tfsdk:"user_id"`
	Description    types.String `tfsdk:"description"`
	Permissions    types.List   `tfsdk:"permissions"`
	ReadBucketIDs  types.Set    `tfsdk:"read_bucket_ids"`
	WriteBucketIDs types.Set    `tfsdk:"write_bucket_ids"`
	Token          types.String `tfsdk:"token"`
}

// The description lets people recognise a token that a killed run left behind.
const ephemeralDescription = "Temporary token of a Terraform or OpenTofu run"

func (m ephemeralModel) asManaged() authorizationModel {
	if m.Description.IsNull() {
		m.Description = types.StringValue(ephemeralDescription)
	}
	return authorizationModel{
		OrgID: m.OrgID, UserID: m.UserID, Description: m.Description, Status: types.StringValue("active"),
		Permissions: m.Permissions, ReadBucketIDs: m.ReadBucketIDs, WriteBucketIDs: m.WriteBucketIDs,
	}
}

type ephemeralAuthorization struct {
	engine     dialect.Engine
	connection *crud.Connection
}

var _ interface {
	ephemeral.EphemeralResourceWithClose
	ephemeral.EphemeralResourceWithConfigure
	ephemeral.EphemeralResourceWithValidateConfig
} = (*ephemeralAuthorization)(nil)

// EphemeralAuthorization is a token that lasts as long as one plan or apply.
func EphemeralAuthorization(engine dialect.Engine) ephemeral.EphemeralResource {
	return &ephemeralAuthorization{engine: engine}
}

func (*ephemeralAuthorization) Metadata(
	_ context.Context,
	_ ephemeral.MetadataRequest,
	resp *ephemeral.MetadataResponse,
) {
	resp.TypeName = "influxdb_authorization"
}

func (*ephemeralAuthorization) Schema(_ context.Context, _ ephemeral.SchemaRequest, resp *ephemeral.SchemaResponse) {
	bucketIDs := func(description string) schema.SetAttribute {
		return schema.SetAttribute{
			Optional:            true,
			ElementType:         types.StringType,
			Validators:          v2kind.IDs("").Validators,
			MarkdownDescription: description,
		}
	}
	permissions := permissionsAttribute()
	resp.Schema = schema.Schema{
		MarkdownDescription: "An API token of InfluxDB 2 that is created for one plan or apply, revoked when that ends, " +
			"and never stored. " +
			"InfluxDB 2 tokens cannot expire, so one that a killed run leaves behind must be deleted by hand.",
		Attributes: inputsOf(
			map[string]managed.Attribute{"org_id": v2kind.OrgID(), "user_id": authorizationSchema().Attributes["user_id"]},
		),
	}
	attributes := resp.Schema.Attributes
	attributes["id"] = schema.StringAttribute{Computed: true, MarkdownDescription: v2kind.ID().MarkdownDescription}
	attributes["token"] = schema.StringAttribute{
		Computed:            true,
		Sensitive:           true,
		MarkdownDescription: "The token's value.",
	}
	attributes["description"] = schema.StringAttribute{
		Optional:            true,
		MarkdownDescription: "Free text that the server shows beside the token. Defaults to `" + ephemeralDescription + "`.",
	}
	attributes["read_bucket_ids"] = bucketIDs("The IDs of buckets that the token may read, in addition to `permissions`.")
	attributes["write_bucket_ids"] = bucketIDs(
		"The IDs of buckets that the token may write to, in addition to `permissions`.",
	)
	attributes["permissions"] = schema.ListNestedAttribute{
		Optional: true, Validators: permissions.Validators, MarkdownDescription: "What the token may do.",
		NestedObject: schema.NestedAttributeObject{Attributes: inputsOf(permissions.NestedObject.Attributes)},
	}
}

// inputsOf repeats the managed resource's strings and objects as plain inputs.
func inputsOf(attributes map[string]managed.Attribute) map[string]schema.Attribute {
	inputs := map[string]schema.Attribute{}
	for name, attribute := range attributes {
		switch a := attribute.(type) {
		case managed.StringAttribute:
			inputs[name] = schema.StringAttribute{
				Required:            a.Required,
				Optional:            a.Optional,
				Validators:          a.Validators,
				MarkdownDescription: a.MarkdownDescription,
			}
		case managed.SingleNestedAttribute:
			inputs[name] = schema.SingleNestedAttribute{
				Required:            a.Required,
				Optional:            a.Optional,
				Attributes:          inputsOf(a.Attributes),
				MarkdownDescription: a.MarkdownDescription,
			}
		}
	}
	return inputs
}

func (e *ephemeralAuthorization) Configure(
	_ context.Context,
	req ephemeral.ConfigureRequest,
	_ *ephemeral.ConfigureResponse,
) {
	e.connection, _ = req.ProviderData.(*crud.Connection)
}

func (e *ephemeralAuthorization) ValidateConfig(
	ctx context.Context,
	req ephemeral.ValidateConfigRequest,
	resp *ephemeral.ValidateConfigResponse,
) {
	var m ephemeralModel
	resp.Diagnostics.Append(req.Config.Get(ctx, &m)...)
	if !resp.Diagnostics.HasError() {
		ctx, outcome := report.New(ctx, e.engine, &resp.Diagnostics)
		outcome.Failed("Invalid ephemeral `influxdb_authorization`", validatePermissions(ctx, m.asManaged()))
	}
}

func (e *ephemeralAuthorization) Open(ctx context.Context, req ephemeral.OpenRequest, resp *ephemeral.OpenResponse) {
	var m ephemeralModel
	resp.Diagnostics.Append(req.Config.Get(ctx, &m)...)
	if resp.Diagnostics.HasError() {
		return
	}
	ctx, outcome := report.New(ctx, e.engine, &resp.Diagnostics)
	made := m.asManaged()
	client, err := v2kind.Generation.Client(e.connection)
	if err == nil && m.OrgID.IsNull() {
		var orgID string
		orgID, err = v2kind.Generation.DefaultOrg(ctx, e.connection)
		made.OrgID = types.StringValue(orgID)
	}
	if err == nil {
		err = e.connection.CheckCreate(ctx, "authorization", object.Of(req.Config.Raw))
	}
	if err == nil {
		err = createAuthorization(context.WithoutCancel(ctx), client, &made)
	}
	if outcome.Failed("Cannot create the ephemeral `influxdb_authorization`", err) {
		return
	}
	m.ID, m.Token = made.ID, made.Token
	id, _ := json.Marshal(m.ID.ValueString())
	resp.Diagnostics.Append(resp.Private.SetKey(ctx, "id", id)...)
	resp.Diagnostics.Append(resp.Result.Set(ctx, m)...)
}

// Close outlives an interrupted run, which would otherwise leave a live token.
func (e *ephemeralAuthorization) Close(ctx context.Context, req ephemeral.CloseRequest, resp *ephemeral.CloseResponse) {
	stored, diagnostics := req.Private.GetKey(ctx, "id")
	resp.Diagnostics.Append(diagnostics...)
	var id string
	_ = json.Unmarshal(stored, &id) // Delete refuses an empty ID.
	ctx, outcome := report.New(context.WithoutCancel(ctx), e.engine, &resp.Diagnostics)
	client, err := v2kind.Generation.Client(e.connection)
	if err == nil {
		err = client.Authorizations().Delete(ctx, id)
	}
	if !errors.Is(err, influx.ErrNotFound) {
		outcome.Failed("Cannot revoke the ephemeral token "+id+", so delete it by hand", err)
	}
}
