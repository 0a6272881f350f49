package access

import (
	"context"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework-validators/listvalidator"
	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/attrs"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/crud"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx/influxv2"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/report"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/v2/v2kind"
)

type permissionModel struct {
	Action   types.String  `tfsdk:"action"`
	Resource resourceModel `tfsdk:"resource"`
}

type resourceModel struct {
	Type  types.String `tfsdk:"type"`
	ID    types.String `tfsdk:"id"`
	OrgID types.String `tfsdk:"org_id"`
	Name  types.String `tfsdk:"name"`
	Org   types.String `tfsdk:"org"`
}

func (p permissionModel) toAPI() influxv2.Permission {
	return influxv2.Permission{Action: p.Action.ValueString(), Resource: influxv2.PermissionResource{
		Type: p.Resource.Type.ValueString(), ID: p.Resource.ID.ValueString(), OrgID: p.Resource.OrgID.ValueString(),
	}}
}

func permissionFromAPI(p influxv2.Permission) permissionModel {
	r := p.Resource
	return permissionModel{Action: types.StringValue(p.Action), Resource: resourceModel{
		Type: types.StringValue(
			r.Type,
		),
		ID:    attrs.OrNull(r.ID),
		OrgID: attrs.OrNull(r.OrgID),
		Name:  attrs.OrNull(r.Name),
		Org:   attrs.OrNull(r.Org),
	}}
}

func permissionsAttribute() schema.ListNestedAttribute {
	return schema.ListNestedAttribute{
		Optional: true, Computed: true, Validators: []validator.List{listvalidator.NoNullValues()},
		MarkdownDescription: "What the token may do. Order and repeats do not matter; any other change replaces the token. " +
			"When left out, it reports what `read_bucket_ids` and `write_bucket_ids` grant.",
		NestedObject: schema.NestedAttributeObject{Attributes: map[string]schema.Attribute{
			"action": attrs.Required("Either `read` or `write`. Writing does not imply reading.", attrs.OneOf("read", "write")),
			"resource": schema.SingleNestedAttribute{
				Required: true, MarkdownDescription: "The objects that the action is allowed on.",
				Attributes: map[string]schema.Attribute{
					"type": attrs.Required(
						"The type of object, such as `buckets`. "+
							"One of `"+strings.Join(influxv2.ResourceTypes, "`, `")+"`.",
						attrs.OneOf(influxv2.ResourceTypes...),
					),
					"id": attrs.Optional(
						"The ID of the one object covered. Without it, every object of the type is covered.",
						v2kind.IsID,
					),
					"org_id": attrs.Optional(
						"The ID of the organization whose objects are covered. It must be the token's own; without it and `id`, "+
							"all organizations are covered.",
						v2kind.IsID,
					),
					"name": attrs.Reported(
						"The name of the object that `id` names. The server ignores it, so it cannot stand in for `id`.",
					),
					"org": attrs.Reported(
						"The name of the organization that `org_id` names. The server ignores it, so it cannot stand in for `org_id`.",
					),
				},
			},
		}},
	}
}

// listed is the permissions attribute. The fields of an entry or resource that is unknown as a whole are null.
func (m *authorizationModel) listed() []permissionModel {
	type entry struct {
		Action   types.String `tfsdk:"action"`
		Resource types.Object `tfsdk:"resource"`
	}
	var listed []permissionModel
	for _, e := range attrs.Structs[entry](m.Permissions) {
		listed = append(listed, permissionModel{e.Action, attrs.Struct[resourceModel](e.Resource)})
	}
	return listed
}

func (m *authorizationModel) listedForAPI() influxv2.Permissions {
	var permissions influxv2.Permissions
	for _, p := range m.listed() {
		permissions = append(permissions, p.toAPI())
	}
	return permissions
}

// permitted is everything that the three attributes grant together.
func (m *authorizationModel) permitted() influxv2.Permissions {
	return append(
		m.listedForAPI(),
		influxv2.BucketPermissions(m.OrgID.ValueString(), attrs.Strings(m.ReadBucketIDs), attrs.Strings(m.WriteBucketIDs))...)
}

// completePermissions fills what the plan left unknown, and keeps the rest as planned.
func (m *authorizationModel) completePermissions(actual influxv2.Permissions) {
	if m.Permissions.IsUnknown() {
		m.setPermissions(actual)
		return
	}
	m.nameResources(actual, types.String.IsUnknown)
}

