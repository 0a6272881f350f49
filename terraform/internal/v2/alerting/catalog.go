// Package alerting defines how InfluxDB 2 raises alerts: checks, notification endpoints and notification rules.
package alerting

import "github.com/seriesops/pulumi-influxdb/terraform/internal/crud"

// Catalog lists the package's kinds.
func Catalog() []crud.Kind {
	return []crud.Kind{
		check(),
		notificationEndpoint(),
		notificationRule(),
	}
}
