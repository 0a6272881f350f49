// Package v3 defines the resources of InfluxDB 3 Core and Enterprise.
package v3

import "github.com/seriesops/pulumi-influxdb/terraform/internal/crud"

// Catalog lists every kind of this generation.
func Catalog() []crud.Kind {
	return []crud.Kind{
		operatorToken(),
		token(),
		rotatingToken(),
		database(),
		table(),
		lastValueCache(),
		distinctValueCache(),
		pluginFile(),
		pluginPackages(),
		trigger(),
		downsamplingKind(),
	}
}