// refreshPermissions keeps the program's form and order if the server grants the same.
func (m *authorizationModel) refreshPermissions(actual influxv2.Permissions) {
	if m.permitted().Same(actual) {
		m.nameResources(actual, func(types.String) bool { return true })
		return
	}
	m.setPermissions(actual)
	m.ReadBucketIDs, m.WriteBucketIDs = types.SetNull(types.StringType), types.SetNull(types.StringType)
}

func (m *authorizationModel) setPermissions(actual influxv2.Permissions) {
	listed := make([]permissionModel, len(actual))
	for i, p := range actual {
		listed[i] = permissionFromAPI(p)
	}
	m.Permissions = attrs.ObjectList(m.Permissions, listed)
}

func (m *authorizationModel) nameResources(actual influxv2.Permissions, outdated func(types.String) bool) {
	reported := map[influxv2.Permission]influxv2.PermissionResource{}
	for _, p := range actual {
		reported[p.Meaning()] = p.Resource
	}
	listed := m.listed()
	for i, p := range listed {
		if outdated(p.Resource.Name) {
			listed[i].Resource.Name = attrs.OrNull(reported[p.toAPI()].Name)
		}
		if outdated(p.Resource.Org) {
			listed[i].Resource.Org = attrs.OrNull(reported[p.toAPI()].Org)
		}
	}
	m.Permissions = attrs.ObjectList(m.Permissions, listed)
}

func validatePermissions(ctx context.Context, config authorizationModel) error {
	if attrs.Known(config.Permissions, config.ReadBucketIDs, config.WriteBucketIDs) && len(config.permitted()) == 0 {
		return report.Invalid(
			"permissions",
			"is empty, and the server refuses a token that may do nothing: set it, `read_bucket_ids` or `write_bucket_ids`",
		)
	}
	var everywhere []string
	for i, p := range config.listed() {
		r := p.Resource
		switch {
		case !r.Name.IsNull() && r.ID.IsNull():
			return report.Invalid(
				"permissions",
				"entry %d gives a `name` but no `id`. The server ignores names, so the token would cover every object of that "+
					"type: give the `id`",
				i+1,
			)
		case !r.Org.IsNull() && r.OrgID.IsNull() && r.ID.IsNull():
			return report.Invalid(
				"permissions",
				"entry %d gives an `org` but no `org_id`. The server ignores names, "+
					"so the token would cover every organization: give the `org_id`",
				i+1,
			)
		case attrs.Given(r.OrgID) && attrs.Given(config.OrgID) && !r.OrgID.Equal(config.OrgID):
			return report.Invalid(
				"permissions",
				"entry %d has another `org_id` than the token, which the server rejects: make a token in that organization",
				i+1,
			)
		case r.Type.ValueString() == "users" && p.Action.ValueString() == "read":
			// Users belong to no organization, and reading tokens takes this.
		case attrs.Given(r.Type) && r.ID.IsNull() && r.OrgID.IsNull() && !slices.Contains(everywhere, r.Type.ValueString()):
			everywhere = append(everywhere, r.Type.ValueString())
		}
	}
	if len(everywhere) > 0 {
		report.Warn(ctx, "permission-spans-organizations", "Permission spans all organizations",
			"`permissions` covers the %s of all organizations. To narrow it, give the resource an `org_id` or an `id`.",
			strings.Join(everywhere, ", "))
	}
	return nil
}

// planPermissions replaces the token only if what it permits changes, however the program spells that.
func planPermissions(change *crud.Change[authorizationModel]) {
	config, prior, plan := change.Config, change.Prior, &change.Plan
	if config.knowsPermitted() && config.permitted().Same(prior.permitted()) {
		change.SameMeaning()
		if !config.Permissions.IsNull() && config.listedForAPI().Same(prior.listedForAPI()) {
			plan.Permissions = prior.Permissions
		}
		return
	}
	if config.Permissions.IsNull() {
		plan.Permissions = types.ListUnknown(plan.Permissions.ElementType(context.Background()))
	}
	// Package crud keeps those of the three that differ.
	for _, attribute := range []string{"permissions", "read_bucket_ids", "write_bucket_ids"} {
		change.Replace(attribute)
	}
}

// knowsPermitted disregards the names, which grant nothing.
func (m *authorizationModel) knowsPermitted() bool {
	values := []attr.Value{m.OrgID, m.ReadBucketIDs, m.WriteBucketIDs}
	for _, p := range m.listed() {
		if p.Resource.Type.IsNull() {
			return false
		}
		values = append(values, p.Action, p.Resource.Type, p.Resource.ID, p.Resource.OrgID)
	}
	return !m.Permissions.IsUnknown() && attrs.Known(values...)
}
