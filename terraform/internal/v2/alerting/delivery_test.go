package alerting_test

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/acctest"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/testserver"
)

func TestAPointOverTheThresholdReachesTheWebhook(t *testing.T) {
	t.Parallel()
	const text = `é "quoted", \n } $5 // not a comment$`
	hook, s := testserver.Listen(t, ""), testserver.InfluxDB2(t)
	p := acctest.Connect(t, s)
	// Each run looks only at the last moments, so the heat is written ahead of time.
	var points strings.Builder
	for second := range int64(600) {
		fmt.Fprintf(&points, "oven heat=99.5 %d\n", time.Now().Unix()+second)
	}
	s.Call(http.MethodPost, "/api/v2/write?precision=s&orgID="+s.OrgID+"&bucket="+s.BucketID, points.String())

	often := values{"every": "2s", "offset": "1s", "tags": values{"team": text}}
	pausedCheck := p.Create("check", with(with(checkConfig(s.OrgID, "paused"), often), values{"status": "inactive"})).OK(t)
	p.Create("check", with(with(checkConfig(s.OrgID, text), often), values{"status_message_template": text + " ${r._level}\nat ${r.heat}"})).OK(t)
	config := values{"org_id": s.OrgID, "name": text, "http": values{"url": hook.URL + "/old", "token": "first token"}}
	web := p.Create(endpoint, config).OK(t)
	pausedRule := p.Create(rule, with(with(ruleConfig(s.OrgID, "paused", web.ID()), often), values{"status": "inactive"})).OK(t)
	p.Create(rule, with(ruleConfig(s.OrgID, text, web.ID()), often)).OK(t)
	slack := p.Create(endpoint, values{"org_id": s.OrgID, "name": "slack", "slack": values{"url": hook.URL + "/slack"}}).OK(t)
	chat := p.Create(rule, with(with(ruleConfig(s.OrgID, "chat", slack.ID()), often), values{"channel": text, "message_template": "${r._level}: " + text})).OK(t)

	alert := hook.Await("/old")
	assert.Equal(t, "Bearer first token", alert.Header.Get("Authorization"))
	for _, column := range []string{"_check_name", "_notification_rule_name", "_notification_endpoint_name", "team"} {
		assert.Equal(t, text, alert.Body.Get(column).Str, column)
	}
	assert.Equal(t, text+" crit\nat 99.5", alert.Body.Get("_message").Str)
	message := hook.Await("/slack").Body
	assert.Equal(t, text, message.Get("channel").Str)
	assert.Equal(t, "crit: "+text, message.Get("attachments.0.text").Str)
	p.Delete(rule, chat.State).OK(t)

	runs := func(made acctest.Result) string {
		return s.Get(tasks + made.Get("task_id").Str).Get("latestScheduled").Str
	}
	checkRan, ruleRan := runs(pausedCheck), runs(pausedRule)
	p.Apply(endpoint, web.State, with(config, values{"http": values{"url": hook.URL + "/new", "username": "plant", "password": "pass word"}})).OK(t)
	assert.Equal(t, "Basic cGxhbnQ6cGFzcyB3b3Jk", hook.Await("/new").Header.Get("Authorization"))
	seen := len(hook.Calls())
	testserver.Await(t, "further alerts", func() bool {
		return hook.Calls()[len(hook.Calls())-1].Body.Get("_time").Str > hook.Calls()[seen-1].Body.Get("_time").Str
	})
	assert.Equal(t, []string{checkRan, ruleRan}, []string{runs(pausedCheck), runs(pausedRule)}, "what was created inactive does not run")
}

