package templates_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/acctest"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/testserver"
)

func endpoint(name string) string {
	return object("NotificationEndpointHTTP", name, `type: none, method: POST, url: "http://127.0.0.1:1/"`)
}

const heatQuery = `query: 'from(bucket: "_monitoring") |> range(start: -1s) |> filter(fn: (r) => r._field == "t")'`

// runners are a task, a check and a rule that are due every second.
func runners(prefix, status string) string {
	due := "every: 1s, status: " + status + ", "
	return object("Task", prefix+"-task", due+"query: buckets()") +
		object("CheckThreshold", prefix+"-check", due+`statusMessageTemplate: hot, thresholds: [{level: CRIT, type: greater, value: 1}], `+
			heatQuery) +
		object("NotificationRule", prefix+"-rule", due+"endpointName: pager, statusRules: [{currentLevel: CRIT}]")
}

// tasksOf are the paths of the tasks behind runners.
func (s site) tasksOf(made acctest.Result, prefix string) []string {
	return []string{
		"/api/v2/tasks/" + idOf(made, "Task/"+prefix+"-task"),
		"/api/v2/tasks/" + s.Get("/api/v2/checks/"+idOf(made, "Check/"+prefix+"-check")).Get("taskID").Str,
		"/api/v2/tasks/" + s.Get("/api/v2/notificationRules/"+idOf(made, "NotificationRule/"+prefix+"-rule")).Get("taskID").Str,
	}
}

