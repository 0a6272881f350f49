package inventory

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/blueprint"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/crud"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx/influxv1"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx/influxv2"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/migrate"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/v2/v2kind"
)

// DraftMigration is Take, and also all that it takes to move to an empty server of a later generation.
func DraftMigration(ctx context.Context, request Request, move migrate.Move) (Inventory, migrate.Migration, error) {
	s, err := survey(ctx, request, crud.GenerateConfig, move.StartsFrom)
	if err != nil {
		return s.Inventory, migrate.Migration{}, err
	}
	old := migrate.Server{
		Major:      s.major,
		Resources:  s.resources(),
		Successors: s.successors(ctx),
		Clean:      newBlanker(s.connection.Transport.Settings, s.resources()).clean,
		Contents: func(store *blueprint.Resource) ([]influx.HeldField, error) {
			fields, err := s.contents(ctx, store)
			if err != nil {
				s.addGap(store.Kind, fmt.Sprintf("The points of %q could not be read: %v", store.Name, err))
			}
			return fields, err
		},
	}
	for _, listing := range s.Listings {
		old.Gaps = append(old.Gaps, listing.Gaps...)
	}
	migration, err := migrate.Draft(old, move)
	s.protectStores(migration.Program)
	return s.Inventory, migration, cmp.Or(ctx.Err(), err)
}

func (s surveyed) addGap(kind, gap string) {
	i := slices.IndexFunc(s.Listings, func(l Listing) bool { return l.Type == s.connection.Kind(kind).TypeName() })
	s.Listings[i].Gaps = append(s.Listings[i].Gaps, gap)
}

func (s surveyed) contents(ctx context.Context, store *blueprint.Resource) ([]influx.HeldField, error) {
	// A daily rollup's newest window began up to two days ago.
	lately := time.Now().AddDate(0, 0, -2)
	if s.major == 1 {
		client := influxv1.New(s.connection.Transport)
		return client.HeldFields(ctx, store.Inputs.Text("database"), store.Inputs.Text("name"), lately)
	}
	client, err := v2kind.Generation.Client(s.connection)
	if err != nil {
		return nil, err
	}
	return client.HeldFields(ctx, store.Inputs.Text("org_id"), store.ID, lately)
}

// successors are the tokens that were changed just after they were made, as a rotation does with each new one.
func (s surveyed) successors(ctx context.Context) map[string]bool {
	client, err := v2kind.Generation.Client(s.connection)
	if s.major != 2 || err != nil {
		return nil
	}
	tokens, _ := client.Authorizations().List(ctx, nil) // The survey has told of a failure.
	found := map[string]bool{}
	for _, token := range tokens {
		found[token.ID] = wasAmendedAtOnce(token)
	}
	return found
}

func wasAmendedAtOnce(token influxv2.Authorization) bool {
	age := token.UpdatedAt.Sub(token.CreatedAt)
	return age > 0 && age < time.Minute
}
