// Package transfer defines how points reach InfluxDB 2 and travel on: Telegraf configurations, scrapers and
// replication.
package transfer

import "github.com/seriesops/pulumi-influxdb/terraform/internal/crud"

// Catalog lists the package's kinds.
func Catalog() []crud.Kind {
	return []crud.Kind{
		remoteConnection(),
		replication(),
		scraper(),
		telegrafConfig(),
	}
}
