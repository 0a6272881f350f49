// Package v2 lists the resources of InfluxDB 2 and InfluxDB Cloud, which its folders define by subject.
package v2

import (
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/ephemeral"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/crud"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/dialect"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/v2/access"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/v2/alerting"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/v2/cloud"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/v2/dashboards"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/v2/storage"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/v2/templates"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/v2/transfer"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/v2/workspace"
)

// Catalog lists every kind of this generation.
func Catalog() []crud.Kind {
	return slices.Concat(
		access.Catalog(),
		storage.Catalog(),
		templates.Catalog(),
		cloud.Catalog(),
		dashboards.Catalog(),
		workspace.Catalog(),
		alerting.Catalog(),
		transfer.Catalog(),
	)
}

// EphemeralResources lists the objects that last only as long as a run.
func EphemeralResources(engine dialect.Engine) []func() ephemeral.EphemeralResource {
	return []func() ephemeral.EphemeralResource{
		func() ephemeral.EphemeralResource { return access.EphemeralAuthorization(engine) },
	}
}

// DataSources lists the lookups that are of no kind.
func DataSources(engine dialect.Engine) []func() datasource.DataSource {
	return []func() datasource.DataSource{func() datasource.DataSource { return access.UserID(engine) }}
}
