// Package access defines who may do what on InfluxDB 2: tokens, users and memberships.
package access

import "github.com/seriesops/pulumi-influxdb/terraform/internal/crud"

// Catalog lists the package's kinds.
func Catalog() []crud.Kind {
	return []crud.Kind{
		authorization(),
		bucketMember(),
		legacyAuthorization(),
		organizationMember(),
		rotatingAuthorization(),
		setup(),
		user(),
	}
}
