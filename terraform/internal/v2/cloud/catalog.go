// Package cloud defines what only InfluxDB Cloud has: measurement schemas and scripts.
package cloud

import "github.com/seriesops/pulumi-influxdb/terraform/internal/crud"

const untried = "Only InfluxDB Cloud has these. They have been tested against a fake that is checked against " +
	"Cloud's API specification, and not run on Cloud."

// Catalog lists the package's kinds.
func Catalog() []crud.Kind {
	return []crud.Kind{
		measurementSchema(),
		script(),
	}
}
