package alerting_test

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/acctest"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/testserver"
)

func TestCheckLifecycle(t *testing.T) {
	t.Parallel()
	s := testserver.InfluxDB2(t)
	holds := func(fields, want, flux string) func(acctest.Attributes) {
		return func(state acctest.Attributes) {
			assert.JSONEq(t, want, s.Get(checks+state["id"]).Get(fields).Raw)
			assert.Contains(t, script(s, state["task_id"]), flux)
		}
	}
	acctest.LifecycleAt(s, "check", checks, acctest.Stage{
		Config: fmt.Sprintf(`name = "hot"
			description = "Too hot"
			status = "inactive"
			query = %q
			every = "60m"
			offset = "1m 30s"
			tags = { team = "ops" }
			label_ids = [%q]
			thresholds = [
				{ level = "crit", type = "greater", value = 16777217.1 },
				{ level = "WARN", type = "range", min = 0, max = 0.1, within = true },
			]`, query, s.CreateLabel(s.OrgID, "plant")),
		Check: holds("[description,status,every,offset,tags.0.value,labels.#.name,thresholds.#.level,thresholds.0.value,thresholds.1.max]",
			`["Too hot","inactive","60m","90s","ops",["plant"],["CRIT","WARN"],16777217.1,0.1]`, `r["heat"] < 0.1 and r["heat"] > 0.0`),
	}, acctest.Stage{
		Config: fmt.Sprintf(`name = "silent"
			query = %q
			every = "1d"
			deadman = { level = "WARN", time_since = "90s", stale_time = "2d" }`, query),
		Check: holds("[name,description,status,type,offset,tags,labels,thresholds,timeSince,staleTime]", `["silent","active","deadman",null,[],"90s","2d"]`, `monitor["deadman"]`),
	}).Run(t, s)
}

func TestCheckRefusesBadInputAtPlan(t *testing.T) {
	t.Parallel()
	one := func(threshold values) values {
		return values{"thresholds": []values{with(values{"level": "CRIT"}, threshold)}}
	}
	over := values{"level": "CRIT", "type": "greater", "value": 1}
	refusesAtPlan(t, "check", checkConfig(someID, "c"), map[string]values{
		"must be shorter than `every`":                          {"every": "1m", "offset": "60s"},
		`"0s" is too short`:                                     {"every": "0s"},
		`"1mo" is not a duration`:                               {"every": "1mo"},
		"`thresholds` or `deadman` is needed":                   {"thresholds": nil},
		"`deadman` conflicts":                                   {"deadman": values{"level": "CRIT", "time_since": "1m", "stale_time": "2m"}},
		`"CRITICAL" is not allowed`:                             one(with(over, values{"level": "critical"})),
		"needs `value`":                                         one(values{"type": "lesser"}),
		"takes no `min`":                                        one(with(over, values{"min": 0})),
		"needs `min`, `max` and `within`":                       one(values{"type": "range", "min": 0, "max": 1}),
		"`min` above its `max`":                                 one(values{"type": "range", "min": 2, "max": 1, "within": true}),
		"the level CRIT twice":                                  {"thresholds": []values{over, with(over, values{"level": "crit"})}},
		"`query` names 0 fields":                                {"query": `from(bucket: "b") // r._field == "heat"`},
		"`query` names 2 fields":                                {"query": query + ` |> filter(fn: (r) => r["_field"] != "cold")`},
		"cannot run several statements":                         {"query": "limit = 3\n" + query},
		"without its partner":                                   {"query": query + " |> mean("},
		`name: [invalid-input] Invalid value: it contains "${"`: {"name": "a ${1 + 1}"},
		`the key "data-center" as Flux code`:                    {"tags": values{"data-center": "x"}},
		`the key "if" as Flux code`:                             {"tags": values{"if": "x"}},
		`ElementKeyString("a: [invalid-input] Invalid value`:    {"tags": values{"a": "${r}"}},
		"must not be empty":                                     {"tags": values{"a": ""}},
		"lacks its expression":                                  {"status_message_template": "is ${r._level"},
		`quotes and backslashes within ${r["a`:                  {"status_message_template": `${r["a b"]}`},
	})
}

