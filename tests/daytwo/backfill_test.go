//go:build unix

package daytwo

import (
	"bytes"
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/testserver"
)

const (
	// historyDays each hold one point, which is enough for several steps.
	historyDays = 60
	// slowStep outlasts the silence with which progress begins.
	slowStep = 3500 * time.Millisecond
)

var (
	progressLine = regexp.MustCompile(`backfill has reached \d{4}-`)
	stoppedLine  = regexp.MustCompile(`stopped\s+at\s+\d{4}-\d\d-\d\dT`)
)

func TestCtrlCStopsABackfill(t *testing.T) {
	underBothEngines(t, func(t *testing.T, s *story) {
		server := testserver.InfluxDB2(t)
		proxy := testserver.NewProxy(t, server)
		s.pointAt(nil, proxy.Front, nil)
		source, target := server.CreateBucket(server.OrgID, "raw"), server.CreateBucket(server.OrgID, "history")
		for age := range historyDays {
			server.WritePoint(server.OrgID, source, daysAgo(age))
		}
		hourly := s.inOrg("downsampling", "hourly", `name: "hourly"; every: "1h"; source_bucket_id: %q; target_bucket_id: %q`, source, target)
		isStep := func(r *testserver.Request) bool {
			return r.String() == "POST /api/v2/query" && bytes.Contains(r.Content, []byte("to("))
		}
		stop := func(run *terminalRun, held <-chan struct{}) {
			run.await(held)
			run.awaitText(progressLine)
			run.pressCtrlC()
			assert.Regexp(t, stoppedLine, run.awaitFailure())
			proxy.Reset()
		}

		// A create, with the display for a terminal.
		s.edit(hourly.with(`backfill: "30d"`))
		held := holdSecondStep(proxy, isStep, slowStep)
		stop(startOnTerminal(t, interactive(s.upCommand())), held)
		assert.Less(t, server.CountPoints(server.OrgID, target), historyDays/2)
		assert.Empty(t, s.names())
		assert.Empty(t, server.Get("/api/v2/tasks").Get("tasks").Array())
		s.up().makes(changes{"hourly": "create"})
		assert.Equal(t, historyDays/2, server.CountPoints(server.OrgID, target))

		// An update, with the display for a log.
		s.edit(hourly.with(`backfill: "forever"`))
		held = holdSecondStep(proxy, isStep, slowStep)
		stop(startOnTerminal(t, s.upCommand()), held)
		assert.Less(t, server.CountPoints(server.OrgID, target), historyDays)
		s.up().makes(changes{"hourly": "update"})
		assert.Equal(t, historyDays, server.CountPoints(server.OrgID, target))
	})
}

// A replacement that keeps its name deletes first, so that nothing would roll up until the next run.
func TestCtrlCInTheBackfillOfAReplacementPutsTheOldOneBack(t *testing.T) {
	underBothEngines(t, func(t *testing.T, s *story) {
		server := testserver.InfluxDB1(t)
		proxy := testserver.NewProxy(t, server)
		s.v1 = proxy.Front
		server.InfluxQL("CREATE DATABASE plant")
		for _, policy := range []string{"before", "later"} {
			server.InfluxQL(fmt.Sprintf("CREATE RETENTION POLICY %s ON plant DURATION INF REPLICATION 1", policy))
		}
		for _, age := range []int{0, 1, 2} {
			server.WritePointV1("plant", "autogen", daysAgo(age))
		}
		hourly := declare("v1_downsampling", "hourly", `name: "hourly"; every: "1h"; backfill: "30d"; database: "plant"; source_policy: "autogen"`)
		s.edit(hourly.with(`target_policy: "before"`)).up().succeeds()

		s.edit(hourly.with(`target_policy: "later"`))
		held := holdSecondStep(proxy, func(r *testserver.Request) bool {
			return strings.Contains(r.URL.RawQuery+string(r.Content), "INTO")
		}, 0)
		run := startOnTerminal(t, s.upCommand())
		run.await(held)
		run.pressCtrlC()
		assert.Regexp(t, `put\s+back\s+as\s+it\s+was`, run.awaitFailure())
		queries := server.Rows("SHOW CONTINUOUS QUERIES", "query")
		assert.Contains(t, strings.Join(queries, "\n"), "INTO plant.before")
		assert.NotContains(t, strings.Join(queries, "\n"), "plant.later")
		assert.Equal(t, []string{"hourly"}, s.names())
	})
}

// daysAgo is in the middle of a day, so that no backfill of whole days ends near it.
func daysAgo(days int) time.Time { return time.Now().Add(-time.Duration(days)*day - day/2) }

// holdSecondStep delays a backfill's first step, and answers the second only by hanging up when the provider does.
func holdSecondStep(proxy *testserver.Proxy, isStep func(*testserver.Request) bool, delay time.Duration) <-chan struct{} {
	held := make(chan struct{})
	var steps atomic.Int32
	proxy.Inject(testserver.When(isStep, func(w http.ResponseWriter, r *testserver.Request) {
		switch steps.Add(1) {
		case 1:
			testserver.Delay(delay, testserver.Pass)(w, r)
		case 2:
			close(held)
			testserver.Hang(w, r)
		default:
			testserver.Pass(w, r)
		}
	}))
	return held
}
