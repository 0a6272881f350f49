package access

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/attrs"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/crud"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx/influxv2"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/lookup"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/report"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/rules"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/v2/v2kind"
)

type userModel struct {
	ID       types.String `tfsdk:"id"`
	Name     types.String `tfsdk:"name"`
	Password types.String `tfsdk:"password"`
	Status   types.String `tfsdk:"status"`
	OrgID    types.String `tfsdk:"org_id"`
	OrgRole  types.String `tfsdk:"org_role"`
}

func (m *userModel) fromAPI(u influxv2.User) {
	m.ID, m.Name, m.Status = types.StringValue(u.ID), types.StringValue(u.Name), types.StringValue(u.Status)
}

func (m *userModel) body() influxv2.UserBody {
	return influxv2.UserBody{Name: m.Name.ValueString(), Status: m.Status.ValueString()}
}

func (m *userModel) role() string { return cmp.Or(m.OrgRole.ValueString(), influxv2.RoleMember) }

func userSchema() schema.Schema {
	return schema.Schema{
		MarkdownDescription: "A user of the open-source InfluxDB 2. Deleting or deactivating a user stops their " +
			"tokens from working. Deleting one also stops their tasks, checks and notification rules. " +
			"So it is refused while the user has any of these that the same run does not delete.\n\n" +
			"Import by ID or by name. That leaves the password and the memberships alone until the program gives them.",
		Attributes: map[string]schema.Attribute{
			"id":   v2kind.ID(),
			"name": attrs.Required("The name that the user signs in with, unique on the server.", attrs.NotBlank),
			"password": passwordAttribute(
				"The user's password, which lookups always leave empty. A user who never got one cannot sign in, " +
					"but can own tokens.",
			),
			"status": v2kind.Status("The server refuses an inactive user's sign-ins and tokens."),
			"org_id": attrs.Optional("The ID of an organization that the user belongs to. Removing it ends that membership. "+
				"For further organizations, use `influxdb_organization_member`.", v2kind.IsID),
			"org_role": attrs.Optional(
				"The user's role in that organization, `member` or `owner`. Needs `org_id`, and defaults to `member`.",
				isRole,
			),
		},
	}
}

// fixedOnCloud leaves Cloud's users readable, and refuses every create and change.
var fixedOnCloud = v2kind.NotOnCloud("cannot be set on InfluxDB Cloud, whose API does not manage users: " +
	"use its web interface for people, and an `influxdb_authorization` for programs")

func user() crud.Kind {
	const membership = " `org_id` and `org_role` report the organization with the lowest ID among the user's, " +
		"and are empty if there is none."
	return v2kind.Define(crud.Spec[*influxv2.Client, userModel]{
		Name:   "user",
		Schema: userSchema,
		Key:    []string{"name"},
		Attrs: crud.Attrs{
			"name":     {AutoName: true, Needs: fixedOnCloud},
			"password": {Is: crud.Password, WriteOnly: true, Needs: fixedOnCloud},
			"status":   {Is: crud.Status, Needs: fixedOnCloud},
			"org_id":   {Ref: rules.Ref{Kind: "organization", Optional: true}, Needs: fixedOnCloud},
			"org_role": {Needs: fixedOnCloud},
		},
		Links: crud.Links[*influxv2.Client, userModel]{
			Confers: func(ctx context.Context, c *influxv2.Client, m userModel) ([]rules.Object, error) {
				return v2kind.RightsOfRole(ctx, c, m.OrgID.ValueString(), m.ID.ValueString(), m.role()), nil
			},
		},
		Data: crud.Data[*influxv2.Client, userModel]{What: "the user", WorksIn: organizationsOfUser},
		Credential: crud.Credential[*influxv2.Client, userModel]{
			Permits: func(userModel) []string { return []string{"sign in"} },
			Role: func(ctx context.Context, c *influxv2.Client, m userModel) (string, error) {
				own, err := c.OwnUserID(ctx)
				if own == m.ID.ValueString() {
					return "the user that the provider runs as", nil
				}
				return "", err
			},
		},
		Needs:    crud.Needs{ToList: []string{"users"}},
		FastPath: true,
		Validate: func(_ context.Context, config userModel) error {
			if attrs.Given(config.OrgRole) && config.OrgID.IsNull() {
				return report.Invalid("org_role", "needs an organization: set `org_id` too")
			}
			return nil
		},
		Plan: planUser,
		Create: func(ctx context.Context, c *influxv2.Client, m *userModel) error {
			u, err := c.CreateUser(ctx, m.body())
			if err != nil {
				return err
			}
			m.fromAPI(u)
			return crud.HalfMade(applyUserAccess(ctx, c, userModel{}, *m))
		},
		Read: readUser,
		Update: func(ctx context.Context, c *influxv2.Client, prior userModel, m *userModel) error {
			// The password and the role go first, as renaming the provider's own user stops it from signing in.
			if err := applyUserAccess(ctx, c, prior, *m); err != nil || m.body() == prior.body() {
				return err
			}
			body, status := m.body(), m.Status
			body.Status = statusToSend(prior.Status, status)
			u, err := c.Users().Patch(ctx, m.ID.ValueString(), body)
			m.fromAPI(u)
			m.Status = status
			return err
		},
		Delete: func(ctx context.Context, c *influxv2.Client, m userModel) error {
			return c.Users().Delete(ctx, m.ID.ValueString())
		},
		Import: func(ctx context.Context, c *influxv2.Client, text string) (string, error) {
			if influxv2.IsID(text) {
				return text, nil
			}
			id, err := c.UserID(ctx, text)
			if errors.Is(err, influxv2.ErrNoSuchUser) {
				return "", report.Fail(rules.NothingFound, "%w", err)
			}
			return id, err
		},
		GenerateConfig: crud.Noting[*influxv2.Client, userModel](
			"has no `password` in the code, so the server keeps the one that it has",
		),
		List: listUsers,
		Lookup: lookup.Spec{
			Plural: "users", Required: []string{"id"}, Secrets: []string{"password"},
			One: "Reads a user of InfluxDB 2 by ID." + membership,
			All: "Lists the users of InfluxDB 2." + membership,
		},
	})
}

