package v3_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/acctest"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/testserver"
)

const (
	triggerKind = "v3_trigger"
	onWrites    = "def process_writes(influxdb3_local, table_batches, args=None):\n    pass\n"
)

func answering(text string) string {
	return fmt.Sprintf("def process_request(influxdb3_local, query_parameters, request_headers, request_body, args=None):\n    return %q\n", text)
}

func triggerOf(name, plugin, specification string) values {
	return values{"database": "plant", "name": name, "plugin_file": plugin, "specification": specification}
}

// makeByHand sends what the provider might refuse.
func (s server) makeByHand(database, name, plugin, specification string, arguments values) {
	s.Configure3(http.MethodPost, "processing_engine_trigger", values{
		"db": database, "trigger_name": name, "plugin_filename": plugin, "trigger_specification": specification, "trigger_arguments": arguments,
		"disabled": false, "trigger_settings": values{"run_async": false, "error_behavior": "log"},
	})
}

// answer is what a path says, or empty if nothing serves it.
func (s server) answer(path string) string {
	status, text := s.Send(http.MethodGet, "/api/v3/engine/"+path, nil)
	if status == http.StatusNotFound {
		return ""
	}
	return text
}

func (s server) logged(trigger string) int64 {
	return s.SQL("plant", "SELECT count(*) AS n FROM system.processing_engine_logs WHERE trigger_name = $a", trigger).Get("0.n").Int()
}

// firesOn writes until the trigger's log grows.
func (s server) firesOn(table, trigger string) {
	s.T.Helper()
	before := s.logged(trigger)
	for deadline := time.Now().Add(time.Minute); s.logged(trigger) == before; time.Sleep(20 * time.Millisecond) {
		require.True(s.T, time.Now().Before(deadline), "%s does not fire", trigger)
		s.Write3("plant", table+" v=1")
	}
}

func TestTableTriggerFiresWhetherItsTableComesFirstOrNot(t *testing.T) {
	t.Parallel()
	s := furnished(t)
	s.PutPlugin("writes.py", onWrites)
	p := acctest.Connect(t, s.Server)
	// Once this one has run for a write, the server has also handed that write to the others.
	assert.Empty(t, p.Create(triggerKind, triggerOf("witness", "writes.py", "table:cpu")).OK(t).Warnings)

	early := p.Create(triggerKind, triggerOf("early", "writes.py", "table:mem")).OK(t)
	assert.Contains(t, early.Warnings, `names the table "mem", which "plant" lacked`)
	p.Create(triggerKind, triggerOf("undeclared", "writes.py", "table:disk")).OK(t)
	s.firesOn("cpu", "witness")
	s.firesOn("disk", "undeclared")
	require.ErrorContains(t, p.Create("v3_table", values{"database": "plant", "name": "disk"}).Err, "[key-taken]")
	p.Create(triggerKind, acctest.With(triggerOf("off", "writes.py", "table:mem"), values{"disabled": true})).OK(t)

	config := values{"database": "plant", "name": "mem", "tags": []string{"b", "a"}, "force_destroy": true}
	table := p.Create("v3_table", config).OK(t)
	assert.Equal(t, "b, a", s.table("plant", "mem").Get("series_key_columns").Str)
	s.firesOn("mem", "early")
	assert.Empty(t, p.Read(triggerKind, early.State).OK(t).Warnings)

	assert.Contains(t, p.Delete("v3_table", table.State).OK(t).Warnings, `stops the triggers ["early"]`)
	assert.Contains(t, p.Read(triggerKind, early.State).OK(t).Warnings, "may never run")
	s.firesOn("cpu", "witness")
	p.Create("v3_table", config).OK(t)
	s.firesOn("mem", "early")
	assert.True(t, s.trigger("off").Get("disabled").Bool())
	assert.Zero(t, s.logged("off"))
}

func TestATableTakesOverABlankOneWithoutLosingAPoint(t *testing.T) {
	t.Parallel()
	s := furnished(t)
	s.PutPlugin("writes.py", onWrites)
	proxy := testserver.NewProxy(t, s.Server)
	p := acctest.Connect(t, proxy.Front)
	declared := func(name string) values {
		p.Create(triggerKind, triggerOf(name, "writes.py", "table:"+name)).OK(t)
		fields := values{"a b": "bool", "f": "float64", "i": "int64", "s": "utf8", "u": "uint64"}
		return values{"database": "plant", "name": name, "tags": []string{"z", "y,=x"}, "fields": fields}
	}
	for _, config := range []values{declared("a, b"), acctest.With(declared("untagged"), values{"tags": nil})} {
		settled(t, p, "v3_table", p.Create("v3_table", config).OK(t).State, config)
		assert.Zero(t, s.CountRows("plant", config["name"].(string)))
	}

	// A point comes just after the provider has seen that the table is blank.
	config := declared("raced")
	var first sync.Once
	proxy.Inject(testserver.Rewrite(func(r *testserver.Request, _ *httptest.ResponseRecorder) {
		if strings.Contains(string(r.Content), "influxdb_schema") {
			first.Do(func() { s.Write3("plant", "raced,z=1 f=1") })
		}
	}))
	settled(t, p, "v3_table", p.Create("v3_table", config).OK(t).State, config)
	assert.Equal(t, 1, s.CountRows("plant", "raced"))
}

