package cloud

import (
	"context"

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

type scriptModel struct {
	ID          types.String `tfsdk:"id"`
	OrgID       types.String `tfsdk:"org_id"`
	Name        types.String `tfsdk:"name"`
	Description types.String `tfsdk:"description"`
	Script      types.String `tfsdk:"script"`
	Language    types.String `tfsdk:"language"`
	URL         types.String `tfsdk:"url"`
}

func (m *scriptModel) fromAPI(s influxv2.Script) {
	m.ID, m.OrgID, m.URL = types.StringValue(s.ID), types.StringValue(s.OrgID), types.StringValue(s.URL)
	m.Name, m.Description = types.StringValue(s.Name), types.StringValue(s.Description)
	m.Script, m.Language = types.StringValue(s.Text), types.StringValue(s.Language)
}

func (m *scriptModel) body() influxv2.ScriptBody {
	return influxv2.ScriptBody{Description: m.Description.ValueString(), Text: m.Script.ValueString()}
}

func scriptSchema() schema.Schema {
	return schema.Schema{
		MarkdownDescription: "A stored query that runs when its URL is called. " + untried + "\n\nImport by ID.",
		Attributes: map[string]schema.Attribute{
			"id": v2kind.ID(),
			"org_id": attrs.Reported(
				"The ID of the organization that owns the script. It is always that of the provider's token, "+
					"so it may be left out.",
				v2kind.IsID,
			),
			"name":        attrs.Required("The script's name, unique in its organization.", attrs.NotBlank),
			"description": v2kind.Description(),
			"script": attrs.File(
				attrs.Required(
					"The query's text. In Flux, `params.NAME` stands for a value that the caller passes.",
					attrs.NotHuge,
					attrs.NotBlank,
				),
			),
			"language": attrs.Defaulted(
				"flux",
				"The query's language, `flux` or `sql`. Defaults to `flux`.",
				attrs.OneOf("flux", "sql"),
			),
			"url": attrs.Computed("The address that runs the script."),
		},
	}
}

func script() crud.Kind {
	return v2kind.Define(crud.Spec[*influxv2.Client, scriptModel]{
		Name:   "script",
		Schema: scriptSchema,
		Key:    []string{"name"},
		Attrs: crud.Attrs{
			"org_id":   {Ref: rules.Ref{Kind: "organization", Within: true}, Replace: true},
			"name":     {Replace: true},
			"language": {Replace: true},
		},
		Links: crud.Links[*influxv2.Client, scriptModel]{
			Uses: v2kind.RunsFlux(func(m scriptModel) (string, []string) {
				return m.OrgID.ValueString(), []string{m.Script.ValueString()}
			}),
		},
		Needs:    crud.Needs{Server: v2kind.CloudOnly, ToList: []string{"functions"}},
		FastPath: true,
		Create:   createScript,
		Read: func(ctx context.Context, c *influxv2.Client, m *scriptModel, _ crud.Reason) error {
			s, err := c.Scripts().Get(ctx, m.ID.ValueString())
			m.fromAPI(s)
			return err
		},
		Update: func(ctx context.Context, c *influxv2.Client, _ scriptModel, m *scriptModel) error {
			s, err := c.Scripts().Patch(ctx, m.ID.ValueString(), m.body())
			m.fromAPI(s)
			return err
		},
		Delete: func(ctx context.Context, c *influxv2.Client, m scriptModel) error {
			return c.DeleteScript(ctx, m.ID.ValueString())
		},
		List: func(ctx context.Context, c *influxv2.Client, l *crud.Listing[scriptModel]) error {
			scripts, err := c.Scripts().List(ctx, nil)
			for _, s := range scripts {
				l.Add(s.Name).Model.fromAPI(s)
			}
			return err
		},
		Lookup: lookup.Spec{
			Plural: "scripts", Optional: []string{"id", "name"}, Filters: []string{"org_id"},
			One: "Finds a script by its ID or name. " + untried,
			All: "Lists the scripts of the token's organization. " + untried,
		},
	})
}

func createScript(ctx context.Context, c *influxv2.Client, m *scriptModel) error {
	body, wantedOrg := m.body(), m.OrgID
	body.Name, body.Language = m.Name.ValueString(), m.Language.ValueString()
	s, err := c.CreateScript(ctx, body)
	if err != nil {
		return err
	}
	m.fromAPI(s)
	if attrs.Given(wantedOrg) && !wantedOrg.Equal(m.OrgID) {
		return crud.HalfMade(report.Refuse(rules.OtherOrg, "org_id",
			"is not the organization of the provider's token (ID %s), where every script goes: leave it out, "+
				"or use another token",
			s.OrgID))
	}
	return nil
}
