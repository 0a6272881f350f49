package review_test

import (
	"fmt"
	"maps"
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/acctest"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/dialect"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/review"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/rules"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/testserver"
)

// stack is resources that a plan keeps as they were made.
type stack struct {
	t       *testing.T
	p       *acctest.Direct
	changes []review.Change
}

func (s *stack) add(name, kind string, config acctest.Values) acctest.Result {
	s.t.Helper()
	made := s.p.Create(kind, config).OK(s.t)
	change := review.Change{Resource: name, Type: "influxdb_" + kind, Before: made.State}
	s.changes = append(s.changes, change)
	return made
}

// health has the kind, the code and the message of each resource's findings.
func (s *stack) health(server *testserver.Server) map[string]string {
	s.t.Helper()
	provider := &review.Provider{Name: "influxdb", Settings: review.Values{"url": server.URL, "token": server.Token}}
	if server.Token == "" {
		provider.Settings["username"], provider.Settings["password"] = server.Username, server.Password
	}
	for i := range s.changes {
		s.changes[i].Provider = provider
	}
	plan := review.Plan{Engine: dialect.Terraform{}, Changes: s.changes, Providers: []*review.Provider{provider}}
	findings, err := review.Review(s.t.Context(), plan, review.Request{Health: true})
	require.NoError(s.t, err)
	said := map[string]string{}
	for _, f := range findings {
		said[f.Resource] += fmt.Sprintf("%s [%s] %s", f.Kind, f.Code, f.Message)
	}
	return said
}

// awaitFailing waits until all the resources fail, and returns the findings of the others.
func (s *stack) awaitFailing(server *testserver.Server, causes map[string]string) (others map[string]string) {
	s.t.Helper()
	testserver.Await(s.t, fmt.Sprint("the failures ", causes), func() bool {
		others = s.health(server)
		for name, cause := range causes {
			if !strings.HasPrefix(others[name], "failing [last-run-failed]") || !strings.Contains(others[name], cause) {
				return false
			}
			delete(others, name)
		}
		return true
	})
	return others
}

func TestHealthOnInfluxDB2(t *testing.T) {
	t.Parallel()
	type values = acctest.Values
	server := testserver.InfluxDB2(t)
	s := &stack{t: t, p: acctest.Connect(t, server, values{"org": server.OrgID})}
	task := func(bucket string) values {
		return values{"flux": fmt.Sprintf(
			"option task = {name: \"often\", every: 2s}\nfrom(bucket: %q) |> range(start: -1m)", bucket)}
	}
	check := func(bucket string) values {
		return values{
			"name": bucket, "every": "2s", "query": fmt.Sprintf("from(bucket: %q) |> range(start: -1m)", bucket),
			"deadman": values{"level": "CRIT", "time_since": "1s", "stale_time": "1h"},
		}
	}
	away := testserver.NewProxy(t, server)
	away.Inject(testserver.DropRequest)

	s.add("task", "task", task("absent"))
	s.add("working task", "task", task("first"))
	doomed := server.CreateBucket(server.OrgID, "absent")
	s.add("check", "check", check("absent"))
	server.Call(http.MethodDelete, "/api/v2/buckets/"+doomed, nil)
	s.add("working check", "check", check("first"))
	chat := s.add("chat", "notification_endpoint", values{"name": "chat", "slack": values{"url": away.Front.URL + "/hushed"}})
	s.add("rule", "notification_rule", values{
		"name": "all", "endpoint_id": chat.ID(), "every": "2s", "offset": "1s",
		"status_rules": []values{{"current_level": "ANY"}},
	})
	remote := s.add("hub", "remote_connection", values{
		"name": "hub", "url": away.Front.URL, "token": "the hub's token", "remote_org_id": server.OrgID,
	})
	s.add("replication", "replication", values{
		"name": "up", "remote_id": remote.ID(), "local_bucket_id": server.BucketID, "remote_bucket_name": "far",
	})
	server.Call(http.MethodPost, "/api/v2/write?orgID="+server.OrgID+"&bucket="+server.BucketID, "oven heat=1")
	s.changes[0].Action, s.changes[0].After = rules.Update, acctest.With(s.changes[0].Before, values{"description": "new"})

	causes := map[string]string{"task": `"absent"`, "check": `"absent"`, "rule": away.Front.URL, "replication": "no answer"}
	assert.Empty(t, s.awaitFailing(server, causes))
	assert.NotContains(t, fmt.Sprint(s.health(server)), "hushed")
	assert.Empty(t, reviewOn(t, server, dialect.Terraform{}, s.changes...), "nobody asked")

	server.Call(http.MethodPatch, "/api/v2/checks/"+s.changes[2].Before["id"].(string), values{"status": "inactive"})
	server.Call(http.MethodDelete, "/api/v2/tasks/"+s.changes[1].Before["id"].(string), nil)
	said := s.health(server)
	assert.NotContains(t, said, "check")
	assert.Contains(t, said["working task"], "not-checked [object-gone]")

	blind := s.health(server.As(server.CreateToken(server.OrgID, "read:orgs")))
	assert.Len(t, blind, 6)
	for finding := range maps.Values(blind) {
		assert.True(t, strings.HasPrefix(finding, "not-checked"), finding)
	}
}

