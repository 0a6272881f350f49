package v3_test

import (
	"bytes"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/acctest"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/testserver"
)

// The words are those of a real 3.10.1, which the test asks too if it has one.
func TestTheFakeOf310RefusesInTheServersWords(t *testing.T) {
	t.Parallel()
	servers := []server{furnished(t, testserver.Fake("3.10.1"))}
	if other := furnished(t); other.Process != nil && strings.HasPrefix(other.Get("/ping").Get("version").Str, "3.10.") {
		servers = append(servers, other)
	}
	for _, s := range servers {
		for request, want := range map[string]string{
			"PATCH table":                                              "Not found",
			"DELETE database?db=x":                                     "the requested resource was not found: x",
			"DELETE table?db=x&table=cpu":                              "Database not found x",
			"DELETE table?db=plant&table=x":                            "Table x not in DB schema for plant",
			"DELETE last_cache?db=plant&table=cpu&name=x":              "the requested resource was not found: x",
			"DELETE processing_engine_trigger?db=plant&trigger_name=x": "the requested resource was not found: x",
		} {
			method, route, _ := strings.Cut(request, " ")
			status, text := s.Send(method, "/api/v3/configure/"+route, nil)
			assert.Equal(t, "404 "+want, fmt.Sprint(status, " ", text), request)
		}
		status, text := s.Send(http.MethodPost, "/api/v3/query_sql", values{"db": "plant", "q": `SELECT * FROM "x"`})
		assert.Equal(t, "400 Error during planning: table 'public.iox.x' not found", fmt.Sprint(status, " ", text))
		_, text = s.As("apiv3_wrong").Send(http.MethodGet, "/ping", nil)
		assert.JSONEq(t, `{"error": "the request was not authenticated"}`, text)
	}
}

func TestARefusalHasItsCodeAndItsRemedy(t *testing.T) {
	t.Parallel()
	s := furnished(t, testserver.Fake("3.10.1"))
	proxy := testserver.NewProxy(t, s.Server)
	p := acctest.Connect(t, proxy.Front)
	for _, c := range []struct {
		status        int
		message, want string
	}{
		{422, "Adding a new database would exceed limit of 5 databases", `limit-reached.*Use Enterprise.*delete a`},
		{422, "Update to schema would exceed number of tables limit of 2000 tables", `limit-reached.*--num-table-limit`},
		{422, "Update to schema would exceed number of tables limit: attempted to", `limit-reached.*--num-table-limit`},
		{422, "Update to schema would exceed number of columns per table limit of 500", `limit-reached.*split the table`},
		{422, "Update to schema would exceed number of tag columns per table limit of 256", `limit-reached.*tags fields`},
		{413, "max request size (10485760 bytes) exceeded", `limit-reached.*--max-http-request-size`},
		{500, "Query would exceed file limit of 432 parquet files", `limit-reached.*higher --query-file-limit`},
		{429, "Resources exhausted: Failed to allocate additional 9 bytes", `limit-reached.*--exec-mem-pool`},
		{500, "Plugin error: No plugin directory configured", `switched-off.*restart it with --plugin-dir and`},
		{500, "plugin installation is disabled; plugins must already exist in the configured plugin directory",
			`switched-off.*runs with --plugin-dir-only`},
		{403, "Package installation has been disabled.", `switched-off.*--disable-package-management`},
		{400, "server is configured to reject schedule plugin triggers", `switched-off.*--restrict-plugin-triggers-to`},
	} {
		proxy.Inject(testserver.On("POST /api/v3/configure", testserver.Answer(c.status, c.message)))
		assert.Regexp(t, c.want, p.Create("v3_table", named["v3_table"]).Err)
		assert.Equal(t, 1, proxy.Count("POST /api/v3/configure"), "%s is asked for again", c.message)
	}

	wide := values{}
	for i := range 500 {
		wide[fmt.Sprint("f", i)] = "bool"
	}
	assert.Regexp(t, "limit-reached.*501 columns", p.Plan("v3_table", nil, values{"database": "plant", "name": "t", "fields": wide}).Err)

	for code, settings := range map[string]values{
		"[invalid-input]": {"token": nil, "username": "admin", "password": "password"},
		"[unsupported]":   {"account_id": "a", "cluster_id": "c"},
	} {
		assert.ErrorContains(t, acctest.Connect(t, s.Server, settings).Create("v3_database", named["v3_database"]).Err, code)
	}
}

