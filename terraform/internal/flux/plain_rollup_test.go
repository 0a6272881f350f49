package flux

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const (
	hourlyTask = `option task = {name: "hourly", every: 1h}` + "\n"
	lastHour   = hourlyTask + `from(bucket: "raw") |> range(start: -task.every) `
	toMeans    = ` |> aggregateWindow(every: 1h, fn: mean) |> to(bucket: "long")`
)

var someFunctions = []string{"mean", "max"}

func TestPlainRollupsAreRead(t *testing.T) {
	for script, edit := range map[string]func(*PlainRollup){
		lastHour + toMeans: func(*PlainRollup) {},
		lastHour + `|> filter(fn: (r) => r._measurement =~ /.*/)` + toMeans + ` |> yield()`: func(*PlainRollup) {},
		lastHour + `|> filter(fn: (x) => (x["_field"] == "b" or x._field == "a") and x._measurement == "m")` +
			toMeans: func(r *PlainRollup) { r.Measurements, r.Fields = []string{"m"}, []string{"a", "b"} },
		lastHour + `|> filter(fn: (r) => r._field == "t") |> aggregateWindow(every: 1h, fn: mean, timeSrc: "_start")
			|> set(key: "_field", value: "warmth") |> to(bucketID: "01", org: "o",)`: func(r *PlainRollup) {
			r.Fields, r.Name, r.StampAtEnd, r.Target = []string{"t"}, "warmth", false, Bucket{ID: "01", Org: "o"}
		},
		`import "influxdata/influxdb/tasks"
		option task = {name: "n", cron: "0 * * * *", offset: 5m}
		option v = {windowPeriod: 5m, timeRangeStop: now()}
		bucket = "raw" // The source.
		data = from(bucket: bucket) |> range(start: tasks.lastSuccess(orTime: -2h), stop: v.timeRangeStop)
		data |> aggregateWindow(fn: max, every: v.windowPeriod, createEmpty: false)
			|> map(fn: (r) => ({r with _field: "max_" + r._field})) |> to(bucket: "long")`: func(r *PlainRollup) {
			r.Every, r.Offset, r.Reach, r.Function, r.Prefix = 5*time.Minute, 5*time.Minute, 2*time.Hour, "max", "max_"
		},
	} {
		want := PlainRollup{
			Source: Bucket{Name: "raw"}, Target: Bucket{Name: "long"}, Function: "mean", StampAtEnd: true,
			Every: time.Hour, Period: time.Hour, Reach: time.Hour,
		}
		edit(&want)
		got, err := PlainRollups(script, someFunctions)
		require.NoError(t, err, script)
		assert.Equal(t, []PlainRollup{want}, got, script)
	}
}

func TestOtherTasksAreNoPlainRollups(t *testing.T) {
	const both = `r._measurement == "m" and r._field == "a" or r._field == "b"`
	for script, reason := range map[string]string{
		lastHour: "writes to no bucket",
		lastHour + `|> filter(fn: (r) => r.host == "a")` + toMeans:                        "filters by more",
		lastHour + `|> filter(fn: (r) => r._field != "a")` + toMeans:                      "filters by more",
		lastHour + `|> filter(fn: (r) => ` + both + `)` + toMeans:                         "filters by more",
		lastHour + `|> group()` + toMeans:                                                 "calls group()",
		lastHour + `|> to(bucket: "long")`:                                                "calls to()",
		lastHour + toMeans + "\n" + `http.post(url: "x")`:                                 "calls http.post()",
		lastHour + `|> aggregateWindow(every: 1h, fn: median)`:                            "other than mean, max",
		lastHour + `|> aggregateWindow(every: 1mo, fn: mean)`:                             "no fixed length",
		lastHour + `|> aggregateWindow(every: 1h, offset: 5m, fn: mean)`:                  "more than every",
		lastHour + `|> aggregateWindow(every: 2h, fn: mean) |> to(bucket: "long")`:        "parts of windows",
		lastHour + `|> aggregateWindow(every: 1h, fn: max) |> to(bucket: "b", host: "h")`: "more than bucket",
		hourlyTask + `from(bucket: "raw") |> range(start: -90m)` + toMeans:                "parts of windows",
		hourlyTask + `from(bucket: "raw") |> range(start: -2h, stop: -1h)` + toMeans:      "another time",
		`option task = {name: "n", every: 1w}
		from(bucket: "a") |> range(start: -1w) |> aggregateWindow(every: 1w, fn: max) |> to(bucket: "b")`: "parts of",
		"f = (x) => x\n" + lastHour + toMeans:                  "more than pipelines",
		`option location = {zone: "CET"}` + lastHour + toMeans: "shifts",
	} {
		_, err := PlainRollups(script, someFunctions)
		assert.ErrorContains(t, err, reason, script)
	}
	whole := lastHour + `|> filter(fn: (r) => r["_field"] == "a")` + toMeans
	for length := range len(whole) {
		_, err := PlainRollups(whole[:length], someFunctions)
		assert.Error(t, err, whole[:length])
	}
}