func organizationsOfUser(ctx context.Context, c *influxv2.Client, m userModel) (ids []string, err error) {
	orgs, err := c.OrganizationsOf(ctx, m.ID.ValueString())
	for _, org := range orgs {
		ids = append(ids, org.ID)
	}
	return ids, err
}

// applyUserAccess joins the new organization before leaving the old one.
func applyUserAccess(ctx context.Context, c *influxv2.Client, prior, wanted userModel) error {
	id, from, to := wanted.ID.ValueString(), prior.OrgID.ValueString(), wanted.OrgID.ValueString()
	if isNewPassword(prior.Password, wanted.Password) {
		if err := c.Users().SetPassword(ctx, id, wanted.Password.ValueString()); err != nil {
			return err
		}
		crud.Applied(ctx, "password")
	}
	if to != "" && (to != from || wanted.role() != prior.role()) {
		if err := c.OrganizationMembers(to).Set(ctx, id, wanted.role()); err != nil {
			return fmt.Errorf("giving the user a role in `org_id`: %w", err)
		}
	}
	if from != "" && from != to {
		if err := c.OrganizationMembers(from).Remove(ctx, id); err != nil && !errors.Is(err, influx.ErrNotFound) {
			if to != "" {
				// State names one membership, so a second one would outlive a reverted program.
				err = errors.Join(err, c.OrganizationMembers(to).Remove(context.WithoutCancel(ctx), id))
			}
			return fmt.Errorf("removing the user from the former organization (ID %s): %w", from, err)
		}
	}
	crud.Applied(ctx, "org_id", "org_role")
	return nil
}

// readUser reads only the membership that state names. An import takes on none, or the next update would end it unless
// the program repeated it.
func readUser(ctx context.Context, c *influxv2.Client, m *userModel, why crud.Reason) error {
	u, err := c.Users().Get(ctx, m.ID.ValueString())
	if err != nil {
		return err
	}
	m.fromAPI(u)
	if why == crud.Lookup {
		return lookUpMembership(ctx, c, m)
	}
	if m.OrgID.IsNull() {
		return nil
	}
	role, err := c.OrganizationMembers(m.OrgID.ValueString()).Role(ctx, u.ID, m.role())
	if errors.Is(err, influx.ErrNotFound) {
		m.OrgID, m.OrgRole = types.StringNull(), types.StringNull()
		return nil
	}
	if role != m.role() {
		m.OrgRole = types.StringValue(role)
	}
	return err
}
