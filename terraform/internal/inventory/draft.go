package inventory

import (
	"context"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/blueprint"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/crud"
)

// Draft is Take, and also the program that declares what the server holds.
func Draft(ctx context.Context, request Request) (Inventory, blueprint.Program, error) {
	s, err := survey(ctx, request, crud.GenerateConfig, nil)
	if err != nil {
		return s.Inventory, blueprint.Program{}, err
	}
	// Linking drops the skipped objects, whose tokens a text may hold too.
	blanks := newBlanker(s.connection.Transport.Settings, s.resources())
	program := blueprint.Program{Resources: link(ctx, s)}
	for _, r := range program.Resources {
		blanks.blank(r)
	}
	s.protectStores(program)
	return s.Inventory, program, ctx.Err()
}

func (s surveyed) resources() (all []*blueprint.Resource) {
	for _, declaration := range s.declared {
		all = append(all, declaration.Resource)
	}
	return all
}

// protectStores protects whatever would take points with it.
func (s surveyed) protectStores(program blueprint.Program) {
	for _, r := range program.Resources {
		r.Protected = r.Lookup == "" && s.connection.Kind(r.Kind).Is(crud.HoldsPoints)
	}
}