func TestWhatTheServerDoesNotOfferIsRefusedAtPreview(t *testing.T) {
	t.Parallel()
	configs := map[string]values{
		"v3_plugin_file":      {"path": "a.py", "content": ""},
		"v3_plugin_packages":  {"packages": []string{"tools"}},
		"v3_downsampling":     {"name": "r", "source_database": "a", "target_database": "b", "every": "1h"},
		"v3_trigger":          goodTrigger,
		"v3_last_value_cache": named["v3_last_value_cache"],
		"v3_table":            named["v3_table"],
	}
	// The host name only travels in a header to the fake.
	for _, c := range []struct {
		option        testserver.Option
		host          string
		refused, want string
	}{
		{testserver.NoEngine, "", "file packages downsampling trigger", "restart it with --plugin-dir and"},
		{"--plugin-dir-only", "", "file packages downsampling", "runs with --plugin-dir-only"},
		{"--disable-package-management", "", "packages", "install the packages by hand"},
		{"--restrict-plugin-triggers-to=wal", "", "downsampling trigger", "--restrict-plugin-triggers-to=wal,schedule"},
		{"", "a-b.timestream-influxdb.eu-west-1.on.aws:8181", "file packages downsampling", "Amazon Timestream"},
		{testserver.Enterprise, "plant.a.influxdb.io", "file packages downsampling trigger cache", "InfluxDB 3 Cloud"},
	} {
		settings := values{}
		if c.host != "" {
			settings["headers"] = values{"Host": c.host}
		}
		p := acctest.Connect(t, start(t, c.option, testserver.Fake("3.11.0")).Server, settings)
		for kind, config := range configs {
			err := p.Plan(kind, nil, config).Err
			if strings.Contains(c.refused, kind[strings.LastIndex(kind, "_")+1:]) {
				assert.ErrorContains(t, err, c.want, kind)
			} else {
				assert.NoError(t, err, "%s with %s%s", kind, c.option, c.host)
			}
		}
	}
}

func TestAFailureShowsInALogThatIsTooLongForOneQuery(t *testing.T) {
	t.Parallel()
	s := furnished(t, testserver.Fake("3.11.0"))
	proxy := testserver.NewProxy(t, s.Server)
	p := acctest.Connect(t, proxy.Front)
	made := p.Create(triggerKind, goodTrigger).OK(t)
	asksLog := func(r *testserver.Request) bool { return strings.Contains(string(r.Content), "processing_engine_logs") }
	tooMany := testserver.Answer(http.StatusBadRequest, "Query would scan 432 Parquet files, exceeding the file limit.")
	failure := testserver.Answer(http.StatusOK, `[{"time":"2026-01-01T00:00:00","log_level":"ERROR","log_text":"out of order"}]`)
	asked := 0
	proxy.Inject(testserver.When(asksLog, func(w http.ResponseWriter, r *testserver.Request) {
		if asked++; asked < 5 {
			tooMany(w, r)
			return
		}
		if !strings.Contains(string(r.Content), "error running") {
			testserver.Answer(http.StatusOK, "[]")(w, r)
			return
		}
		assert.Contains(t, string(r.Content), "to_timestamp_nanos")
		failure(w, r)
	}))
	assert.Contains(t, p.Read(triggerKind, made.State).OK(t).Warnings, "out of order")

	proxy.Inject(testserver.When(asksLog, testserver.Answer(http.StatusInternalServerError, "object store error")))
	require.ErrorContains(t, p.Read(triggerKind, made.State).Err, "object store error")
}

func TestARefreshTellsOfADownloadedPluginThatNeverStarted(t *testing.T) {
	t.Parallel()
	proxy := testserver.NewProxy(t, furnished(t, testserver.Fake("3.10.1")).Server)
	p := acctest.Connect(t, proxy.Front)
	made := p.Create(triggerKind, goodTrigger).OK(t)
	for uptime, warns := range map[time.Duration]bool{time.Hour: false, 3 * time.Hour: true} {
		proxy.Inject(testserver.Rewrite(func(r *testserver.Request, reply *httptest.ResponseRecorder) {
			reply.Body = bytes.NewBufferString(strings.ReplaceAll(reply.Body.String(), "noop.py", "gh:noop.py"))
			if r.URL.Path == "/metrics" {
				fmt.Fprintf(reply.Body, "process_start_time_seconds{} %d\n", time.Now().Add(-uptime).Unix())
			}
		}))
		warnings := p.Read(triggerKind, made.State).OK(t).Warnings
		assert.Equal(t, warns, strings.Contains(warnings, "has logged no run since"), uptime)
	}
}
