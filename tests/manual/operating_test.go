package manual

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/testserver"
)

const failingTask = `  report:
    type: influxdb:Task
    properties:
      flux: |
        option task = {name: "Daily report", every: 1d}
        from(bucket: "reports") |> range(start: -1d)
`

func followCheckingPlans(t *testing.T, r *reader) {
	s := r.connect()
	r.applyProgram()
	s.fill("signals", 30)
	unchanged := r.read("Pulumi.yaml")
	r.followTo(4, "influxdb-check")
	r.follow("--allow")

	r.write("Pulumi.yaml", unchanged+failingTask)
	r.do("pulumi up --skip-preview")
	task := "/api/v2/tasks/" + r.stack.ID("report")
	s.Call(http.MethodPost, task+"/runs", testserver.Object{})
	testserver.Await(t, "the task's failure", func() bool { return s.Get(task).Get("lastRunStatus").Str == "failed" })
	r.followTo(4, "--health")
}

func followSecrets(t *testing.T, r *reader) {
	s := r.connect()
	output := r.follow("pulumi up")
	assert.Contains(t, s.Get("/api/v2/tasks/"+r.stack.ID("report")).Get("flux").Str, typed)
	assert.NotContains(t, output+r.stack.RawState(), typed)
}

func followRecovery(t *testing.T, r *reader) {
	first, rebuilt := r.connect(), newServer(t)
	proxy := testserver.NewProxy(t, first.Server)
	r.export(map[string]string{"INFLUXDB_URL": proxy.Front.URL})
	r.save(block{"yaml", "resources:\n  signals: {type: 'influxdb:Bucket', properties: {name: signals}}\n"})

	// The run is killed while its create is on the way, which leaves a lock and a pending operation.
	killed := make(chan struct{})
	proxy.Inject(testserver.On("POST /api/v2/buckets", func(w http.ResponseWriter, request *testserver.Request) {
		<-killed
		testserver.DropRequest(w, request)
	}))
	r.do("set -m; pulumi up --skip-preview & set +m")
	testserver.Await(t, "the create", func() bool { return proxy.Count("POST /api/v2/buckets") > 0 })
	r.do("kill -KILL $!; wait $! || true")
	close(killed)
	proxy.Reset()
	r.follow("pulumi cancel")
	assert.Equal(t, first.bucket("signals").Get("id").Str, r.stack.ID("signals"))

	r.export(map[string]string{"INFLUXDB_URL": rebuilt.URL, "INFLUXDB_TOKEN": rebuilt.Token})
	r.put("https://influx.example.com:8086", rebuilt.URL)
	r.followTo(failed, "pulumi refresh")
	r.follow("INFLUXDB_ACCEPT_SERVER")
	assert.Equal(t, rebuilt.bucket("signals").Get("id").Str, r.stack.ID("signals"))
}

// followTroubleshooting holds the page's sample to the one that followDeleting sees printed.
func followTroubleshooting(t *testing.T, r *reader) {
	assert.Empty(t, missingLines(r.take("[holds-points]"), readFile(t, "docs/deleting.md")))
}
