// Package dashboards defines the dashboards of InfluxDB 2.
package dashboards

import "github.com/seriesops/pulumi-influxdb/terraform/internal/crud"

// Catalog lists the package's kinds.
func Catalog() []crud.Kind { return []crud.Kind{dashboard()} }
