package dashboards

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework-validators/int64validator"
	"github.com/hashicorp/terraform-plugin-framework-validators/listvalidator"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/int64default"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/attrs"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx/influxv2"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/report"
)

type cellModel struct {
	Name   types.String `tfsdk:"name"`
	X      types.Int64  `tfsdk:"x"`
	Y      types.Int64  `tfsdk:"y"`
	Width  types.Int64  `tfsdk:"width"`
	Height types.Int64  `tfsdk:"height"`
	View   types.String `tfsdk:"view"`
}

func (m cellModel) place(id string) influxv2.Place {
	return influxv2.Place{
		ID:     id,
		X:      m.X.ValueInt64(),
		Y:      m.Y.ValueInt64(),
		Width:  m.Width.ValueInt64(),
		Height: m.Height.ValueInt64(),
	}
}

func cellsAttribute() schema.ListNestedAttribute {
	onGrid := []validator.Int64{int64validator.Between(0, math.MaxInt32)}
	position := func(description string) schema.Int64Attribute {
		return schema.Int64Attribute{
			Optional:            true,
			Computed:            true,
			Default:             int64default.StaticInt64(0),
			Validators:          onGrid,
			MarkdownDescription: description,
		}
	}
	return schema.ListNestedAttribute{
		Optional:   true,
		Validators: []validator.List{listvalidator.NoNullValues()},
		MarkdownDescription: "The dashboard's cells. When given, cells edited, added or removed by hand count as drift; " +
			"when never given, they are left alone.",
		NestedObject: schema.NestedAttributeObject{Attributes: map[string]schema.Attribute{
			"name": attrs.Defaulted("", "The cell's title. Empty by default."),
			"x":    position("The column of the cell's left edge, on a grid of 12. Defaults to 0."),
			"y":    position("The row of the cell's top edge. Defaults to 0."),
			"width": schema.Int64Attribute{
				Required:            true,
				Validators:          onGrid,
				MarkdownDescription: "The cell's width, in columns.",
			},
			"height": schema.Int64Attribute{
				Required:            true,
				Validators:          onGrid,
				MarkdownDescription: "The cell's height, in rows.",
			},
			"view": attrs.File(
				sameView.On(
					attrs.Optional(
						"What the cell shows, as the JSON of a view's `properties`. It needs a `type`, such as `xy`, "+
							"`gauge` or `markdown`. "+
							"Only the keys that it names are compared with the server's, and keys that the server does not keep draw a "+
							"warning. Without it the cell is empty.",
						isView,
					),
				),
			),
		}},
	}
}

// pairCells gives, for each cell of a program, the index of the server's cell that it stands for, or -1. Cells have no
// key of their own, so those that agree in more respects are paired first.
func pairCells(cells []cellModel, held []influxv2.Cell) []int {
	views := make([]view, len(held))
	for j, cell := range held {
		views[j] = heldView(cell.View)
	}
	likeness := make([][]int, len(cells))
	const sameName, samePlace, shownView = 4, 2, 1
	for i, cell := range cells {
		likeness[i] = make([]int, len(held))
		configured := configuredView(cell.View)
		for j, other := range held {
			if other.Name != "" && other.Name == cell.Name.ValueString() {
				likeness[i][j] += sameName
			}
			if other.Place == cell.place(other.ID) {
				likeness[i][j] += samePlace
			}
			if configured.shownBy(views[j]) {
				likeness[i][j] += shownView
			}
		}
	}
	pairs, taken := slices.Repeat([]int{-1}, len(cells)), make([]bool, len(held))
	for wanted := sameName + samePlace + shownView; wanted > 0; wanted-- {
		for i := range cells {
			for j := range held {
				if pairs[i] < 0 && !taken[j] && likeness[i][j] == wanted {
					pairs[i], taken[j] = j, true
				}
			}
		}
	}
	return pairs
}

