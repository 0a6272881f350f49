package alerting_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/acctest"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/testserver"
)

func TestRuleLifecycle(t *testing.T) {
	t.Parallel()
	hook, s := testserver.Listen(t, ""), testserver.InfluxDB2(t)
	p := acctest.Connect(t, s)
	slack := p.Create(endpoint, values{"org_id": s.OrgID, "name": "slack", "slack": values{"url": hook.URL}}).OK(t)
	web := p.Create(endpoint, webhookConfig(s.OrgID, "web", hook.URL)).OK(t)
	holds := func(want, flux string) func(acctest.Attributes) {
		return func(state acctest.Attributes) {
			assert.JSONEq(t, want, s.Get(rules+state["id"]).Get("[type,description,status,every,offset,channel,tagRules,statusRules.#.previousLevel,labels.#.name]").Raw)
			assert.Contains(t, script(s, state["task_id"]), flux)
		}
	}
	acctest.LifecycleAt(s, rule, rules, acctest.Stage{
		Config: fmt.Sprintf(`name = "page"
			description = "Wakes someone"
			status = "inactive"
			endpoint_id = %q
			every = "1h"
			offset = "10s"
			status_rules = [{ current_level = "crit", previous_level = "ANY" }, { current_level = "WARN" }]
			tags = { "data center" = "north" }
			message_template = "Now $${r._level}"
			channel = "#ops"
			label_ids = [%q]`, slack.ID(), s.CreateLabel(s.OrgID, "plant")),
		Check: holds(`["slack","Wakes someone","inactive","3600s0ms","10s","#ops",[{"key":"data center","value":"north","operator":"equal"}],["ANY",null],["plant"]]`, `"Now ${r._level}"`),
	}, acctest.Stage{
		Config: fmt.Sprintf("name = \"page\"\nendpoint_id = %q\nevery = \"1d\"\nstatus_rules = [{ current_level = \"ANY\" }]", web.ID()),
		Check:  holds(`["http","active","1d",[null],[]]`, `http["endpoint"]`),
	}).Run(t, s)
}

func TestRuleRefusesBadInputAtPlan(t *testing.T) {
	t.Parallel()
	refusesAtPlan(t, rule, ruleConfig(someID, "r", someID), map[string]values{
		"must be shorter than `every`":                             {"offset": "2d"},
		"at least 1":                                               {"status_rules": []values{}},
		`"BAD" is not allowed`:                                     {"status_rules": []values{{"current_level": "bad"}}},
		"repeats an earlier one":                                   {"status_rules": []values{{"current_level": "OK"}, {"current_level": "ok"}}},
		`endpoint_id: [invalid-input] Invalid value: "hook"`:       {"endpoint_id": "hook"},
		`channel: [invalid-input] Invalid value: it contains "${"`: {"channel": "${x}"},
		`${key}`:               {"tags": values{"${key}": "x"}},
		"lacks its expression": {"message_template": "${}"},
	})
}

