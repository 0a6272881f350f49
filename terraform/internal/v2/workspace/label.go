package workspace

import (
	"context"
	"errors"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework-validators/mapvalidator"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/mapdefault"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/attrs"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/crud"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx/influxv2"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/lookup"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/v2/v2kind"
)

type labelModel struct {
	ID         types.String `tfsdk:"id"`
	OrgID      types.String `tfsdk:"org_id"`
	Name       types.String `tfsdk:"name"`
	Properties types.Map    `tfsdk:"properties"`
}

// sameTrimmed is for names whose outer spaces the server drops.
var sameTrimmed = attrs.SameWhen(func(a, b string) bool { return strings.TrimSpace(a) == strings.TrimSpace(b) })

func (m *labelModel) fromAPI(l influxv2.Label) {
	m.ID, m.OrgID = types.StringValue(l.ID), types.StringValue(l.OrgID)
	m.Name, m.Properties = sameTrimmed.Value(m.Name, l.Name), attrs.StringMap(l.SetProperties())
}

func (m *labelModel) body() influxv2.LabelBody {
	return influxv2.LabelBody{
		OrgID:      m.OrgID.ValueString(),
		Name:       m.Name.ValueString(),
		Properties: attrs.Entries(m.Properties),
	}
}

func labelSchema() schema.Schema {
	notEmpty := attrs.Check(func(text string) error {
		if text == "" {
			return errors.New("the server takes an empty value to mean no property: give a value, or leave the key out")
		}
		return nil
	})
	return schema.Schema{
		MarkdownDescription: "A label of InfluxDB 2, which tags the objects that name it in `label_ids`.\n\nImport by ID.",
		Attributes: map[string]schema.Attribute{
			"id":     v2kind.ID(),
			"org_id": v2kind.OrgID(),
			"name": sameTrimmed.On(
				attrs.Required("The label's name, unique in its organization whatever its case.", attrs.NotBlank),
			),
			"properties": schema.MapAttribute{
				Optional:    true,
				Computed:    true,
				ElementType: types.StringType,
				Default:     mapdefault.StaticValue(attrs.StringMap(nil)),
				Validators:  []validator.Map{mapvalidator.NoNullValues(), mapvalidator.ValueStringsAre(notEmpty)},
				MarkdownDescription: "Free keys and values, of which the web UI shows `color` and `description`. " +
					"No value may be empty. Keys left out are removed.",
			},
		},
	}
}

func label() crud.Kind {
	return v2kind.Define(crud.Spec[*influxv2.Client, labelModel]{
		Name:   "label",
		Schema: labelSchema,
		Key:    []string{"org_id", "name"},
		Attrs: crud.Attrs{
			"org_id": v2kind.InOrg,
			"name":   {AutoName: true},
		},
		Needs:    crud.Needs{ToList: []string{"labels"}},
		FastPath: true,
		Create: func(ctx context.Context, c *influxv2.Client, m *labelModel) error {
			l, err := c.CreateLabel(ctx, m.body())
			m.fromAPI(l)
			return err
		},
		Read: func(ctx context.Context, c *influxv2.Client, m *labelModel, _ crud.Reason) error {
			l, err := c.Labels().Get(ctx, m.ID.ValueString())
			m.fromAPI(l)
			return err
		},
		Update: func(ctx context.Context, c *influxv2.Client, prior labelModel, m *labelModel) error {
			l, err := c.UpdateLabel(ctx, m.ID.ValueString(), m.body(), attrs.Entries(prior.Properties))
			m.fromAPI(l)
			return err
		},
		Delete: func(ctx context.Context, c *influxv2.Client, m labelModel) error {
			return c.Labels().Delete(ctx, m.ID.ValueString())
		},
		List: func(ctx context.Context, c *influxv2.Client, l *crud.Listing[labelModel]) error {
			labels, err := c.Labels().List(ctx, influxv2.InOrg(l.Filter("org_id")))
			for _, found := range labels {
				l.Add(found.Name).Model.fromAPI(found)
			}
			return err
		},
		Lookup: lookup.Spec{
			Plural: "labels", Required: []string{"id"},
			One: "Reads a label of InfluxDB 2 by its ID.",
			All: "Lists the labels of InfluxDB 2, in all organizations.",
		},
	})
}