func TestCheckOnTheServer(t *testing.T) {
	t.Parallel()
	s := testserver.InfluxDB2(t)
	proxy := testserver.NewProxy(t, s)
	p := acctest.Connect(t, proxy.Front)

	t.Run("queries as people write them are kept and settle", func(t *testing.T) {
		for i, text := range []string{
			"// don't \"count\" (r._field == \"cold\"\r\n" + query + "\r\n",
			"import \"strings\"\n\n" + query + ` |> filter(fn: (r) => r.site =~ /^https:\/\/"\(a/ and r.note != "x = (")`,
			"bucket = \"first\"\ndata = from(bucket: bucket) |> range(start: v.timeRangeStart) |> filter(fn: (r) => r[\"_field\"] == \"heat\")",
		} {
			config := with(checkConfig(s.OrgID, fmt.Sprint("query ", i)), values{"query": "\ufeff" + text, "tags": values{}, "every": "2w", "offset": "1d"})
			made := p.Create("check", config).OK(t)
			assert.Equal(t, text, s.Get(checks+made.ID()).Get("query.text").Str)
			settles(t, p, "check", made.State, config)
			settles(t, p, "check", made.State, with(config, values{"query": text, "every": "14d"}))
		}
	})
	t.Run("the requests to create, refresh and update, and none to plan", func(t *testing.T) {
		proxy.Reset()
		config := checkConfig(s.OrgID, "plain")
		made := p.Create("check", config).OK(t)
		settles(t, p, "check", made.State, config)
		p.Apply("check", made.State, with(config, values{"every": "2d"})).OK(t)
		assert.Equal(t, []string{
			"POST /api/v2/query", "POST /api/v2/checks", "GET /api/v2/notificationRules", "GET " + checks + made.ID(),
			"GET " + checks + made.ID() + "/query", "GET " + taskOf(made),
			"GET " + checks + made.ID(), "PUT " + checks + made.ID(), "GET /api/v2/notificationRules",
		}, proxy.Requests())
		assert.Equal(t, "2d", s.Get(tasks+made.Get("task_id").Str).Get("every").Str)
		require.ErrorContains(t, p.Create("check", config).Err, "terraform import influxdb_check.NAME "+made.ID())
	})
	t.Run("broken Flux leaves the check as it runs", func(t *testing.T) {
		config := checkConfig(s.OrgID, "broken")
		made := p.Create("check", config).OK(t)
		broken := with(config, values{"query": query + " |> |> mean()"})
		require.ErrorContains(t, p.Apply("check", made.State, broken).Err, "[check-fails]")
		untried := with(broken, values{"status": "inactive"})
		require.ErrorContains(t, p.Apply("check", made.State, untried).Err, "the check stays as it was")
		assert.Equal(t, query, s.Get(checks+made.ID()).Get("query.text").Str)
		require.Error(t, p.Create("check", with(broken, values{"name": "never"})).Err)
		require.ErrorContains(t, p.Lookup("check", values{"name": "never"}).Err, "nothing")
	})
	t.Run("a hand edit shows and is undone", func(t *testing.T) {
		config := checkConfig(s.OrgID, "edited")
		made := p.Create("check", config).OK(t)
		edited := s.Get(checks + made.ID()).Value().(values)
		s.Call(http.MethodPut, checks+made.ID(), with(edited, values{"thresholds": []values{{"level": "INFO", "type": "lesser", "value": 0}}}))
		drifted := p.Read("check", made.State).OK(t)
		assert.JSONEq(t, `["INFO","lesser",0]`, drifted.Get("thresholds.0.[level,type,value]").Raw)
		p.Apply("check", drifted.State, config).OK(t)
		assert.Contains(t, script(s, made.Get("task_id").Str), `r["heat"] > 90.0`)
	})
	t.Run("a missing label leaves nothing", func(t *testing.T) {
		require.ErrorContains(t, p.Create("check", with(checkConfig(s.OrgID, "unlabelled"), values{"label_ids": []string{someID}})).Err, "`label_ids` names")
		require.ErrorContains(t, p.Lookup("check", values{"name": "unlabelled"}).Err, "nothing")
	})
	t.Run("a custom check is not imported", func(t *testing.T) {
		flux := "import \"influxdata/influxdb/monitor\"\noption task = {name: \"custom\", every: 1d, offset: 0s}\n" +
			"check = {_check_id: \"\", _check_name: \"custom\", _type: \"custom\", tags: {}}\n" + query + ` |> monitor.check(data: check, messageFn: (r) => "")`
		custom := s.Call(http.MethodPost, "/api/v2/checks", values{"orgID": s.OrgID, "name": "custom", "type": "custom", "status": "active", "query": values{"text": flux}})
		require.ErrorContains(t, p.Import("check", custom.Get("id").Str).Err, "it is a custom check")
	})
	t.Run("a lost task is not a lost check, and hides no other from a listing", func(t *testing.T) {
		org := s.CreateOrg("many")
		s.CreateBucket(org, "first")
		first := p.Create("check", checkConfig(org, "first")).OK(t)
		for i := range 101 {
			p.Create("check", checkConfig(org, fmt.Sprint(i))).OK(t)
		}
		s.Call(http.MethodDelete, tasks+first.Get("task_id").Str, nil)
		require.ErrorContains(t, p.Read("check", first.State).Err, "its hidden task was deleted")
		require.ErrorContains(t, p.Delete("check", first.State).Err, "its hidden task was deleted")
		assert.EqualValues(t, 101, p.Lookup("checks", values{"org_id": org}).OK(t).Get("checks.#").Int())
		assert.Equal(t, org, p.Lookup("check", values{"name": "100"}).OK(t).Get("org_id").Str)
	})
}
