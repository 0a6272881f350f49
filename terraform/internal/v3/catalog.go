// Package v3 defines the resources of InfluxDB 3 Core and Enterprise, and lists those of Cloud Dedicated with them.
package v3

import (
	"github.com/seriesops/pulumi-influxdb/terraform/internal/crud"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/v3/cloud"
)

// Catalog lists every kind of this generation.
func Catalog() []crud.Kind {
	return append([]crud.Kind{
		operatorToken(),
		token(),
		database(),
		table(),
		lastValueCache(),
		distinctValueCache(),
		pluginFile(),
		trigger(),
	}, cloud.Catalog()...)
}
