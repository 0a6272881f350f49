package storage

import (
	"errors"
	"fmt"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/crud"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx/influxv2"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/report"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/rules"
)

// hasSchemaTypes and hasShards refuse the two attributes that one of Cloud and the open-source server would ignore.
func hasSchemaTypes(server influx.Server) error {
	if server.Major != 0 && !server.IsCloud() {
		return fmt.Errorf("exists only on InfluxDB Cloud, but `url` names %s, which would ignore it: leave it out", server)
	}
	return nil
}

func hasShards(server influx.Server) error {
	if server.IsCloud() {
		return errors.New("has no effect on InfluxDB Cloud: leave it out")
	}
	return nil
}

func planSchemaType(change *crud.Change[bucketModel]) error {
	prior, wanted := change.Prior, change.Plan
	explicit := func(m bucketModel) bool { return m.SchemaType.ValueString() == influxv2.ExplicitSchema }
	switch {
	case change.Creating || explicit(prior) == explicit(wanted) && !wanted.SchemaType.IsUnknown():
	case !wanted.SchemaType.IsUnknown() && wanted.Name.Equal(prior.Name) && !change.Replacing():
		// The old bucket would have to go first, and Cloud frees a name only later.
		return report.Refuse(rules.CannotChange, "schema_type",
			"is fixed when a bucket is created: set it back, or change `name` too to have the bucket replaced")
	default:
		change.Replace("schema_type")
	}
	return nil
}
