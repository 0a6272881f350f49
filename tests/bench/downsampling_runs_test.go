package bench

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/acctest"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/testserver"
)

// An hourly downsampling with the default lateness is played 360 times as fast.
const (
	quickWindow   = 10 * time.Second
	quickLateness = 2 * time.Second
	// watchedWindows includes one sweep on InfluxDB 1.
	watchedWindows = 12
)

// A schedule is a source, and the two ways to roll it up into a target of the given name.
type schedule struct {
	server      *testserver.Server
	writeTo     string
	series, per int
	kind        string
	target      func(name string) acctest.Values
	// released starts what version 2.0 ran, and returns the way to stop it.
	released func(target acctest.Values) (stop func())
}

// BenchmarkRuns compares the server's CPU for a downsampling's runs with that for those of version 2.0, without a history
// and with one.
func BenchmarkRuns(b *testing.B) {
	rows := []string{"Server | Older points | CPU for each window | Version 2.0 | Ratio"}
	for _, generation := range []struct {
		name  string
		start func(*testing.B) schedule
	}{{"InfluxDB 1", runsOn1}, {"InfluxDB 2", runsOn2}, {"InfluxDB 3", runsOn3}} {
		b.Run(generation.name, func(b *testing.B) {
			s := generation.start(b)
			for round, older := range []int{0, 100 * s.series * s.per} {
				writeHistory(s.server, s.writeTo, older, s.series, 100*time.Hour)
				base := s.cpu(func() func() { return s.released(s.target(fmt.Sprint("old", round))) })
				cost := s.cpu(func() func() { return s.managed(b, fmt.Sprint("new", round)) })
				rows = append(rows, fmt.Sprintf("%s | %d | %.0f ms | %.0f ms | %.2f", generation.name, older, 1000*cost, 1000*base, cost/base))
			}
		})
	}
	printTable(rows...)
}

func (s schedule) managed(b *testing.B, name string) (stop func()) {
	provider := acctest.Connect(b, s.server)
	rule := acctest.Values{"name": name, "every": quickWindow.String(), "lateness": quickLateness.String(), "aggregates": []any{"mean", "sum"}}
	made := provider.Create(s.kind, acctest.With(s.target(name), rule)).OK(b)
	return func() { provider.Delete(s.kind, made.State).OK(b) }
}

// cpu writes the points ahead of their time, and lets the first runs pass, so that only routine ones are measured.
func (s schedule) cpu(start func() (stop func())) (secondsPerWindow float64) {
	const settling = 4
	first := time.Now().Truncate(quickWindow).Add(quickWindow)
	for window := range settling + watchedWindows + 2 {
		var lines []byte
		for i := range s.series * s.per {
			at := first.Add(time.Duration(window)*quickWindow + quickWindow/time.Duration(s.per)*time.Duration(i/s.series))
			lines = fmt.Appendf(lines, "m,s=%d v=%di,f=%d.5 %d\n", i%s.series, i, i, at.UnixNano())
		}
		s.server.Call(http.MethodPost, s.writeTo, string(lines))
	}
	defer start()()
	used := func() float64 {
		seconds, _, _ := readProcess(strconv.Itoa(s.server.PID()))
		return seconds
	}
	time.Sleep(time.Until(first.Add(settling*quickWindow - quickWindow/10)))
	before := used()
	time.Sleep(watchedWindows * quickWindow)
	return (used() - before) / watchedWindows
}

// releasedFile is one that version 2.0 left on a server, for hourly means and sums.
func releasedFile(b *testing.B, name string, replacements ...string) string {
	content, err := os.ReadFile(filepath.Join(testserver.Root(), "terraform/internal/downsampling/testdata/a62ac85", name))
	require.NoError(b, err)
	return strings.NewReplacer(replacements...).Replace(string(content))
}

func runsOn1(b *testing.B) schedule {
	s := testserver.InfluxDB1(b)
	s.InfluxQL("CREATE DATABASE plant WITH NAME raw")
	return schedule{
		server: s, writeTo: "/write?db=plant", series: 200, per: 360, kind: "v1_downsampling",
		target: func(name string) acctest.Values {
			s.InfluxQL("CREATE RETENTION POLICY " + name + " ON plant DURATION INF REPLICATION 1")
			return acctest.Values{"database": "plant", "source_policy": "raw", "target_policy": name}
		},
		released: func(target acctest.Values) func() {
			s.InfluxQL(releasedFile(b, "queries-all.influxql", "history", target["target_policy"].(string), "FOR 2h", "FOR 20s", "time(1h)", "time(10s)"))
			return func() { s.InfluxQL(`DROP CONTINUOUS QUERY "downsampling/hourly" ON plant`) }
		},
	}
}

func runsOn2(b *testing.B) schedule {
	s := testserver.InfluxDB2(b)
	source := s.CreateBucket(s.OrgID, "raw")
	return schedule{
		server: s, writeTo: "/api/v2/write?orgID=" + s.OrgID + "&bucket=" + source, series: 200, per: 360, kind: "downsampling",
		target: func(name string) acctest.Values {
			return acctest.Values{"org_id": s.OrgID, "source_bucket_id": source, "target_bucket_id": s.CreateBucket(s.OrgID, name)}
		},
		released: func(target acctest.Values) func() {
			script := releasedFile(b, "task.flux", "bd63b62954ad607a", source, "44033e400f0f83e3", target["target_bucket_id"].(string),
				"21eab47ae2d92b5d", s.OrgID, ": 1h", ": 10s", "70m", "12s")
			id := s.Call(http.MethodPost, "/api/v2/tasks", testserver.Object{"orgID": s.OrgID, "flux": script}).Get("id").Str
			return func() { s.Call(http.MethodDelete, "/api/v2/tasks/"+id, nil) }
		},
	}
}

func runsOn3(b *testing.B) schedule {
	s := testserver.InfluxDB3(b)
	if s.Process == nil {
		b.Skip("the fake of InfluxDB 3 runs no plugin: put influxdb3 on PATH")
	}
	return schedule{
		server: s, writeTo: "/api/v3/write_lp?db=raw&precision=nanosecond", series: 100, per: 20, kind: "v3_downsampling",
		target: func(name string) acctest.Values {
			s.Configure3(http.MethodPost, "database", testserver.Object{"db": name})
			return acctest.Values{"source_database": "raw", "target_database": name}
		},
		released: func(target acctest.Values) func() {
			body := testserver.Object{"db": "raw", "trigger_name": "old", "disabled": false, "trigger_settings": testserver.Object{"run_async": false, "error_behavior": "log"}}
			text := releasedFile(b, "trigger.json", "history", target["target_database"].(string), "every:1h", "every:10s", ":3600", ":10", ":4200", ":12")
			require.NoError(b, json.Unmarshal([]byte(text), &body))
			s.PutPlugin(body["plugin_filename"].(string), releasedFile(b, "downsampling.py.txt"))
			s.Configure3(http.MethodPost, "processing_engine_trigger", body)
			return func() {
				s.Configure3(http.MethodDelete, "processing_engine_trigger?db=raw&trigger_name=old&force=true", nil)
			}
		},
	}
}
