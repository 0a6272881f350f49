package downsampling_test

import (
	"encoding/json"
	"net/http"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// The files in testdata/a62ac85 are what that release left on each server for hourly means and sums. Their times of
// creation are moved, so that there is a past.
func released(t *testing.T, name string, replacements ...string) string {
	content, err := os.ReadFile("testdata/a62ac85/" + name)
	require.NoError(t, err)
	since := windowsBack(time.Hour, 100)[0].UTC().Format(time.RFC3339)
	return strings.NewReplacer(replacements...).Replace(regexp.MustCompile(`\d{4}-\d\d-\d\dT13:00:00Z`).ReplaceAllString(string(content), since))
}

func (p policies) plantReleased(t *testing.T, named bool) (id string) {
	file := map[bool]string{false: "queries-all.influxql", true: "queries-named.influxql"}[named]
	text := released(t, file, "plant", p.database, ".history.", `."rolled \"up\".".`, `"history"`, `"rolled \\"up\\"."`)
	p.InfluxQL(strings.Split(strings.TrimSpace(text), "\n")...)
	return p.database + "/hourly"
}

func (b buckets) plantReleased(t *testing.T, _ bool) (id string) {
	script := released(t, "task.flux", "bd63b62954ad607a", b.source, "44033e400f0f83e3", b.target, "21eab47ae2d92b5d", b.OrgID)
	return b.Call(http.MethodPost, "/api/v2/tasks", values{"orgID": b.OrgID, "flux": script}).Get("id").Str
}

func (d databases) plantReleased(t *testing.T, _ bool) (id string) {
	body := values{"db": d.source, "trigger_name": "hourly", "disabled": false, "trigger_settings": values{"run_async": false, "error_behavior": "log"}}
	require.NoError(t, json.Unmarshal([]byte(released(t, "trigger.json", `\"raw\"`, `\"`+d.source+`\"`, `\"history\"`, `\"`+d.target+`\"`)), &body))
	d.PutPlugin(body["plugin_filename"].(string), released(t, "downsampling.py.txt"))
	d.Configure3(http.MethodPost, "processing_engine_trigger", body)
	return d.source + "/hourly"
}

func testUpgrade(_ *testing.T, r rig) {
	r.needsPlugins()
	for _, named := range slices.Compact([]bool{false, r.oneTypePerName}) {
		r.run(map[bool]string{false: "all", true: "named"}[named], func(t *testing.T, r rig) {
			s, written, missed := r.stores(), hourly(5, 50), hourly(20, 21)
			want := rolledUp(written, time.Hour, "mean", "sum")
			s.reversed().write(want.lines())
			// The source has lost a point since.
			s.write(lineProtocol(slices.Concat(written[1:], missed)))
			config := r.config(s, values{"name": "hourly", "aggregates": []string{"mean", "sum"}, "backfill": "forever"})
			if named {
				config["measurements"] = []string{"m", "n"}
			}
			old := r.provider.Import(r.kind, s.plantReleased(t, named)).OK(t)

			made := r.refreshed(old, config, "made by version 2.0")
			defer r.destroy(made)
			assert.False(t, made.Replaces)
			assert.Equal(t, old.ID(), made.ID())
			r.expect(rolledUp(slices.Concat(written, missed), time.Hour, "mean", "sum"), s)
			r.refreshed(made, config, "")
		})
	}
}
