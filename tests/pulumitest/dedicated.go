package pulumitest

import (
	"github.com/seriesops/pulumi-influxdb/terraform/internal/testserver"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/testserver/fakededicated"
)

// OnDedicated is On for the fake of Cloud Dedicated. The address goes into the configuration, and first: with an
// account, the provider ignores the environment's and would talk to InfluxData.
func OnDedicated(server *testserver.Server) Option {
	return func(s *Stack) {
		s.Set(On(server), Config("influxdb:url", server.URL), Config("influxdb:accountId", fakededicated.AccountID), Config("influxdb:clusterId", fakededicated.ClusterID))
	}
}
