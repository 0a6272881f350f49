package alerting_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/acctest"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/testserver"
)

func checkIsTried(t *testing.T, s *testserver.Server, orgID string) {
	bucketID, hook := s.CreateBucket(orgID, "first"), testserver.Listen(t, "")
	p, copies := acctest.Connect(t, s), s.CreateBucket(orgID, "copies")
	config := with(checkConfig(orgID, "c"), values{"every": "10m"})
	plan := func(change values) acctest.Result { return p.Plan("check", nil, with(config, change)) }
	then := func(stages string) values { return values{"query": query + " |> " + stages} }
	field := func(name, stages string) values {
		return values{"query": strings.Replace(query, "heat", name, 1) + stages}
	}
	const mean = " |> aggregateWindow(every: v.windowPeriod, fn: mean)"
	posting := "import \"http\"\n" + query +
		fmt.Sprintf(` |> map(fn: (r) => ({r with sent: http.post(url: %q)}))`, hook.URL)
	type refusal struct {
		change values
		want   string
	}
	always := []refusal{
		{then("group()"), "_source_measurement"},
		{then("group()" + mean), "does not exist in table: _field"},
		{then(`keep(columns: ["_time", "_value"])`), "does not exist in table: _field"},
		{then(`pivot(rowKey: ["_time"], columnKey: ["_field"], valueColumn: "_value")`), "in table: _value"},
		{with(then("group()"), deadman("1m", "5m", "1h")), "_source_measurement"},
		{then("filter(fn: (r) => r.host == v.host)"), "undefined identifier v"},
		{message("${round(x: r.heat)}"), "undefined identifier round"},
		{values{"query": posting + " |> mean(colum: nothing)"}, "undefined identifier nothing"},
	}
	withPoints := []refusal{
		{field("state", ""), "`thresholds` need a number"},
		{field("open", mean), "`thresholds` need a number"},
		{message("${r.heat * 2}"), "float * int"},
	}
	working := []values{
		message("\"${r.host}\" \\ ${r.heat * 2.0} ${check._type}"),
		then(`group(columns: ["_measurement", "_field"])` + mean + ` |> yield(name: "mean")`),
		then(`keep(columns: ["_time", "_value", "_field", "_measurement"])`),
		field("open", " |> toFloat()"),
		field("count", ""),
		with(field("state", mean), deadman("1m", "5m", "1h")),
		{"query": strings.Replace(query, "start: -1m", "start: v.timeRangeStart, stop: v.timeRangeStop", 1) + mean},
		{"query": "import \"influxdata/influxdb/v1\"\nimport \"math\"\n" + query + " // hot"},
		{"query": "option now = () => 2100-01-01\ndata = " + query},
		{"query": posting},
		then(`to(bucket: "copies")`),
	}
	expect := func(refusals ...refusal) {
		for _, r := range refusals {
			assert.Regexp(t, `\[check-fails]`, plan(r.change).Err, r.change)
			assert.ErrorContains(t, plan(r.change).Err, r.want, r.change)
		}
		for _, change := range working {
			tried := plan(change)
			assert.NoError(t, tried.Err, change)
			assert.Empty(t, tried.Warnings, change)
		}
	}
	write := func(line string, age time.Duration) {
		line = fmt.Sprintf("%s %d", line, time.Now().Add(-age).UnixNano())
		s.Call(http.MethodPost, "/api/v2/write?orgID="+orgID+"&bucket="+bucketID, line)
	}

	expect(always...)
	early := p.Create("check", with(config, with(field("state", ""), values{"name": "early", "every": "1d"}))).OK(t)
	write(`oven,host=a heat=99.5,state="hot",open=true,count=3i`, time.Minute)
	expect(append(always, withPoints...)...)
	write("oven heat=1", 30*time.Minute)
	plan(message("${r.host}")).OK(t) // Its own span has only points with the tag.
	write("oven slow=1", 50*time.Minute)
	write("oven,host=a slow=1", 40*time.Minute)
	plan(with(field("slow", ""), message("${r.host}"))).OK(t) // Its own span is empty, and the newest point has the tag.
	write("oven gap=1", time.Second)
	plan(with(field("gap", " |> aggregateWindow(every: 1m, fn: mean, createEmpty: true)"), message("${r.gap}"))).OK(t)

	assert.Zero(t, s.CountPoints(orgID, copies))
	assert.Empty(t, hook.Calls())
	statuses := `from(bucket: "_monitoring") |> range(start: -1h, stop: 2200-01-01)`
	assert.Empty(t, strings.TrimSpace(s.Flux(orgID, statuses)))

	// One that fails already can be edited and paused, but not switched on again.
	failing := with(config, with(field("state", ""), values{"name": "early", "tags": values{"team": "day"}}))
	assert.Contains(t, p.Plan("check", early.State, failing).OK(t).Warnings, "[check-fails]")
	paused := p.Apply("check", early.State, with(failing, values{"status": "inactive"})).OK(t)
	require.ErrorContains(t, p.Plan("check", paused.State, failing).Err, "[check-fails]")
}

