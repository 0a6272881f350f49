package workspace_test

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/hashicorp/terraform-plugin-testing/helper/resource"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/acctest"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/testserver"
)

// script has what the server would lose by reformatting: comments, an import, odd spacing and Windows line ends.
func script(name, schedule string) string {
	return fmt.Sprintf("// Größe\r\nimport \"strings\"\n\noption task={name:%q,   %s}\n\nfrom(bucket:\"first\")|>range(start:-1h) // last\n\n", name, schedule)
}

func TestTaskLifecycle(t *testing.T) {
	t.Parallel()
	s := testserver.InfluxDB2(t)
	label := s.CreateLabel(s.OrgID, "plant")
	first, second := script("hourly", "every: 60m, offset: 90s"), script("nightly", `cron: "0 3 * * *"`)
	path := func(state acctest.Attributes) string { return "/api/v2/tasks/" + state["id"] }
	holds := func(flux, want string) func(acctest.Attributes) {
		return func(state acctest.Attributes) {
			task := s.Get(path(state))
			assert.Equal(t, flux, task.Get("flux").Str)
			assert.JSONEq(t, want, task.Get("[name,every,offset,cron,status,description,labels.#.name]").Raw)
			for _, name := range []string{"name", "every", "offset", "cron"} {
				assert.Equal(t, task.Get(name).Str, state[name])
			}
			assert.Equal(t, task.Get("labels.0.name").Str, state["labels.0.name"])
			assert.Equal(t, path(state), state["links.self"])
		}
	}
	acctest.Lifecycle{
		Address: "influxdb_task.it",
		Stages: []acctest.Stage{{
			Config: hcl(s, "task", fmt.Sprintf("flux = %q\nstatus = \"inactive\"\ndescription = \"Means\"\nlabel_ids = [%q]", first, label)) +
				`data "influxdb_task" "it" { id = influxdb_task.it.id }`,
			Check: holds(first, `["hourly","60m","1m30s","inactive","Means",["plant"]]`),
			Also:  []resource.TestCheckFunc{resource.TestCheckResourceAttr("data.influxdb_task.it", "labels.0.id", label)},
		}, {
			Config: hcl(s, "task", fmt.Sprintf("flux = %q", second)),
			Check:  holds(second, `["nightly","0 3 * * *","active",[]]`),
		}},
		DeleteByHand: func(state acctest.Attributes) { s.Call(http.MethodDelete, path(state), nil) },
		Exists:       func(state acctest.Attributes) bool { return s.Status(path(state)) == http.StatusOK },
	}.Run(t, s)
}

