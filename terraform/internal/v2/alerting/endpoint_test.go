package alerting_test

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/hashicorp/terraform-plugin-testing/plancheck"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/acctest"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/testserver"
)

// secret asks Flux for a secret's value, which the API never returns.
func secret(s *testserver.Server, orgID, key string) string {
	return s.Flux(orgID, fmt.Sprintf("import \"array\"\nimport \"influxdata/influxdb/secrets\"\narray.from(rows: [{v: \"<\" + secrets.get(key: %q) + \">\"}])", key))
}

func secretKeys(s *testserver.Server, orgID string) string {
	return fmt.Sprint(s.Get("/api/v2/orgs/" + orgID + "/secrets").Get("secrets").Array())
}

func TestEndpointLifecycle(t *testing.T) {
	t.Parallel()
	hook, s := testserver.Listen(t, ""), testserver.InfluxDB2(t)
	holds := func(want, credential, value string) func(acctest.Attributes) {
		return func(state acctest.Attributes) {
			assert.JSONEq(t, want, s.Get(endpoints+state["id"]).Get("[type,name,description,status,authMethod,labels.#.name]").Raw)
			assert.Contains(t, secret(s, s.OrgID, state["secret_keys."+credential]), value)
		}
	}
	life := acctest.LifecycleAt(s, endpoint, endpoints, acctest.Stage{
		Config: fmt.Sprintf(`name = "hook"
			description = "On call"
			status = "inactive"
			label_ids = [%q]
			http = { url = %q, username = "plant", password = "first password" }`, s.CreateLabel(s.OrgID, "plant"), hook.URL),
		Check: holds(`["http","hook","On call","inactive","basic",["plant"]]`, "password", "<first password>"),
	}, acctest.Stage{
		Config: fmt.Sprintf("name = \"pager\"\nhttp = { url = %q, token = \"bearer token\\n\" }", hook.URL),
		Check:  holds(`["http","pager","active","bearer",[]]`, "token", "<bearer token>"),
	}, acctest.Stage{
		Config: fmt.Sprintf("name = \"pager\"\nslack = { url = %q, token = \"bot token\" }", hook.URL),
		Action: plancheck.ResourceActionDestroyBeforeCreate,
		Check:  holds(`["slack","pager","active",[]]`, "token", "<bot token>"),
	})
	life.Unreadable = []string{"slack.token", "slack.url"}
	life.Run(t, s)
}

func TestEndpointRefusesBadInputAtPlan(t *testing.T) {
	t.Parallel()
	url := "http://" + testserver.FreeAddress(t)
	web := func(more values) values { return values{"http": with(values{"url": url}, more)} }
	refusesAtPlan(t, endpoint, webhookConfig(someID, "e", url), map[string]values{
		"set one of `http`":             {"http": nil},
		"`http` conflicts with `slack`": {"slack": values{"url": url}},
		"not a complete URL":            web(values{"url": "localhost/hook"}),
		"a space or a line break":       web(values{"url": url + "\n"}),
		`http.url: [invalid-input] Invalid value: it contains "${"`: web(values{"url": url + "/${x}"}),
		`name: [invalid-input] Invalid value: it contains "${"`:     {"name": "${x}"},
		"both a `token` and basic":                                  web(values{"token": "some token", "username": "user", "password": "word"}),
		"only one of `username` and `password`":                     web(values{"username": "plant"}),
		"for the name of a secret":                                  web(values{"token": "secret: missing"}),
		"`slack` needs `url`":                                       {"http": nil, "slack": values{}},
		"`pagerduty` needs `routing_key`":                           {"http": nil, "pagerduty": values{}},
		"`telegram` needs `token`":                                  {"http": nil, "telegram": values{"channel": "1"}},
	})
}

