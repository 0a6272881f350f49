package v3

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/hashicorp/terraform-plugin-framework-validators/setvalidator"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/attrs"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/crud"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/duration"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx/influxv3"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/lookup"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/report"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/rules"
)

type tokenModel struct {
	ID          types.String `tfsdk:"id"`
	Name        types.String `tfsdk:"name"`
	Expiry      types.String `tfsdk:"expiry"`
	Permissions types.Set    `tfsdk:"permissions"`
	Token       types.String `tfsdk:"token"`
	CreatedAt   types.String `tfsdk:"created_at"`
	ExpiresAt   types.String `tfsdk:"expires_at"`
}

// fromAPI leaves the permissions to adopt, since they never change and the server's way of listing them is not
// documented.
func (m *tokenModel) fromAPI(t influxv3.Token) {
	m.ID, m.Name = types.StringValue(t.Name), types.StringValue(t.Name)
	m.CreatedAt, m.ExpiresAt = attrs.Time(t.CreatedAt.Time), attrs.Time(t.ExpiresAt.Time)
	if t.ExpiresAt.IsZero() {
		m.Expiry = types.StringNull()
	} else {
		m.Expiry = attrs.DurationValue(m.Expiry, t.ExpiresAt.Sub(t.CreatedAt.Time).Round(time.Second))
	}
}

// adopt refuses permissions that it cannot read, because leaving them out would describe an admin token.
func (m *tokenModel) adopt(t influxv3.Token) error {
	m.fromAPI(t)
	if listed, readable := t.ListedPermissions(); readable {
		m.Permissions = attrs.StringSet(listed)
	} else if t.Permissions != influxv3.AdminPermissions {
		return report.Fail(rules.NotManageable,
			"the server lists its permissions as %q, which `permissions` cannot express: create a new token "+
				"instead", t.Permissions)
	}
	return nil
}

func tokenSchema() schema.Schema {
	notOperator := attrs.Check(refuseOperatorName)
	withinACentury := attrs.Check(func(text string) error {
		if lifetime, _ := duration.Parse(text); lifetime > 36525*duration.Day {
			return fmt.Errorf("%q is over 100 years: leave it out for a token that never expires", text)
		}
		return nil
	})
	isPermission := attrs.Check(func(text string) error {
		_, err := influxv3.ParsePermission(text)
		return err
	})
	return schema.Schema{
		MarkdownDescription: "A named token of InfluxDB 3 Core or Enterprise. Without `permissions` it is an admin " +
			"token, which may do anything. " +
			"The server cannot change a token, so any change revokes it and makes another. An expired one stays in state, " +
			"with a warning, until you replace it.\n\n" +
			"Import by name. The server never shows the value again, so `token` is then empty.",
		Attributes: map[string]schema.Attribute{
			"id":   attrs.Computed("The same as the name."),
			"name": attrs.Required("The token's name, unique on the server.", attrs.NotBlank, notOperator),
			"expiry": attrs.Duration(
				attrs.Optional(
					"How long the token works after its creation, such as `90d`. Left out, it never expires.",
					withinACentury,
				),
				time.Second,
			),
			"permissions": schema.SetAttribute{
				Optional:    true,
				ElementType: types.StringType,
				MarkdownDescription: "What the token may do, each as `type:names:actions`, such as " +
					"`db:signals,archive:read,write`, `db:*:read` or `system:health:read`. Needs Enterprise. A " +
					"database also allows `create`, `describe` and `delete` on recent versions, and the system has " +
					"`health`, `metrics`, `ping` and `ready`. A named database must exist, and the token has no " +
					"access to one that is created again under that name. Changing what they allow replaces the " +
					"resource.",
				// An empty set would quietly make an admin token.
				Validators: []validator.Set{
					setvalidator.SizeAtLeast(1),
					setvalidator.NoNullValues(),
					setvalidator.ValueStringsAre(isPermission),
				},
			},
			"token":      attrs.Secret(attrs.Computed("The token's value, which the server shows only once.")),
			"created_at": attrs.Computed("When the token was created, in RFC 3339 form."),
			"expires_at": attrs.Computed("When the token expires, in RFC 3339 form, or empty for never."),
		},
	}
}

func refuseOperatorName(text string) error {
	if text == influxv3.OperatorName {
		return errors.New("_admin is the operator token, which has a resource of its own: choose another name")
	}
	return nil
}

func token() crud.Kind { return define(tokenSpec()) }

