package dashboards

import (
	"context"
	"errors"

	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/attrs"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/crud"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx/influxv2"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/lookup"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/v2/v2kind"
)

type dashboardModel struct {
	ID          types.String `tfsdk:"id"`
	OrgID       types.String `tfsdk:"org_id"`
	Name        types.String `tfsdk:"name"`
	Description types.String `tfsdk:"description"`
	Cells       types.List   `tfsdk:"cells"`
	LabelIDs    types.Set    `tfsdk:"label_ids"`
}

func (m *dashboardModel) fromAPI(d influxv2.Dashboard, why crud.Reason) {
	m.ID, m.OrgID = types.StringValue(d.ID), types.StringValue(d.OrgID)
	m.Name, m.Description = types.StringValue(d.Name), types.StringValue(d.Description)
	m.LabelIDs = attrs.StringSet(d.Labels.IDs())
	if !m.Cells.IsNull() || why != crud.Refresh && len(d.Cells) > 0 {
		m.Cells = attrs.ObjectList(m.Cells, cellsFromAPI(m.cells(), d.Cells))
	}
}

func (m *dashboardModel) cells() []cellModel { return attrs.Structs[cellModel](m.Cells) }

func dashboardSchema() schema.Schema {
	return schema.Schema{
		MarkdownDescription: "A dashboard of InfluxDB 2 with its cells. Changing one cell leaves the others as they are, " +
			"with their IDs.\n\nImport by ID.",
		Attributes: map[string]schema.Attribute{
			"id":          v2kind.ID(),
			"org_id":      v2kind.OrgID(),
			"name":        attrs.Required("The dashboard's title, which need not be unique."),
			"description": v2kind.Description(),
			"cells":       cellsAttribute(),
		},
	}
}

func dashboard() crud.Kind {
	return v2kind.Define(crud.Spec[*influxv2.Client, dashboardModel]{
		Name:   "dashboard",
		Schema: dashboardSchema,
		Attrs: crud.Attrs{
			"org_id": v2kind.InOrg,
		},
		Links:    crud.Links[*influxv2.Client, dashboardModel]{Uses: v2kind.RunsFlux(queriesOf)},
		Labels:   v2kind.Labelled((*influxv2.Client).Dashboards),
		Needs:    crud.Needs{ToList: []string{"dashboards"}},
		FastPath: true,
		Create:   createDashboard,
		Read: func(ctx context.Context, c *influxv2.Client, m *dashboardModel, why crud.Reason) error {
			d, err := c.Dashboard(ctx, m.ID.ValueString())
			m.fromAPI(d, why)
			return err
		},
		Update: updateDashboard,
		Delete: func(ctx context.Context, c *influxv2.Client, m dashboardModel) error {
			return c.Dashboards().Delete(ctx, m.ID.ValueString())
		},
		List: listDashboards,
		Lookup: lookup.Spec{
			Plural: "dashboards", Optional: []string{"id", "name", "org_id"}, Filters: []string{"org_id"},
			One: "Finds a dashboard of InfluxDB 2 by its ID or name. A name that several dashboards have is an error.",
			All: "Lists the dashboards of InfluxDB 2 with their cells.",
		},
	})
}

func createDashboard(ctx context.Context, c *influxv2.Client, m *dashboardModel) error {
	d, err := c.CreateDashboard(
		ctx,
		influxv2.DashboardBody{
			OrgID:       m.OrgID.ValueString(),
			Name:        m.Name.ValueString(),
			Description: m.Description.ValueString(),
		},
	)
	if err != nil {
		return err
	}
	m.ID = types.StringValue(d.ID)
	return crud.HalfMade(writeCells(ctx, c, d, nil, m.cells()))
}

func updateDashboard(ctx context.Context, c *influxv2.Client, prior dashboardModel, m *dashboardModel) error {
	id := m.ID.ValueString()
	if !m.Name.Equal(prior.Name) || !m.Description.Equal(prior.Description) {
		if _, err := c.Dashboards().
			Patch(ctx, id, influxv2.DashboardBody{Name: m.Name.ValueString(), Description: m.Description.ValueString()}); err != nil {
			return err
		}
	}
	if !m.Cells.Equal(prior.Cells) {
		d, err := c.Dashboard(ctx, id)
		if err == nil {
			err = writeCells(ctx, c, d, prior.cells(), m.cells())
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func listDashboards(ctx context.Context, c *influxv2.Client, l *crud.Listing[dashboardModel]) error {
	dashboards, err := c.ListDashboards(ctx, l.Filter("org_id"))
	for _, d := range dashboards {
		if name := l.Filter("name"); name != "" && name != d.Name {
			continue
		}
		// A listing holds no views.
		if len(d.Cells) > 0 {
			var err error
			d, err = c.Dashboard(ctx, d.ID)
			if errors.Is(err, influx.ErrNotFound) {
				continue
			} else if err != nil {
				return err
			}
		}
		l.Add(d.Name).Model.fromAPI(d, l.Why)
	}
	return err
}
