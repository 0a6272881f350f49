package dedicated

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/attrs"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/crud"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx/management"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/lookup"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/report"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/rules"
)

type tokenModel struct {
	ID          types.String `tfsdk:"id"`
	Description types.String `tfsdk:"description"`
	Permissions types.Set    `tfsdk:"permissions"`
	ExpiresAt   types.String `tfsdk:"expires_at"`
	Token       types.String `tfsdk:"token"`
	CreatedAt   types.String `tfsdk:"created_at"`
}

type permissionModel struct {
	Action   types.String `tfsdk:"action"`
	Database types.String `tfsdk:"database"`
}

// sameSecond ignores fractions, which the API may drop. A difference here would replace the token.
var sameSecond = attrs.SameWhen(func(stored, configured string) bool {
	a, errA := time.Parse(time.RFC3339, stored)
	b, errB := time.Parse(time.RFC3339, configured)
	return errA == nil && errB == nil && a.Sub(b).Abs() < time.Second
})

func (m *tokenModel) fromAPI(t management.Token) {
	m.ID, m.Description, m.CreatedAt = types.StringValue(t.ID), types.StringValue(t.Description), attrs.Time(t.CreatedAt)
	if t.ExpiresAt.IsZero() {
		m.ExpiresAt = types.StringNull()
	} else {
		m.ExpiresAt = sameSecond.Value(m.ExpiresAt, attrs.Time(t.ExpiresAt).ValueString())
	}
	var permissions []permissionModel
	for i, p := range t.Permissions {
		if !slices.Contains(t.Permissions[:i], p) {
			permissions = append(permissions, permissionModel{types.StringValue(p.Action), types.StringValue(p.Resource)})
		}
	}
	m.Permissions = attrs.ObjectSet(m.Permissions, permissions)
}

func (m *tokenModel) toAPI() management.Token {
	t := management.Token{Description: m.Description.ValueString(), Permissions: []management.Permission{}}
	t.ExpiresAt, _ = time.Parse(time.RFC3339, m.ExpiresAt.ValueString()) // Null is the zero time.
	for _, p := range attrs.Structs[permissionModel](m.Permissions) {
		t.Permissions = append(
			t.Permissions,
			management.Permission{Action: p.Action.ValueString(), Resource: p.Database.ValueString()},
		)
	}
	return t
}

func tokenSchema() schema.Schema {
	isTime := attrs.Check(func(text string) error {
		if _, err := time.Parse(time.RFC3339, text); err != nil {
			return fmt.Errorf(`%q is not a time: write it like "2030-01-31T00:00:00Z"`, text)
		}
		return nil
	})
	isTarget := attrs.Check(func(text string) error {
		if text == "*" {
			return nil
		}
		return isDatabaseName(text)
	})
	return schema.Schema{
		MarkdownDescription: "A token that reads or writes databases of InfluxDB Cloud Dedicated." + needsCluster +
			" Its description and permissions change in place. A new token may be refused for its first few minutes.\n\n" +
			"Import by ID. The API never shows the value again, so `token` is then empty.",
		Attributes: map[string]schema.Attribute{
			"id":          attrs.Computed("The token's UUID."),
			"description": attrs.Required("What the token is for."),
			"expires_at": sameSecond.On(
				attrs.Optional("When the token expires, in RFC 3339 form. Left out, it never does.", isTime),
			),
			"token":      attrs.Secret(attrs.Computed("The token's value, which the API shows only once.")),
			"created_at": attrs.Computed("When the token was created, in RFC 3339 form."),
		},
		Blocks: map[string]schema.Block{"permissions": schema.SetNestedBlock{
			MarkdownDescription: "What the token may do. With none, it may do nothing.",
			NestedObject: schema.NestedBlockObject{Attributes: map[string]schema.Attribute{
				"action": attrs.Required("Either `read` or `write`.", attrs.OneOf("read", "write")),
				"database": attrs.Required(
					"A database's name, or `*` for all. It also covers a database that is made again under that name.",
					isTarget,
				),
			}},
		}},
	}
}

func token() crud.Kind {
	return define(crud.Spec[client, tokenModel]{
		Name:   "v3_dedicated_token",
		Schema: tokenSchema,
		Attrs: crud.Attrs{
			"expires_at": {Replace: true},
			"token":      {Is: crud.Token},
		},
		Links: crud.Links[client, tokenModel]{
			Uses: crud.Uses[tokenModel]{Kinds: []string{"v3_dedicated_database"}, Find: func(m tokenModel) (uses []rules.Use) {
				for _, p := range attrs.Structs[permissionModel](m.Permissions) {
					uses = append(uses, rules.Use{Kind: "v3_dedicated_database", Name: p.Database.ValueString()})
				}
				return uses
			}},
		},
		Credential: crud.Credential[client, tokenModel]{
			Permits: func(m tokenModel) (rights []string) {
				for _, p := range attrs.Structs[permissionModel](m.Permissions) {
					rights = append(rights, fmt.Sprintf("%s database %q", p.Action.ValueString(), p.Database.ValueString()))
				}
				return rights
			},
		},
		Plan: func(_ context.Context, _ client, change *crud.Change[tokenModel]) error {
			if expiry := change.Plan.toAPI().ExpiresAt; (change.Creating || change.Replacing()) && !expiry.IsZero() &&
				expiry.Before(time.Now()) {
				return report.Invalid("expires_at", "is in the past, so the token would never work: give a later time")
			}
			return nil
		},
		Create: func(ctx context.Context, c client, m *tokenModel) error {
			t, err := c.CreateToken(ctx, m.toAPI())
			m.fromAPI(t)
			m.Token = types.StringValue(t.Secret)
			return err
		},
		Read: func(ctx context.Context, c client, m *tokenModel, _ crud.Reason) error {
			t, err := c.Token(ctx, m.ID.ValueString())
			m.fromAPI(t)
			return err
		},
		Update: func(ctx context.Context, c client, _ tokenModel, m *tokenModel) error {
			t, err := c.UpdateToken(ctx, m.ID.ValueString(), m.Description.ValueString(), m.toAPI().Permissions)
			m.fromAPI(t)
			return err
		},
		Delete: func(ctx context.Context, c client, m tokenModel) error { return c.DeleteToken(ctx, m.ID.ValueString()) },
		List: func(ctx context.Context, c client, l *crud.Listing[tokenModel]) error {
			tokens, err := c.Tokens(ctx)
			for _, t := range tokens {
				l.Add(t.Description).Model.fromAPI(t)
			}
			return err
		},
		Lookup: lookup.Spec{
			Plural:   "v3_dedicated_tokens",
			Optional: []string{"id", "description"},
			One: "Finds a database token of InfluxDB Cloud Dedicated by its ID or description, without its value. " +
				"A description that several tokens have is an error.",
			All: "Lists the database tokens of an InfluxDB Cloud Dedicated cluster that are not revoked, " +
				"without their values.",
		},
	})
}
