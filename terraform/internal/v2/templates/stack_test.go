package templates_test

import (
	_ "embed"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/hashicorp/terraform-plugin-testing/helper/resource"
	"github.com/hashicorp/terraform-plugin-testing/plancheck"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/acctest"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/testserver"
)

func TestMain(m *testing.M) { acctest.Main(m) }

type values = acctest.Values

const kind = "template_stack"

// plant holds an object of every kind.
//
//go:embed testdata/plant.yml
var plant string

func object(kind, name, spec string) string {
	return fmt.Sprintf("---\napiVersion: influxdata.com/v2alpha1\nkind: %s\nmetadata: {name: %s}\nspec: {%s}\n", kind, name, spec)
}

func bucket(name string, seconds int) string {
	if seconds == 0 {
		return object("Bucket", "raw", "name: "+name)
	}
	return object("Bucket", "raw", fmt.Sprintf("name: %s, retentionRules: [{type: expire, everySeconds: %d}]", name, seconds))
}

var label = object("Label", "plant", "")

// site is an organization of its own on a shared server.
type site struct {
	*testserver.Server
	*acctest.Direct
	proxy *testserver.Proxy
}

func newSite(t *testing.T, shared *testserver.Server) site {
	s := shared.For(t)
	s.OrgID = s.CreateOrg(t.Name())
	proxy := testserver.NewProxy(t, s)
	return site{s, acctest.Connect(t, proxy.Front), proxy}
}

func (s site) config(template string) values {
	config := values{"org_id": s.OrgID, "name": "plant", "template": template}
	if strings.Contains(template, "pager-token") {
		config["secrets"] = values{"pager-token": "hush-hush"}
	}
	return config
}

func (s site) names(collection string) string {
	return s.Get("/api/v2/" + collection + "?orgID=" + s.OrgID).Get(collection + `.#(name!%"_*")#.name`).Raw
}

var collections = map[string]string{
	"Bucket/raw": "buckets", "Check/hot": "checks", "Dashboard/overview": "dashboards", "Label/plant": "labels", "NotificationEndpoint/pager": "notificationEndpoints",
	"NotificationRule/critical": "notificationRules", "Task/hourly": "tasks", "Telegraf/gateway": "telegrafs", "Variable/line": "variables",
}

func idOf(made acctest.Result, key string) string { return made.Get("object_ids." + key).Str }

func pathOf(made acctest.Result, key string) string {
	return "/api/v2/" + collections[key] + "/" + idOf(made, key)
}

func TestTemplateStackLifecycle(t *testing.T) {
	t.Parallel()
	s := testserver.InfluxDB2(t)
	config := func(body, template string) string {
		return fmt.Sprintf(`
			resource "influxdb_template_stack" "it" {
				org_id = %[1]q
				%s
				template = %q
			}
			resource "influxdb_authorization" "writer" {
				org_id           = %[1]q
				write_bucket_ids = [influxdb_template_stack.it.object_ids["Bucket/raw"]]
			}
			data "influxdb_template_stack" "it" { id = influxdb_template_stack.it.id }`, s.OrgID, body, template)
	}
	var bucketID string
	holds := func(want string) func(acctest.Attributes) {
		return func(state acctest.Attributes) {
			bucketID = state["object_ids.Bucket/raw"]
			stack, b := s.Get("/api/v2/stacks/"+state["id"]), s.Get("/api/v2/buckets/"+bucketID)
			assert.JSONEq(t, want, fmt.Sprintf("[%s,%s]", stack.Get("[name,description,resources.#]").Raw, b.Get("[name,retentionRules.0.everySeconds]").Raw))
		}
	}
	var token string
	sameToken := acctest.Then("influxdb_authorization.writer", func(state acctest.Attributes) {
		if token == "" {
			token = state["token"]
		}
		assert.Equal(t, token, state["token"])
	})
	last := config(`name = "factory"`, bucket("readings", 3600)+object("Label", "new", ""))
	acctest.Lifecycle{
		Address: "influxdb_template_stack.it",
		Stages: []acctest.Stage{{
			Config: config("name = \"plant\"\ndescription = \"Hall 1\"\nsecrets = {pager-token = \"hush-hush\"}", plant),
			Check:  holds(`[["plant","Hall 1",9],["signals",604800]]`),
			Also:   []resource.TestCheckFunc{sameToken, resource.TestCheckResourceAttr("data.influxdb_template_stack.it", "object_ids.%", "9")},
		}, {
			Config: last,
			Check:  holds(`[["factory","",2],["readings",3600]]`),
			Also:   []resource.TestCheckFunc{sameToken},
		}, {
			Before: func(acctest.Attributes) { s.Call(http.MethodPatch, "/api/v2/buckets/"+bucketID, `{"name":"by hand"}`) },
			Config: last,
			Action: plancheck.ResourceActionUpdate,
			Check:  holds(`[["factory","",2],["readings",3600]]`),
		}},
		Unreadable: []string{"template", "checksums"},
		DeleteByHand: func(state acctest.Attributes) {
			s.Call(http.MethodDelete, "/api/v2/stacks/"+state["id"]+"?orgID="+s.OrgID, nil)
		},
		Exists: func(state acctest.Attributes) bool { return s.Status("/api/v2/stacks/"+state["id"]) == http.StatusOK },
	}.Run(t, s)
	assert.Equal(t, http.StatusNotFound, s.Status("/api/v2/buckets/"+bucketID))
}

