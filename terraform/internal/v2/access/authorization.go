package access

import (
	"cmp"
	"context"
	"errors"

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

type authorizationModel struct {
	ID             types.String `tfsdk:"id"`
	OrgID          types.String `tfsdk:"org_id"`
	Org            types.String `tfsdk:"org"`
	UserID         types.String `tfsdk:"user_id"`
	User           types.String `tfsdk:"user"`
	Description    types.String `tfsdk:"description"`
	Status         types.String `tfsdk:"status"`
	Permissions    types.List   `tfsdk:"permissions"`
	ReadBucketIDs  types.Set    `tfsdk:"read_bucket_ids"`
	WriteBucketIDs types.Set    `tfsdk:"write_bucket_ids"`
	Token          types.String `tfsdk:"token"`
	CreatedAt      types.String `tfsdk:"created_at"`
	UpdatedAt      types.String `tfsdk:"updated_at"`
}

// fromAPI leaves the permissions to the caller, since only a read may revise the planned ones.
func (m *authorizationModel) fromAPI(a influxv2.Authorization) {
	m.ID, m.OrgID, m.Org = types.StringValue(a.ID), types.StringValue(a.OrgID), types.StringValue(a.Org)
	m.UserID, m.User = types.StringValue(a.UserID), types.StringValue(a.User)
	m.Description, m.Status = types.StringValue(a.Description), types.StringValue(a.Status)
	m.CreatedAt, m.UpdatedAt = attrs.Time(a.CreatedAt), attrs.Time(a.UpdatedAt)
	if a.HasToken() {
		m.Token = types.StringValue(a.Token)
	} else {
		m.Token = types.StringValue(m.Token.ValueString())
	}
}

func authorizationSchema() schema.Schema {
	return schema.Schema{
		MarkdownDescription: "An API token of InfluxDB 2. Its value changes only when it is replaced, " +
			"which takes a change of organization, " +
			"of user, or of what it permits.\n\n" +
			"Import by ID. A server that hashes tokens, as 2.9 does by default, never shows a value again, " +
			"so `token` is then empty.",
		Attributes: map[string]schema.Attribute{
			"id":     v2kind.ID(),
			"org_id": v2kind.OrgID(),
			"org":    attrs.Computed("The name of the organization that owns the token."),
			"user_id": attrs.Reported("The ID of the user who owns the token. Defaults to the provider's own user; "+
				"the token stops working if its user is deactivated or deleted.", v2kind.IsID),
			"user": attrs.Reported(
				"The name of the user who owns the token. An alternative to `user_id`; naming another user replaces the token.",
				attrs.NotBlank,
			),
			"description": v2kind.Description(),
			"status":      v2kind.Status("The server refuses an inactive token but keeps its value."),
			"permissions": permissionsAttribute(),
			"read_bucket_ids": v2kind.IDs(
				"The IDs of buckets that the token may read, in addition to `permissions`. " +
					"Changing what the token permits replaces it.",
			),
			"write_bucket_ids": v2kind.IDs(
				"The IDs of buckets that the token may write to, in addition to `permissions`. " +
					"Changing what the token permits replaces it.",
			),
			"token": attrs.Secret(
				attrs.Computed("The token's value, or empty if the server hashes tokens and it was not saved at creation."),
			),
			"created_at": v2kind.CreatedAt(),
			"updated_at": v2kind.UpdatedAt(),
		},
	}
}

func authorization() crud.Kind { return v2kind.Define(authorizationSpec()) }

func authorizationSpec() crud.Spec[*influxv2.Client, authorizationModel] {
	const marked = " A token's value is a secret. Under Pulumi, " +
		"call the form of this function that returns an output, since a plain result cannot be marked secret."
	return crud.Spec[*influxv2.Client, authorizationModel]{
		Name:             "authorization",
		Schema:           authorizationSchema,
		TerraformVersion: 1,
		Attrs: crud.Attrs{
			"org_id":           v2kind.InOrg,
			"user_id":          {Ref: rules.Ref{Kind: "user", Within: true}, Replace: true},
			"read_bucket_ids":  {Ref: rules.Ref{Kind: "bucket"}, Form: crud.Additive},
			"write_bucket_ids": {Ref: rules.Ref{Kind: "bucket"}, Form: crud.Additive},
			"permissions": {
				Form: crud.Additive,
				DerivedFrom: []string{
					"org_id", "org_id.name", "read_bucket_ids", "read_bucket_ids.name", "write_bucket_ids", "write_bucket_ids.name",
				},
			},
			"org":        {Volatile: true, DerivedFrom: []string{"org_id.name"}},
			"user":       {Volatile: true, DerivedFrom: []string{"user_id.name"}},
			"updated_at": {Volatile: true},
			"token":      {Is: crud.Token},
			"status":     {Is: crud.Status},
		},
		Links: crud.Links[*influxv2.Client, authorizationModel]{
			Nested:   permittedObjects,
			NestedIn: "permissions",
		},
		Credential: crud.Credential[*influxv2.Client, authorizationModel]{
			Permits: func(m authorizationModel) []string { return m.permitted().Rights() },
			Role: func(ctx context.Context, c *influxv2.Client, m authorizationModel) (string, error) {
				// A value that is only hidden for now will tell when the deletion is due.
				if m.Token.IsUnknown() && !c.SurelyRunsWith(ctx, m.ID.ValueString()) {
					return "", nil
				}
				own, err := c.RunsWith(ctx, m.ID.ValueString(), m.Token.ValueString())
				switch {
				case own && m.Token.ValueString() == "" && !m.Token.IsUnknown():
					return "perhaps the token that the provider runs with, as the server does not show its value", nil
				case own:
					return "the token that the provider runs with", nil
				}
				return "", err
			},
		},
		Needs:    crud.Needs{ToList: []string{"authorizations", "users"}},
		FastPath: true,
		Validate: validatePermissions,
		Plan: func(ctx context.Context, c *influxv2.Client, change *crud.Change[authorizationModel]) error {
			if change.Creating {
				return nil
			}
			planPermissions(change)
			return planOwner(ctx, c, change)
		},
		Create: createAuthorization,
		Read: func(ctx context.Context, c *influxv2.Client, m *authorizationModel, _ crud.Reason) error {
			a, err := c.Authorizations().Get(ctx, m.ID.ValueString())
			m.fromAPI(a)
			m.refreshPermissions(a.Permissions)
			return err
		},
		Update: func(ctx context.Context, c *influxv2.Client, prior authorizationModel, m *authorizationModel) error {
			named, status := m.User, m.Status
			a, err := c.Authorizations().Patch(ctx, m.ID.ValueString(), influxv2.AuthorizationBody{
				Description: m.Description.ValueString(),
				Status:      statusToSend(prior.Status, status),
			})
			if err == nil && attrs.Given(named) && named.ValueString() != a.User {
				return report.Refuse(rules.CannotChange, "user",
					"is %s, but the token belongs to %q: name that user, or give another one's `user_id` to "+
						"replace the token", named, a.User)
			}
			m.fromAPI(a)
			m.Token, m.Status = prior.Token, status
			if !attrs.Known(m.Permissions) {
				m.completePermissions(a.Permissions)
			}
			return err
		},
		Delete: func(ctx context.Context, c *influxv2.Client, m authorizationModel) error {
			return c.Authorizations().Delete(ctx, m.ID.ValueString())
		},
		List: func(ctx context.Context, c *influxv2.Client, l *crud.Listing[authorizationModel]) error {
			all, err := c.Authorizations().Where("userID", l.Filter("user_id")).List(ctx, influxv2.InOrg(l.Filter("org_id")))
			for _, a := range all {
				m := &l.Add(cmp.Or(a.Description, "token")).Model
				m.fromAPI(a)
				m.refreshPermissions(a.Permissions)
			}
			return err
		},
		GenerateConfig: generateAuthorization,
		Lookup: lookup.Spec{
			Plural: "authorizations", Required: []string{"id"}, Optional: []string{"org_id"}, Filters: []string{"org_id"},
			Omit: []string{"read_bucket_ids", "write_bucket_ids"}, Secrets: []string{"token"},
			One: "Reads an API token of InfluxDB 2 by its ID." + marked,
			All: "Lists the API tokens of InfluxDB 2." + marked,
		},
	}
}

func createAuthorization(ctx context.Context, c *influxv2.Client, m *authorizationModel) error {
	userID := m.UserID.ValueString()
	if attrs.Given(m.User) {
		named, err := c.UserID(ctx, m.User.ValueString())
		if err != nil {
			return report.Refuse(rules.MissingReference, "user",
				"is not found: %w. Correct it, or give `user_id`", err)
		}
		if userID != "" && userID != named {
			return report.Invalid("user", "and `user_id` name different users: keep one of the two")
		}
		userID = named
	}
	a, err := c.CreateAuthorization(ctx, influxv2.AuthorizationBody{
		OrgID:       m.OrgID.ValueString(),
		UserID:      userID,
		Description: m.Description.ValueString(),
		Status:      m.Status.ValueString(),
		Permissions: m.permitted(),
	})
	m.fromAPI(a)
	m.completePermissions(a.Permissions)
	warnOfSystemBuckets(ctx, a)
	return err
}

// planOwner replaces the token only if the name belongs to another user. A name that nobody has is more likely a rename
// in the same run, or a mistake, and neither may cost the token.
func planOwner(ctx context.Context, c *influxv2.Client, change *crud.Change[authorizationModel]) error {
	name := change.Config.User
	// The archived provider stored no owner unless the program named one, so naming the true owner would look like a
	// change.
	if change.Prior.UserID.IsNull() &&
		(!change.Config.UserID.IsNull() || !name.IsNull() && !name.Equal(change.Prior.User)) {
		return report.Refuse(rules.StateOutdated, "user_id",
			"is missing from this token's stored state, so the provider cannot tell whether the owner changes, "+
				"and might replace the token needlessly: refresh first")
	}
	if name.IsUnknown() && change.Config.UserID.IsNull() {
		change.MayReplace("user")
	}
	if !attrs.Given(name) || name.Equal(change.Prior.User) || !change.Config.UserID.IsNull() || !change.Connected {
		return nil
	}
	id, err := c.UserID(ctx, name.ValueString())
	if errors.Is(err, influxv2.ErrNoSuchUser) {
		return nil
	}
	if err == nil && id != change.Prior.UserID.ValueString() {
		change.Replace("user")
	}
	return err
}
