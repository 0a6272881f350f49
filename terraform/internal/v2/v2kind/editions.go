package v2kind

import (
	"errors"
	"fmt"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx"
)

// OpenSourceOnly is the need of a kind that InfluxDB Cloud lacks.
func OpenSourceOnly(server influx.Server) error {
	if server.IsCloud() {
		return errors.New("only the open-source InfluxDB 2 has this type of object, but `url` names InfluxDB Cloud: " +
			"give the resource a provider for an open-source server, or remove it")
	}
	return nil
}

// CloudOnly is the need of a kind that the open-source server lacks.
func CloudOnly(server influx.Server) error {
	if !server.IsCloud() {
		return fmt.Errorf(
			"only InfluxDB Cloud has this type of object, but `url` names %s: "+
				"give the resource a provider for InfluxDB Cloud, or remove it",
			server,
		)
	}
	return nil
}

// NotOnCloud is the need of what Cloud lets programs read, but not make or change.
func NotOnCloud(refusal string) func(influx.Server) error {
	return func(server influx.Server) error {
		if server.IsCloud() {
			return errors.New(refusal)
		}
		return nil
	}
}
