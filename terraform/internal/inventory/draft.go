package inventory

import (
	"context"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/blueprint"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/crud"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/migrate"
)

// Draft is Take, and also the program that declares what the server holds.
func Draft(ctx context.Context, request Request) (Inventory, blueprint.Program, error) {
	s, err := survey(ctx, request, crud.GenerateConfig, nil)
	if err != nil {
		return s.Inventory, blueprint.Program{}, err
	}
	return s.Inventory, blueprint.Program{Resources: link(ctx, s)}, ctx.Err()
}

// DraftMigration is Take, and also the program that makes the equivalent on an empty server of a later generation.
func DraftMigration(ctx context.Context, request Request, move migrate.Move) (Inventory, blueprint.Program, error) {
	s, err := survey(ctx, request, crud.GenerateConfig, move.StartsFrom)
	if err != nil {
		return s.Inventory, blueprint.Program{}, err
	}
	old := migrate.Server{Major: s.major}
	for _, listing := range s.Listings {
		old.Gaps = append(old.Gaps, listing.Gaps...)
	}
	for _, declaration := range s.declared {
		old.Resources = append(old.Resources, declaration.Resource)
	}
	program, err := migrate.Draft(old, move)
	return s.Inventory, program, err
}
