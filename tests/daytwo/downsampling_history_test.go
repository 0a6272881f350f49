package daytwo

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/testserver"
)

// pastHours has one point in each of the hours that lie so many back, whose value is that number.
func pastHours(counts ...int) string {
	var lines strings.Builder
	for _, count := range counts {
		fmt.Fprintf(&lines, "m temp=%d,state=\"on\" %d\n", count, hoursAgo(count).Add(time.Minute).UnixNano())
	}
	return lines.String()
}

func hoursAgo(count int) time.Time {
	return time.Now().Truncate(time.Hour).Add(-time.Duration(count) * time.Hour).UTC()
}

func TestHistoryIsRolledUpBeforeItExpires(t *testing.T) {
	underBothEngines(t, func(t *testing.T, s *story) {
		r := s.reviewOn(testserver.InfluxDB2(t))
		raw, history := s.inOrg("bucket", "raw", `name: "raw"; retention: "forever"`), s.inOrg("bucket", "history", `name: "history"; retention: "forever"`)
		short := raw.with(`retention: "7d"`)
		hourly := s.inOrg("downsampling", "hourly", `name: "hourly"; source_bucket_id: "${raw.id}"; target_bucket_id: "${history.id}"; every: "1h"; backfill: "10d"`)
		whole := hourly.with(`backfill: "forever"`)
		r.edit(raw).up().succeeds()
		r.server.Call(http.MethodPost, "/api/v2/write?bucket=raw&orgID="+r.server.OrgID, pastHours(5, 8*24, 59*24))
		r.edit(short).check().finds(harmful, "expires-points raw").says("expires-points raw", "No downsampling")

		r.edit(short, history, whole).plan().fails("has yet to roll up", "Keep the retention at forever, run once")
		if s.stack != nil {
			r.up().fails("set the retention back to forever at once")
		}
		r.edit(raw, history, hourly).up().succeeds()
		r.edit(short, history, hourly).check().finds(harmful, "expires-points raw").says("expires-points raw", "has rolled up only those since")
		r.edit(short, history, whole).plan().fails("has yet to roll up")
		r.edit(raw, history, whole).up().succeeds()
		r.edit(short, history, whole).check().finds(harmful, "expires-points raw").says("expires-points raw", "has rolled them all up")
		r.up().makes(changes{"raw": "update"})
		r.upRefreshing().changesNothing()
		assert.Equal(t, 3, r.server.CountPoints(r.server.OrgID, r.id("history")))
	})
}

func TestTakingOverAFluxTask(t *testing.T) {
	underBothEngines(t, func(t *testing.T, s *story) {
		server := testserver.InfluxDB2(t)
		s.pointAt(nil, server, nil)
		raw, history := server.CreateBucket(server.OrgID, "raw"), server.CreateBucket(server.OrgID, "history")
		server.Call(http.MethodPost, "/api/v2/write?bucket=raw&orgID="+server.OrgID, pastHours(7, 6, 5, 4, 3))
		// This is what the usual task has written, until two hours before the last point.
		server.Flux(server.OrgID, fmt.Sprintf(`from(bucket: "raw") |> range(start: %s, stop: %s) |> filter(fn: (r) => r._field == "temp")
			|> aggregateWindow(every: 1h, fn: mean) |> to(bucket: "history")`, hoursAgo(7).Format(time.RFC3339), hoursAgo(4).Format(time.RFC3339)))
		hourly := s.inOrg("downsampling", "hourly", `name: "hourly"; source_bucket_id: %q; target_bucket_id: %q; every: "1h"; keep_field_names: true`, raw, history)

		s.edit(hourly).plan().fails("stamped with the end of each window", s.either("`stampAt`", "`stamp_at`"))
		s.edit(hourly.with(`stamp_at: "end"`)).up().succeeds()
		s.upRefreshing().changesNothing()
		series := server.Flux(server.OrgID, `from(bucket: "history") |> range(start: 0) |> filter(fn: (r) => r._field == "temp") |> keep(columns: ["_time", "_value"])`)
		require.Equal(t, 5, strings.Count(series, ",_result,"))
		for count := 3; count <= 7; count++ {
			assert.Contains(t, series, fmt.Sprintf("%s,%d\r", hoursAgo(count-1).Format(time.RFC3339), count))
		}
	})
}

func TestTakingOverAContinuousQuery(t *testing.T) {
	underBothEngines(t, func(t *testing.T, s *story) {
		r := s.reviewOn(testserver.InfluxDB1(t))
		r.server.InfluxQL("CREATE DATABASE plant", "CREATE RETENTION POLICY history ON plant DURATION INF REPLICATION 1")
		r.server.Call(http.MethodPost, "/write?db=plant", pastHours(6, 5, 4, 3))
		r.server.InfluxQL(fmt.Sprintf("SELECT mean(temp) AS warmth INTO plant.history.m FROM plant.autogen.m WHERE time < %d GROUP BY time(1h), *", hoursAgo(4).UnixNano()))
		hourly := declare("v1_downsampling", "hourly", `name: "hourly"; database: "plant"; source_policy: "autogen"; target_policy: "history"; every: "1h"`)
		listed := hourly.with(`fields: [{source: "temp", aggregate: "mean", target: "warmth"}]`)

		r.edit(listed.with(`stamp_at: "end"`)).plan().fails("cannot be \"end\" on this server")
		r.edit(listed).up().succeeds()
		r.upRefreshing().changesNothing()
		assert.Equal(t, []string{"6", "5", "4", "3"}, r.server.Rows("SELECT warmth FROM plant.history.m", "warmth"))

		r.edit(hourly.with(`keep_field_names: true; backfill: "1d"`)).up().makes(changes{"hourly": "update"})
		r.server.Call(http.MethodPost, "/write?db=plant", fmt.Sprint("m later=1.5 ", hoursAgo(4).UnixNano()))
		r.upRefreshing().makes(changes{"hourly": "update"})
		assert.Equal(t, []string{"4 on 1.5"}, r.server.Rows("SELECT temp, state, later FROM plant.history.m WHERE later > 0", "temp", "state", "later"))
		r.upRefreshing().changesNothing()
	})
}
