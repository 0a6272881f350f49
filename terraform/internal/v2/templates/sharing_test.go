package templates_test

import (
	"fmt"
	"net/http"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/acctest"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/testserver"
	"github.com/seriesops/pulumi-influxdb/terraform/inventory"
)

const (
	tagged = "associations: [{kind: Label, name: team}]"
	hosts  = `type: query, language: flux, query: "buckets()\n|> limit(n: 3)"`
)

func board(name, more string) string {
	return object("Dashboard", "board", "name: "+name+", "+more)
}

// sharer is a template that has a label and a variable in common with all others.
func sharer(name, color string) string {
	return object("Label", "team", "name: Team, color: '"+color+"'") + object("Variable", "host", hosts+", "+tagged) + board(name, tagged)
}

func (s site) stack(name, template string) values {
	return acctest.With(s.config(template), values{"name": name})
}

// later is another run, which knows nothing of the earlier ones.
func (s site) later(t *testing.T) site {
	s.Direct = acctest.Connect(t, s.proxy.Front)
	return s
}

func (s site) labelsOn(made acctest.Result) string {
	return s.Get("/api/v2/dashboards/" + idOf(made, "Dashboard/board")).Get("labels.#.id").Raw
}

func (s site) expectSettled(t *testing.T, made acctest.Result, config values) {
	t.Helper()
	read := s.Read(kind, made.State).OK(t)
	assert.Equal(t, made.State, read.State)
	assert.False(t, s.Plan(kind, read.State, config).OK(t).Changes)
}

func (s site) expectNone(t *testing.T, collections ...string) {
	t.Helper()
	for _, collection := range collections {
		assert.Empty(t, s.Get("/api/v2/"+collection+"?orgID="+s.OrgID).Get(collection).Array(), collection)
	}
}

// allAccess has the permissions that the web UI gives such a token: it may read its organization, but not write it.
func (s site) allAccess(t *testing.T) *acctest.Direct {
	permissions := []values{{"action": "read", "resource": values{"type": "orgs", "id": s.OrgID}}}
	for _, resource := range strings.Fields("authorizations buckets checks dashboards labels notificationEndpoints notificationRules secrets tasks telegrafs variables views") {
		for _, action := range []string{"read", "write"} {
			permissions = append(permissions, values{"action": action, "resource": values{"type": resource, "orgID": s.OrgID}})
		}
	}
	token := s.Call(http.MethodPost, "/api/v2/authorizations", values{"orgID": s.OrgID, "permissions": permissions}).Get("token").Str
	return acctest.Connect(t, s.proxy.Front.As(token))
}

