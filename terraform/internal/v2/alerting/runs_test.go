package alerting_test

import (
	"fmt"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/acctest"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/testserver"
)

// eachSecond configures a task, a check and a rule that run every second, and that all write when they work.
func eachSecond(orgID, bucket, endpointID string) map[string]values {
	often := values{"every": "1s"}
	source := fmt.Sprintf(`from(bucket: %q) |> range(start: -1m) |> filter(fn: (r) => r._field == "heat")`, bucket)
	return map[string]values{
		"task":  {"org_id": orgID, "flux": fmt.Sprintf("option task = {name: \"often\", every: 1s}\n%s |> to(bucket: %q)", source, bucket)},
		"check": with(checkConfig(orgID, "often"), values{"every": "1s", "query": source}),
		rule:    with(ruleConfig(orgID, "often", endpointID), often),
	}
}

// site is a new organization with a bucket "heat" that is too hot for the next ten minutes.
func site(s *testserver.Server, name string) (orgID string) {
	orgID = s.CreateOrg(name)
	var points strings.Builder
	for second := range int64(600) {
		fmt.Fprintf(&points, "oven heat=99.5 %d\n", time.Now().Unix()+second)
	}
	s.Call(http.MethodPost, "/api/v2/write?precision=s&orgID="+orgID+"&bucket="+s.CreateBucket(orgID, "heat"), points.String())
	return orgID
}

func taskOf(made acctest.Result) string {
	if id := made.Get("task_id").Str; id != "" {
		return tasks + id
	}
	return tasks + made.ID()
}

func awaitRun(t *testing.T, s *testserver.Server, made acctest.Result, status string) {
	t.Helper()
	testserver.Await(t, "a run that ends as "+status, func() bool { return s.Get(taskOf(made)).Get("lastRunStatus").Str == status })
}

func TestRuns(t *testing.T) {
	t.Parallel()
	shared := testserver.InfluxDB2(t)
	// The cases mostly wait, so they run at once.
	var cases sync.WaitGroup
	for name, test := range map[string]func(*testing.T, *testserver.Server, string){
		"what is inactive never runs":       inactiveNeverRuns,
		"a refresh warns of failures":       refreshWarnsOfFailures,
		"a user who is no owner is named":   nonOwnerIsNamed,
		"a deleted secret comes back":       deletedSecretComesBack,
		"a broken check stays manageable":   brokenCheckStaysManageable,
		"a message is held to the points":   messageIsHeldToThePoints,
		"a check is tried before it runs":   checkIsTried,
		"statuses keep their types":         statusesKeepTheirTypes,
		"a check needs its bucket":          checkNeedsItsBucket,
		"a slow check's change arrives":     changeOfASlowCheckArrives,
		"a rule looks back far enough":      ruleLooksBackFarEnough,
		"an inactive endpoint gets nothing": inactiveEndpointGetsNothing,
	} {
		cases.Go(func() {
			t.Run(name, func(t *testing.T) { test(t, shared.For(t), site(shared.For(t), name)) })
		})
	}
	cases.Wait()
}

func inactiveNeverRuns(t *testing.T, s *testserver.Server, orgID string) {
	hook, proxy := testserver.Listen(t, ""), testserver.NewProxy(t, s)
	p := acctest.Connect(t, proxy.Front)
	configs := eachSecond(orgID, "heat", p.Create(endpoint, webhookConfig(orgID, "web", hook.URL+"/alerts")).OK(t).ID())
	// A run would fall due between the steps of each create.
	proxy.Inject(testserver.When(func(r *testserver.Request) bool { return r.Method == http.MethodPut || r.Method == http.MethodPatch },
		testserver.Delay(1200*time.Millisecond, testserver.Pass)))
	paused := map[string]acctest.Result{}
	for kind, config := range configs {
		paused[kind] = p.Create(kind, with(config, values{"status": "inactive"})).OK(t)
	}
	proxy.Reset()
	witness := p.Create("task", configs["task"]).OK(t)
	awaitRun(t, s, witness, "success")
	p.Delete("task", witness.State).OK(t)
	for kind, made := range paused {
		assert.JSONEq(t, `["inactive","1s"]`, s.Get(taskOf(made)).Get("[status,every,lastRunStatus]").Raw, kind)
		assert.Empty(t, s.Get(taskOf(made)+"/runs").Get("runs").Array(), kind)
		settles(t, p, kind, made.State, with(configs[kind], values{"status": "inactive"}))
	}
	for kind, made := range paused {
		defer p.Delete(kind, p.Apply(kind, made.State, configs[kind]).OK(t).State)
	}
	hook.Await("/alerts")
	awaitRun(t, s, paused["task"], "success")
}