func tokenSpec() crud.Spec[client, tokenModel] {
	return crud.Spec[client, tokenModel]{
		Name:   "v3_token",
		Schema: tokenSchema,
		Key:    []string{"name"},
		Attrs: crud.Attrs{
			"name":        {Replace: true},
			"expiry":      {Replace: true},
			"token":       {Is: crud.Token},
			"permissions": {Needs: enterpriseOnly("remove it to get an admin token, since Core has no others")},
		},
		Links: crud.Links[client, tokenModel]{
			Uses: crud.Uses[tokenModel]{Kinds: []string{"v3_database"}, Find: func(m tokenModel) []rules.Use {
				return databasesIn(m.Permissions)
			}},
		},
		Credential: crud.Credential[client, tokenModel]{
			Permits: func(m tokenModel) []string { return influxv3.Rights(attrs.Strings(m.Permissions)) },
			// Looking also keeps a delete from taking another token that has the name by now.
			Role: func(ctx context.Context, c client, m tokenModel) (string, error) {
				t, err := currentToken(ctx, c, m)
				if err == nil && c.RunsWith(t) {
					return "the token that the provider runs with", nil
				}
				return "", err
			},
		},
		FastPath: true,
		Plan: func(_ context.Context, _ client, change *crud.Change[tokenModel]) error {
			if wanted := change.Plan.Permissions; attrs.Known(wanted) &&
				influxv3.SamePermissions(attrs.Strings(wanted), attrs.Strings(change.Prior.Permissions)) {
				change.Plan.Permissions = change.Prior.Permissions
			} else {
				change.Replace("permissions")
			}
			return nil
		},
		Create: createToken,
		Read:   readToken,
		Delete: func(ctx context.Context, c client, m tokenModel) error { return c.DeleteToken(ctx, m.ID.ValueString()) },
		Import: func(_ context.Context, _ client, text string) (string, error) {
			return text, errors.Join(attrs.NotBlank(text), refuseOperatorName(text))
		},
		List: listTokens,
		Lookup: lookup.Spec{
			Plural:   "v3_tokens",
			Required: []string{"name"},
			One:      "Finds a token of InfluxDB 3 Core or Enterprise by its name, without its value.",
			All: "Lists the tokens of InfluxDB 3 Core or Enterprise, with the operator token and expired ones, " +
				"and without their values.",
		},
	}
}

func createToken(ctx context.Context, c client, m *tokenModel) error {
	var permissions []influxv3.Permission
	for _, text := range attrs.Strings(m.Permissions) {
		permission, err := influxv3.ParsePermission(text)
		if err != nil {
			return report.Invalid("permissions", "is malformed: %w", err)
		}
		permissions = append(permissions, permission)
	}
	m.ID = m.Name
	t, err := c.CreateToken(ctx, m.Name.ValueString(), attrs.DurationOf(m.Expiry), permissions)
	if errors.Is(err, influx.ErrNotFound) {
		return report.Refuse(rules.MissingReference, "permissions",
			"names something that the server lacks: create each database first (%v)", err)
	} else if err != nil {
		return err
	}
	m.fromAPI(t)
	m.Token = types.StringValue(t.Secret)
	return nil
}

// currentToken counts the token as gone if another has taken its name.
func currentToken(ctx context.Context, c client, m tokenModel) (influxv3.Token, error) {
	t, err := c.Token(ctx, m.ID.ValueString())
	if err == nil && !m.CreatedAt.IsNull() && t.Hash != "" {
		if m.Token.IsNull() && !m.CreatedAt.Equal(attrs.Time(t.CreatedAt.Time)) ||
			!m.Token.IsNull() && !t.Has(m.Token.ValueString()) {
			err = influx.ErrNotFound
		}
	}
	return t, err
}

func readToken(ctx context.Context, c client, m *tokenModel, why crud.Reason) error {
	t, err := currentToken(ctx, c, *m)
	if err != nil {
		return err
	}
	if t.Expired() {
		report.Warn(
			ctx,
			"token-expired",
			"A token has expired",
			"%q stopped working at %s. Replace the resource to get a new one.",
			t.Name,
			attrs.Time(t.ExpiresAt.Time).ValueString(),
		)
	}
	if why != crud.Refresh {
		return m.adopt(t)
	}
	if listed, readable := t.ListedPermissions(); readable &&
		!influxv3.SamePermissions(listed, attrs.Strings(m.Permissions)) {
		report.Warn(
			ctx,
			"permissions-differ",
			"A token's permissions differ",
			"The server lists the permissions of the token %q as %q. If one of its databases was deleted and created "+
				"again, replace the token to give it access to the new one.",
			t.Name,
			listed,
		)
	}
	m.fromAPI(t)
	return nil
}

func listTokens(ctx context.Context, c client, l *crud.Listing[tokenModel]) error {
	tokens, err := c.Tokens(ctx, l.Filter("name"))
	for _, t := range tokens {
		item := l.Add(t.Name)
		switch unreadable := item.Model.adopt(t); {
		case unreadable != nil:
			item.Skip, item.Model.Permissions = "permissions that cannot be expressed", attrs.StringSet([]string{t.Permissions})
		case t.Name == influxv3.OperatorName:
			item.Skip = "operator token"
		case c.RunsWith(t):
			item.Skip = "the token in use"
		case t.Expired():
			item.Skip = "expired token"
		}
	}
	return err
}

func databasesIn(permissions types.Set) (uses []rules.Use) {
	for _, text := range attrs.Strings(permissions) {
		if p, _ := influxv3.ParsePermission(text); p.Type == "db" {
			for _, name := range p.Names {
				uses = append(uses, rules.Use{Kind: "v3_database", Name: name})
			}
		}
	}
	return uses
}