func TestHealthSeesPastRunsThatSucceed(t *testing.T) {
	t.Parallel()
	type values = acctest.Values
	server := testserver.InfluxDB2(t)
	s := &stack{t: t, p: acctest.Connect(t, server, values{"org": server.OrgID})}
	hooks, tasks := map[string]*testserver.Proxy{}, map[string]string{}
	for name, answer := range map[string]testserver.Fault{
		"rejected": testserver.Answer(http.StatusForbidden, ""),
		"accepted": testserver.Answer(http.StatusNoContent, ""),
		"dropped":  testserver.DropRequest,
	} {
		hooks[name] = testserver.NewProxy(t, server)
		hooks[name].Inject(answer)
		hook := s.p.Create("notification_endpoint", values{"name": name, "http": values{"url": hooks[name].Front.URL}})
		tasks[name] = s.add(name, "notification_rule", values{
			"name": name, "endpoint_id": hook.OK(t).ID(), "every": "1000d",
			"status_rules": []values{{"current_level": "CRIT"}},
		}).Get("task_id").Str
	}
	tasks["check"] = s.add("check", "check", values{
		"name": "hot", "every": "1d", "status_message_template": "${r.host}",
		"query":      `from(bucket: "first") |> range(start: -1m) |> filter(fn: (r) => r._field == "heat")`,
		"thresholds": []values{{"level": "CRIT", "type": "greater", "value": 90}},
	}).Get("task_id").Str
	// run has the server run each once, at a later second than all that came before.
	run := func(ends map[string]string) {
		at := time.Now().Truncate(time.Second).Add(time.Second)
		time.Sleep(time.Until(at))
		for name, want := range ends {
			task := "/api/v2/tasks/" + tasks[name]
			started := server.Call(http.MethodPost, task+"/runs", values{"scheduledFor": at.UTC().Format(time.RFC3339)})
			status := fmt.Sprintf("runs.#(id==%q).status", started.Get("id").Str)
			testserver.Await(t, "a run of "+name+" that ends as "+want, func() bool {
				return server.Get(task).Get("lastRunStatus").Str == want && server.Get(task+"/runs").Get(status).Str == want
			})
		}
	}
	write := func(series string) {
		server.Call(http.MethodPost, "/api/v2/write?org="+server.OrgName+"&bucket=first", series+" heat=99")
	}
	erase := func(bucket, measurement string) {
		server.Call(http.MethodPost, "/api/v2/delete?org="+server.OrgName+"&bucket="+bucket, values{
			"start": time.Unix(0, 0), "stop": time.Now(), "predicate": fmt.Sprintf("_measurement=%q", measurement),
		})
	}

	write("oven,host=a")
	run(map[string]string{"check": "success"})
	write("oven")
	run(map[string]string{"check": "failed", "rejected": "success", "accepted": "success", "dropped": "failed"})
	erase("first", "oven")
	erase("_monitoring", "statuses")
	run(map[string]string{"check": "success", "rejected": "success", "dropped": "success"})
	assert.Empty(t, s.awaitFailing(server, map[string]string{
		"check": "have written no status", "rejected": "the status 403", "dropped": "have sent nothing",
	}))

	write("oven,host=a")
	run(map[string]string{"check": "success"})
	for _, hook := range hooks {
		hook.Reset()
		hook.Inject(testserver.Answer(http.StatusOK, ""))
	}
	run(map[string]string{"rejected": "success", "dropped": "success"})
	assert.Empty(t, s.health(server))
}

