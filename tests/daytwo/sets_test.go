package daytwo

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/testserver"
)

func TestOrderAndRepeatsInASetAreNoChange(t *testing.T) {
	underBothEngines(t, func(t *testing.T, s *story) {
		server := testserver.InfluxDB2(t)
		s.pointAt(nil, server, nil)
		source, target := server.CreateBucket(server.OrgID, "raw"), server.CreateBucket(server.OrgID, "history")
		hourly := s.inOrg("downsampling", "hourly", `name: "hourly"; every: "1h"; source_bucket_id: %q; target_bucket_id: %q`, source, target)
		s.edit(hourly.with(`measurements: ["wind", "rain", "snow"]`)).up().succeeds()
		if s.stack != nil {
			assert.NotContains(t, s.stack.Run("preview", "--refresh"), "measurements")
		}
		s.edit(hourly.with(`measurements: ["snow", "wind", "rain", "snow"]`)).upRefreshing().changesNothing()

		s.edit(hourly.with(`measurements: ["snow", "wind", "hail"]`)).up().makes(changes{"hourly": "update"})
		assert.Contains(t, server.Get("/api/v2/tasks").Get("tasks.0.flux").Str, "hail")
	})
}
