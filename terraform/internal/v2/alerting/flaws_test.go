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

func message(template string) values { return values{"status_message_template": template} }

func deadman(every, since, stale string) values {
	return values{
		"every": every, "thresholds": nil,
		"deadman": values{"level": "CRIT", "time_since": since, "stale_time": stale},
	}
}

func changeOfLevel(from, to string) values {
	return values{"status_rules": []values{{"previous_level": from, "current_level": to}}}
}

func offline(t *testing.T) *acctest.Direct {
	t.Helper()
	p, err := acctest.Configure(t, values{"url": "http://" + testserver.FreeAddress(t)})
	require.NoError(t, err)
	return p
}

func TestWhatCannotWorkIsRefusedAtPlan(t *testing.T) {
	t.Parallel()
	anyField := values{"query": `from(bucket: "b") |> range(start: -1m)`}
	refusesAtPlan(t, "check", checkConfig(someID, "c"), map[string]values{
		"so write ${r.heat}":                     message("At ${ r._value }"),
		"[missing-column]":                       message("${string(v: r._value)}"),
		"so write ${r.FIELD}":                    with(with(deadman("1m", "5m", "1h"), anyField), message("${r._value}")),
		"names r._field":                         message("${r._field}"),
		"names r._message":                       message("${r._message}"),
		"write one of r._check_id":               message("${r._severity}"),
		"write a column as ${r.host}":            message("${host}"),
		"names the whole row":                    message("${r}"),
		"can never fire":                         deadman("1m", "10m", "10m"),
		"make `stale_time` at least \"62m\"":     deadman("1h", "2m", "10m"),
		"aggregateWindow(every: 1m, fn: mean)":   {"query": query + ` |> mean() |> yield(name: "mean")`},
		"no value is within it":                  {"thresholds": []values{{"level": "OK", "type": "range", "min": 1, "max": 1, "within": true}}},
		"has no range":                           {"query": `from(bucket: "b") |> filter(fn: (r) => r._field == "heat")`},
		"leaves out the one field that it names": {"query": strings.Replace(query, "==", "!=", 1)},
	})
	refusesAtPlan(t, rule, ruleConfig(someID, "r", someID), map[string]values{
		"write ${r._message}":          {"message_template": "${r._value}"},
		"names r._check,":              {"message_template": "${r._check}"},
		"write a column as ${r.level}": {"message_template": "${level}"},
		"from CRIT to CRIT":            changeOfLevel("crit", "CRIT"),
		`write "crit"`:                 {"tags": values{"_level": "CRIT"}},
		"selects one _level":           with(changeOfLevel("OK", "CRIT"), values{"tags": values{"_level": "crit"}}),
	})
}

func TestWhatWorksIsNotRefused(t *testing.T) {
	t.Parallel()
	p := offline(t)
	for _, change := range []values{
		message("${r.heat} ${r.host} ${r._time} ${check._type} ${if exists r._value then r._value else r.heat}"),
		with(message("${r._value}"), values{"query": strings.Replace(query, "heat", "_value", 1)}),
		with(message("${r._team}"), values{"tags": values{"_team": "a"}}),
		with(message("${limit}"), values{"query": "limit = 3\ndata = " + query}),
		with(message("${r.dead}"), deadman("1m", "1m", "2m")),
		{"query": query + " |> max()"},
		{"query": query + ` |> mean() |> duplicate(column: "_stop", as: "_time")`},
	} {
		assert.Empty(t, p.Plan("check", nil, with(checkConfig(someID, "c"), change)).OK(t).Warnings, change)
	}
	anyChange := with(changeOfLevel("ANY", "ANY"), values{"message_template": "${r._notification_rule_name} ${r.heat}"})
	p.Plan(rule, nil, with(ruleConfig(someID, "r", someID), anyChange)).OK(t)
}

func TestARuleAndACheckThatCannotMeet(t *testing.T) {
	t.Parallel()
	p := offline(t)
	late := values{"every": "5m", "offset": "90s", "tags": values{"team": "day"}}
	for name, c := range map[string]struct {
		check, rule   values
		refuses, warn string
	}{
		"a late status":      {check: late, rule: values{"every": "1m"}, refuses: "an `offset` under 1m"},
		"a rule that waits":  {check: late, rule: values{"every": "1m", "offset": "40s"}},
		"the same interval":  {check: late, rule: values{"every": "5m"}},
		"uneven intervals":   {check: late, rule: values{"every": "7m"}, refuses: "an `offset` under 1m"},
		"another team":       {check: late, rule: values{"every": "1m", "tags": values{"team": "night"}}},
		"a tag of points":    {check: late, rule: values{"every": "1m", "tags": values{"host": "a"}}, warn: "can miss"},
		"a paused rule":      {check: late, rule: values{"every": "1m", "status": "inactive"}},
		"a slower check":     {check: values{"every": "1d"}, rule: with(changeOfLevel("OK", "CRIT"), values{"every": "1m"})},
		"an expired status":  {check: values{"every": "2w"}, rule: changeOfLevel("OK", "CRIT"), refuses: "only for 7d"},
		"no change of level": {check: values{"every": "2w"}},
	} {
		configs := map[string]values{
			"check": with(checkConfig(someID, "c"), c.check), rule: with(ruleConfig(someID, "r", someID), c.rule),
		}
		for first, second := range map[string]string{"check": rule, rule: "check"} {
			run := p.Run()
			run.Plan(first, nil, configs[first]).OK(t)
			plan := run.Plan(second, nil, configs[second])
			if c.refuses != "" {
				assert.ErrorContains(t, plan.Err, c.refuses, name)
				continue
			}
			assert.NoError(t, plan.Err, name)
			assert.Contains(t, plan.Warnings, c.warn, name)
			assert.Equal(t, c.warn == "", plan.Warnings == "", name)
		}
	}
}