func TestHealthOfTriggers(t *testing.T) {
	t.Parallel()
	type values = acctest.Values
	server := testserver.InfluxDB3(t)
	s := &stack{t: t, p: acctest.Connect(t, server)}
	s.add("plant", "v3_database", values{"name": "plant"})
	server.PutPlugin("raises.py", "def process_request(*given):\n"+
		"    raise ValueError('out of paper')\n")
	trigger := func(name string, more values) {
		config := values{"database": "plant", "name": name, "plugin_file": "raises.py", "specification": "request:" + name}
		s.add(name, "v3_trigger", acctest.With(config, more))
	}
	trigger("raising", nil)
	server.Send(http.MethodGet, "/api/v3/engine/raising", nil)
	trigger("waiting", nil)
	trigger("paused", values{"error_behavior": "disable", "disabled": true})
	trigger("stopped", values{"error_behavior": "disable"})
	server.Configure3(http.MethodPost, "processing_engine_trigger/disable?db=plant&trigger_name=stopped", nil)

	server.Write3("plant", "oven heat=1\nother v=1")
	server.Write3("second", "oven heat=1")
	server.PutPlugin("writes.py", "def process_writes(local, batches, args):\n"+
		"    if batches:\n        raise ValueError('too hot')\n")
	const working = "def process_writes(*given):\n    pass\n"
	server.PutPlugin("works.py", working)
	// A server cannot stop while it retries.
	t.Cleanup(func() { server.PutPlugin("writes.py", working) })
	onOven := values{"plugin_file": "writes.py", "specification": "table:oven"}
	trigger("idle since", onOven)
	trigger("silent", acctest.With(onOven, values{"error_behavior": "disable"}))
	trigger("twin", onOven)
	for name, behavior := range map[string]string{"raising": "log", "twin": "log", "alone": "retry"} {
		s.add("second "+name, "v3_trigger", values{
			"database": "second", "name": name, "plugin_file": "works.py", "specification": "all_tables",
			"error_behavior": behavior,
		})
	}
	server.Write3("plant", "oven heat=2")
	server.Write3("plant", "other v=2")
	server.Write3("second", "oven heat=2")

	causes := map[string]string{
		"raising": "out of paper", "stopped": "it is disabled", "idle since": "too hot", "silent": "error_behavior",
	}
	others := s.awaitFailing(server, causes)
	assert.Len(t, others, 2, others)
	assert.Regexp(t, `^not-checked .* of the database "second".*too hot`, others["twin"])
	assert.Regexp(t, `^not-checked .* of the database "plant"`, others["second twin"])

	server.PutPlugin("writes.py", working)
	s.changes = slices.DeleteFunc(s.changes, func(c review.Change) bool { return c.Resource != "idle since" })
	testserver.Await(t, "a run that mends the failure", func() bool {
		server.Write3("plant", "oven heat=3")
		return len(s.health(server)) == 0
	})

	server.PutPlugin("writes.py", "def process_writes(*given):\n    raise ValueError\n")
	s.changes = nil
	trigger("retrying", acctest.With(onOven, values{"error_behavior": "retry"}))
	server.Write3("plant", "oven heat=4")
	s.awaitFailing(server, map[string]string{"retrying": "repeats it"})
}

func TestHealthOfATriggerWhoseRunTakesLong(t *testing.T) {
	t.Parallel()
	server := testserver.InfluxDB3(t, testserver.PluginUploads)
	if server.Process == nil {
		t.Skip("the fake of InfluxDB 3 runs no plugin: put influxdb3 on PATH")
	}
	s := &stack{t: t, p: acctest.Connect(t, server)}
	server.Write3("plant", "oven heat=1")
	done := filepath.Join(server.PluginDir, "done")
	t.Cleanup(func() { server.PutPlugin("done", "") })
	waits := fmt.Sprintf("    while not os.path.exists(%q):\n        time.sleep(0.1)\n", done)
	for _, c := range []struct{ name, behavior, body string }{
		{"slow", "disable", waits},
		{"stopped", "disable", "    raise ValueError\n"},
		{"again", "log", "    if not local.cache.get('ran'):\n        local.cache.put('ran', 1)\n" +
			"        raise ValueError('too cold')\n" + waits},
	} {
		server.PutPlugin(c.name+".py", "import os, time\ndef process_scheduled_call(local, at, args):\n"+c.body)
		s.add(c.name, "v3_trigger", acctest.Values{
			"database": "plant", "name": c.name, "plugin_file": c.name + ".py", "specification": "every:100ms",
			"error_behavior": c.behavior,
		})
	}
	assert.Empty(t, s.awaitFailing(server, map[string]string{"stopped": "never finished", "again": "too cold"}))
}

func TestHealthOfADownsamplingOnInfluxDB1(t *testing.T) {
	t.Parallel()
	server := testserver.InfluxDB1(t)
	server.InfluxQL("CREATE DATABASE plant", "CREATE RETENTION POLICY means ON plant DURATION INF REPLICATION 1")
	server.WritePointV1("plant", "autogen", time.Now().Add(-5*time.Hour))
	s := &stack{t: t, p: acctest.Connect(t, server)}
	s.add("hourly", "v1_downsampling", acctest.Values{
		"database": "plant", "name": "hourly", "source_policy": "autogen", "target_policy": "means",
		"every": "1h", "backfill": "1d",
	})
	assert.Empty(t, s.health(server))
	server.WritePointV1("plant", "autogen", time.Now().Add(-3*time.Hour))
	assert.Regexp(t, "^failing .* a window is missing", s.health(server)["hourly"])
	server.InfluxQL("DROP RETENTION POLICY means ON plant")
	assert.Regexp(t, `^failing .* "means" is missing`, s.health(server)["hourly"])
}
