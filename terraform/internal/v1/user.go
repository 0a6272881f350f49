package v1

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/booldefault"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/attrs"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/crud"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx/influxv1"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/lookup"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/report"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/rules"
)

type userModel struct {
	ID       types.String `tfsdk:"id"`
	Name     types.String `tfsdk:"name"`
	Password types.String `tfsdk:"password"`
	Admin    types.Bool   `tfsdk:"admin"`
}

func (m *userModel) fromAPI(u influxv1.User) {
	m.ID, m.Name, m.Admin = types.StringValue(u.Name), types.StringValue(u.Name), types.BoolValue(u.Admin)
}

func userSchema() schema.Schema {
	return schema.Schema{
		MarkdownDescription: "An account of InfluxDB 1. On a new server with authentication on, " +
			"create the administrator that the provider is configured with, " +
			"and make every other resource depend on it. The provider refuses to delete or demote the account that it " +
			"signs in with.\n\n" +
			"Import by name. The password stays unmanaged until the program sets one.",
		Attributes: map[string]schema.Attribute{
			"id":   attrs.Computed("The user's name, which is all that identifies it."),
			"name": attrs.Required("The name that the user signs in with.", isName),
			"password": attrs.Secret(
				attrs.Optional(
					"The user's password, at most 72 bytes. Required to create a user; leaving it out later keeps the present one. "+
						"The server never shows it, so a change made by hand goes unnoticed.",
					attrs.Check(influxv1.CheckPassword),
				),
			),
			"admin": schema.BoolAttribute{
				Optional: true,
				Computed: true,
				Default:  booldefault.StaticBool(false),
				MarkdownDescription: "Whether the user may do everything in every database, and manage the server. " +
					"Defaults to false.",
			},
		},
	}
}

func user() crud.Kind {
	return crud.Define(generation, crud.Spec[*influxv1.Client, userModel]{
		Name:   "v1_user",
		Schema: userSchema,
		Key:    []string{"name"},
		Attrs: crud.Attrs{
			"name":     {Replace: true},
			"password": {WriteOnly: true, Is: crud.Password},
		},
		Data: crud.Data[*influxv1.Client, userModel]{What: "the user"},
		Credential: crud.Credential[*influxv1.Client, userModel]{
			Permits: func(m userModel) []string {
				if m.Admin.ValueBool() {
					return []string{"sign in", "administer the server"}
				}
				return []string{"sign in"}
			},
			Role: func(_ context.Context, c *influxv1.Client, m userModel) (string, error) {
				if c.IsOwnAccount(m.Name.ValueString()) {
					return "the account that the provider signs in with", nil
				}
				return "", nil
			},
		},
		Plan: planUser,
		Create: func(ctx context.Context, c *influxv1.Client, m *userModel) error {
			m.ID = m.Name
			u := influxv1.User{Name: m.Name.ValueString(), Admin: m.Admin.ValueBool()}
			return c.CreateUser(ctx, u, m.Password.ValueString())
		},
		Read: func(ctx context.Context, c *influxv1.Client, m *userModel, _ crud.Reason) error {
			// When one secret feeds both the provider and its own account, the provider has the new password before the server
			// does.
			c.RememberPassword(m.ID.ValueString(), m.Password.ValueString())
			u, err := c.User(ctx, m.ID.ValueString(), influxv1.Recent)
			m.fromAPI(u)
			return err
		},
		Update: updateUser,
		Delete: func(ctx context.Context, c *influxv1.Client, m userModel) error {
			return c.DropUser(ctx, m.Name.ValueString())
		},
		List: func(ctx context.Context, c *influxv1.Client, l *crud.Listing[userModel]) error {
			users, err := c.Users(ctx)
			for _, u := range users {
				item := l.Add(u.Name)
				item.Model.fromAPI(u)
				if c.IsOwnAccount(u.Name) {
					item.Skip = "the account that the provider signs in with"
				}
			}
			return err
		},
		GenerateConfig: crud.Withholding[*influxv1.Client, userModel]("password"),
		Lookup: lookup.Spec{
			Plural: "v1_users", Required: []string{"name"},
			One: "Finds a user of InfluxDB 1 by name.",
			All: "Lists the users of InfluxDB 1.",
		},
	})
}

func planUser(ctx context.Context, c *influxv1.Client, change *crud.Change[userModel]) error {
	prior, plan := change.Prior, change.Plan
	own := change.Connected && c.IsOwnAccount(plan.Name.ValueString())
	switch {
	case own && (change.Creating || prior.Admin.ValueBool()) && plan.Admin.Equal(types.BoolValue(false)):
		return report.Refuse(rules.Lockout, "admin",
			"must be true for the account that the provider signs in with, or everyone could be locked out: set "+
				"it, or set `username` and `password` to another administrator's first")
	case own && !change.Creating && !plan.Password.IsNull() && !plan.Password.Equal(prior.Password):
		report.Warn(ctx, "own-password-changes", "Changing the provider's own password",
			"This run continues, but the next one needs the new `password` in the provider's settings.")
	}
	return change.NeedsToCreate("password")
}

func updateUser(ctx context.Context, c *influxv1.Client, prior userModel, m *userModel) error {
	name := m.Name.ValueString()
	c.RememberPassword(name, prior.Password.ValueString())
	// The password goes first, so that the old one never opens an administrator's account.
	if !m.Password.IsNull() && !m.Password.Equal(prior.Password) {
		if err := c.SetPassword(ctx, name, m.Password.ValueString()); err != nil {
			return err
		}
		crud.Applied(ctx, "password")
	}
	if m.Admin.Equal(prior.Admin) {
		return nil
	}
	return c.SetAdmin(ctx, name, m.Admin.ValueBool())
}
