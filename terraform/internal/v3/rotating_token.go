package v3

import (
	"context"
	"errors"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/attrs"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/crud"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/duration"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/report"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/rotation"
)

type rotatingTokenModel struct {
	tokenModel
	rotation.Schedule
}

func rotatingTokenSchema() schema.Schema {
	s := tokenSchema()
	s.MarkdownDescription = "A token of InfluxDB 3 Core or Enterprise that rotates: " +
		"a run makes a new one when it is due, and the old one keeps working for an overlap. " +
		"Without `permissions` it is an admin token, which may do anything. Nothing happens between runs. " +
		"Deleting the resource deletes all its tokens.\n\n" +
		"Import by the name of a token, which becomes the current one. The server never shows its value again, " +
		"so `token` is then empty until the first rotation."
	name, expiry, permissions := s.Attributes["name"].(schema.StringAttribute), s.Attributes["expiry"].(schema.StringAttribute), s.Attributes["permissions"].(schema.SetAttribute)
	name.MarkdownDescription = "The first token's name, unique on the server. Each later one adds a suffix to it, " +
		"and `token_id` is the current one's name."
	expiry.MarkdownDescription = "How long each token works after its creation, " +
		"such as `120d`; at least `rotate_after` and `overlap` together. " +
		"Left out, none expires. A change rotates the token."
	permissions.MarkdownDescription = "What the token may do, each as `type:names:actions`, " +
		"such as `db:signals,archive:read,write`, `db:*:read` or `system:health:read`. " +
		"Needs Enterprise. A named database must exist. Changing what they allow rotates the token."
	s.Attributes["name"], s.Attributes["expiry"], s.Attributes["permissions"] = name, expiry, permissions
	return s
}

func rotatingToken() crud.Kind {
	named := func(t *tokenModel, name string) { t.ID, t.Name = types.StringValue(name), types.StringValue(name) }
	series := &rotation.Series[client, tokenModel, rotatingTokenModel]{
		Name:      "v3_rotating_token",
		Plain:     tokenSpec(),
		Schema:    rotatingTokenSchema,
		Replace:   []string{"name"},
		Parts:     func(m *rotatingTokenModel) (*tokenModel, *rotation.Schedule) { return &m.tokenModel, &m.Schedule },
		Fields:    func(t *tokenModel) (id, value *types.String) { return &t.ID, &t.Token },
		CreatedAt: func(t tokenModel) types.String { return t.CreatedAt },
		Point:     named,
		Check:     checkExpiry,
		Outdated: func(change *crud.Change[tokenModel]) string {
			switch {
			case !change.Plan.Expiry.Equal(change.Prior.Expiry):
				return "`expiry` changes"
			case change.Prior.expiredAt(change.Now):
				return "the current one has expired"
			}
			return ""
		},
		Renew: func(_ tokenModel, plan *tokenModel) {
			plan.CreatedAt, plan.ExpiresAt = types.StringUnknown(), types.StringUnknown()
		},
		Mark:     named,
		Find:     findOlderToken,
		OwnToken: client.OwnToken,
		RunsWith: func(ctx context.Context, c client, name string) (bool, error) {
			t, err := c.Token(ctx, name)
			return c.RunsWith(t), err
		},
	}
	series.Plain.Read = func(ctx context.Context, c client, m *tokenModel, why crud.Reason) error {
		if m.expiredAt(time.Now()) {
			ctx = report.Muted(ctx) // The plan makes a new one, so there is nothing to replace by hand.
		}
		return readToken(ctx, c, m, why)
	}
	return define(series.Spec())
}

func (m *tokenModel) expiredAt(now time.Time) bool {
	end, err := time.Parse(time.RFC3339Nano, m.ExpiresAt.ValueString())
	return err == nil && end.Before(now)
}

func checkExpiry(config tokenModel, schedule rotation.Schedule) error {
	if attrs.Given(config.Expiry) && attrs.DurationOf(config.Expiry) < schedule.Lifetime() {
		return report.Invalid(
			"expiry",
			"is %s, so a token would expire before its rotation and overlap are over: use at least %q, and more in "+
				"case a run comes late, or shorten `rotate_after` or `overlap`",
			config.Expiry,
			duration.Format(schedule.Lifetime()),
		)
	}
	return nil
}

// findOlderToken takes the first token for gone if its name, the only one that people might use again, belongs to a
// token that is younger than the current one.
func findOlderToken(ctx context.Context, c client, series tokenModel, name string) ([]string, error) {
	t, err := c.Token(ctx, name)
	current, _ := time.Parse(time.RFC3339Nano, series.CreatedAt.ValueString()) // Only attrs.Time writes it.
	if errors.Is(err, influx.ErrNotFound) || name == series.ID.ValueString() && t.CreatedAt.After(current) {
		return nil, nil
	}
	return []string{name}, err
}