func TestTemplateStackApplies(t *testing.T) {
	t.Parallel()
	shared := testserver.InfluxDB2(t)

	t.Run("every kind is made, stays unchanged, and goes with the stack", func(t *testing.T) {
		s := newSite(t, shared)
		made := s.Create(kind, s.config(plant)).OK(t)
		for key := range collections {
			assert.Equal(t, http.StatusOK, s.Status(pathOf(made, key)), key)
		}
		assert.Equal(t, made.State, s.Read(kind, made.State).OK(t).State)
		s.proxy.Reset()
		assert.False(t, s.Plan(kind, made.State, s.config("\ufeff"+strings.ReplaceAll(plant, "\n", "\r\n"))).OK(t).Changes)
		assert.Empty(t, s.proxy.Requests())
		assert.Len(t, s.Get("/api/v2/stacks?orgID="+s.OrgID).Get("stacks").Array(), 1)
		s.Delete(kind, made.State).OK(t)
		for key := range collections {
			assert.Equal(t, http.StatusNotFound, s.Status(pathOf(made, key)), key)
		}
		assert.Nil(t, s.Read(kind, made.State).OK(t).State)
		s.Delete(kind, made.State).OK(t)
	})
	t.Run("what a deleted organization leaves behind can be deleted", func(t *testing.T) {
		s := newSite(t, shared)
		made := s.Create(kind, s.config(plant)).OK(t)
		s.Call(http.MethodDelete, "/api/v2/orgs/"+s.OrgID, nil)
		s.Delete(kind, s.Read(kind, made.State).OK(t).State).OK(t)
		assert.Equal(t, http.StatusNotFound, s.Status(pathOf(made, "Task/hourly")))
		assert.Equal(t, http.StatusNotFound, s.Status("/api/v2/stacks/"+made.ID()))
	})
	t.Run("deleting an organization takes its stacks along", func(t *testing.T) {
		s := newSite(t, shared)
		made := s.Create(kind, s.config(plant)).OK(t)
		org := s.Import("organization", s.OrgID).OK(t).State
		assert.ErrorContains(t, s.Delete("organization", org).Err, "[holds-objects]")
		s.Delete("organization", acctest.With(org, values{"force_destroy": true})).OK(t)
		assert.Equal(t, http.StatusNotFound, s.Status("/api/v2/stacks/"+made.ID()))
	})
	t.Run("what the server exports applies elsewhere", func(t *testing.T) {
		s := newSite(t, shared)
		template := strings.ReplaceAll(plant, "signals", "exported")
		made := s.Create(kind, s.config(template)).OK(t)
		exported := s.Call(http.MethodPost, "/api/v2/templates/export", values{"stackID": made.ID()}).Raw
		copied := s.Create(kind, acctest.With(s.config(exported), values{"org_id": s.CreateOrg("elsewhere")})).OK(t)
		assert.NotContains(t, made.Warnings+copied.Warnings, "has no effect")
		assert.Len(t, copied.Get("object_ids").Map(), len(collections))
	})
	t.Run("the preview lists additions and removals", func(t *testing.T) {
		s := newSite(t, shared)
		config := s.config(bucket("signals", 0) + label)
		for _, orgID := range []string{s.OrgID, acctest.Unknown} {
			shown := s.Plan(kind, nil, acctest.With(config, values{"org_id": orgID})).OK(t).Warnings
			assert.Contains(t, shown, "+ add Bucket/raw \"signals\"\n+ add Label/plant \"plant\"")
			assert.Contains(t, shown, "[stack-changes] Note: ", "additions need no attention")
		}
		made := s.Create(kind, config).OK(t)
		planned := s.Plan(kind, made.State, s.config(bucket("signals", 0)+object("Dashboard", "overview", "name: Overview"))).OK(t)
		assert.Contains(t, planned.Warnings, "+ add Dashboard/overview \"Overview\"\n- remove Label/plant \"plant\"")
		assert.NotContains(t, planned.Warnings, "Note: ", "a removal does")
		assert.Equal(t, values{"Bucket/raw": idOf(made, "Bucket/raw"), "Dashboard/overview": acctest.Unknown}, planned.State["object_ids"])
		assert.JSONEq(t, `[]`, s.names("dashboards"))

		offline, err := acctest.Configure(t, values{"url": "http://" + testserver.FreeAddress(t)})
		require.NoError(t, err)
		assert.Contains(t, offline.Plan(kind, nil, config).OK(t).Warnings, `+ add Bucket "raw" (line 2)`)
	})
	t.Run("an invalid template fails at preview", func(t *testing.T) {
		s := newSite(t, shared)
		for want, change := range map[string]values{
			`Bucket "raw" (line 7) spec.retentionRules[0].everySeconds: seconds must be a minimum of 3600`: {"template": label + bucket("signals", 600)},
			"minimum of 3600":             {"template": bucket("signals", 600), "org_id": acctest.Unknown},
			"endpoint":                    {"template": object("NotificationRule", "critical", "endpointName: none, every: 1h, statusRules: [{currentLevel: CRIT}]")},
			"only InfluxDB Cloud":         {"template": object("Bucket", "raw", "schemaType: explicit")},
			"`template` is needed":        {"template": nil},
			"no effect without":           {"template": nil, "parameters": values{"a": "b"}},
			"`parameters` lacks \"name\"": {"template": bucket("{envRef: {key: name}}", 0)},
			`has "title", which the template does not use: remove it, or use one of ["name"]`: {
				"template": bucket("{envRef: {key: name, default: signals}}", 0), "parameters": values{"title": "b"},
			},
		} {
			assert.ErrorContains(t, s.Plan(kind, nil, acctest.With(s.config(label), change)).Err, want)
		}
	})
	t.Run("a failed create leaves nothing", func(t *testing.T) {
		s := newSite(t, shared)
		require.ErrorContains(t, s.Create(kind, acctest.With(s.config(plant), values{"secrets": nil})).Err, "`secrets` lacks \"pager-token\"")
		require.ErrorContains(t, s.Create(kind, s.config(label+bucket("_reserved", 0))).Err, "nothing was left behind")
		s.proxy.Inject(testserver.On("PATCH /api/v2/orgs", testserver.Answer(http.StatusInternalServerError, "")))
		require.ErrorContains(t, s.Create(kind, s.config(plant)).Err, "nothing was left behind")
		for _, collection := range []string{"stacks", "buckets", "labels", "dashboards"} {
			assert.JSONEq(t, `[]`, s.names(collection))
		}
	})
	t.Run("a 201 that lists errors is a failure", func(t *testing.T) {
		s := newSite(t, shared)
		s.proxy.Inject(testserver.When(func(r *testserver.Request) bool { return strings.Contains(string(r.Content), `"dryRun":false`) },
			func(w http.ResponseWriter, r *testserver.Request) {
				r.Content = []byte(strings.Replace(string(r.Content), "3600", "60", 1))
				testserver.Pass(w, r)
			}))
		require.ErrorContains(t, s.Create(kind, s.config(bucket("signals", 3600))).Err, "minimum of 3600; nothing was left behind")
	})
	t.Run("lost replies double nothing", func(t *testing.T) {
		s := newSite(t, shared)
		s.proxy.Inject(testserver.When(func(r *testserver.Request) bool {
			return r.String() == "POST /api/v2/stacks" || strings.Contains(string(r.Content), `"dryRun":false`)
		}, testserver.DropReply))
		s.Create(kind, s.config(plant)).OK(t)
		assert.JSONEq(t, `["plant"]`, s.names("stacks"))
		assert.JSONEq(t, `["Overview"]`, s.names("dashboards"))
	})
	t.Run("parameters reach names and queries", func(t *testing.T) {
		s := newSite(t, shared)
		const query = "option params = {rows: 1}\\nfrom(bucket: \\\"a\\\") |> range(start: -1h) |> limit(n: params.rows)"
		task := strings.Replace(object("Task", "hourly", `every: 1h, params: [{key: rows, type: int, default: 1}], query: "`+query+`"`), "v2alpha1", "v2alpha2", 1)
		with := func(name, rows string) values {
			return acctest.With(s.config(bucket("{envRef: {key: name}}", 0)+task), values{"parameters": values{"name": name, "tasks[hourly].spec.params.rows": rows}})
		}
		made := s.Create(kind, with("north", "25")).OK(t)
		assert.Contains(t, s.Get(pathOf(made, "Task/hourly")).Get("flux").Str, "rows: 25")
		require.ErrorContains(t, s.Plan(kind, made.State, with("north", "many")).Err, "give a value of the type int")
		s.Apply(kind, made.State, with("south", "25")).OK(t)
		assert.Equal(t, "south", s.Get(pathOf(made, "Bucket/raw")).Get("name").Str)
	})
	t.Run("secrets leave the organization's others alone", func(t *testing.T) {
		s := newSite(t, shared)
		secrets := "/api/v2/orgs/" + s.OrgID + "/secrets"
		value := func() string {
			return s.Flux(s.OrgID, `import "array" import "influxdata/influxdb/secrets" array.from(rows: [{v: secrets.get(key: "pager-token")}])`)
		}
		s.Call(http.MethodPatch, secrets, values{"other": "kept"})
		made := s.Create(kind, s.config(plant)).OK(t)
		assert.Contains(t, value(), "hush-hush")
		s.Call(http.MethodDelete, secrets+"/pager-token", nil)
		made = s.Apply(kind, s.Read(kind, made.State).OK(t).State, s.config(plant)).OK(t)
		assert.Contains(t, value(), "hush-hush")
		s.Apply(kind, made.State, acctest.With(s.config(plant), values{"secrets": values{"pager-token": "rotated"}})).OK(t)
		assert.Contains(t, value(), "rotated")

		second := func(value any) values {
			return acctest.With(s.config(object("Label", "new", "")), values{"secrets": values{"pager-token": value}})
		}
		const refusal = `has "pager-token", which the organization has already, with another value`
		require.ErrorContains(t, s.Plan(kind, nil, second("mine")).Err, refusal)
		planned := s.Plan(kind, nil, second("rotated")).OK(t)
		s.Call(http.MethodPatch, secrets, values{"pager-token": "by hand"})
		require.ErrorContains(t, s.Execute(kind, nil, second("rotated"), planned).Err, refusal)
		sharing := s.Create(kind, second("by hand")).OK(t)
		adding := acctest.With(second(""), values{"secrets": values{"pager-token": "by hand", "other": "mine"}})
		require.ErrorContains(t, s.Apply(kind, sharing.State, adding).Err, `has "other"`)
		assert.Contains(t, value(), "by hand")
		assert.JSONEq(t, `["other","pager-token"]`, s.Get(secrets).Get("secrets").Raw)
	})
	t.Run("a variable is renamed, and its description cleared", func(t *testing.T) {
		s := newSite(t, shared)
		made := s.Create(kind, s.config(object("Variable", "line", "name: one, description: d, type: constant, values: [a]"))).OK(t)
		for spec, want := range map[string]string{"name: two, description: d": `["two","d",["a"]]`, "name: two": `["two","",["a"]]`} {
			made = s.Apply(kind, made.State, s.config(object("Variable", "line", spec+", type: constant, values: [a]"))).OK(t)
			assert.JSONEq(t, want, s.Get(pathOf(made, "Variable/line")).Get("[name,description,arguments.values]").Raw)
		}
	})
	t.Run("an imported stack is left alone until it gets a template", func(t *testing.T) {
		s := newSite(t, shared)
		made := s.Create(kind, s.config(plant)).OK(t)
		imported := s.Import(kind, made.ID()).OK(t)
		assert.Equal(t, made.State["object_ids"], imported.State["object_ids"])
		assert.Equal(t, made.State["object_ids"], s.Lookup("template_stacks", nil).OK(t).Get(`template_stacks.#(id=="`+made.ID()+`").object_ids`).Value())
		generated := values{"org_id": s.OrgID, "name": "plant", "description": ""}
		assert.False(t, s.Plan(kind, imported.State, generated).OK(t).Changes)
		renamed := s.Apply(kind, imported.State, acctest.With(generated, values{"name": "other"})).OK(t)
		assert.Equal(t, made.ID(), s.Lookup(kind, values{"name": "other"}).OK(t).ID())
		managed := s.Apply(kind, renamed.State, acctest.With(s.config(plant), values{"secrets": nil})).OK(t)
		assert.Equal(t, made.State["object_ids"], managed.State["object_ids"])
		assert.Equal(t, made.State["object_ids"], s.Apply(kind, managed.State, generated).OK(t).State["object_ids"])
	})
}

