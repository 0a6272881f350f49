package transfer

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/attrs"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/blueprint"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/crud"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx/influxv2"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/lookup"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/report"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/rules"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/v2/v2kind"
)

type telegrafModel struct {
	ID          types.String `tfsdk:"id"`
	OrgID       types.String `tfsdk:"org_id"`
	Name        types.String `tfsdk:"name"`
	Description types.String `tfsdk:"description"`
	Config      types.String `tfsdk:"config"`
	URL         types.String `tfsdk:"url"`
	LabelIDs    types.Set    `tfsdk:"label_ids"`
}

func (m *telegrafModel) body() influxv2.TelegrafBody {
	body := influxv2.TelegrafBody{
		OrgID:       m.OrgID.ValueString(),
		Name:        m.Name.ValueString(),
		Description: m.Description.ValueString(),
		Config:      m.Config.ValueString(),
	}
	body.Metadata.Buckets = outputBuckets(body.Config)
	return body
}

func (m *telegrafModel) fromAPI(c *influxv2.Client, t influxv2.Telegraf) {
	m.ID, m.OrgID, m.URL = types.StringValue(t.ID), types.StringValue(t.OrgID), types.StringValue(c.TelegrafURL(t.ID))
	m.Name, m.Description = types.StringValue(t.Name), types.StringValue(t.Description)
	m.LabelIDs = attrs.StringSet(t.Labels.IDs())
	if !m.Config.IsNull() {
		m.Config = sameTelegrafConfig.Value(m.Config, t.Config)
	}
}

// found also takes the text, but only for an import: a lookup returns no secret that it need not.
func (m *telegrafModel) found(c *influxv2.Client, t influxv2.Telegraf, why crud.Reason) {
	m.fromAPI(c, t)
	if why == crud.Import {
		m.Config = types.StringValue(t.Config)
	}
}

func telegrafSchema() schema.Schema {
	return schema.Schema{
		MarkdownDescription: "A configuration for Telegraf agents, stored in InfluxDB 2. " +
			"An agent loads it with `telegraf --config URL`, " +
			"given a token in `INFLUX_TOKEN` that may read `telegrafs`.\n\n" +
			"Import by ID. The text may hold credentials, so it goes into state as a secret, " +
			"and not into the code that an import generates. The server keeps it until the program sets `config`.",
		Attributes: map[string]schema.Attribute{
			"id":          v2kind.ID(),
			"org_id":      v2kind.OrgID(),
			"name":        attrs.Required("The configuration's name. It need not be unique.", attrs.NotBlank),
			"description": v2kind.Description(),
			"config": attrs.File(
				sameTelegrafConfig.On(
					attrs.Secret(attrs.Optional("The agent's TOML, of at most 16 MiB. It is needed to create the resource; "+
						"after that, leaving it out keeps what the server has. It is stored as written, with comments, "+
						"line ends and `${VARIABLES}`, but without "+
						"a byte-order mark. A change of line ends alone is no change.", attrs.NotHuge)),
				),
			),
			"url": attrs.Computed("The address from which an agent loads the configuration, based on the provider's own `url`."),
		},
	}
}

func telegrafConfig() crud.Kind {
	return v2kind.Define(crud.Spec[*influxv2.Client, telegrafModel]{
		Name:   "telegraf_config",
		Schema: telegrafSchema,
		Attrs: crud.Attrs{
			"org_id": v2kind.InOrg,
			"config": {ImportsSecret: true},
		},
		Links: crud.Links[*influxv2.Client, telegrafModel]{
			Uses: crud.Uses[telegrafModel]{Kinds: []string{"bucket"}, Find: func(m telegrafModel) (uses []rules.Use) {
				for _, name := range outputBuckets(m.Config.ValueString()) {
					uses = append(uses, rules.Use{Kind: "bucket", Name: name, In: m.OrgID.ValueString()})
				}
				return uses
			}},
		},
		Labels:   v2kind.Labelled((*influxv2.Client).Telegrafs),
		Needs:    crud.Needs{ToList: []string{"telegrafs"}},
		FastPath: true,
		Plan:     planTelegraf,
		Create: func(ctx context.Context, c *influxv2.Client, m *telegrafModel) error {
			made, err := c.CreateTelegraf(ctx, m.body())
			m.fromAPI(c, made)
			return err
		},
		Read: func(ctx context.Context, c *influxv2.Client, m *telegrafModel, why crud.Reason) error {
			found, err := c.Telegrafs().Get(ctx, m.ID.ValueString())
			m.found(c, found, why)
			return err
		},
		Update: updateTelegraf,
		Delete: func(ctx context.Context, c *influxv2.Client, m telegrafModel) error {
			return c.Telegrafs().Delete(ctx, m.ID.ValueString())
		},
		List: func(ctx context.Context, c *influxv2.Client, l *crud.Listing[telegrafModel]) error {
			all, err := c.Telegrafs().ListByOrg(ctx, l.Filter("org_id"))
			for _, found := range all {
				l.Add(found.Name).Model.found(c, found, l.Why)
			}
			return err
		},
		GenerateConfig: func(_ context.Context, _ *influxv2.Client, m telegrafModel, r *blueprint.Resource) error {
			r.Inputs["config"] = blueprint.File{Text: m.Config.ValueString(), Extension: "toml", Secret: true}
			r.Note("has its text in a file, without its recognisable credentials: read it before you commit it")
			return nil
		},
		Lookup: lookup.Spec{
			Plural:   "telegraf_configs",
			Optional: []string{"id", "name", "org_id"},
			Filters:  []string{"org_id"},
			One: "Finds a Telegraf configuration of InfluxDB 2 by its ID or name, without its text. " +
				"A name that several have is an error.",
			All: "Lists the Telegraf configurations of InfluxDB 2, without their text.",
		},
	})
}

func updateTelegraf(ctx context.Context, c *influxv2.Client, prior telegrafModel, m *telegrafModel) error {
	id, body := m.ID.ValueString(), m.body()
	if m.Config.IsNull() { // A PUT would blank the text.
		current, err := c.Telegrafs().Get(ctx, id)
		if err != nil {
			return err
		}
		body.Config, body.Metadata = current.Config, current.Metadata
	}
	updated, err := c.Telegrafs().Put(ctx, id, body)
	if err != nil {
		return err
	}
	m.fromAPI(c, updated)
	m.URL = prior.URL // As planned. If the provider's address changed, the next refresh shows it.
	return nil
}

// planTelegraf parses only new text.
func planTelegraf(_ context.Context, _ *influxv2.Client, change *crud.Change[telegrafModel]) error {
	config := change.Plan.Config
	switch {
	case config.IsNull() && (change.Creating || change.Replacing()):
		return report.Invalid("config", "is needed to create the resource: set it to the agent's TOML")
	case !attrs.Given(config) || config.Equal(change.Prior.Config):
		return nil
	case attrs.NotBlank(config.ValueString()) != nil:
		return report.Invalid("config", "is empty: set it to the agent's TOML")
	}
	if _, err := parseTelegrafConfig(config.ValueString()); err != nil {
		return report.Invalid("config", "%w", err)
	}
	return nil
}