func TestTemplateStacksLiveTogether(t *testing.T) {
	t.Parallel()
	shared := testserver.InfluxDB2(t)
	pair := func(t *testing.T) (s site, first, second acctest.Result) {
		s = newSite(t, shared)
		first = s.Create(kind, s.stack("first", sharer("First", "#111111"))).OK(t)
		return s, first, s.later(t).Create(kind, s.stack("second", sharer("Second", "#222222"))).OK(t)
	}

	t.Run("a shared object lives until its last user goes", func(t *testing.T) {
		for _, order := range [][2]int{{0, 1}, {1, 0}} {
			t.Run(fmt.Sprint(order), func(t *testing.T) {
				s, first, second := pair(t)
				assert.Contains(t, second.Warnings, `= share Label/team "Team", which exists already and keeps its own spec.color`)
				assert.JSONEq(t, `["Label/team","Variable/host"]`, second.Get("borrowed_keys").Raw)
				made, configs := []acctest.Result{first, second}, []values{s.stack("first", sharer("First", "#111111")), s.stack("second", sharer("Second", "#222222"))}
				gone, stays := made[order[0]], made[order[1]]
				s.expectSettled(t, gone, configs[order[0]])

				s.later(t).Delete(kind, gone.State).OK(t)
				assert.Nil(t, s.Read(kind, gone.State).OK(t).State)
				assert.Equal(t, []any{stays.ID()}, s.Lookup("template_stacks", values{"org_id": s.OrgID}).OK(t).Get("template_stacks.#.id").Value())
				assert.Equal(t, http.StatusNotFound, s.Status("/api/v2/dashboards/"+idOf(gone, "Dashboard/board")))
				assert.JSONEq(t, fmt.Sprintf("[%q]", idOf(first, "Label/team")), s.labelsOn(stays))
				assert.JSONEq(t, `["#111111"]`, s.Get("/api/v2/variables/"+idOf(first, "Variable/host")).Get("labels.#.properties.color").Raw)
				s.expectSettled(t, stays, configs[order[1]])

				s.later(t).Delete(kind, stays.State).OK(t)
				s.expectNone(t, "stacks", "labels", "variables", "dashboards")
			})
		}
	})
	t.Run("stacks of one run share, and only one gets a bucket", func(t *testing.T) {
		s := newSite(t, shared)
		made := make([]acctest.Result, 6)
		together := func(step func(i int)) {
			var running sync.WaitGroup
			for i := range made {
				running.Go(func() { step(i) })
			}
			running.Wait()
		}
		together(func(i int) {
			made[i] = s.Create(kind, s.stack(fmt.Sprint(i), sharer(fmt.Sprint("Board ", i), "#111111")))
		})
		for _, stack := range made {
			assert.JSONEq(t, fmt.Sprintf("[%q]", idOf(made[0], "Label/team")), s.labelsOn(stack.OK(t)))
		}
		together(func(i int) { assert.NoError(t, s.Delete(kind, made[i].State).Err) })
		s.expectNone(t, "stacks", "labels", "variables", "dashboards")

		together(func(i int) {
			if i%3 == 2 {
				made[i] = s.Create("bucket", values{"org_id": s.OrgID, "name": "readings", "retention_period": 3600 * (i + 1)})
			} else {
				made[i] = s.Create(kind, s.stack(fmt.Sprint(i), bucket("readings", 3600*(i+1))))
			}
		})
		var retentions []int64
		for i, result := range made {
			if result.Err == nil {
				retentions = append(retentions, int64(3600*(i+1)))
			} else {
				assert.ErrorContains(t, result.Err, `"readings"`)
			}
		}
		assert.Equal(t, []int64{s.Get("/api/v2/buckets?name=readings&orgID=" + s.OrgID).Get("buckets.0.retentionRules.0.everySeconds").Int()}, retentions)
	})
	t.Run("one made by hand is used as it is, and outlives the stack", func(t *testing.T) {
		s := newSite(t, shared)
		own := s.Create("label", values{"org_id": s.OrgID, "name": "team", "properties": values{"color": "#000000"}}).OK(t)
		variable := "/api/v2/variables/" + s.Call(http.MethodPost, "/api/v2/variables", values{
			"orgID": s.OrgID, "name": "host", "description": "mine", "arguments": values{"type": "query", "values": values{"language": "flux", "query": "buckets()\r\n|> limit(n: 3)\r\n"}},
		}).Get("id").Str
		made := s.Create(kind, s.config(sharer("First", "#111111"))).OK(t)
		assert.JSONEq(t, fmt.Sprintf("[%q]", own.ID()), s.labelsOn(made))
		s.expectSettled(t, made, s.config(sharer("First", "#111111")))
		require.ErrorContains(t, s.Plan(kind, made.State, s.config(strings.Replace(sharer("First", "#111111"), "n: 3", "n: 4", 1))).Err, `the existing variable "host"`)

		made = s.Apply(kind, made.State, s.config(object("Label", "team", "")+board("First", ""))).OK(t)
		assert.JSONEq(t, "[]", s.labelsOn(made))
		s.Delete(kind, made.State).OK(t)
		assert.JSONEq(t, `["team","#000000"]`, s.Get("/api/v2/labels/"+own.ID()).Get("label.[name,properties.color]").Raw)
		assert.Equal(t, "mine", s.Get(variable).Get("description").Str)
		s.expectNone(t, "stacks", "dashboards")
	})
	t.Run("definitions that conflict are refused", func(t *testing.T) {
		s, first, second := pair(t)
		other := strings.Replace(sharer("Other", "#111111"), "n: 3", "n: 4", 1)
		for _, prior := range []values{nil, first.State, second.State} {
			require.ErrorContains(t, s.Apply(kind, prior, s.config(other)).Err, `variable "host"`)
		}
		require.ErrorContains(t, s.Plan(kind, nil, s.config(object("Variable", "host", "name: HOST, "+hosts))).Err, `variable "host"`)
		require.ErrorContains(t, s.Plan(kind, first.State, s.config(object("Label", "team", "name: Crew"))).Err, `"Team", which is also used by the template stack "second"`)
		assert.Contains(t, s.Get("/api/v2/variables/"+idOf(first, "Variable/host")).Get("arguments.values.query").Str, "n: 3")
	})
	t.Run("an update lets go of what others use, and the last user may change it", func(t *testing.T) {
		s, first, second := pair(t)
		first = s.Apply(kind, first.State, s.stack("first", board("First", ""))).OK(t)
		assert.JSONEq(t, "[]", s.labelsOn(first))
		assert.Len(t, first.Get("object_ids").Map(), 1)
		s.expectSettled(t, second, s.stack("second", sharer("Second", "#222222")))

		second = s.Apply(kind, second.State, s.stack("second", strings.Replace(sharer("Second", "#222222"), "n: 3", "n: 4", 1))).OK(t)
		assert.Regexp(t, `n: 4.*#222222`, s.Get("/api/v2/variables/"+idOf(second, "Variable/host")).Get("[arguments.values.query,labels.0.properties.color]").Raw)
		s.Apply(kind, second.State, s.stack("second", board("Second", ""))).OK(t)
		s.expectNone(t, "labels", "variables")
		s.expectSettled(t, first, s.stack("first", board("First", "")))
	})
	t.Run("either user undoes what was done by hand", func(t *testing.T) {
		s, first, second := pair(t)
		made, configs := []acctest.Result{first, second}, []values{s.stack("first", sharer("First", "#111111")), s.stack("second", sharer("Second", "#222222"))}
		for _, order := range [][]int{{0, 1}, {1, 0}} {
			s.Call(http.MethodDelete, "/api/v2/labels/"+idOf(made[0], "Label/team"), nil)
			s.Call(http.MethodPatch, "/api/v2/variables/"+idOf(made[0], "Variable/host"), `{"arguments":{"type":"constant","values":["a"]}}`)
			for _, i := range order {
				made[i] = s.Apply(kind, s.Read(kind, made[i].State).OK(t).State, configs[i]).OK(t)
				assert.Equal(t, "query", s.Get("/api/v2/variables/"+idOf(first, "Variable/host")).Get("arguments.type").Str)
			}
			for i := range made {
				assert.JSONEq(t, fmt.Sprintf("[%q]", idOf(made[0], "Label/team")), s.labelsOn(made[i]))
				s.expectSettled(t, made[i], configs[i])
			}
		}
	})
	t.Run("a new metadata.name keeps a label", func(t *testing.T) {
		s := newSite(t, shared)
		made := s.Create(kind, s.config(sharer("First", "#111111"))).OK(t)
		exportedAgain := s.config(strings.ReplaceAll(sharer("First", "#111111"), "name: team", "name: crew"))
		updated := s.Apply(kind, made.State, exportedAgain).OK(t)
		assert.JSONEq(t, fmt.Sprintf("[%q]", idOf(made, "Label/team")), s.labelsOn(updated))
		s.expectSettled(t, updated, exportedAgain)
		s.Delete(kind, updated.State).OK(t)
		s.expectNone(t, "stacks", "labels", "variables")
	})
	t.Run("an All Access token makes, renames and destroys stacks", func(t *testing.T) {
		s := newSite(t, shared)
		s.Direct = s.allAccess(t)
		require.Error(t, s.Create(kind, s.config(label+bucket("_reserved", 0))).Err)
		s.expectNone(t, "stacks", "labels")

		s.proxy.Inject(testserver.When(func(r *testserver.Request) bool { return strings.Contains(string(r.Content), `"dryRun":false`) }, testserver.Nth(1, testserver.DropReply)))
		config := s.stack("100% jsonnet", plant+sharer("First", "#111111"))
		first, second := s.Create(kind, config).OK(t), s.Create(kind, s.stack("second", sharer("Second", "#222222"))).OK(t)
		assert.Len(t, s.Get("/api/v2/stacks?orgID="+s.OrgID).Get("stacks").Array(), 2)
		s.expectSettled(t, first, config)
		s.Apply(kind, second.State, acctest.With(s.stack("renamed", sharer("Second", "#222222")), values{"description": "Hall 2"})).OK(t)
		assert.JSONEq(t, `["renamed","Hall 2"]`, s.Import(kind, second.ID()).OK(t).Get("[name,description]").Raw)

		s.Delete(kind, first.State).OK(t)
		assert.JSONEq(t, fmt.Sprintf("[%q]", idOf(first, "Label/team")), s.labelsOn(second))
		assert.Contains(t, s.Delete(kind, second.State).OK(t).Warnings, "influx stacks rm --stack-id "+second.ID())
		assert.Nil(t, s.Read(kind, second.State).OK(t).State)
		s.expectNone(t, "labels", "variables", "dashboards", "tasks", "checks", "notificationRules", "notificationEndpoints")
		assert.JSONEq(t, "[]", s.names("buckets"))
	})
	t.Run("adoption finds every stack, and leaves only its own objects to it", func(t *testing.T) {
		s, first, second := pair(t)
		s.Delete(kind, first.State).OK(t)
		s.CreateLabel(s.OrgID, "mine")
		third := s.Create(kind, s.stack("third", object("Label", "mine", ""))).OK(t)
		// The server gives a stack and an object that it makes in the same millisecond the same ID.
		s.Call(http.MethodPatch, "/api/v2/stacks/"+third.ID(), values{"additionalResources": []values{{"resourceID": second.ID(), "kind": "Task"}}})
		found, err := inventory.Take(t.Context(), inventory.Request{
			Settings: inventory.Settings{URL: s.URL, Token: s.Token}, Org: s.OrgID, Types: []string{"influxdb_template_stack", "influxdb_label"},
		})
		require.NoError(t, err)
		skips := map[string]string{}
		for _, listing := range found.Listings {
			for _, object := range listing.Objects {
				skips[object.Name] = object.Skip
			}
		}
		assert.Equal(t, map[string]string{
			"second": "", "third": "", "mine": "", "Team": "owned by a template stack", "Shared labels and variables": "what is left of a deleted template stack",
		}, skips)
	})
	t.Run("the server is never asked with a hundred variables", func(t *testing.T) {
		s := newSite(t, shared)
		var template strings.Builder
		for i := range 99 {
			template.WriteString(object("Variable", fmt.Sprint("v", i), "type: constant, values: [a]"))
		}
		made := s.Create(kind, s.config(template.String())).OK(t)
		require.ErrorContains(t, s.Create(kind, s.config(object("Variable", "host", hosts))).Err, "100 variables are too many")
		s.Call(http.MethodPost, "/api/v2/variables", values{"orgID": s.OrgID, "name": "last", "arguments": values{"type": "constant", "values": []string{"a"}}})
		s.proxy.Inject(testserver.When(func(r *testserver.Request) bool { return r.Method != http.MethodGet && r.Method != http.MethodHead },
			testserver.Answer(http.StatusBadRequest, "")))
		require.ErrorContains(t, s.Plan(kind, nil, s.config(label)).Err, "100 variables are too many")
		require.ErrorContains(t, s.Delete(kind, made.State).Err, "100 variables are too many")
	})
}