func brokenCheckStaysManageable(t *testing.T, s *testserver.Server, orgID string) {
	p, config := acctest.Connect(t, s), eachSecond(orgID, "heat", "")["check"]
	made := p.Create("check", config).OK(t)
	config = with(config, message("At ${r._value}"))
	require.ErrorContains(t, p.Plan("check", made.State, config).Err, "${r.heat}")

	stored := s.Get(checks + made.ID()).Value().(values)
	s.Call(http.MethodPut, checks+made.ID(), with(stored, values{"statusMessageTemplate": "At ${r._value}"}))
	awaitRun(t, s, made, "failed")
	read := p.Read("check", made.State).OK(t)
	plan := p.Plan("check", read.State, config).OK(t)
	assert.False(t, plan.Changes)
	assert.Contains(t, plan.Warnings, "[missing-column]")
	paused := p.Apply("check", read.State, with(config, values{"status": "inactive"})).OK(t)
	require.ErrorContains(t, p.Plan("check", paused.State, config).Err, "${r.heat}")
	p.Delete("check", paused.State).OK(t)
}

func messageIsHeldToThePoints(t *testing.T, s *testserver.Server, orgID string) {
	bucketID := s.CreateBucket(orgID, "tagged")
	line := fmt.Sprintf("oven,host=a heat=1,other=2 %d", time.Now().Add(-time.Minute).UnixNano())
	s.Call(http.MethodPost, "/api/v2/write?orgID="+orgID+"&bucket="+bucketID, line)
	p, tagged := acctest.Connect(t, s), strings.Replace(query, "first", "tagged", 1)
	plan := func(query, template string) error {
		return p.Plan("check", nil, with(checkConfig(orgID, "c"), with(message(template), values{"query": query}))).Err
	}
	require.NoError(t, plan(tagged+" |> aggregateWindow(every: v.windowPeriod, fn: mean)", "${r.host} ${r.heat}"))
	require.ErrorContains(t, plan(tagged, "${r.hots}"), "r.heat, r.host. Write one of these")
	require.ErrorContains(t, plan(tagged, "${r.other}"), "names r.other")
	require.ErrorContains(t, plan(tagged+` |> drop(columns: ["host"])`, "${r.host}"), "names r.host")
	require.NoError(t, plan(query, "${r.hots}"), "a bucket that is yet to come")

	copies := s.CreateBucket(orgID, "copies")
	require.NoError(t, plan(tagged+` |> to(bucket: "copies")`, "${r.hots}"))
	assert.Zero(t, s.CountPoints(orgID, copies), "a preview writes nothing")
}

func changeOfASlowCheckArrives(t *testing.T, s *testserver.Server, orgID string) {
	// The level changes with each run of the check.
	var points strings.Builder
	for ahead := range int64(600) {
		second := time.Now().Unix() - 10 + ahead
		fmt.Fprintf(&points, "oven heat=%d %d\n", second/6%2*100, second)
	}
	s.Call(http.MethodPost, "/api/v2/write?precision=s&orgID="+orgID+"&bucket="+s.CreateBucket(orgID, "first"), points.String())
	hook, p := testserver.Listen(t, ""), acctest.Connect(t, s)
	web := p.Create(endpoint, webhookConfig(orgID, "web", hook.URL+"/alerts")).OK(t)
	config := with(with(ruleConfig(orgID, "changes", web.ID()), changeOfLevel("ANY", "ANY")), values{"every": "2s", "offset": "1s"})
	made := p.Create(rule, config).OK(t)
	defer p.Delete(rule, made.State)
	assert.Contains(t, script(s, made.Get("task_id").Str), "start: -4s")

	slow := p.Create("check", with(checkConfig(orgID, "slow"), values{"every": "6s"})).OK(t)
	defer p.Delete("check", slow.State)
	assert.Empty(t, slow.Warnings)
	assert.Equal(t, "slow", hook.Await("/alerts").Body.Get("_check_name").Str)
	settles(t, p, rule, made.State, config)
}