func TestASilentSeriesReachesTheWebhook(t *testing.T) {
	t.Parallel()
	hook, s := testserver.Listen(t, ""), testserver.InfluxDB2(t)
	p := acctest.Connect(t, s)
	s.WritePoint(s.OrgID, s.BucketID, time.Now().Add(-2*time.Minute))
	p.Create("check", values{
		"org_id": s.OrgID, "name": "silence", "every": "2s", "query": `from(bucket: "first") |> range(start: -1m)`,
		"deadman": values{"level": "WARN", "time_since": "1m", "stale_time": "1h"},
	}).OK(t)
	web := p.Create(endpoint, webhookConfig(s.OrgID, "web", hook.URL+"/alerts")).OK(t)
	p.Create(rule, with(ruleConfig(s.OrgID, "warnings", web.ID()), values{"every": "2s", "offset": "1s", "status_rules": []values{{"current_level": "WARN"}}})).OK(t)
	assert.Equal(t, "Check silence is warn", hook.Await("/alerts").Body.Get("_message").Str)
}

// The server names a task by parsing the Flux that it generated, so the name shows how Flux read the text.
func TestAnyAcceptedNameStaysText(t *testing.T) {
	t.Parallel()
	s := testserver.InfluxDB2(t)
	p := acctest.Connect(t, s)
	pieces := []string{`"`, `\`, "$", "{", "}", "\n", "\r", "\t", "//", "é", "🔥", " ", "n", "x41", ")", ","}
	random := rand.New(rand.NewPCG(1, 2))
	for i := range 60 {
		name := fmt.Sprint(i)
		for range 1 + random.IntN(6) {
			name += pieces[random.IntN(len(pieces))]
		}
		made := p.Create("check", with(checkConfig(s.OrgID, name), values{"tags": values{"k": name}}))
		if strings.Contains(name, "${") {
			assert.ErrorContains(t, made.Err, "would run as Flux code")
		} else if assert.NoError(t, made.Err, "%q", name) {
			// The server's formatter turns CRLF into LF, even within a string.
			assert.Equal(t, strings.ReplaceAll(name, "\r\n", "\n"), s.Get(tasks+made.Get("task_id").Str).Get("name").Str)
		}
	}
}

func TestDeletingAnOrganizationClearsItsAlerts(t *testing.T) {
	t.Parallel()
	hook, s := testserver.Listen(t, ""), testserver.InfluxDB2(t)
	p := acctest.Connect(t, s)
	fill := func(orgID string) []string {
		web := p.Create(endpoint, webhookConfig(orgID, "web", hook.URL)).OK(t)
		c, r := p.Create("check", checkConfig(orgID, "c")).OK(t), p.Create(rule, ruleConfig(orgID, "r", web.ID())).OK(t)
		return []string{endpoints + web.ID(), checks + c.ID(), rules + r.ID(), tasks + c.Get("task_id").Str, tasks + r.Get("task_id").Str}
	}
	org := p.Create("organization", values{"name": "brief", "force_destroy": true}).OK(t)
	s.CreateBucket(org.ID(), "first")
	kept, doomed := fill(s.OrgID), fill(org.ID())
	p.Delete("organization", org.State).OK(t)
	for i := range kept {
		assert.Equal(t, []int{http.StatusOK, http.StatusNotFound}, []int{s.Status(kept[i]), s.Status(doomed[i])}, doomed[i])
	}

	// By hand, 2.8 leaves them running, and 2.9 leaves them without their tasks.
	orgID := site(s, "by hand")
	configs := eachSecond(orgID, "heat", p.Create(endpoint, webhookConfig(orgID, "web", hook.URL)).OK(t).ID())
	made := map[string]acctest.Result{}
	for _, kind := range []string{"check", rule} {
		made[kind] = p.Create(kind, with(configs[kind], values{"every": "1d"})).OK(t)
	}
	s.Call(http.MethodDelete, "/api/v2/orgs/"+orgID, nil)
	for kind, object := range made {
		runs := s.Status(taskOf(object)) == http.StatusOK
		assert.Equal(t, runs, p.Read(kind, object.State).OK(t).State != nil, kind)
		p.Delete(kind, object.State).OK(t)
	}
}
