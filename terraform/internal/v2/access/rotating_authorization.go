package access

import (
	"context"
	"errors"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/attrs"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/crud"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx/influxv2"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/rotation"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/v2/v2kind"
)

type rotatingAuthorizationModel struct {
	authorizationModel
	rotation.Schedule
	rotation.Statuses
}

func rotatingAuthorizationSchema() schema.Schema {
	s := authorizationSchema()
	s.MarkdownDescription = "An API token of InfluxDB 2 that rotates: a run makes a new one when it is due, " +
		"and the old one keeps working for an overlap. " +
		"A change of what it permits, or of its user, rotates it too. Nothing happens between runs. " +
		"Deleting the resource deletes all its tokens.\n\n" +
		"Import by the ID of a token, which becomes the current one. A server that hashes tokens, " +
		"as 2.9 does by default, never shows a value again, " +
		"so `token` is then empty until the first rotation."
	permissions := permissionsAttribute()
	permissions.MarkdownDescription = "What the token may do. Order and repeats do not matter; any other change " +
		"rotates the token. " +
		"When left out, it reports what `read_bucket_ids` and `write_bucket_ids` grant."
	s.Attributes["permissions"] = permissions
	s.Attributes["id"] = attrs.Computed(
		"The ID of the resource's first token. It does not change in a rotation: `token_id` is the current token's ID.",
	)
	s.Attributes["user"] = attrs.Reported(
		"The name of the user who owns the token. An alternative to `user_id`; naming another user rotates the token.",
		attrs.NotBlank,
	)
	s.Attributes["status"] = v2kind.Status(
		"The server refuses inactive tokens, but keeps their values. It applies to the older tokens too, " +
			"except that a token which is inactive at a rotation stays inactive.",
	)
	s.Attributes["read_bucket_ids"] = v2kind.IDs(
		"The IDs of buckets that the token may read, in addition to `permissions`. " +
			"Changing what the token permits rotates it.",
	)
	s.Attributes["write_bucket_ids"] = v2kind.IDs(
		"The IDs of buckets that the token may write to, in addition to `permissions`. " +
			"Changing what the token permits rotates it.",
	)
	return s
}

func rotatingAuthorization() crud.Kind {
	series := &rotation.Series[*influxv2.Client, authorizationModel, rotatingAuthorizationModel]{
		Name:     "rotating_authorization",
		Plain:    authorizationSpec(),
		Schema:   rotatingAuthorizationSchema,
		Replace:  []string{"org_id"},
		Harmless: []string{"description"},
		Parts: func(m *rotatingAuthorizationModel) (*authorizationModel, *rotation.Schedule) {
			return &m.authorizationModel, &m.Schedule
		},
		Fields:      func(a *authorizationModel) (id, value *types.String) { return &a.ID, &a.Token },
		CreatedAt:   func(a authorizationModel) types.String { return a.CreatedAt },
		Point:       func(a *authorizationModel, id string) { a.ID = types.StringValue(id) },
		Description: func(a authorizationModel) string { return a.Description.ValueString() },
		Outdated: func(change *crud.Change[authorizationModel]) string {
			if !change.Plan.UserID.Equal(change.Prior.UserID) ||
				change.Config.User.IsUnknown() && change.Config.UserID.IsNull() {
				return "its owner changes"
			}
			return ""
		},
		Renew: renewAuthorization,
		// Tokens have no names, and those of two resources may be alike in all else.
		Mark: func(a *authorizationModel, key string) {
			a.Description = types.StringValue(a.Description.ValueString() + markOf(key))
		},
		Unmark:   func(a *authorizationModel, wanted authorizationModel) { a.Description = wanted.Description },
		Find:     findAuthorizations,
		Switch:   authorizationSwitch,
		OwnToken: (*influxv2.Client).OwnToken,
		RunsWith: func(ctx context.Context, c *influxv2.Client, id string) (bool, error) { return c.RunsWith(ctx, id, "") },
	}
	return v2kind.Define(series.Spec())
}

var authorizationSwitch = &rotation.Switch[*influxv2.Client, rotatingAuthorizationModel]{
	Parts: func(m *rotatingAuthorizationModel) (types.String, *rotation.Statuses) { return m.Status, &m.Statuses },
	Get: func(ctx context.Context, c *influxv2.Client, id string) (string, error) {
		a, err := c.Authorizations().Get(ctx, id)
		return a.Status, err
	},
	Set: func(ctx context.Context, c *influxv2.Client, id, status string) error {
		_, err := c.Authorizations().Patch(ctx, id, map[string]string{"status": status})
		return err
	},
}

// renewAuthorization keeps the owner unless the program names one, whoever the provider runs as by now.
func renewAuthorization(config authorizationModel, plan *authorizationModel) {
	plan.CreatedAt = types.StringUnknown()
	if config.Permissions.IsNull() {
		plan.Permissions = types.ListUnknown(plan.Permissions.ElementType(context.Background()))
	}
	if config.UserID.IsNull() && !config.User.IsNull() {
		plan.UserID = types.StringUnknown()
	}
}

func markOf(key string) string { return " (rotation " + key + ")" }

func findAuthorizations(
	ctx context.Context,
	c *influxv2.Client,
	series authorizationModel,
	key string,
) (ids []string, err error) {
	if influxv2.IsID(key) {
		_, err = c.Authorizations().Get(ctx, key)
		if errors.Is(err, influx.ErrNotFound) {
			return nil, nil
		}
		return []string{key}, err
	}
	all, err := c.Authorizations().List(ctx, influxv2.InOrg(series.OrgID.ValueString()))
	for _, a := range all {
		if strings.HasSuffix(a.Description, markOf(key)) {
			ids = append(ids, a.ID)
		}
	}
	return ids, err
}