func TestRuleOnTheServer(t *testing.T) {
	t.Parallel()
	hook, s := testserver.Listen(t, ""), testserver.InfluxDB2(t)
	proxy := testserver.NewProxy(t, s)
	p := acctest.Connect(t, proxy.Front)
	web := p.Create(endpoint, webhookConfig(s.OrgID, "web", hook.URL)).OK(t)
	config := func(name string) values { return ruleConfig(s.OrgID, name, web.ID()) }

	t.Run("what the endpoint would ignore is refused", func(t *testing.T) {
		require.ErrorContains(t, p.Plan(rule, nil, with(config("r"), values{"channel": "#ops"})).Err, "`channel` has no effect")
		made := p.Create(rule, config("plain")).OK(t)
		proxy.Reset()
		require.ErrorContains(t, p.Plan(rule, made.State, with(config("plain"), values{"message_template": "hi"})).Err, "`message_template` has no effect")
		settles(t, p, rule, made.State, config("plain"))
		p.Apply(rule, made.State, config("renamed")).OK(t)
		assert.Equal(t, []string{
			"GET " + rules + made.ID(), "GET " + rules + made.ID() + "/query", "GET " + taskOf(made),
			"GET " + rules + made.ID(), "PUT " + rules + made.ID(),
		}, proxy.Requests())
	})
	t.Run("a missing or foreign endpoint is named", func(t *testing.T) {
		require.ErrorContains(t, p.Create(rule, ruleConfig(s.CreateOrg("other"), "r", web.ID())).Err, "`endpoint_id` names the `influxdb_notification_endpoint` "+web.ID())
		brief := p.Create(endpoint, webhookConfig(s.OrgID, "brief", hook.URL)).OK(t)
		made := p.Create(rule, ruleConfig(s.OrgID, "stranded", brief.ID())).OK(t)
		p.Delete(endpoint, brief.State).OK(t)
		require.ErrorContains(t, p.Create(rule, ruleConfig(s.OrgID, "r", brief.ID())).Err, "`endpoint_id`")
		require.ErrorContains(t, p.Apply(rule, made.State, ruleConfig(s.OrgID, "renamed", brief.ID())).Err, "`endpoint_id`")
		p.Apply(rule, p.Read(rule, made.State).OK(t).State, config("rescued")).OK(t)
		assert.Equal(t, web.ID(), s.Get(rules+made.ID()).Get("endpointID").Str)
	})
	t.Run("a lost reply makes one rule, and claims no older twin", func(t *testing.T) {
		older := p.Create(rule, config("twin")).OK(t)
		proxy.Inject(testserver.On("POST /api/v2/notificationRules", testserver.Nth(1, testserver.DropReply)))
		assert.NotEqual(t, older.ID(), acctest.Connect(t, proxy.Front).Create(rule, config("twin")).OK(t).ID())
		require.ErrorContains(t, p.Lookup(rule, values{"name": "twin"}).Err, "2 objects have")
	})
	t.Run("a lost task is not a lost rule", func(t *testing.T) {
		made := p.Create(rule, config("taskless")).OK(t)
		s.Call(http.MethodDelete, tasks+made.Get("task_id").Str, nil)
		require.ErrorContains(t, p.Read(rule, made.State).Err, "its hidden task was deleted")
		require.ErrorContains(t, p.Delete(rule, made.State).Err, "its hidden task was deleted")
	})
	t.Run("an edit after an import changes only what it names", func(t *testing.T) {
		common := values{"orgID": s.OrgID, "name": "handmade", "status": "active"}
		hand := map[string]values{
			"check": {
				"type": "threshold", "every": "1d", "statusMessageTemplate": "Hot", "tags": []values{{"key": "z", "value": "1"}, {"key": "a", "value": "2"}},
				"thresholds": []values{{"level": "CRIT", "type": "greater", "value": 90, "allValues": true}},
				"query":      values{"text": query, "editMode": "builder", "name": "heat", "builderConfig": values{"buckets": []string{"first"}}},
			},
			endpoint: {"type": "http", "url": hook.URL, "authMethod": "none", "method": "PUT", "headers": values{"X-Team": "night"}, "contentTemplate": "text"},
			rule: {
				"type": "http", "endpointID": web.ID(), "every": "1d", "statusRules": []values{{"currentLevel": "CRIT"}},
				"limit": 3, "limitEvery": 60, "sleepUntil": "2077-01-01T00:00:00Z", "runbookLink": "See the binder",
				"tagRules": []values{{"key": "site", "value": "north", "operator": "notequal"}},
			},
		}
		for kind, c := range map[string]struct {
			path   string
			config values
		}{
			"check": {checks, checkConfig(s.OrgID, "handmade")}, endpoint: {endpoints, webhookConfig(s.OrgID, "handmade", hook.URL)}, rule: {rules, config("handmade")},
		} {
			id := s.Call(http.MethodPost, strings.TrimSuffix(c.path, "/"), with(common, hand[kind])).Get("id").Str
			before := s.Get(c.path + id).Value().(values)
			edited := p.Apply(kind, p.Import(kind, id).OK(t).State, with(c.config, values{"description": "New"})).OK(t)
			after := s.Get(c.path + id).Value().(values)
			assert.Equal(t, with(before, values{"description": "New", "updatedAt": after["updatedAt"]}), after, kind)
			if kind == "check" {
				p.Apply(kind, edited.State, with(c.config, values{"query": query + " |> max()"})).OK(t)
				assert.JSONEq(t, `[[],true]`, s.Get(c.path+id).Get("[query.builderConfig.buckets,thresholds.0.allValues]").Raw, "the builder would restore the old query")
			}
		}
	})
	t.Run("fields that are not offered have no effect on the server", func(t *testing.T) {
		byHand := s.Call(http.MethodPost, "/api/v2/notificationEndpoints", values{
			"orgID": s.OrgID, "name": "by hand", "status": "active", "type": "http", "url": hook.URL, "authMethod": "none",
			"method": "PUT", "headers": values{"X-Ignored": "ignored"}, "contentTemplate": "ignored",
		})
		made := s.Call(http.MethodPost, "/api/v2/notificationRules", values{
			"orgID": s.OrgID, "name": "by hand", "status": "active", "type": "http", "endpointID": byHand.Get("id").Str, "every": "1d",
			"limit": 777777, "limitEvery": 777777, "sleepUntil": "2077-01-01T00:00:00Z", "runbookLink": "ignored",
			"statusRules": []values{{"currentLevel": "CRIT", "count": 777777, "period": "777777s"}},
			"tagRules":    []values{{"key": "site", "value": "north", "operator": "notequal"}},
		})
		flux := script(s, made.Get("taskID").Str)
		assert.NotRegexp(t, "ignored|PUT|777777|2077-", flux)
		assert.Contains(t, flux, `r["site"] == "north"`)
		imported := p.Import(rule, made.Get("id").Str).OK(t)
		assert.Contains(t, imported.Warnings, "runs every comparison as equality")
		settles(t, p, rule, imported.State, with(ruleConfig(s.OrgID, "by hand", byHand.Get("id").Str), values{"tags": values{"site": "north"}}))
	})
}