func TestRequestTriggers(t *testing.T) {
	t.Parallel()
	s := furnished(t)
	s.Configure3(http.MethodPost, "database", values{"db": "other"})
	s.PutPlugin("ours.py", answering("ours"))
	s.PutPlugin("theirs.py", answering("theirs"))
	p := acctest.Connect(t, s.Server)
	off := values{"disabled": true}

	t.Run("a stopped one no longer answers, and no other stops", func(t *testing.T) {
		s.makeByHand("other", "second", "theirs.py", "request:first", nil)
		s.makeByHand("other", "third", "theirs.py", "request:second", nil)
		config := triggerOf("first", "ours.py", "request:hook")
		made := p.Create(triggerKind, config).OK(t)
		for _, stop := range []func() acctest.Result{
			func() acctest.Result { return p.Apply(triggerKind, made.State, acctest.With(config, off)) },
			func() acctest.Result { return p.Delete(triggerKind, made.State) },
		} {
			p.Apply(triggerKind, acctest.With(made.State, off), config).OK(t)
			assert.Equal(t, "ours", s.answer("hook"))
			assert.Empty(t, stop().OK(t).Warnings)
			assert.Equal(t, []string{"", "theirs", "theirs"}, []string{s.answer("hook"), s.answer("first"), s.answer("second")})
			assert.False(t, s.trigger("hook").Exists())
		}
	})
	t.Run("a path that cannot be released is named", func(t *testing.T) {
		made := p.Create(triggerKind, triggerOf("stuck", "ours.py", "request:lasting")).OK(t)
		s.makeByHand("plant", "lasting", "noop.py", "every:1h", nil)
		warnings := p.Delete(triggerKind, made.State).OK(t).Warnings
		if s.answer("lasting") != "" {
			assert.Contains(t, warnings, "/api/v3/engine/lasting")
		}
		assert.False(t, s.trigger("lasting").Get("disabled").Bool())
	})
	t.Run("a path in use is refused", func(t *testing.T) {
		config := triggerOf("rival", "ours.py", "request:shared")
		standby := p.Create(triggerKind, acctest.With(config, off)).OK(t)
		s.makeByHand("other", "holder", "theirs.py", "request:shared", nil)
		const refusal = `the path "shared", which the trigger "holder" of the database "other" has too`
		require.ErrorContains(t, p.Apply(triggerKind, standby.State, config).Err, refusal)
		p.Delete(triggerKind, standby.State).OK(t)
		require.ErrorContains(t, p.Plan(triggerKind, nil, config).Err, refusal)
		assert.Equal(t, "theirs", s.answer("shared"))

		run := p.Run()
		run.Plan(triggerKind, nil, triggerOf("a", "ours.py", "request:twice")).OK(t)
		require.ErrorContains(t, run.Plan(triggerKind, nil, triggerOf("b", "ours.py", "request:twice")).Err, `which the trigger "a"`)
	})
	t.Run("a renamed one keeps its path", func(t *testing.T) {
		made, renamed := p.Create(triggerKind, triggerOf("old", "theirs.py", "request:kept")).OK(t), triggerOf("new", "ours.py", "request:kept")
		run := p.Run()
		assert.True(t, run.Plan(triggerKind, made.State, renamed).OK(t).DeletesFirst)
		run.Plan(triggerKind, nil, renamed).OK(t)
		run.Apply(triggerKind, made.State, renamed).OK(t)
		assert.Equal(t, "ours", s.answer("kept"))
	})
	t.Run("a refresh tells of a failing one", func(t *testing.T) {
		s.PutPlugin("failing.py", "def process_request(*given):\n    raise ValueError('out of order')\n")
		made := p.Create(triggerKind, triggerOf("failing", "failing.py", "request:failing")).OK(t)
		s.answer("failing")
		refreshed := p.Read(triggerKind, made.State).OK(t)
		assert.Contains(t, refreshed.Warnings, "out of order")
		assert.Equal(t, made.State, refreshed.State)
	})
	t.Run("a deleted database's no longer answer for its namesake", func(t *testing.T) {
		made := p.Create("v3_database", values{"name": "brief"}).OK(t)
		s.makeByHand("brief", "ghost", "theirs.py", "request:haunted", nil)
		assert.ErrorContains(t, p.Delete("v3_database", made.State).Err, "[holds-objects]")
		p.Delete("v3_database", acctest.With(made.State, values{"force_destroy": true})).OK(t)
		p.Create("v3_database", values{"name": "brief"}).OK(t)
		assert.Empty(t, s.answer("haunted"))
	})
}

