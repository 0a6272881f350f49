// Package workspace defines what an organization's queries and dashboards work with: tasks, downsamplings, variables,
// secrets, and the labels that sort them.
package workspace

import "github.com/seriesops/pulumi-influxdb/terraform/internal/crud"

// Catalog lists the package's kinds.
func Catalog() []crud.Kind {
	return []crud.Kind{
		downsamplingKind(),
		label(),
		secret(),
		task(),
		variable(),
	}
}
