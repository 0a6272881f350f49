package access

import (
	"context"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/attrs"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/crud"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx/influxv2"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/lookup"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/report"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/rules"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/v2/v2kind"
)

type legacyModel struct {
	ID             types.String `tfsdk:"id"`
	OrgID          types.String `tfsdk:"org_id"`
	Username       types.String `tfsdk:"username"`
	Password       types.String `tfsdk:"password"`
	ReadBucketIDs  types.Set    `tfsdk:"read_bucket_ids"`
	WriteBucketIDs types.Set    `tfsdk:"write_bucket_ids"`
	Description    types.String `tfsdk:"description"`
	Status         types.String `tfsdk:"status"`
	UserID         types.String `tfsdk:"user_id"`
}

// fromAPI tells whether the two sets of buckets say all that the login permits.
func (m *legacyModel) fromAPI(a influxv2.Authorization) (complete bool) {
	m.ID, m.OrgID, m.UserID = types.StringValue(a.ID), types.StringValue(a.OrgID), types.StringValue(a.UserID)
	m.Username, m.Description, m.Status = types.StringValue(
		a.Token,
	), types.StringValue(
		a.Description,
	), types.StringValue(
		a.Status,
	)
	complete = true
	bucketIDs := map[string][]string{}
	for _, p := range a.Permissions {
		if p.Resource.Type != "buckets" || p.Resource.ID == "" {
			complete = false
		} else if !slices.Contains(bucketIDs[p.Action], p.Resource.ID) {
			bucketIDs[p.Action] = append(bucketIDs[p.Action], p.Resource.ID)
		}
	}
	for action, set := range map[string]*types.Set{"read": &m.ReadBucketIDs, "write": &m.WriteBucketIDs} {
		if len(bucketIDs[action]) > 0 || !set.IsNull() {
			*set = attrs.StringSet(bucketIDs[action])
		}
	}
	return complete
}

func (m *legacyModel) permitted() influxv2.Permissions {
	return influxv2.BucketPermissions(
		m.OrgID.ValueString(),
		attrs.Strings(m.ReadBucketIDs),
		attrs.Strings(m.WriteBucketIDs),
	)
}

func (m *legacyModel) body() influxv2.AuthorizationBody {
	return influxv2.AuthorizationBody{Description: m.Description.ValueString(), Status: m.Status.ValueString()}
}

func legacySchema() schema.Schema {
	const replaces = " Changing the buckets replaces the login, with the same username and password."
	return schema.Schema{
		MarkdownDescription: "A username and password for the 1.x API of the open-source InfluxDB 2, " +
			"as Grafana's InfluxQL mode and older Telegraf versions send them. " +
			"`influxdb_dbrp` tells the server which bucket their database names mean.\n\n" +
			"Import by ID. The stored password stays as it is until the program gives one.",
		Attributes: map[string]schema.Attribute{
			"id":     v2kind.ID(),
			"org_id": v2kind.OrgID(),
			"username": attrs.Required(
				"The name that clients log in with, unique among the server's legacy logins.",
				attrs.NotBlank,
			),
			"password":         passwordAttribute("The password that clients log in with, which is needed to create the login."),
			"read_bucket_ids":  v2kind.IDs("The IDs of the buckets that the login may query." + replaces),
			"write_bucket_ids": v2kind.IDs("The IDs of the buckets that the login may write to." + replaces),
			"description":      v2kind.Description(),
			"status":           v2kind.Status("The server refuses an inactive login."),
			"user_id":          attrs.Computed("The ID of the user who created the login, and owns it."),
		},
	}
}

