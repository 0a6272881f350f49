package v3_test

import (
	"net/http"
	"net/url"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/acctest"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/testserver"
)

var goodTrigger = values{"database": "plant", "name": "t", "plugin_file": "noop.py", "specification": "every:1h"}

func TestTriggerLifecycle(t *testing.T) {
	t.Parallel()
	s := furnished(t)
	s.PutPlugin("noop.py", onWrites)
	const body = "database = \"plant\"\nname = \"a/b\"\nplugin_file = \"noop.py\"\nspecification = \"table:cpu\"\narguments = { level = \"3\" }\n"
	disabled := func(want bool) func(state) {
		return func(state) {
			assert.Equal(t, want, s.trigger("a/b").Get("disabled").Bool())
			assert.JSONEq(t, `[["level","3"]]`, s.SQL("plant", "SELECT * FROM system.processing_engine_trigger_arguments").Get("#.[argument_key,argument_value]").Raw)
		}
	}
	acctest.Lifecycle{
		Address:    "influxdb_v3_trigger.it",
		Stages:     []acctest.Stage{{Config: block("v3_trigger", body+"disabled = true"), Check: disabled(true)}, {Config: block("v3_trigger", body), Check: disabled(false)}},
		Unreadable: []string{"run_async", "error_behavior", "arguments"},
		DeleteByHand: func(state) {
			s.remove("processing_engine_trigger", url.Values{"db": {"plant"}, "trigger_name": {"a/b"}, "force": {"true"}})
		},
		Exists: func(state) bool { return s.trigger("a/b").Exists() },
	}.Run(t, s.Server)
}

func TestTriggerRefusesBadInput(t *testing.T) {
	t.Parallel()
	refusesAtPlan(t, "v3_trigger", acctest.With(goodTrigger, values{"plugin_file": "gh:examples/a.py"}), map[string]values{
		`"sometimes" is not a specification`:         {"specification": "sometimes"},
		`"table:" is not a specification`:            {"specification": "table:"},
		"needs six fields":                           {"specification": "cron:0 * * * *"},
		`"every:500us" would crash`:                  {"specification": "every:500us"},
		`"every:0s" would crash`:                     {"specification": "every:0s", "disabled": true},
		"where Sunday is 1":                          {"specification": "cron:0 0 0 * * 0"},
		`has "60" as its second`:                     {"specification": "cron:60 0 0 * * *"},
		"one of @yearly":                             {"specification": "cron:@midnight"},
		"no day in the future":                       {"specification": "cron:0 0 0 30 Feb *"},
		"the trigger would never run":                {"specification": "cron:0 0 0 * * * 2020"},
		`"my hook", which no request can`:            {"specification": "request:my hook"},
		"at most a year":                             {"specification": "every:400d"},
		`"soon" is not a duration`:                   {"specification": "every:soon"},
		`"Log" is not allowed`:                       {"error_behavior": "Log"},
		"plugin_file: [invalid-input] Invalid value": {"plugin_file": "../a.py"},
	})
	s := furnished(t)
	p := acctest.Connect(t, s.Server)
	require.ErrorContains(t, p.Create("v3_trigger", acctest.With(goodTrigger, values{"plugin_file": "typo.py"})).Err, "`plugin_file` names \"typo.py\"")
	require.ErrorContains(t, p.Create("v3_trigger", acctest.With(goodTrigger, values{"database": "typo"})).Err, "`database` names \"typo\"")
	assert.False(t, s.trigger("t").Exists())

	before36 := testserver.NewProxy(t, s.Server)
	before36.Inject(testserver.On("POST /api/v3/configure", testserver.Answer(http.StatusInternalServerError, "Plugin error: reading plugin file: No such file or directory (os error 2)")))
	require.ErrorContains(t, acctest.Connect(t, before36.Front).Create("v3_trigger", goodTrigger).Err, "`plugin_file` names \"noop.py\"")
}

func TestTriggerSpecificationsReadBack(t *testing.T) {
	t.Parallel()
	p := acctest.Connect(t, furnished(t).Server)
	for written, read := range map[string]string{
		"all_tables": "all_tables", "table:a:b c": "table:a:b c", "request:t": "request:t",
		"cron: 0  0 * * * *": "cron:0 0 * * * *", "cron:@daily": "cron:@daily", "cron:*/15 5/10 1-5,22 ? Jan-march Mon,tues 2020-2100/2": "cron:*/15 5/10 1-5,22 ? Jan-march Mon,tues 2020-2100/2",
		"every:1ms": "every:1ms", "every:60s": "every:1m", "every:1s500ms": "every:1500ms",
	} {
		config := acctest.With(goodTrigger, values{"specification": written, "disabled": true})
		made := p.Create("v3_trigger", config).OK(t)
		settled(t, p, "v3_trigger", made.State, acctest.With(config, values{"specification": read}))
		assert.Equal(t, read, p.Import("v3_trigger", "plant/t").OK(t).Get("specification").Str)
		assert.Empty(t, p.Delete("v3_trigger", made.State).OK(t).Warnings)
	}
}

func TestTriggerSettingsThatTheServerHides(t *testing.T) {
	t.Parallel()
	proxy := testserver.NewProxy(t, furnished(t).Server)
	p := acctest.Connect(t, proxy.Front)
	hidden := acctest.With(goodTrigger, values{"run_async": true, "error_behavior": "retry"})
	made := p.Create("v3_trigger", hidden).OK(t)
	sent := proxy.Seen()[slices.Index(proxy.Requests(), "POST /api/v3/configure/processing_engine_trigger")].Content
	assert.JSONEq(t, `{"run_async":true,"error_behavior":"retry"}`, gjson.GetBytes(sent, "trigger_settings").Raw)
	settled(t, p, "v3_trigger", made.State, hidden)
	assert.True(t, p.Plan("v3_trigger", made.State, goodTrigger).OK(t).Replaces)
	assert.True(t, p.Plan("v3_trigger", made.State, acctest.With(hidden, values{"arguments": values{"a": "b"}})).OK(t).Replaces)
	assert.False(t, p.Plan("v3_trigger", made.State, acctest.With(hidden, values{"arguments": values{}})).OK(t).Replaces)

	imported := p.Import("v3_trigger", "plant/t").OK(t)
	stopped := p.Apply("v3_trigger", imported.State, acctest.With(goodTrigger, values{"disabled": true, "error_behavior": imported.State["error_behavior"]})).OK(t)
	assert.False(t, stopped.Replaces)
	assert.Nil(t, stopped.State["run_async"])
}
