package manual

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/tidwall/gjson"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/testserver"
	"github.com/seriesops/pulumi-influxdb/terraform/tests/adopttest"
)

const hourlyMeans = `option task = {name: "Hourly means", every: 1h}

from(bucket: "signals") |> range(start: -1h) |> aggregateWindow(every: 1h, fn: mean) |> to(bucket: "history")`

// newPlant is a server that someone has set up by hand.
func newPlant(t *testing.T) server {
	s := newServer(t)
	signals := s.CreateBucket(s.OrgID, "signals")
	s.CreateBucket(s.OrgID, "history")
	s.fill("signals", 3)
	s.Call(http.MethodPost, "/api/v2/tasks", testserver.Object{"orgID": s.OrgID, "flux": hourlyMeans})
	s.Call(http.MethodPost, "/api/v2/authorizations", fmt.Sprintf(`{"orgID": %q, "description": "Sensors",
		"permissions": [{"action": "write", "resource": {"type": "buckets", "orgID": %[1]q, "id": %q}}]}`, s.OrgID, signals))
	return s
}

func followAdopting(t *testing.T, r *reader) {
	s := newPlant(t)
	proxy := testserver.NewProxy(t, s.Server)
	r.startAfresh()
	r.put("http://localhost:8086", proxy.Front.URL)
	r.put("...", s.Token)
	r.follow("influxdb-adopt")
	r.follow("pulumi import")
	r.follow("--type")
	assert.Len(t, gjson.Get(r.read("buckets-and-tasks.json"), "resources").Array(), 4)
	assert.Empty(t, adopttest.Writes(proxy))

	r.do("pulumi up --skip-preview")
	r.write("Main.yaml", "resources: {}\n")
	findings, _ := r.run("pulumi preview --json | influxdb-check")
	assert.Regexp(t, `will-be-refused: .*::signalsBucket\n +\[protected]`, findings)
}

// followMoving ends where MIGRATION.md begins, whose commands tests/adopt runs.
func followMoving(t *testing.T, r *reader) {
	s := newPlant(t)
	r.put("http://old.example.com:8086", s.URL)
	r.put("...", s.Token)
	r.follow("influxdb-adopt")
	project := adopttest.Project{Files: map[string]string{"MIGRATION.md": r.read("new-server/MIGRATION.md")}}
	assert.Len(t, project.Steps(), 8)
	for i, step := range project.Steps() {
		assert.Contains(t, readFile(t, "docs/moving.md"), fmt.Sprintf("\n%d. %s", i+1, step.Title))
	}
}

func followCopying(t *testing.T, r *reader) {
	old, next := testserver.InfluxDB1(t), newServer(t)
	old.InfluxQL("CREATE DATABASE plant WITH NAME raw")
	next.CreateBucket(next.OrgID, "raw")
	const monday = 1_767_571_200
	var lines strings.Builder
	for i := range 5000 {
		fmt.Fprintf(&lines, "power,line=north volts=230,watts=%d %d\n", i, monday+i)
	}
	old.Call(http.MethodPost, "/write?db=plant&precision=s", lines.String())

	r.put("http://old.example.com:8086", old.URL)
	r.put("http://new.example.com:8086", next.URL)
	r.put("PASSWORD=...", "PASSWORD="+old.Password)
	r.put("TOKEN=...", "TOKEN="+next.Token)
	r.follow("influxdb-copy")
	assert.Equal(t, 10_000, next.points("raw"))
	changed := fmt.Sprint("power,line=north volts=0 ", monday)
	next.Call(http.MethodPost, "/api/v2/write?precision=s&org=IoT&bucket=raw", changed)
	r.followTo(4, "--verify")
}
