// Package v1 defines the resources of InfluxDB 1.
package v1

import (
	"github.com/seriesops/pulumi-influxdb/terraform/internal/crud"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx/influxv1"
)

// generation asks first, because InfluxDB 2 and 3 answer some InfluxQL too.
var generation = &crud.Generation[*influxv1.Client]{
	Major:    1,
	Connect:  influxv1.New,
	AskFirst: true,
	Flat:     true,
	Traits:   (*influxv1.Client).Traits,
}

// Catalog lists every kind of this generation.
func Catalog() []crud.Kind {
	return []crud.Kind{
		database(),
		retentionPolicy(),
		user(),
		grant(),
		continuousQuery(),
		downsamplingKind(),
		subscription(),
	}
}