func TestEndpointCredentials(t *testing.T) {
	t.Parallel()
	hook, s := testserver.Listen(t, ""), testserver.InfluxDB2(t)
	p := acctest.Connect(t, s)

	// No rule uses these endpoints, so the server calls none of them.
	for kind, service := range map[string]struct {
		credential    string
		open, private values
	}{
		"http":      {"token", values{"url": hook.URL}, values{}},
		"slack":     {"token", values{}, values{"url": hook.URL + "/private-path"}},
		"pagerduty": {"routing_key", values{"client_url": hook.URL}, values{}},
		"telegram":  {"token", values{"channel": "-100"}, values{}},
	} {
		t.Run(kind+" keeps them through an import, and deletes them with itself", func(t *testing.T) {
			org := s.CreateOrg(kind)
			config := func(value string) values {
				return values{"org_id": org, "name": "it", kind: with(with(service.open, service.private), values{service.credential: value})}
			}
			made := p.Create(endpoint, config("private value")).OK(t)
			key := made.Get("secret_keys." + service.credential).Str
			settles(t, p, endpoint, made.State, config("private value"))
			assert.NotContains(t, fmt.Sprint(p.Lookup("notification_endpoints", nil).OK(t).State, p.Lookup(endpoint, values{"id": made.ID()}).OK(t).State), "private")

			imported, generated := p.Import(endpoint, made.ID()).OK(t), values{"org_id": org, "name": "it", kind: service.open}
			assert.NotContains(t, fmt.Sprint(imported.State), "private")
			settles(t, p, endpoint, imported.State, generated)
			url := s.Get(endpoints + made.ID()).Get("url").Str
			renamed := p.Apply(endpoint, imported.State, with(generated, values{"name": "renamed"})).OK(t)
			assert.Contains(t, s.Get(endpoints+made.ID()).Raw, "secret: "+key)
			assert.Equal(t, url, s.Get(endpoints+made.ID()).Get("url").Str)
			assert.Contains(t, secret(s, org, key), "<private value>")

			supplied := p.Apply(endpoint, renamed.State, config("next value")).OK(t)
			assert.Contains(t, secret(s, org, key), "<next value>")
			p.Delete(endpoint, supplied.State).OK(t)
			assert.Equal(t, "[]", secretKeys(s, org))
		})
	}
	t.Run("removing them by hand is drift, and from the program removes them", func(t *testing.T) {
		open := webhookConfig(s.OrgID, "bearer", hook.URL)
		config := with(open, values{"http": values{"url": hook.URL, "token": "some token"}})
		made := p.Create(endpoint, config).OK(t)
		s.Call(http.MethodPut, endpoints+made.ID(), with(s.Get(endpoints+made.ID()).Value().(values), values{"authMethod": "none"}))
		mended := p.Apply(endpoint, p.Read(endpoint, made.State).OK(t).State, config).OK(t)
		assert.Equal(t, "bearer", s.Get(endpoints+made.ID()).Get("authMethod").Str)

		p.Apply(endpoint, mended.State, open).OK(t)
		assert.JSONEq(t, `["none",""]`, s.Get(endpoints+made.ID()).Get("[authMethod,token]").Raw)
		assert.Equal(t, "[]", secretKeys(s, s.OrgID))
		require.ErrorContains(t, p.Create(endpoint, open).Err, "terraform import influxdb_notification_endpoint.NAME "+made.ID())
	})
	t.Run("a secret that others may use is never deleted", func(t *testing.T) {
		org := s.CreateOrg("shared")
		s.Call(http.MethodPatch, "/api/v2/orgs/"+org+"/secrets", values{"shared": "value"})
		id := s.Call(http.MethodPost, "/api/v2/notificationEndpoints", values{
			"orgID": org, "name": "e", "status": "active", "type": "http", "url": hook.URL, "method": "POST", "authMethod": "bearer", "token": "secret: shared",
		}).Get("id").Str
		p.Delete(endpoint, p.Import(endpoint, id).OK(t).State).OK(t)
		assert.Equal(t, "[shared]", secretKeys(s, org))
	})
	assert.Empty(t, hook.Calls())
}

func TestEndpointUpdateReachesItsRules(t *testing.T) {
	t.Parallel()
	hook, s := testserver.Listen(t, ""), testserver.InfluxDB2(t)
	proxy := testserver.NewProxy(t, s)
	p := acctest.Connect(t, proxy.Front)
	config, moved := webhookConfig(s.OrgID, "hook", hook.URL+"/old"), webhookConfig(s.OrgID, "hook", hook.URL+"/new")
	made := p.Create(endpoint, config).OK(t)
	running := p.Create(rule, ruleConfig(s.OrgID, "running", made.ID())).OK(t)
	paused := p.Create(rule, with(ruleConfig(s.OrgID, "paused", made.ID()), values{"status": "inactive"})).OK(t)

	proxy.Reset()
	quiet := p.Apply(endpoint, made.State, with(config, values{"description": "d"})).OK(t)
	assert.Equal(t, []string{"GET " + endpoints + made.ID(), "PUT " + endpoints + made.ID()}, proxy.Requests())

	proxy.Inject(testserver.On("PUT "+rules+running.ID(), testserver.Answer(http.StatusInternalServerError, "")))
	require.ErrorContains(t, p.Apply(endpoint, quiet.State, with(config, values{"status": "inactive"})).Err, `the rule "running"`)
	assert.Equal(t, "active", s.Get(endpoints+made.ID()).Get("status").Str)

	proxy.Inject(testserver.On("PATCH "+rules+paused.ID(), testserver.Answer(http.StatusInternalServerError, "")))
	require.ErrorContains(t, p.Apply(endpoint, quiet.State, moved).Err, `the rule "paused"`)
	proxy.Reset()
	p.Apply(endpoint, p.Read(endpoint, quiet.State).OK(t).State, moved).OK(t)
	for _, r := range []acctest.Result{running, paused} {
		assert.Contains(t, script(s, r.Get("task_id").Str), hook.URL+"/new")
	}
	assert.Equal(t, "inactive", s.Get(rules+paused.ID()).Get("status").Str)
}