// A real server would call these two services at their public hosts, and schedules even an inactive rule. So the rules
// go to a stand-in that echoes them, and never reach it.
func TestPagerDutyAndTelegramRulesAgainstAStandIn(t *testing.T) {
	t.Parallel()
	s := testserver.InfluxDB2(t)
	proxy := testserver.NewProxy(t, s)
	var stored values
	aboutRules := func(r *testserver.Request) bool {
		return strings.HasPrefix(r.URL.Path, "/api/v2/notificationRules") || r.URL.Path == tasks+someID
	}
	proxy.Inject(testserver.When(aboutRules, func(w http.ResponseWriter, r *testserver.Request) {
		if r.Method != http.MethodGet {
			stored = values{"id": someID, "taskID": someID}
			assert.NoError(t, json.Unmarshal(r.Content, &stored))
		}
		assert.NoError(t, json.NewEncoder(w).Encode(stored))
	}))
	p := acctest.Connect(t, proxy.Front)

	pager := ruleConfig(s.OrgID, "r", p.Create(endpoint, values{"org_id": s.OrgID, "name": "p", "pagerduty": values{"routing_key": "made up"}}).OK(t).ID())
	made := p.Create(rule, pager).OK(t)
	assert.Subset(t, stored, values{"type": "pagerduty", "messageTemplate": "${r._message}"})
	settles(t, p, rule, made.State, pager)
	require.ErrorContains(t, p.Plan(rule, made.State, with(pager, values{"message_template": "unused"})).Err, "has no effect")

	chat := ruleConfig(s.OrgID, "r", p.Create(endpoint, values{"org_id": s.OrgID, "name": "t", "telegram": values{"token": "made up", "channel": "1"}}).OK(t).ID())
	made = p.Create(rule, chat).OK(t)
	stored["parseMode"] = "HTML"
	p.Apply(rule, made.State, with(chat, values{"message_template": "<b>${r._level}</b>"})).OK(t)
	assert.Subset(t, stored, values{"type": "telegram", "messageTemplate": "<b>${r._level}</b>", "parseMode": "HTML"})

	assert.Empty(t, s.Get("/api/v2/notificationRules?orgID="+s.OrgID).Get("notificationRules").Array())
}