func cellsFromAPI(current []cellModel, held []influxv2.Cell) []cellModel {
	pairs := pairCells(current, held)
	cells := make([]cellModel, len(held))
	for j, cell := range held {
		text := types.StringNull()
		if i := slices.Index(pairs, j); i >= 0 {
			text = current[i].View
		}
		cells[j] = cellModel{
			Name: types.StringValue(cell.Name),
			View: viewValue(text, heldView(cell.View)),
			X: types.Int64Value(
				cell.X,
			),
			Y:      types.Int64Value(cell.Y),
			Width:  types.Int64Value(cell.Width),
			Height: types.Int64Value(cell.Height),
		}
	}
	return cells
}

// writeCells makes the dashboard's cells the wanted ones, and leaves alone those that need no change. It removes last,
// so that a view which the server refuses costs no cell.
func writeCells(ctx context.Context, c *influxv2.Client, d influxv2.Dashboard, prior, wanted []cellModel) error {
	var known []string
	var held, added, places []influxv2.Place
	for _, cell := range d.Cells {
		known = append(known, cell.ID)
	}
	pairs := pairCells(wanted, d.Cells)
	for i, cell := range wanted {
		var current influxv2.Cell
		if pairs[i] >= 0 {
			current = d.Cells[pairs[i]]
		} else {
			id, err := c.AddCell(ctx, d.ID, cell.place(""), known)
			if err != nil {
				return cellError(i, cell, err)
			}
			current.ID, known, added = id, append(known, id), append(added, cell.place(id))
		}
		places = append(places, cell.place(current.ID))
		if pairs[i] < 0 || viewNeedsWriting(cell, current, prior) {
			if err := writeView(ctx, c, d.ID, current.ID, cell); err != nil {
				return cellError(i, cell, withdrawCells(ctx, c, d.ID, added, err))
			}
		}
	}
	for j, cell := range d.Cells {
		if slices.Contains(pairs, j) {
			held = append(held, cell.Place)
		} else if err := c.RemoveCell(ctx, d.ID, cell.ID); err != nil {
			return err
		}
	}
	if slices.Equal(append(held, added...), places) {
		return nil
	}
	return c.ArrangeCells(ctx, d.ID, places)
}

// viewNeedsWriting also looks at the prior cells, because a key that the program has dropped shows nowhere else.
func viewNeedsWriting(cell cellModel, current influxv2.Cell, prior []cellModel) bool {
	asBefore := func(p cellModel) bool {
		return p.Name.Equal(cell.Name) && (p.View.Equal(cell.View) || sameView(p.View.ValueString(), cell.View.ValueString()))
	}
	return current.Name != cell.Name.ValueString() || !configuredView(cell.View).shownBy(heldView(current.View)) ||
		!slices.ContainsFunc(prior, asBefore)
}

// writeView checks the reply, because the server answers 200 whatever it leaves out.
func writeView(ctx context.Context, c *influxv2.Client, dashboardID, cellID string, cell cellModel) error {
	wanted := configuredView(cell.View)
	stored, err := c.SetView(
		ctx,
		dashboardID,
		cellID,
		influxv2.View{Name: cell.Name.ValueString(), Properties: wanted.properties()},
	)
	if err != nil {
		return explainDecoding(err)
	}
	changed, dropped := wanted.compare(heldView(stored))
	if len(changed) > 0 {
		return fmt.Errorf(
			"the server did not store %s of its `view`: use values that this version of InfluxDB knows",
			strings.Join(changed, ", "),
		)
	}
	if len(dropped) > 0 {
		report.Warn(ctx, "input-has-no-effect", "Part of a view has no effect",
			"In the `view` of the cell %s, the server does not keep %s. Check the spelling, or remove it.",
			cell.Name, strings.Join(dropped, ", "))
	}
	return nil
}

// withdrawCells removes the cells that a failed write added, and returns the cause.
func withdrawCells(
	ctx context.Context,
	c *influxv2.Client,
	dashboardID string,
	added []influxv2.Place,
	cause error,
) error {
	for _, place := range added {
		if err := c.RemoveCell(context.WithoutCancel(ctx), dashboardID, place.ID); err != nil {
			return fmt.Errorf("%w; the new cell %s is left behind: %s", cause, place.ID, err.Error())
		}
	}
	return cause
}

func cellError(index int, cell cellModel, err error) error {
	return report.Invalid("cells", "fails at index %d (%s): %w", index, cell.Name, err)
}
