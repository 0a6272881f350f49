package v3_test

import (
	"fmt"
	"net/http"
	"net/url"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/acctest"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/testserver"
)

func TestMain(m *testing.M) { acctest.Main(m) }

type (
	values = acctest.Values
	state  = acctest.Attributes
)

const plugin = "def process_scheduled_call(influxdb3_local, call_time, args=None):\n    pass\n"

// server asks InfluxDB 3 what it holds, and changes it by hand.
type server struct{ *testserver.Server }

func start(t *testing.T, options ...testserver.Option) server {
	return server{testserver.InfluxDB3(t, options...)}
}

// furnished has the database "plant" with the empty table "cpu", and the plugin "noop.py".
func furnished(t *testing.T, options ...testserver.Option) server {
	s := start(t, options...)
	s.Configure3(http.MethodPost, "table", values{
		"db": "plant", "table": "cpu", "tags": []string{"region", "host"}, "fields": []values{{"name": "usage", "type": "float64"}},
	})
	s.PutPlugin("noop.py", plugin)
	return s
}

func (s server) upload(path, content string) {
	s.Call(http.MethodPost, "/api/v3/plugins/files", values{"plugin_name": path, "content": content})
}

func (s server) remove(route string, query url.Values) {
	s.Configure3(http.MethodDelete, route+"?"+query.Encode(), nil)
}

func (s server) database(name string) gjson.Result {
	return s.SQL("_internal", "SELECT * FROM system.databases WHERE database_name = $a AND deleted = false", name).Get("0")
}

func (s server) table(database, name string) gjson.Result {
	return s.SQL("_internal", "SELECT * FROM system.tables WHERE database_name = $a AND table_name = $b AND deleted = false", database, name).Get("0")
}

func (s server) token(name string) gjson.Result {
	return s.SQL("_internal", "SELECT * FROM system.tokens WHERE name = $a", name).Get("0")
}

func (s server) trigger(name string) gjson.Result {
	return s.SQL("plant", "SELECT * FROM system.processing_engine_triggers WHERE trigger_name = $a", name).Get("0")
}

func (s server) accepts(token string) bool { return s.As(token).Status("/ping") == http.StatusOK }

func block(kind, body string) string {
	return fmt.Sprintf("resource \"influxdb_%s\" \"it\" {\n%s\n}\n", kind, body)
}

// refusesAtPlan plans each change of a good configuration without a server, and expects the error that is its key.
func refusesAtPlan(t *testing.T, kind string, good values, changes map[string]values) {
	t.Helper()
	p, err := acctest.Configure(t, values{"url": "http://" + testserver.FreeAddress(t)})
	require.NoError(t, err)
	p.Plan(kind, nil, good).OK(t)
	for want, change := range changes {
		assert.ErrorContains(t, p.Plan(kind, nil, acctest.With(good, change)).Err, want)
	}
}

// settled expects a refresh and a plan to find nothing to do.
func settled(t *testing.T, p *acctest.Direct, kind string, state, config values) {
	t.Helper()
	refreshed := p.Read(kind, state).OK(t)
	assert.Equal(t, state, refreshed.State)
	assert.False(t, p.Plan(kind, refreshed.State, config).OK(t).Changes, "a second run of %s changes something", kind)
}
