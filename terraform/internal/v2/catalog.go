// Package v2 lists the resources of InfluxDB 2 and InfluxDB Cloud, which its folders define by subject.
package v2

import (
	"slices"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/crud"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/v2/access"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/v2/storage"
)

// Catalog lists every kind of this generation.
func Catalog() []crud.Kind {
	return slices.Concat(
		access.Catalog(),
		storage.Catalog(),
	)
}