func TestTemplateStackShowsDrift(t *testing.T) {
	t.Parallel()
	s := newSite(t, testserver.InfluxDB2(t))
	made := s.Create(kind, s.config(plant)).OK(t)
	repairs := func(want string) {
		t.Helper()
		drifted := s.Read(kind, made.State).OK(t)
		assert.Contains(t, drifted.Get("drifts").Raw, want)
		repaired := s.Apply(kind, drifted.State, s.config(plant)).OK(t)
		assert.Contains(t, repaired.Warnings, want)
		made = s.Read(kind, repaired.State).OK(t)
		assert.JSONEq(t, "[]", made.Get("drifts").Raw, want)
	}
	view := func() string {
		return pathOf(made, "Dashboard/overview") + "/cells/" + s.Get(pathOf(made, "Dashboard/overview")).Get("cells.0.id").Str + "/view"
	}

	s.Call(http.MethodPost, pathOf(made, "Bucket/raw")+"/labels", values{"labelID": s.CreateLabel(s.OrgID, "not in the stack")})
	s.Call(http.MethodPost, pathOf(made, "Task/hourly")+"/runs", values{})
	assert.False(t, s.Plan(kind, s.Read(kind, made.State).OK(t).State, s.config(plant)).OK(t).Changes)

	for key, edit := range map[string]struct{ body, field, want string }{
		"Bucket/raw":                 {`{"retentionRules":[{"type":"expire","everySeconds":0}]}`, "retentionRules.0.everySeconds", "604800"},
		"Check/hot":                  {`{"status":"inactive"}`, "status", "active"},
		"Label/plant":                {`{"properties":{"color":"#000000"}}`, "label.properties.color", "#326BBA"},
		"NotificationEndpoint/pager": {`{"description":"by hand"}`, "description", ""},
		"NotificationRule/critical":  {`{"status":"inactive"}`, "status", "active"},
		"Task/hourly":                {`{"every":"2h"}`, "every", "1h0m0s"},
		"Variable/line":              {`{"arguments":{"type":"constant","values":["east"]}}`, "arguments.values.0", "north"},
	} {
		s.Call(http.MethodPatch, pathOf(made, key), edit.body)
		repairs(key + " was changed")
		assert.Equal(t, edit.want, s.Get(pathOf(made, key)).Get(edit.field).String(), key)
	}
	s.Call(http.MethodPut, pathOf(made, "Telegraf/gateway"), values{"orgID": s.OrgID, "name": "gateway", "config": "[[inputs.mem]]"})
	repairs("Telegraf/gateway was changed")
	assert.Contains(t, s.Get(pathOf(made, "Telegraf/gateway")).Get("config").Str, "inputs.cpu")
	s.Call(http.MethodPatch, view(), `{"properties":{"shape":"chronograf-v2","type":"markdown","note":"by hand"}}`)
	repairs("Dashboard/overview was changed")
	assert.Equal(t, "Call the control room", s.Get(view()).Get("properties.note").Str)
	s.Call(http.MethodDelete, pathOf(made, "Dashboard/overview")+"/labels/"+idOf(made, "Label/plant"), nil)
	repairs("Dashboard/overview was changed")

	for key := range collections {
		s.Call(http.MethodDelete, pathOf(made, key), nil)
		repairs(key + " was deleted")
		assert.Equal(t, http.StatusOK, s.Status(pathOf(made, key)), key)
		assert.Contains(t, s.Get(pathOf(made, "Bucket/raw")).Get("labels.#.name").Raw, "Plant é", key)
		assert.JSONEq(t, `["Plant é"]`, s.Get(pathOf(made, "Dashboard/overview")).Get("labels.#.name").Raw, key)
		assert.Equal(t, idOf(made, "NotificationEndpoint/pager"), s.Get(pathOf(made, "NotificationRule/critical")).Get("endpointID").Str, key)
	}
	s.Call(http.MethodPost, "/api/v2/stacks/"+made.ID()+"/uninstall?orgID="+s.OrgID, nil)
	repairs("Task/hourly was deleted")

	narrow := acctest.Connect(t, s.As(s.CreateToken(s.OrgID, "read:orgs")))
	require.ErrorContains(t, narrow.Read(kind, made.State).Err, "reading ", "an unreadable object is not a deleted one")
}

