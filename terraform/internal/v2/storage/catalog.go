// Package storage defines where InfluxDB 2 keeps points: organizations, buckets, and their names for 1.x clients.
package storage

import "github.com/seriesops/pulumi-influxdb/terraform/internal/crud"

// Catalog lists the package's kinds.
func Catalog() []crud.Kind {
	return []crud.Kind{
		organization(),
		bucket(),
		dbrp(),
	}
}
