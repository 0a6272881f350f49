package workspace

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/hashicorp/terraform-plugin-framework-validators/listvalidator"
	"github.com/hashicorp/terraform-plugin-framework-validators/mapvalidator"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/attrs"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/crud"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx/influxv2"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/lookup"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/v2/v2kind"
)

type variableModel struct {
	ID          types.String `tfsdk:"id"`
	OrgID       types.String `tfsdk:"org_id"`
	Name        types.String `tfsdk:"name"`
	Description types.String `tfsdk:"description"`
	Selected    types.List   `tfsdk:"selected"`
	Constants   types.List   `tfsdk:"constants"`
	Map         types.Map    `tfsdk:"map"`
	Query       types.String `tfsdk:"query"`
	Arguments   types.String `tfsdk:"arguments"`
	LabelIDs    types.Set    `tfsdk:"label_ids"`
	CreatedAt   types.String `tfsdk:"created_at"`
	UpdatedAt   types.String `tfsdk:"updated_at"`
}

func (m *variableModel) fromAPI(v influxv2.Variable, why crud.Reason) {
	m.ID, m.OrgID = types.StringValue(v.ID), types.StringValue(v.OrgID)
	m.Name, m.Description = sameTrimmed.Value(m.Name, v.Name), types.StringValue(v.Description)
	if len(v.Selected) > 0 || !m.Selected.IsNull() {
		m.Selected = attrs.StringList(v.Selected)
	}
	m.setChoices(v.Arguments, why == crud.Lookup)
	m.LabelIDs = attrs.StringSet(v.Labels.IDs())
	m.CreatedAt, m.UpdatedAt = attrs.Time(v.CreatedAt), attrs.Time(v.UpdatedAt)
}

func (m *variableModel) body() influxv2.VariableBody {
	return influxv2.VariableBody{
		OrgID: m.OrgID.ValueString(), Name: m.Name.ValueString(), Description: m.Description.ValueString(),
		Selected: attrs.Strings(m.Selected), Arguments: m.choices(),
	}
}

var variableName = attrs.Check(func(name string) error {
	keywords := []string{"and", "builtin", "empty", "import", "in", "not", "option", "or", "package", "return", "test"}
	if first := strings.ToLower(name + " ")[0]; first != '_' && (first < 'a' || first > 'z') {
		return fmt.Errorf("%q cannot name a variable: start it with a letter from A to Z or an underscore", name)
	}
	if slices.Contains(keywords, name) {
		return fmt.Errorf("%q is a keyword of Flux: choose another name", name)
	}
	return nil
})

func variableSchema() schema.Schema {
	const exclusive = " Give exactly one of `constants`, `map`, `query` and `arguments`."
	texts := func(description string) schema.ListAttribute {
		return schema.ListAttribute{
			Optional:            true,
			ElementType:         types.StringType,
			MarkdownDescription: description,
			Validators:          []validator.List{listvalidator.NoNullValues()},
		}
	}
	return schema.Schema{
		MarkdownDescription: "A choice that the dashboards of InfluxDB 2 offer, " +
			"and that their queries read as `v.NAME`.\n\nImport by ID.",
		Attributes: map[string]schema.Attribute{
			"id":     v2kind.ID(),
			"org_id": v2kind.OrgID(),
			"name": attrs.Required("The variable's name, unique in its organization whatever its case. "+
				"It starts with a letter or an underscore, and may not be a keyword of Flux.", variableName),
			"description": v2kind.Description(),
			"selected":    texts("The choices that are selected at first. The server does not check that they are on offer."),
			"constants":   texts("Fixed choices, in the order shown." + exclusive),
			"map": schema.MapAttribute{
				Optional: true, ElementType: types.StringType, Validators: []validator.Map{mapvalidator.NoNullValues()},
				MarkdownDescription: "Fixed choices, each shown as its key and standing for its value." + exclusive,
			},
			"query": attrs.File(
				attrs.Optional("A Flux query whose `_value` column gives the choices."+exclusive, attrs.NotBlank),
			),
			"arguments": attrs.JSON(attrs.Optional("The choices in the API's own JSON, an object with `type` and `values`. "+
				"Use it for an InfluxQL query. Its formatting does not count as a change."+exclusive), checkArguments),
			"created_at": v2kind.CreatedAt(),
			"updated_at": v2kind.UpdatedAt(),
		},
	}
}

func variable() crud.Kind {
	return v2kind.Define(crud.Spec[*influxv2.Client, variableModel]{
		Name:   "variable",
		Schema: variableSchema,
		Key:    []string{"org_id", "name"},
		Attrs: crud.Attrs{
			"org_id":     v2kind.InOrg,
			"constants":  {Form: crud.Exclusive},
			"map":        {Form: crud.Exclusive},
			"query":      {Form: crud.Exclusive},
			"arguments":  {Form: crud.Exclusive},
			"updated_at": {Volatile: true},
		},
		Links: crud.Links[*influxv2.Client, variableModel]{
			Uses: v2kind.RunsFlux(func(m variableModel) (string, []string) {
				return m.OrgID.ValueString(), []string{m.Query.ValueString()}
			}),
		},
		Labels:   v2kind.Labelled((*influxv2.Client).Variables),
		Needs:    crud.Needs{ToList: []string{"variables"}},
		FastPath: true,
		Validate: validateChoices,
		Create: func(ctx context.Context, c *influxv2.Client, m *variableModel) error {
			v, err := c.CreateVariable(ctx, m.body())
			m.fromAPI(v, crud.Refresh)
			return err
		},
		Read: func(ctx context.Context, c *influxv2.Client, m *variableModel, why crud.Reason) error {
			v, err := c.Variables().Get(ctx, m.ID.ValueString())
			m.fromAPI(v, why)
			return err
		},
		Update: func(ctx context.Context, c *influxv2.Client, prior variableModel, m *variableModel) error {
			body := m.body()
			body.CreatedAt, _ = time.Parse(time.RFC3339Nano, prior.CreatedAt.ValueString()) // Empty if another client zeroed it.
			body.UpdatedAt = time.Now().UTC()
			v, err := c.Variables().Put(ctx, m.ID.ValueString(), body)
			m.fromAPI(v, crud.Refresh)
			return err
		},
		Delete: func(ctx context.Context, c *influxv2.Client, m variableModel) error {
			return c.Variables().Delete(ctx, m.ID.ValueString())
		},
		List: func(ctx context.Context, c *influxv2.Client, l *crud.Listing[variableModel]) error {
			variables, err := c.Variables().ListByOrg(ctx, l.Filter("org_id"))
			for _, v := range variables {
				l.Add(v.Name).Model.fromAPI(v, l.Why)
			}
			return err
		},
		Lookup: lookup.Spec{
			Plural:   "variables",
			Optional: []string{"id", "name", "org_id"},
			Filters:  []string{"org_id"},
			One: "Finds a variable of InfluxDB 2 by its ID or name. A name that several organizations use is an error " +
				"unless `org_id` is given.",
			All: "Lists the variables of InfluxDB 2.",
		},
	})
}
