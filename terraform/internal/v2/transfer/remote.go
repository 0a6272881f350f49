package transfer

import (
	"context"
	"errors"
	"net/http"
	"strconv"
	"strings"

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

type remoteModel struct {
	ID            types.String `tfsdk:"id"`
	OrgID         types.String `tfsdk:"org_id"`
	Name          types.String `tfsdk:"name"`
	Description   types.String `tfsdk:"description"`
	URL           types.String `tfsdk:"url"`
	Token         types.String `tfsdk:"token"`
	RemoteOrgID   types.String `tfsdk:"remote_org_id"`
	AllowInsecure types.Bool   `tfsdk:"allow_insecure"`
}

func (m *remoteModel) body() influxv2.RemoteBody {
	return influxv2.RemoteBody{
		OrgID:       m.OrgID.ValueString(),
		Name:        m.Name.ValueString(),
		Description: m.Description.ValueString(),
		URL:         m.URL.ValueString(),
		// A token read from a file ends in a line break, which would fail every write.
		Token: strings.TrimSpace(
			m.Token.ValueString(),
		),
		RemoteOrgID:   m.RemoteOrgID.ValueString(),
		AllowInsecure: m.AllowInsecure.ValueBool(),
	}
}

func (m *remoteModel) fromAPI(r influxv2.Remote) {
	m.ID, m.OrgID, m.Name, m.Description = types.StringValue(
		r.ID,
	), types.StringValue(
		r.OrgID,
	), types.StringValue(
		r.Name,
	), types.StringValue(
		r.Description,
	)
	m.URL, m.RemoteOrgID, m.AllowInsecure = types.StringValue(
		r.URL,
	), attrs.OrNull(
		r.RemoteOrgID,
	), types.BoolValue(
		r.AllowInsecure,
	)
}

var isServerRoot = attrs.Check(func(text string) error {
	if strings.Contains(text+"/", "/api/v2/") {
		return errors.New("the server adds /api/v2/write itself: end the URL before /api/v2")
	}
	return nil
})

func remoteSchema() schema.Schema {
	return schema.Schema{
		MarkdownDescription: "Another InfluxDB server that the open-source InfluxDB 2 can send points to, " +
			"through an `influxdb_replication`. " +
			"Creating it does not contact that server, which may be offline. The server attaches no labels to a " +
			"connection.\n\n" +
			"Import by ID. The server never returns the token, so it keeps the one that it has until the program sets `token`.",
		Attributes: map[string]schema.Attribute{
			"id":          v2kind.ID(),
			"org_id":      v2kind.OrgID(),
			"name":        attrs.Required("The connection's name, unique in its organization.", attrs.NotBlank),
			"description": v2kind.Description(),
			"url": attrs.Required(
				"The other server's address, as this server reaches it, such as `https://hub.example.com:8086`.",
				v2kind.IsURL,
				isServerRoot,
			),
			"token": attrs.Secret(
				attrs.Optional(
					"A token of the other server that may write to the replicated buckets. It is needed to create the connection; "+
						"after that, leaving it out keeps the one that the server has.",
					attrs.NotBlank,
				),
			),
			"remote_org_id": attrs.Optional(
				"The ID of the organization on the other server. InfluxDB 2 needs it; InfluxDB 1 and 3 do not. "+
					"Removing it replaces the connection, which is refused while a replication uses it.",
				v2kind.IsID,
			),
			"allow_insecure": allowInsecure(),
		},
	}
}

func remoteConnection() crud.Kind {
	return v2kind.Define(crud.Spec[*influxv2.Client, remoteModel]{
		Name:   "remote_connection",
		Schema: remoteSchema,
		Key:    []string{"org_id", "name"},
		Attrs: crud.Attrs{
			"org_id": v2kind.InOrg,
			"token":  {WriteOnly: true},
		},
		Needs:    crud.Needs{Server: v2kind.OpenSourceOnly, ToList: []string{"remotes"}},
		FastPath: true,
		Plan:     planRemote,
		Create: func(ctx context.Context, c *influxv2.Client, m *remoteModel) error {
			made, err := c.CreateRemote(ctx, m.body())
			m.fromAPI(made)
			return err
		},
		Read: func(ctx context.Context, c *influxv2.Client, m *remoteModel, _ crud.Reason) error {
			found, err := c.Remotes().Get(ctx, m.ID.ValueString())
			m.fromAPI(found)
			return err
		},
		Update: func(ctx context.Context, c *influxv2.Client, prior remoteModel, m *remoteModel) error {
			if !m.URL.Equal(prior.URL) || !m.RemoteOrgID.Equal(prior.RemoteOrgID) {
				defer c.LockReplications()()
				if err := m.refuseLoop(ctx, c); err != nil {
					return err
				}
			}
			updated, err := c.Remotes().Patch(ctx, m.ID.ValueString(), m.body())
			m.fromAPI(updated)
			return err
		},
		Delete: func(ctx context.Context, c *influxv2.Client, m remoteModel) error {
			err := c.Remotes().Delete(ctx, m.ID.ValueString())
			if _, unexplained := influx.HasStatus(err, http.StatusInternalServerError); unexplained {
				if users := m.users(ctx, c); users != "" {
					return report.Fail(rules.StillInUse,
						"it is still used by the replications %s: give them another `remote_id`, "+
							"or delete them first", users)
				}
			}
			return err
		},
		List: func(ctx context.Context, c *influxv2.Client, l *crud.Listing[remoteModel]) error {
			all, err := c.Remotes().ListByOrg(ctx, l.Filter("org_id"))
			for _, found := range all {
				l.Add(found.Name).Model.fromAPI(found)
			}
			return err
		},
		GenerateConfig: crud.Withholding[*influxv2.Client, remoteModel]("token"),
		Lookup: lookup.Spec{
			Plural: "remote_connections", Optional: []string{"id", "name", "org_id"}, Filters: []string{"org_id"},
			One: "Finds a remote connection of InfluxDB 2 by its ID or name, without its token.",
			All: "Lists the remote connections of InfluxDB 2, without their tokens.",
		},
	})
}

func planRemote(ctx context.Context, c *influxv2.Client, change *crud.Change[remoteModel]) error {
	if change.Plan.RemoteOrgID.IsNull() && !change.Prior.RemoteOrgID.IsNull() {
		change.Replace("remote_org_id")
		if change.Connected {
			if users := change.Prior.users(ctx, c); users != "" {
				return report.Refuse(rules.StillInUse, "remote_org_id",
					"can be removed only by replacing the connection, which the replications %s use: keep it, "+
						"or move them to a new connection first", users)
			}
		}
	}
	return change.NeedsToCreate("token")
}

// users names the replications that use the connection, as far as they can be listed.
func (m *remoteModel) users(ctx context.Context, c *influxv2.Client) string {
	replications, _ := c.ReplicationsTo(
		ctx,
		m.OrgID.ValueString(),
		m.ID.ValueString(),
	) // The server refuses the deletion in any case.
	names := make([]string, len(replications))
	for i, r := range replications {
		names[i] = strconv.Quote(r.Name)
	}
	return strings.Join(names, ", ")
}
