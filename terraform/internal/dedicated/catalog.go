// Package dedicated defines the resources of InfluxDB Cloud Dedicated, which has a management API of its own.
package dedicated

import (
	"context"
	"fmt"
	"regexp"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/attrs"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/crud"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx/management"
)

// Catalog lists the package's kinds.
func Catalog() []crud.Kind {
	return []crud.Kind{
		database(),
		table(),
		token(),
	}
}

type client = *management.Client

var generation = &crud.Generation[client]{Connect: management.New, Flat: true, Traits: client.Traits}

// define makes a provider that names no cluster fail in the preview.
func define[M any](spec crud.Spec[client, M]) crud.Kind {
	plan := spec.Plan
	spec.Plan = func(ctx context.Context, c client, change *crud.Change[M]) error {
		if change.Connected {
			if err := c.CheckSettings(ctx); err != nil {
				return err
			}
		}
		if plan == nil {
			return nil
		}
		return plan(ctx, c, change)
	}
	return crud.Define(generation, spec)
}

const needsCluster = " The provider needs `account_id`, `cluster_id` and a management token."

var databaseNamePattern = regexp.MustCompile(`^[\w/-]{1,64}$`)

var isDatabaseName = attrs.Check(func(text string) error {
	if !databaseNamePattern.MatchString(text) {
		return fmt.Errorf("%q is not a database name: use 1 to 64 ASCII letters, digits, _, - or /", text)
	}
	return nil
})
