// Package templates defines the stacks of InfluxDB 2, which apply templates.
package templates

import "github.com/seriesops/pulumi-influxdb/terraform/internal/crud"

// Catalog lists the package's kinds.
func Catalog() []crud.Kind { return []crud.Kind{templateStack()} }
