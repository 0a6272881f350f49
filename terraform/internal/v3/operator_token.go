package v3

import (
	"context"
	"errors"
	"fmt"
	"net/http"

	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/attrs"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/crud"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx/influxv3"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/report"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/rules"
)

type operatorTokenModel struct {
	ID        types.String `tfsdk:"id"`
	Token     types.String `tfsdk:"token"`
	CreatedAt types.String `tfsdk:"created_at"`
}

func operatorTokenSchema() schema.Schema {
	return schema.Schema{
		MarkdownDescription: "The first token of a fresh InfluxDB 3 Core or Enterprise server. It needs no credentials, " +
			"and waits up to `request_timeout` for a server that is starting. " +
			"Give its `token` to a second provider to manage the server in the same run. The server cannot delete it, " +
			"so deleting this resource only removes it from state.\n\n" +
			"Import by `_admin`, with a provider that has an admin token. The server never shows the value again, " +
			"so `token` is then empty.",
		Attributes: map[string]schema.Attribute{
			"id": attrs.Computed("The token's name, which is always `_admin`."),
			"token": attrs.Secret(
				attrs.Computed("The token's value, which may do anything and never expires. State holds the only copy."),
			),
			"created_at": attrs.Computed("When the token was created, in RFC 3339 form."),
		},
	}
}

// unstarted does not ask first, since creating waits for the server and deleting needs none.
var unstarted = &crud.Generation[client]{Major: 3, Connect: influxv3.New, Flat: true}

func operatorToken() crud.Kind {
	return crud.Define(unstarted, crud.Spec[client, operatorTokenModel]{
		Name:       "v3_operator_token",
		Schema:     operatorTokenSchema,
		Credential: crud.Credential[client, operatorTokenModel]{Bootstrap: true},
		Plan: func(ctx context.Context, c client, change *crud.Change[operatorTokenModel]) error {
			if !change.Creating || !change.Connected {
				return nil
			}
			server, _ := c.ServerIfUp(ctx)
			return canBootstrap(server)
		},
		Create: createOperatorToken,
		Read:   readOperatorToken,
		Delete: func(ctx context.Context, _ client, _ operatorTokenModel) error {
			report.Warn(ctx, "left-in-place", "Operator token left in place",
				"The server cannot delete its operator token, so that was only removed from state, and still works. "+
					"To revoke its value, run `influxdb3 create token --admin --regenerate`.")
			return nil
		},
		Import: func(_ context.Context, _ client, text string) (string, error) {
			return text, report.Malformed(attrs.OneOf(influxv3.OperatorName).Check(text))
		},
	})
}

func canBootstrap(server influx.Server) error {
	instead := map[int]string{1: "an `influxdb_v1_user` that is an admin", 2: "`influxdb_setup`"}[server.Major]
	if instead != "" {
		return report.Fail(rules.Unsupported,
			"`influxdb_v3_operator_token` needs InfluxDB 3, but `url` names %s: use %s", server, instead)
	}
	return nil
}

func createOperatorToken(ctx context.Context, c client, m *operatorTokenModel) error {
	server, err := c.AwaitServer(crud.Interruptible(ctx))
	if err = errors.Join(err, canBootstrap(server)); err != nil {
		return err
	}
	t, err := c.Bootstrap(ctx)
	switch {
	case errors.Is(err, influx.ErrTaken):
		return report.Fail(rules.AlreadySetUp,
			"the server is already set up, and has an operator token: give that to the provider as `token`, and "+
				"remove this resource or import it as _admin")
	case errors.Is(err, influxv3.ErrOperatorTokenLost):
		return fmt.Errorf("%w, unless the server was already set up. Regenerate the token through the server's admin "+
			"token recovery endpoint. If the server is new and holds nothing, you can instead empty its data folder "+
			"and run again", err)
	}
	m.ID, m.Token, m.CreatedAt = types.StringValue(t.Name), types.StringValue(t.Secret), attrs.Time(t.CreatedAt.Time)
	return err
}

// readOperatorToken asks with the token itself, as its provider usually has none.
func readOperatorToken(ctx context.Context, c client, m *operatorTokenModel, _ crud.Reason) error {
	if !m.Token.IsNull() {
		c = c.WithToken(m.Token.ValueString())
	}
	t, err := c.Token(ctx, influxv3.OperatorName)
	if _, refused := influx.HasStatus(err, http.StatusUnauthorized); refused && !m.Token.IsNull() {
		report.Warn(
			ctx,
			"operator-token-invalid",
			"The operator token no longer works",
			"It was regenerated, or the server's data was reset, and state still has the old value. If it was "+
				"regenerated, give the new value to the providers that use it. If the server was reset, replace this "+
				"resource.",
		)
		return nil
	}
	m.CreatedAt = attrs.Time(t.CreatedAt.Time)
	return err
}