func ruleLooksBackFarEnough(t *testing.T, s *testserver.Server, orgID string) {
	p := acctest.Connect(t, s)
	s.CreateBucket(orgID, "first")
	web := p.Create(endpoint, webhookConfig(orgID, "web", s.URL)).OK(t)
	changes := with(ruleConfig(orgID, "changes", web.ID()), changeOfLevel("OK", "CRIT"))
	slow := with(checkConfig(orgID, "slow"), values{"every": "5m", "tags": values{"team": "day"}})
	check := p.Create("check", slow).OK(t)
	for reads, change := range map[string]values{
		"1200s": {"every": "10m"},
		"1h60s": {"every": "1m"},
		"120s":  {"every": "1m", "tags": values{"team": "night"}},
	} {
		made := p.Create(rule, with(changes, change)).OK(t)
		assert.Contains(t, script(s, made.Get("task_id").Str), "start: -"+reads)
		assert.Empty(t, made.Warnings)
		assert.Equal(t, change["every"], p.Import(rule, made.ID()).OK(t).Get("every").Str)
		settles(t, p, rule, made.State, with(changes, change))
		p.Delete(rule, made.State).OK(t)
	}

	// An earlier release, or the web UI, leaves the interval as it is written.
	config := with(changes, values{"every": "10m"})
	made := p.Create(rule, config).OK(t)
	s.Call(http.MethodPut, rules+made.ID(), with(s.Get(rules+made.ID()).Value().(values), values{"every": "10m"}))
	assert.Contains(t, p.Apply("check", check.State, with(slow, values{"every": "2h"})).OK(t).Warnings, `"0d600s"`)
	assert.Equal(t, "10m", s.Get(rules+made.ID()).Get("every").Str)
	read := acctest.Connect(t, s).Read(rule, made.State).OK(t)
	assert.Contains(t, read.Get("drifts.0").Str, check.ID())
	assert.True(t, p.Plan(rule, read.State, config).OK(t).Changes)
	mended := p.Apply(rule, read.State, config).OK(t)
	assert.Contains(t, script(s, made.Get("task_id").Str), "start: -1d600s")
	settles(t, p, rule, mended.State, config)
}

func inactiveEndpointGetsNothing(t *testing.T, s *testserver.Server, orgID string) {
	hook, p := testserver.Listen(t, ""), acctest.Connect(t, s)
	on := webhookConfig(orgID, "web", hook.URL+"/alerts")
	off := with(on, values{"status": "inactive"})
	web := p.Create(endpoint, on).OK(t)
	configs := eachSecond(orgID, "heat", web.ID())
	quiet := with(configs[rule], values{"status": "inactive"})
	defer p.Delete("check", p.Create("check", configs["check"]).OK(t).State)
	own, others := p.Create(rule, configs[rule]).OK(t), p.Create(rule, with(configs[rule], values{"name": "other"})).OK(t)
	defer p.Delete(rule, others.State)
	statuses := func() string {
		return s.Get(taskOf(own)).Get("status").Str + " " + s.Get(taskOf(others)).Get("status").Str
	}

	preview := p.Run()
	assert.Contains(t, preview.Plan(endpoint, web.State, off).OK(t).Warnings, `"other"`)
	require.ErrorContains(t, preview.Plan(rule, own.State, configs[rule]).Err, "[inactive-endpoint-alerts]")
	preview = p.Run()
	preview.Plan(endpoint, nil, with(off, values{"name": "new"})).OK(t)
	unknown := with(configs[rule], values{"endpoint_id": acctest.Unknown})
	require.ErrorContains(t, preview.Plan(rule, nil, unknown).Err, "its new endpoint is inactive")

	run := p.Run()
	web, own = run.Apply(endpoint, web.State, off).OK(t), run.Apply(rule, own.State, quiet).OK(t)
	assert.Equal(t, "inactive inactive", statuses())
	assert.Empty(t, p.Read(endpoint, web.State).OK(t).Warnings)
	require.ErrorContains(t, p.Plan(rule, nil, configs[rule]).Err, `its endpoint "web" is inactive`)
	require.ErrorContains(t, p.Plan(rule, own.State, configs[rule]).Err, `its endpoint "web" is inactive`)
	renamed := with(configs[rule], values{"name": "renamed"})
	require.ErrorContains(t, p.Apply(rule, others.State, renamed).Err, "is inactive", "without a refresh")

	preview = p.Run()
	preview.Plan(endpoint, web.State, on).OK(t)
	preview.Plan(rule, own.State, configs[rule]).OK(t)
	before := len(hook.Calls())
	web = p.Apply(endpoint, web.State, on).OK(t)
	assert.Equal(t, "inactive active", statuses())
	assert.Empty(t, s.Get(rules+others.ID()).Get("description").Str)
	testserver.Await(t, "an alert of the resumed rule", func() bool { return len(hook.Calls()) > before })

	s.Call(http.MethodPatch, endpoints+web.ID(), values{"status": "inactive"})
	assert.Contains(t, p.Read(endpoint, web.State).OK(t).Warnings, `The rules "other" send to`)
}