func TestTaskOnTheServer(t *testing.T) {
	t.Parallel()
	s := testserver.InfluxDB2(t)
	p := acctest.Connect(t, s)

	t.Run("a syntax error fails the plan with its position", func(t *testing.T) {
		broken := values{"org_id": acctest.Unknown, "flux": "option task = {name: \"a\", every: 1h}\n\nfrom(bucket: \"b\") |> range(start: @)\n"}
		require.ErrorContains(t, p.Plan("task", nil, broken).Err, "`flux` does not parse, so correct it at line 3, column ")
		broken["flux"] = "option task = {name: \"a\", every: 1h}\nbuckets() |> filter(fn: (r) => r.a r.b)"
		require.ErrorContains(t, p.Plan("task", nil, broken).Err, "no operator or comma between them")
	})
	t.Run("a plan without a server refuses the options that the server refuses", func(t *testing.T) {
		offline, err := acctest.Configure(t, values{"url": "http://" + testserver.FreeAddress(t)})
		require.NoError(t, err)
		for option, want := range map[string]string{
			`{name: "a", every: 1h30m, offset: -90s, concurrency: 2, retry: 10, own: {every: 1ms}}`: "",
			`{"name": "\${a} \"b\"", every: 1mo}`:                                                   "",
			`{name: "a", every: 1y2mo3d, offset: 48h}`:                                              "",
			`{name: "a", cron: "0 0 3 29 2 *"}`:                                                     "",
			`{name: "a", cron: "@daily"}`:                                                           "",
			`{name: "a", cron: "0 3 * JAN MON-FRI"}`:                                                "",
			`{every: 1h}`:                                                                           "no name",
			`{name: "", every: 1h}`:                                                                 "no name",
			`{name: "a" + "b", every: 1h}`:                                                          "no name",
			`{name: "${1}", every: 1h}`:                                                             "no name",
			`{name: "a"}`:                                                                           "no schedule",
			`{name: "a", every: 1h, cron: "0 3 * * *"}`:                                             "both every and cron",
			`{name: "a", cron: "61 * * * *"}`:                                                       "not a cron expression",
			`{name: "a", cron: "hourly"}`:                                                           "not a cron expression",
			`{name: "a", cron: "* * *"}`:                                                            "not a cron expression",
			`{name: "a", cron: ""}`:                                                                 "not a cron expression",
			`{name: "a", cron: "0 0 0 1 1 * 2001"}`:                                                 "no time to come",
			`{name: "a", every: 500ms}`:                                                             "under a second",
			`{name: "a", every: 0s}`:                                                                "under a second",
			`{name: "a", every: 1500ms}`:                                                            "fraction of a second",
			`{name: "a", every: "1h"}`:                                                              "not a plain duration",
			`{name: "a", every: -1h}`:                                                               "not a plain duration",
			`{name: "a", every: 1w, offset: 1d}`:                                                    "hours, minutes or seconds",
			`{name: "a", every: 1h, offset: 1ms}`:                                                   "fraction of a second",
			`{name: "a", every: 1h, retry: 11}`:                                                     "from 1 to 10",
			"{name: \"a\", every: 1h}\noption task = {name: \"b\", every: 1h}":                      "twice",
		} {
			flux := "option task = " + option + "\nbuckets()"
			status, reply := s.Send(http.MethodPost, "/api/v2/tasks", object{"orgID": s.OrgID, "flux": flux})
			planned := offline.Plan("task", nil, values{"org_id": s.OrgID, "flux": flux})
			if assert.Equal(t, want == "", status == http.StatusCreated, "%s: %s", option, reply); status == http.StatusCreated {
				assert.NoError(t, planned.Err, option)
				s.Call(http.MethodDelete, "/api/v2/tasks/"+gjson.Get(reply, "id").Str, nil)
			} else {
				assert.Regexp(t, "`flux` .*"+want, planned.Err, option)
			}
		}
	})
	t.Run("the description changes alone", func(t *testing.T) {
		config := values{"org_id": s.OrgID, "flux": script("described", "every: 1h")}
		made := p.Create("task", config).OK(t)
		p.Apply("task", made.State, acctest.With(config, values{"description": "New"})).OK(t)
		assert.Equal(t, "New", s.Get("/api/v2/tasks/"+made.ID()).Get("description").Str)
		p.Delete("task", made.State).OK(t)
	})
	t.Run("a check's task is neither listed nor imported", func(t *testing.T) {
		check := s.Call(http.MethodPost, "/api/v2/checks", object{
			"orgID": s.OrgID, "name": "alive", "type": "deadman", "status": "inactive", "every": "1h", "timeSince": "1h", "staleTime": "2h", "level": "CRIT",
			"query": object{"text": `from(bucket: "first") |> range(start: -1h)`},
		})
		require.ErrorContains(t, p.Import("task", check.Get("taskID").Str).Err, "belongs to a check")
		assert.Empty(t, p.Lookup("tasks", nil).OK(t).Get("tasks").Array())
	})
	t.Run("every page of every organization is listed", func(t *testing.T) {
		orgs := []string{s.OrgID, s.CreateOrg("other")}
		var ids []any
		for i := range 110 {
			ids = append(ids, s.Call(http.MethodPost, "/api/v2/tasks", object{"orgID": orgs[i/105], "status": "inactive", "flux": script("many", "every: 1h")}).Get("id").Str)
		}
		assert.ElementsMatch(t, ids, p.Lookup("tasks", nil).OK(t).Get("tasks.#.id").Value())
	})
}