func TestTemplateStackEffects(t *testing.T) {
	t.Parallel()
	shared := testserver.InfluxDB2(t)

	t.Run("what is inactive never runs", func(t *testing.T) {
		t.Parallel()
		s := newSite(t, shared)
		made := s.Create(kind, s.config(endpoint("pager")+runners("made", "inactive"))).OK(t)
		config := s.config(endpoint("pager") + runners("made", "inactive") + runners("added", "Inactive") + object("Task", "clock", "every: 1s, query: buckets()"))
		made = s.Apply(kind, made.State, config).OK(t)
		clock, seen := "/api/v2/tasks/"+idOf(made, "Task/clock"), map[string]bool{}
		testserver.Await(t, "two runs of an active task", func() bool {
			seen[s.Get(clock).Get("latestCompleted").Str] = true
			return len(seen) > 2
		})
		for _, task := range append(s.tasksOf(made, "made"), s.tasksOf(made, "added")...) {
			assert.JSONEq(t, `["inactive","1s"]`, s.Get(task).Get("[status,every,lastRunStatus]").Raw)
			assert.NotContains(t, s.Get(task).Get("flux").Str, "24h")
		}
		s.expectSettled(t, made, config)

		failing := object("Task", "failing", `every: 1s, query: 'from(bucket: "none") |> range(start: -1s)'`)
		made = s.Apply(kind, made.State, s.config(endpoint("pager")+runners("made", "active")+failing)).OK(t)
		for _, task := range append(s.tasksOf(made, "made"), "/api/v2/tasks/"+idOf(made, "Task/failing")) {
			testserver.Await(t, "a run once it is active", func() bool { return s.Get(task).Get("lastRunStatus").Exists() })
		}
		read := s.Read(kind, made.State).OK(t)
		assert.Contains(t, read.Warnings, "Task/failing")
		assert.Equal(t, made.State, read.State)
		s.Delete(kind, made.State).OK(t)
	})
	t.Run("a check or a rule that cannot work is refused", func(t *testing.T) {
		t.Parallel()
		s := newSite(t, shared)
		hot := object("CheckThreshold", "hot", "every: 1m, statusMessageTemplate: m, "+heatQuery+
			", thresholds: [{level: CRIT, type: inside_range, min: 1, max: 2}]")
		rule := object("NotificationRule", "all", "every: 1m, endpointName: pager, statusRules: [{currentLevel: CRIT}]")
		silent := object("CheckDeadman", "quiet", "every: 1m, statusMessageTemplate: m, level: CRIT, "+heatQuery+
			", timeSince: 5m, staleTime: 5m")
		template := hot + endpoint("pager") + rule
		edited := func(from, to string) values { return s.config(strings.Replace(template, from, to, 1)) }
		paused := object("NotificationEndpointSlack", "pager", "url: 'http://localhost', status: inactive")
		for want, config := range map[string]values{
			"whose spec.statusMessageTemplate names r._value": edited("Template: m", "Template: '${r._value}'"),
			"no value is within it":                           edited("max: 2", "max: 1"),
			"undefined identifier heat":                       edited(`"t")`, `"t" and heat)`),
			"[check-fails]":                                   edited(`"t")`, `"t") |> group()`),
			"from CRIT to CRIT":                               edited("{currentLevel", "{previousLevel: crit, currentLevel"),
			"would lose alerts":                               edited("every: 1m", "every: 5m, offset: 2m"),
			"[inactive-endpoint-alerts]":                      s.config(paused + rule),
			"spec.staleTime is missing":                       s.config(strings.Replace(silent, ", staleTime: 5m", "", 1)),
			"can never fire":                                  s.config(silent),
		} {
			assert.ErrorContains(t, s.Plan(kind, nil, config).Err, want)
		}
		elsewhere := edited("_monitoring", "signals")
		assert.Contains(t, s.Plan(kind, nil, elsewhere).OK(t).Warnings, "will be refused")
		assert.ErrorContains(t, s.Create(kind, elsewhere).Err, `reads the bucket "signals"`)
		s.expectNone(t, "stacks", "checks")

		stored := s.Create(kind, s.config(label)).OK(t).State
		flawed := s.Plan(kind, acctest.With(stored, values{"template": silent}), s.config(silent+label)).OK(t)
		assert.Contains(t, flawed.Warnings, "can never fire", "a flaw that the stack has already")
	})
	t.Run("a stack can go after its organization was deleted by hand", func(t *testing.T) {
		t.Parallel()
		s := newSite(t, shared)
		made := s.Create(kind, s.config(endpoint("pager")+runners("made", "inactive"))).OK(t)
		s.Call(http.MethodDelete, "/api/v2/orgs/"+s.OrgID, nil)
		s.Read(kind, made.State).OK(t)
		s.Delete(kind, made.State).OK(t)
		assert.Nil(t, s.Read(kind, made.State).OK(t).State)
	})
	t.Run("a twin of what exists is announced", func(t *testing.T) {
		t.Parallel()
		s := newSite(t, shared)
		task := s.Call(http.MethodPost, "/api/v2/tasks", values{"orgID": s.OrgID, "flux": `option task = {name: "hourly", every: 1h} buckets()`}).Get("id").Str
		exported := s.Call(http.MethodPost, "/api/v2/templates/export", values{"resources": []values{{"kind": "Task", "id": task}}}).Raw
		assert.Contains(t, s.Plan(kind, nil, s.config(exported)).OK(t).Warnings, `"hourly" already exists, with the ID `+task)

		twinned := func(name string) string {
			return board("Overview", "") + object("Telegraf", "gateway", "config: a = 1") + endpoint(name) +
				object("NotificationRule", "critical", "every: 1h, statusRules: [{currentLevel: CRIT}], endpointName: "+name)
		}
		made := s.Create(kind, s.config(twinned("pager"))).OK(t)
		assert.NotContains(t, made.Warnings, "already exists")
		assert.NotContains(t, s.Plan(kind, made.State, s.config(strings.Replace(twinned("pager"), "name: board", "name: other", 1))).OK(t).Warnings, "already exists")
		warnings := s.Plan(kind, nil, s.config(twinned("other"))).OK(t).Warnings
		for _, key := range []string{"Dashboard/board", "Telegraf/gateway", "NotificationRule/critical"} {
			assert.Regexp(t, key+` "\w+" already exists, with the ID `+idOf(made, key), warnings)
		}
	})
	t.Run("a Telegraf config that the server could not read back is never stored", func(t *testing.T) {
		t.Parallel()
		s := newSite(t, shared)
		require.ErrorContains(t, s.Create(kind, s.config(object("Telegraf", "gateway", `config: "tags = {hall = 1,\n}"`))).Err, "Telegraf/gateway a spec.config that the server cannot parse")
		assert.JSONEq(t, "[]", s.Get("/api/v2/telegrafs?orgID="+s.OrgID).Get("configurations").Raw)
		s.expectNone(t, "stacks")
	})
	t.Run("a rule gets another endpoint only as a new rule", func(t *testing.T) {
		t.Parallel()
		s := newSite(t, shared)
		with := func(rule, to string) values {
			return s.config(endpoint("old") + endpoint("new") + object("NotificationRule", rule, "every: 1h, statusRules: [{currentLevel: CRIT}], endpointName: "+to))
		}
		made := s.Create(kind, with("critical", "old")).OK(t)
		require.ErrorContains(t, s.Plan(kind, made.State, with("critical", "new")).Err, "would leave it with the endpoint old")
		made = s.Apply(kind, made.State, with("urgent", "new")).OK(t)
		assert.Equal(t, []any{idOf(made, "NotificationEndpoint/new")}, s.Get("/api/v2/notificationRules?orgID="+s.OrgID).Get("notificationRules.#.endpointID").Value())
	})
	t.Run("parameters take effect or are refused, and messages do not show them", func(t *testing.T) {
		t.Parallel()
		s := newSite(t, shared)
		template := bucket("{envRef: {key: bucket}}", 0) + object("Variable", "line", "type: constant, values: [north, south], selected: [{envRef: {key: line}}]") +
			board("Overview", `charts: [{kind: Table, width: 1, height: 1, queries: [{query: "option params = {span: 1h, since: 2020-01-01T00:00:00Z}\nbuckets()"}]}]`)
		const inQuery = "dashboards[board].spec.charts[0].queries[0].params."
		with := func(key, value string) values {
			return acctest.With(s.config(template), values{"parameters": acctest.With(values{"bucket": "hush-hush", "line": "south"}, values{key: value})})
		}
		made := s.Create(kind, with(inQuery+"span", "90m")).OK(t)
		assert.Equal(t, "hush-hush", s.Get(pathOf(made, "Bucket/raw")).Get("name").Str)
		assert.JSONEq(t, `["south"]`, s.Get(pathOf(made, "Variable/line")).Get("selected").Raw)
		assert.Contains(t, s.Get("/api/v2/dashboards/"+idOf(made, "Dashboard/board")+"?include=properties").Raw, "span: 90m")
		renamed, taken := s.Plan(kind, made.State, with("bucket", "hush-again")).OK(t), s.Plan(kind, nil, with("line", "north"))
		for want, message := range map[string]string{"+ add Bucket/raw": made.Warnings, "Renaming a bucket": renamed.Warnings, "exists outside": fmt.Sprint(taken.Err)} {
			assert.Contains(t, message, want)
			assert.NotContains(t, message, "hush")
		}
		for want, config := range map[string]values{"type duration": with(inQuery+"span", "90"), "type time": with(inQuery+"since", "today"), "empty value": with("line", "")} {
			assert.ErrorContains(t, s.Plan(kind, made.State, config).Err, want)
		}
	})
	t.Run("what the server ignores or misreads is named", func(t *testing.T) {
		t.Parallel()
		s := newSite(t, shared)
		const day, check = "type: expire, everySeconds: 86400", "every: 1m, " + heatQuery + ", statusMessageTemplate: m, "
		chart := func(keys string) string { return board("Overview", "charts: [{width: 1, height: 1, "+keys+"}]") }
		for template, want := range map[string]string{
			object("Bucket", "raw", "retentionRules: {"+day+"}"):                   "spec.retentionRules is a mapping",
			object("Bucket", "raw", "retentionRules: 30d"):                         "spec.retentionRules is text",
			object("Bucket", "raw", "retentionRules: 86400"):                       "spec.retentionRules is a number",
			object("Bucket", "raw", "retentionRules: [86400]"):                     "spec.retentionRules[0] is a number",
			object("Bucket", "raw", "description: {envRef: {key: d, default: x}}"): "spec.description has envRef",
			object("Bucket", "raw", "associations: [plant]"):                       "spec.associations[0] is text",
			object("Bucket", "raw", "measurementSchemas: [{name: m, columns: [{name: time, type: timestamp}, {name: v, type: field, dataType: float}]}]"): "only InfluxDB Cloud",
			object("Task", "hourly", "every: 1h, offset: 30, query: buckets()"):                                                                           "spec.offset is a number",
			object("Task", "hourly", "every: 1h, status: false, query: buckets()"):                                                                        "spec.status is true or false",
			object("CheckDeadman", "quiet", check+"level: CRITICAL"):                                                                                      "spec.level is text",
			object("CheckDeadman", "quiet", check+"timeSince: 90 seconds"):                                                                                "spec.timeSince is text",
			object("CheckThreshold", "hot", check+"thresholds: [{type: lesser, value: '9'}]"):                                                             "spec.thresholds[0].value is text",
			object("NotificationEndpointSlack", "chat", "url: x, token: {envRef: {key: t, default: x}}"):                                                  "spec.token has envRef",
			object("Variable", "line", "type: constant, values: [a, true]"):                                                                               "spec.values[1] is true or false",
			object("Task", "hourly", `every: 1h, query: "option params = {span: -1h}\nbuckets()"`):                                                        "tasks[hourly].spec.params.span, whose value the server would drop",
			object("Telegraf", "gateway", `config: "[agent]\ninterval = ${EVERY}"`):                                                                       "spec.config is not plain TOML in its line 2",
			object("Telegraf", "gateway", `config: "[outputs.influxdb_v2]"`):                                                                              "spec.config has outputs",
			object("Task", "hourly", "every: 1mo, query: buckets()"):                                                                                      "spec.every is negative, or in a unit",
			chart("kind: Markdown, xPos: '4'"):                                                                                                            "spec.charts[0].xPos is text",
		} {
			assert.ErrorContains(t, s.Plan(kind, nil, s.config(template)).Err, want, template)
		}
		for template, want := range map[string]string{
			label + "specs: {}\n": "specs is not a key that the server reads: write spec",
			object("Bucket", "raw", "retentionRule: [{"+day+"}]"):                                                                                           "spec.retentionRule is not a key that the server reads: write retentionRules",
			object("Bucket", "raw", "retentionRules: [{"+day+", shardGroupDurationSeconds: 7200}]"):                                                         "spec.retentionRules[0].shardGroupDurationSeconds is ignored",
			object("Bucket", "raw", "retentionRules: [{"+day+"}, {"+day+"}]"):                                                                               "spec.retentionRules[1] is ignored",
			object("Bucket", "raw", "name: {envRef: {key: n, default: raw, fallback: x}}"):                                                                  "spec.name.envRef.fallback",
			object("Bucket", "raw", "associations: [{kind: Bucket, name: raw}]"):                                                                            "spec.associations[0].kind is not Label",
			object("Task", "hourly", "every: 1h, query: buckets(), params: [{key: a}]"):                                                                     "spec.params has no effect",
			object("CheckThreshold", "hot", check+"thresholds: [{level: OK, type: greater, max: 9}]"):                                                       "spec.thresholds[0].max has no effect with the type greater",
			endpoint("pager") + object("NotificationRule", "critical", "every: 1h, statusRules: [{currentLevel: CRIT}], endpointName: pager, channel: ops"): "spec.channel has no effect",
			object("Variable", "line", "type: constant, values: [a], query: q"):                                                                             "spec.query has no effect",
			chart("kind: Table, tableOptions: {wraping: wrap}"):                                                                                             "spec.charts[0].tableOptions.wraping is not a key that the server reads: write wrapping",
			chart("kind: Table, decimalPlaces: 1.5"):                                                                                                        "spec.charts[0].decimalPlaces is a number",
			endpoint("pager") + object("CheckDeadman", "quiet", check+"staleTime: 1h") + object("NotificationRule", "critical", "every: 2s, endpointName: pager, statusRules: [{currentLevel: CRIT, previousLevel: OK}]"): `spec.every lets the rule miss a change of level in CheckDeadman "quiet"`,
			chart("kind: Table, geom: line"): "spec.charts[0].geom has no effect with the kind table",
		} {
			assert.Contains(t, s.Plan(kind, nil, s.config(template)).OK(t).Warnings, want)
		}
		reader := object("Task", "reader", `every: 1h, query: 'secrets.get(key: "in-flux")'`)
		config := acctest.With(s.config(plant+reader), values{"secrets": values{"pager-token": "hush-hush", "in-flux": "hush-hush", "pager-tokn": "hush-hush"}})
		assert.Contains(t, s.Plan(kind, nil, config).OK(t).Warnings, `refers to ["pager-tokn"]`)
	})
}