func TestTemplateStackKeepsStoredPoints(t *testing.T) {
	t.Parallel()
	shared := testserver.InfluxDB2(t)
	withPoint := func(t *testing.T) (site, acctest.Result) {
		s := newSite(t, shared)
		made := s.Create(kind, s.config(bucket("signals", 0)+label)).OK(t)
		s.WritePoint(s.OrgID, idOf(made, "Bucket/raw"), time.Now().AddDate(-1, 0, 0))
		return s, made
	}
	const refusal = "the template stack's bucket \"signals\" holds stored points, which would be lost.\nTo keep the points, "
	forced := values{"force_destroy": true}

	t.Run("update, replace and delete need force_destroy", func(t *testing.T) {
		s, made := withPoint(t)
		config := s.config(bucket("signals", 0) + label)
		require.ErrorContains(t, s.Plan(kind, made.State, s.config(label)).Err, refusal)
		require.ErrorContains(t, s.Plan(kind, made.State, acctest.With(s.config(label), forced)).Err, refusal)
		require.ErrorContains(t, s.Plan(kind, made.State, acctest.With(config, values{"org_id": shared.OrgID})).Err, refusal)
		require.ErrorContains(t, s.Delete(kind, made.State).Err, refusal)
		assert.Equal(t, 1, s.CountPoints(s.OrgID, idOf(made, "Bucket/raw")))

		allowed := s.Apply(kind, made.State, acctest.With(config, forced)).OK(t)
		assert.Contains(t, s.Apply(kind, allowed.State, acctest.With(s.config(label), forced)).OK(t).Warnings, `- remove Bucket/raw "signals"`)
		assert.JSONEq(t, "[]", s.names("buckets"))
	})
	t.Run("a forced delete takes the points", func(t *testing.T) {
		s, made := withPoint(t)
		s.Delete(kind, s.Apply(kind, made.State, acctest.With(s.config(bucket("signals", 0)+label), forced)).OK(t).State).OK(t)
		assert.JSONEq(t, "[]", s.names("buckets"))
	})
	t.Run("a point that arrives after the preview counts", func(t *testing.T) {
		s := newSite(t, shared)
		made := s.Create(kind, s.config(bucket("signals", 0)+label)).OK(t)
		s.proxy.Inject(testserver.On("POST /api/v2/templates/apply", testserver.Nth(2, func(w http.ResponseWriter, r *testserver.Request) {
			s.WritePoint(s.OrgID, idOf(made, "Bucket/raw"), time.Now())
			testserver.Pass(w, r)
		})))
		require.ErrorContains(t, s.Apply(kind, made.State, s.config(label)).Err, refusal)
		assert.Equal(t, 1, s.CountPoints(s.OrgID, idOf(made, "Bucket/raw")))
	})
	t.Run("an existing object is never taken over", func(t *testing.T) {
		s, made := withPoint(t)
		theirs := s.CreateBucket(s.OrgID, "theirs")
		require.ErrorContains(t, s.Plan(kind, nil, s.config(bucket("theirs", 3600))).Err, "exists outside this template stack, with the ID "+theirs)
		require.ErrorContains(t, s.Plan(kind, nil, s.config(bucket("signals", 0))).Err, idOf(made, "Bucket/raw"))
		require.ErrorContains(t, s.Plan(kind, nil, s.config(bucket("_monitoring", 0))).Err, "exists outside this template stack")
		require.ErrorContains(t, s.Plan(kind, made.State, s.config(bucket("signals", 0)+object("Bucket", "theirs", ""))).Err, theirs)
	})
	t.Run("a new metadata.name deletes no bucket, even when forced", func(t *testing.T) {
		s, made := withPoint(t)
		made = s.Apply(kind, made.State, acctest.With(s.config(bucket("signals", 0)+label), forced)).OK(t)
		require.ErrorContains(t, s.Apply(kind, made.State, acctest.With(s.config(object("Bucket", "renamed", "name: signals")), forced)).Err,
			`has Bucket/renamed with the name "signals", which the earlier template gave to Bucket/raw`)
		assert.Equal(t, 1, s.CountPoints(s.OrgID, idOf(made, "Bucket/raw")))
	})
	t.Run("renaming and shortening warn, and keep the bucket", func(t *testing.T) {
		s, made := withPoint(t)
		updated := s.Apply(kind, made.State, s.config(bucket("readings", 3600))).OK(t)
		assert.Contains(t, updated.Warnings, "from forever to 1h")
		assert.Contains(t, updated.Warnings, "Renaming a bucket")
		assert.JSONEq(t, `["readings",3600]`, s.Get(pathOf(made, "Bucket/raw")).Get("[name,retentionRules.0.everySeconds]").Raw)
	})
	t.Run("a refused rename changes no retention", func(t *testing.T) {
		s, made := withPoint(t)
		s.CreateBucket(s.OrgID, "taken")
		require.ErrorContains(t, s.Apply(kind, made.State, s.config(bucket("taken", 30*86400))).Err, "422")
		// The storage engine's own retention shows in what it accepts.
		s.WritePoint(s.OrgID, idOf(made, "Bucket/raw"), time.Now().AddDate(-2, 0, 0))
		assert.Equal(t, 2, s.CountPoints(s.OrgID, idOf(made, "Bucket/raw")))
	})
	t.Run("a system bucket in a stack survives it", func(t *testing.T) {
		s := newSite(t, shared)
		made := s.Create(kind, acctest.With(s.config(label), forced)).OK(t)
		system := s.Get("/api/v2/buckets?name=_monitoring&orgID=" + s.OrgID).Get("buckets.0.id").Str
		s.WritePoint(s.OrgID, system, time.Now())
		s.Call(http.MethodPatch, "/api/v2/stacks/"+made.ID(), values{"additionalResources": []values{{"resourceID": system, "kind": "Bucket", "templateMetaName": "system"}}})

		blind := acctest.Connect(t, s.proxy.Front.As(s.CreateToken(s.OrgID, "read:orgs", "write:orgs", "write:buckets", "write:labels")))
		s.proxy.Inject(testserver.On("GET /api/v2/buckets/"+system, testserver.Answer(http.StatusUnauthorized, `{"code":"unauthorized"}`)))
		require.ErrorContains(t, blind.Delete(kind, made.State).Err, "Bucket/system must be readable")
		assert.Zero(t, s.proxy.Count("DELETE"))

		s.proxy.Reset()
		s.Delete(kind, acctest.With(made.State, values{"force_destroy": nil})).OK(t)
		assert.Zero(t, s.proxy.Count("DELETE /api/v2/buckets"))
		assert.Equal(t, 1, s.CountPoints(s.OrgID, system))
	})
}