func refreshWarnsOfFailures(t *testing.T, s *testserver.Server, orgID string) {
	p := acctest.Connect(t, s)
	closed := testserver.NewProxy(t, s)
	closed.Inject(testserver.DropRequest)
	slack := p.Create(endpoint, values{"org_id": orgID, "name": "slack", "slack": values{"url": closed.Front.URL + "/private-path"}}).OK(t)
	defer p.Delete("check", p.Create("check", with(eachSecond(orgID, "heat", "")["check"], values{"name": "working"})).OK(t).State)
	configs, made := eachSecond(orgID, "absent", slack.ID()), map[string]acctest.Result{}
	doomed := s.CreateBucket(orgID, "absent")
	for kind, config := range configs {
		made[kind] = p.Create(kind, config).OK(t)
	}
	s.Call(http.MethodDelete, "/api/v2/buckets/"+doomed, nil)
	for kind, cause := range map[string]string{"task": `"absent"`, "check": `"absent"`, rule: closed.Front.URL} {
		var read acctest.Result
		testserver.Await(t, "a failure of the "+kind, func() bool {
			read = p.Read(kind, made[kind].State).OK(t)
			return strings.Contains(read.Get("last_run_error").Str, cause)
		})
		assert.Equal(t, "failed", read.Get("last_run_status").Str)
		assert.Contains(t, read.Warnings, "is failing")
		assert.Contains(t, read.Warnings, cause)
		assert.NotContains(t, fmt.Sprint(read.State, read.Warnings), "private-path")
		assert.False(t, p.Plan(kind, read.State, configs[kind]).OK(t).Changes, kind)
		paused := p.Apply(kind, read.State, with(configs[kind], values{"status": "inactive"})).OK(t)
		assert.Empty(t, p.Read(kind, paused.State).OK(t).Warnings, kind)
	}
}

func nonOwnerIsNamed(t *testing.T, s *testserver.Server, orgID string) {
	hook, admin := testserver.Listen(t, ""), acctest.Connect(t, s)
	userID := admin.Create("user", values{"name": "deployer"}).OK(t).ID()
	connect := func(types ...string) *acctest.Direct {
		var permissions []values
		for _, kind := range append(types, "orgs", "buckets", "tasks", "checks", "notificationRules", "notificationEndpoints") {
			permissions = append(permissions, values{"action": "read", "resource": values{"type": kind}}, values{"action": "write", "resource": values{"type": kind}})
		}
		return acctest.Connect(t, s.As(s.Call(http.MethodPost, "/api/v2/authorizations", values{"orgID": orgID, "userID": userID, "permissions": permissions}).Get("token").Str))
	}
	configs := eachSecond(orgID, "heat", admin.Create(endpoint, webhookConfig(orgID, "web", hook.URL)).OK(t).ID())
	for kind, config := range configs {
		for user, p := range map[string]*acctest.Direct{
			`the user "deployer" (ID ` + userID + ")": connect("users"),
			"the user with the ID " + userID:          connect(),
		} {
			made := p.Create(kind, with(config, values{"status": "inactive"})).OK(t)
			assert.Contains(t, made.Warnings, "runs as "+user, kind)
			assert.Contains(t, made.Warnings, "until the user is an owner of the organization", kind)
			p.Delete(kind, made.State).OK(t)
		}
	}
	failing := connect().Create("task", configs["task"]).OK(t)
	defer admin.Delete("task", failing.State)
	awaitRun(t, s, failing, "failed")

	admin.Create("organization_member", values{"org_id": orgID, "user_id": userID, "role": "owner"}).OK(t)
	awaitRun(t, s, failing, "success")
	// The first user has every right, in any organization.
	s.Call(http.MethodDelete, "/api/v2/orgs/"+orgID+"/owners/"+s.UserID, nil)
	for _, p := range []*acctest.Direct{connect("users"), connect(), admin} {
		made := p.Create("task", configs["task"]).OK(t)
		assert.Empty(t, made.Warnings)
		awaitRun(t, s, made, "success")
		p.Delete("task", made.State).OK(t)
	}
}

func deletedSecretComesBack(t *testing.T, s *testserver.Server, orgID string) {
	hook, p := testserver.Listen(t, ""), acctest.Connect(t, s)
	config := values{"org_id": orgID, "name": "web", "http": values{"url": hook.URL + "/alerts", "username": "plant", "password": "pass word"}}
	web := p.Create(endpoint, config).OK(t)
	settles(t, p, endpoint, web.State, config)
	s.Call(http.MethodPost, "/api/v2/orgs/"+orgID+"/secrets/delete", values{"secrets": []string{web.Get("secret_keys.password").Str}})
	settles(t, acctest.Connect(t, s.As(s.CreateToken(orgID, "read:notificationEndpoints", "read:orgs"))), endpoint, web.State, config)

	read := p.Read(endpoint, web.State).OK(t)
	assert.Contains(t, read.Warnings, "which held the `password`")
	settles(t, p, endpoint, p.Apply(endpoint, read.State, config).OK(t).State, config)
	for _, kind := range []string{"check", rule} {
		defer p.Delete(kind, p.Create(kind, eachSecond(orgID, "heat", web.ID())[kind]).OK(t).State)
	}
	assert.Equal(t, "Basic cGxhbnQ6cGFzcyB3b3Jk", hook.Await("/alerts").Header.Get("Authorization"))
}