func statusesKeepTheirTypes(t *testing.T, s *testserver.Server, orgID string) {
	p, bucketID := acctest.Connect(t, s), s.CreateBucket(orgID, "first")
	write := func(bucket, line string, age time.Duration) {
		line = fmt.Sprintf("%s %d", line, time.Now().Add(-age).UnixNano())
		s.Call(http.MethodPost, "/api/v2/write?orgID="+orgID+"&bucket="+bucket, line)
	}
	whole := checkConfig(orgID, "whole")
	converted := with(checkConfig(orgID, "converted"), values{"query": query + " |> toFloat()"})
	write(bucketID, "oven,host=a heat=5i", time.Minute)

	run := p.Run()
	run.Plan("check", nil, converted).OK(t)
	run.Plan("check", nil, with(converted, values{"name": "alike"})).OK(t)
	require.ErrorContains(t, run.Plan("check", nil, whole).Err, `the check "converted" is to write it as float`)

	write(bucketID, "oven,host=a door=true", time.Minute)
	write(bucketID, `stove door="shut"`, time.Minute)
	doors := with(with(whole, deadman("1m", "5m", "1h")), values{"query": strings.Replace(query, "heat", "door", 1)})
	require.ErrorContains(t, p.Plan("check", nil, doors).Err, "select only one of the measurements")

	write("_monitoring", "statuses,_check_name=old heat=1", 25*time.Hour)
	p.Plan("check", nil, whole).OK(t) // That shard has ended.
	write("_monitoring", "statuses,_check_name=other heat=1", 0)
	write("_monitoring", "statuses,_check_name=other heat=1", -time.Minute) // In case the shard ends meanwhile.
	const clash = `check-fails.*"heat" the type integer.*"other" has written it as float.*toFloat\(\).*wait until 2`
	assert.Regexp(t, clash, p.Plan("check", nil, whole).Err)
	assert.Regexp(t, clash, p.Plan("check", nil, with(whole, deadman("1m", "5m", "2d"))).Err)
	p.Plan("check", nil, converted).OK(t)
	blind := acctest.Connect(t, s.As(s.CreateToken(orgID, "read:checks", "write:checks", "read:buckets:"+bucketID)))
	blind.Plan("check", nil, whole).OK(t)
}

func checkNeedsItsBucket(t *testing.T, s *testserver.Server, orgID string) {
	p, config := acctest.Connect(t, s), checkConfig(orgID, "c")
	byID := values{"query": strings.Replace(query, `bucket: "first"`, `bucketID: "`+someID+`"`, 1)}
	assert.Contains(t, p.Plan("check", nil, with(config, byID)).OK(t).Warnings, someID)
	writing := values{"query": query + ` |> to(bucket: "heat")`}
	assert.Contains(t, p.Plan("check", nil, with(config, writing)).OK(t).Warnings, `reads the bucket "first"`)
	require.ErrorContains(t, p.Create("check", config).Err, `reads the bucket "first"`)
	assert.Empty(t, s.Get("/api/v2/checks?orgID="+orgID).Get("checks").Array())

	preview := p.Run()
	preview.Plan("bucket", nil, values{"org_id": orgID, "name": "first"}).OK(t)
	assert.Empty(t, preview.Plan("check", nil, config).OK(t).Warnings)

	// The bucket comes just after the check's plan, as when the program does not say that the check depends on it.
	run := p.Run()
	planned := run.Plan("check", nil, config).OK(t)
	s.CreateBucket(orgID, "first")
	run.Execute("check", nil, config, planned).OK(t)

	blind := acctest.Connect(t, s.As(s.CreateToken(orgID, "read:orgs", "read:checks", "write:checks")))
	assert.Empty(t, blind.Plan("check", nil, config).OK(t).Warnings, "a hidden bucket is not a missing one")
}