func TestPluginEditTakesEffectOrWarns(t *testing.T) {
	t.Parallel()
	s := furnished(t, testserver.PluginUploads)
	p := acctest.Connect(t, s.Server)
	for _, c := range []struct{ name, file, plugin, answer string }{
		{"single", "jobs/single.py", "jobs/single.py", "edited"},
		{"folder", "jobs/greeter/__init__.py", "jobs/greeter", "first"},
	} {
		file := p.Create("v3_plugin_file", values{"path": c.file, "content": answering("first")}).OK(t)
		made := p.Create(triggerKind, triggerOf(c.name, c.plugin, "request:"+c.name)).OK(t)
		assert.Empty(t, file.Warnings+made.Warnings)
		require.Equal(t, "first", s.answer(c.name))
		time.Sleep(20 * time.Millisecond) // The server goes by the file's time, which is coarser than its own clock.
		edited := p.Apply("v3_plugin_file", file.State, values{"path": c.file, "content": answering("edited")}).OK(t)
		assert.Equal(t, c.answer, s.answer(c.name))
		if c.answer == "edited" {
			assert.Empty(t, edited.Warnings)
		} else {
			assert.Contains(t, edited.Warnings, "until the server restarts")
		}
	}
	namesake := triggerOf("namesake", "v2/greeter/", "all_tables")
	require.ErrorContains(t, p.Plan(triggerKind, nil, namesake).Err, "the other's code")
	assert.Contains(t, p.Plan(triggerKind, nil, triggerOf("dotted", "greeter-1.2", "all_tables")).OK(t).Warnings, "has a dot")

	run := p.Run()
	run.Create("v3_plugin_file", values{"path": "twice.py", "content": "first"}).OK(t)
	require.ErrorContains(t, run.Create("v3_plugin_file", values{"path": "twice.py", "content": "second"}).Err, "already exists")
	assert.Equal(t, "first", s.file("twice.py"))
}

func TestImportedArgumentsStayOnTheServer(t *testing.T) {
	t.Parallel()
	s := furnished(t)
	p := acctest.Connect(t, s.Server)
	arguments := values{"password": "Hush-hush-42"}
	s.makeByHand("plant", "t", "noop.py", "every:1h", arguments)
	held := func() string {
		return s.SQL("plant", "SELECT * FROM system.processing_engine_trigger_arguments").Get("#.argument_value").Raw
	}
	imported := p.Import(triggerKind, "plant/t").OK(t)
	settled(t, p, triggerKind, imported.State, goodTrigger)
	stopped := p.Apply(triggerKind, imported.State, acctest.With(goodTrigger, values{"disabled": true})).OK(t)
	assert.NotContains(t, fmt.Sprint(imported.State, p.Read(triggerKind, stopped.State).OK(t).State), "Hush")

	hourly := acctest.With(goodTrigger, values{"specification": "every:2h"})
	require.ErrorContains(t, p.Apply(triggerKind, stopped.State, hourly).Err, `would lose the imported trigger's ["password"]`)
	assert.True(t, p.Plan(triggerKind, stopped.State, acctest.With(goodTrigger, values{"arguments": values{}})).OK(t).Replaces)
	declared := acctest.With(goodTrigger, values{"arguments": arguments, "disabled": true})
	given := p.Apply(triggerKind, stopped.State, declared).OK(t)
	assert.False(t, given.Replaces)
	settled(t, p, triggerKind, given.State, declared)
	assert.JSONEq(t, `["Hush-hush-42"]`, held())
}

func TestCrashingTriggerCanBeRemoved(t *testing.T) {
	t.Parallel()
	s := furnished(t)
	p := acctest.Connect(t, s.Server)
	s.makeByHand("plant", "t", "noop.py", "every:500us", nil)
	refreshed := p.Read(triggerKind, p.Import(triggerKind, "plant/t").OK(t).State).OK(t)
	assert.Contains(t, refreshed.Warnings, "before any restart")
	require.ErrorContains(t, p.Create("v3_table", values{"database": "plant", "name": "mem"}).Err, "interval under 1ms")
	p.Delete(triggerKind, refreshed.State).OK(t)
	if s.Process != nil {
		s.Stop()
		s.Start()
		s.remove("table", url.Values{"db": {"plant"}, "table": {"cpu"}})
	}
	assert.False(t, s.trigger("t").Exists())
}

func TestRiskyInputsWarnOrAreRefused(t *testing.T) {
	t.Parallel()
	p := acctest.Connect(t, furnished(t, testserver.Enterprise).Server)
	require.ErrorContains(t, p.Plan("v3_last_value_cache", nil, acctest.With(named["v3_last_value_cache"], values{"value_count": 2_000_000_000})).Err, "`value_count` is over")
	assert.Contains(t, p.Plan(triggerKind, nil, acctest.With(goodTrigger, values{"error_behavior": "retry"})).OK(t).Warnings, "Retries never pause")
	assert.Contains(t, p.Plan(triggerKind, nil, acctest.With(goodTrigger, values{"specification": "request:/hook"})).OK(t).Warnings, "/api/v3/engine//hook")
}