func legacyAuthorization() crud.Kind {
	return v2kind.Define(crud.Spec[*influxv2.Client, legacyModel]{
		Name:   "legacy_authorization",
		Schema: legacySchema,
		Key:    []string{"username"},
		Attrs: crud.Attrs{
			"org_id":           v2kind.InOrg,
			"read_bucket_ids":  {Ref: rules.Ref{Kind: "bucket"}},
			"write_bucket_ids": {Ref: rules.Ref{Kind: "bucket"}},
			"username":         {Replace: true},
			"password":         {WriteOnly: true, Is: crud.Password},
			"status":           {Is: crud.Status},
		},
		Links: crud.Links[*influxv2.Client, legacyModel]{
			Uses: crud.Uses[legacyModel]{Kinds: []string{"user", v2kind.Mapping}, Find: func(m legacyModel) []rules.Use {
				return []rules.Use{{Kind: "user", ID: m.UserID.ValueString()}}
			}},
		},
		Credential: crud.Credential[*influxv2.Client, legacyModel]{
			Permits: func(m legacyModel) []string { return m.permitted().Rights() },
		},
		Needs:    crud.Needs{Server: v2kind.OpenSourceOnly, ToList: []string{"authorizations", "users"}},
		FastPath: true,
		Plan:     planLegacy,
		Create: func(ctx context.Context, c *influxv2.Client, m *legacyModel) error {
			body := m.body()
			body.OrgID, body.Permissions = m.OrgID.ValueString(), m.permitted()
			a, err := c.CreateLegacyAuthorization(ctx, m.Username.ValueString(), body)
			if err != nil {
				return err
			}
			m.fromAPI(a)
			return crud.HalfMade(c.LegacyAuthorizations().SetPassword(ctx, a.ID, m.Password.ValueString()))
		},
		Read: func(ctx context.Context, c *influxv2.Client, m *legacyModel, why crud.Reason) error {

			a, err := c.LegacyAuthorizations().Get(ctx, m.ID.ValueString())
			if !m.fromAPI(a) && why != crud.Refresh {
				report.Warn(
					ctx,
					"permissions-not-shown",
					"A login has permissions that the resource cannot express",
					"The login %q has permissions other than those on single buckets, which `read_bucket_ids` and "+
						"`write_bucket_ids` cannot express. It keeps them, but would lose them if it were replaced, "+
						"as when its buckets change.",
					a.Token,
				)
			}
			return err
		},
		Update: func(ctx context.Context, c *influxv2.Client, prior legacyModel, m *legacyModel) error {
			body, status := m.body(), m.Status
			body.Status = statusToSend(prior.Status, status)
			a, err := c.LegacyAuthorizations().Patch(ctx, m.ID.ValueString(), body)
			m.fromAPI(a)
			m.Status = status
			if err != nil || !isNewPassword(prior.Password, m.Password) {
				return err
			}
			return c.LegacyAuthorizations().SetPassword(ctx, a.ID, m.Password.ValueString())
		},
		Delete: func(ctx context.Context, c *influxv2.Client, m legacyModel) error {
			return c.LegacyAuthorizations().Delete(ctx, m.ID.ValueString())
		},
		List:           listLegacy,
		GenerateConfig: crud.Withholding[*influxv2.Client, legacyModel]("password"),
		Lookup: lookup.Spec{
			Plural: "legacy_authorizations", Optional: []string{"id", "username"}, Filters: []string{"org_id"},
			One: "Finds a login for the 1.x API of InfluxDB 2 by its ID or username.",
			All: "Lists the logins for the 1.x API of InfluxDB 2.",
		},
	})
}

func listLegacy(ctx context.Context, c *influxv2.Client, l *crud.Listing[legacyModel]) error {
	logins, err := c.LegacyAuthorizations().List(ctx, influxv2.InOrg(l.Filter("org_id")))
	names := map[string][]rules.Use{}
	if l.WantsUses && err == nil && len(logins) > 0 {
		var mappings []influxv2.DBRP
		mappings, err = c.DBRPs("").ListByOrg(ctx, l.Filter("org_id"))
		for _, d := range mappings {
			name := v2kind.NameFor1x(d.BucketID, d.Database, d.RetentionPolicy)
			names[d.BucketID] = append(names[d.BucketID], rules.Use{Kind: name.Kind, ID: name.ID})
		}
	}
	for _, a := range logins {
		item := l.Add(a.Token)
		expressible := item.Model.fromAPI(a)
		if !expressible {
			item.Skip = "has permissions other than on single buckets"
		}
		bucketIDs := append(attrs.Strings(item.Model.ReadBucketIDs), attrs.Strings(item.Model.WriteBucketIDs)...)
		for _, bucketID := range bucketIDs {
			item.Uses = append(item.Uses, names[bucketID]...)
		}
	}
	return err
}

// planLegacy checks all that a replacement needs, because the old login must be deleted first to free its username.
func planLegacy(_ context.Context, _ *influxv2.Client, change *crud.Change[legacyModel]) error {
	plan := change.Plan
	known := attrs.Known(plan.ReadBucketIDs, plan.WriteBucketIDs)
	if !change.Creating && (!known || !plan.permitted().Same(change.Prior.permitted())) {
		change.Replace("read_bucket_ids")
		change.Replace("write_bucket_ids")
	}
	if (change.Creating || change.Replacing()) && known && len(plan.permitted()) == 0 {
		return report.Invalid(
			"read_bucket_ids",
			"and `write_bucket_ids` are both empty, and the server refuses a login that may do nothing: "+
				"give at least one bucket",
		)
	}
	return change.NeedsToCreate("password")
}
