package dashboards_test

import (
	_ "embed"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-testing/helper/resource"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/acctest"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/testserver"
)

func TestMain(m *testing.M) { acctest.Main(m) }

type values = acctest.Values

//go:embed testdata/graph.json
var graph string

func cell(name string, x int, view string) values {
	return values{"name": name, "x": x, "width": 4, "height": 3, "view": view}
}

func note(text string) string { return fmt.Sprintf(`{"type":"markdown","note":%q}`, text) }

func held(s *testserver.Server, id string) gjson.Result {
	return s.Get("/api/v2/dashboards/" + id + "?include=properties")
}

func TestDashboardLifecycle(t *testing.T) {
	t.Parallel()
	s := testserver.InfluxDB2(t)
	config := func(body string) string {
		return fmt.Sprintf("resource \"influxdb_dashboard\" \"it\" {\norg_id = %q\n%s\n}\n", s.OrgID, body)
	}
	holds := func(want string) func(acctest.Attributes) {
		return func(state acctest.Attributes) {
			assert.JSONEq(t, want, held(s, state["id"]).Get("[name,description,labels.#.name,cells.#.[name,x,y,w,h,properties.note]]").Raw)
		}
	}
	const hello = `{name = "Hello", x = 8, y = 1, width = 4, height = 2, view = jsonencode({type = "markdown", note = "Hi"})}`
	acctest.Lifecycle{
		Address: "influxdb_dashboard.it",
		Stages: []acctest.Stage{{
			Config: config(fmt.Sprintf("name = \"Plant\"\ndescription = \"Hall 1\"\nlabel_ids = [%q]\ncells = [{name = \"Graph\", width = 8, height = 4, view = %q}, %s]",
				s.CreateLabel(s.OrgID, "plant"), graph, hello)) + `data "influxdb_dashboard" "it" { id = influxdb_dashboard.it.id }`,
			Check: holds(`["Plant","Hall 1",["plant"],[["Graph",0,0,8,4,"Température"],["Hello",8,1,4,2,"Hi"]]]`),
			Also:  []resource.TestCheckFunc{resource.TestCheckResourceAttr("data.influxdb_dashboard.it", "cells.1.name", "Hello")},
		}, {
			Config: config("name = \"Factory\"\ncells = [{width = 1, height = 1}, " + hello + "]"),
			Check:  holds(`["Factory","",[],[[0,0,1,1],["Hello",8,1,4,2,"Hi"]]]`),
		}},
		DeleteByHand: func(state acctest.Attributes) { s.Call(http.MethodDelete, "/api/v2/dashboards/"+state["id"], nil) },
		Exists: func(state acctest.Attributes) bool {
			return s.Status("/api/v2/dashboards/"+state["id"]) == http.StatusOK
		},
	}.Run(t, s)
}

func TestDashboardRefusesBadViewsAtPlan(t *testing.T) {
	t.Parallel()
	p, err := acctest.Configure(t, values{"url": "http://" + testserver.FreeAddress(t)})
	require.NoError(t, err)
	for want, view := range map[string]string{
		"line 2, column 14":                    "{\n\"type\": \"xy\",}",
		`the type "pie" is not`:                `{"type":"pie"}`,
		`give only its "properties"`:           `{"name":"a","properties":{"type":"xy"}}`,
		`a JSON object with a "type"`:          `[]`,
		"older web UI":                         `{"meta":{"type":"dashboard"},"content":{"data":{},"included":[]}}`,
		"decimalPlaces.digits must be a whole": `{"type":"gauge","decimalPlaces":{"digits":2.5}}`,
		"colors.value must be a number":        `{"type":"gauge","colors":[{"value":"high"}]}`,
		`its "shape" must be`:                  `{"type":"xy","shape":"round"}`,
		"above the limit of 16 MiB":            note(strings.Repeat("x", 16<<20)),
	} {
		assert.ErrorContains(t, p.Plan("dashboard", nil, values{"org_id": "0123456789abcdef", "name": "d", "cells": []values{cell("a", 0, view)}}).Err, want)
	}
}

func TestDashboardCells(t *testing.T) {
	t.Parallel()
	s := testserver.InfluxDB2(t)
	proxy := testserver.NewProxy(t, s)
	p := acctest.Connect(t, proxy.Front)
	with := func(cells ...values) values { return values{"org_id": s.OrgID, "name": "d", "cells": cells} }
	a, b, c := cell("a", 0, graph), cell("b", 4, note("b")), cell("c", 8, note("c"))
	create := func(t *testing.T) (made acctest.Result, ids []string) {
		proxy.Reset()
		made = p.Create("dashboard", with(a, b, c)).OK(t)
		assert.Empty(t, made.Warnings)
		for _, id := range held(s, made.ID()).Get("cells.#.id").Array() {
			ids = append(ids, id.Str)
		}
		return made, ids
	}
	cellPath := func(made acctest.Result, id string) string { return "/api/v2/dashboards/" + made.ID() + "/cells/" + id }

	t.Run("views are stored, and what the server adds is no change", func(t *testing.T) {
		made, _ := create(t)
		assert.JSONEq(t, `["xy","Degrees",0.5,"from(bucket: \"signals\")\n  |> range(start: -1h)",0]`,
			held(s, made.ID()).Get("cells.0.properties.[type,axes.y.label,legendOpacity,queries.0.text,xTotalTicks]").Raw)
		assert.Equal(t, made.State, p.Read("dashboard", made.State).OK(t).State)
		proxy.Reset()
		for _, saved := range []string{graph, "\ufeff" + strings.ReplaceAll(graph, "\n", "\r\n"), gjson.Get(graph, `@pretty:{"sortKeys":true,"indent":"\t"}`).Raw} {
			assert.False(t, p.Plan("dashboard", made.State, with(cell("a", 0, saved), b, c)).OK(t).Changes)
		}
		assert.Empty(t, proxy.Requests())
	})
	t.Run("renaming the dashboard or a cell keeps the views", func(t *testing.T) {
		made, ids := create(t)
		p.Apply("dashboard", made.State, acctest.With(with(cell("new", 0, graph), b, c), values{"name": "other"})).OK(t)
		assert.JSONEq(t, fmt.Sprintf(`[[%q,"new","xy"],[%q,"b","markdown"],[%q,"c","markdown"]]`, ids[0], ids[1], ids[2]),
			held(s, made.ID()).Get("cells.#.[id,name,properties.type]").Raw)
	})
	t.Run("editing one cell writes only that one", func(t *testing.T) {
		made, ids := create(t)
		proxy.Reset()
		p.Apply("dashboard", made.State, with(a, cell("b", 4, `{"type":"markdown"}`), c)).OK(t)
		assert.Equal(t, []string{"GET /api/v2/dashboards/" + made.ID(), "PATCH " + cellPath(made, ids[1]) + "/view"}, proxy.Requests())
		assert.JSONEq(t, `["Température","","c"]`, held(s, made.ID()).Get("cells.#.properties.note").Raw, "a dropped key is cleared")
	})
	t.Run("inserting, moving and removing keep the other IDs", func(t *testing.T) {
		made, ids := create(t)
		config := with(cell("first", 12, note("first")), cell("c", 0, note("c")), cell("a", 8, graph))
		updated := p.Apply("dashboard", made.State, config).OK(t)
		now := held(s, made.ID())
		assert.JSONEq(t, `[["first",12,"first"],["c",0,"c"],["a",8,"Température"]]`, now.Get("cells.#.[name,x,properties.note]").Raw)
		assert.Equal(t, []string{ids[2], ids[0]}, []string{now.Get("cells.1.id").Str, now.Get("cells.2.id").Str})
		assert.False(t, p.Plan("dashboard", p.Read("dashboard", updated.State).OK(t).State, config).OK(t).Changes)
	})
	t.Run("hand edits show and are undone", func(t *testing.T) {
		made, ids := create(t)
		const shown = "cells.#.[name,x,properties]"
		before, state := held(s, made.ID()).Get(shown).Raw, made.State
		editGraph := func(old, edited string) func() {
			return func() {
				s.Call(http.MethodPatch, cellPath(made, ids[0])+"/view", `{"properties":`+strings.Replace(graph, old, edited, 1)+`}`)
			}
		}
		editGraph(`"geom"`, `"timeFormat":"HH:mm","geom"`)()
		assert.False(t, p.Plan("dashboard", p.Read("dashboard", state).OK(t).State, with(a, b, c)).OK(t).Changes, "a key that is not configured")
		for i, edit := range []func(){
			editGraph("-1h", "-2h"),
			editGraph(`"show": true`, `"show": false`),
			editGraph(`"colors": []`, `"colors": [{"hex":"#ffffff"}]`),
			func() { s.Call(http.MethodPatch, cellPath(made, ids[1])+"/view", `{"name":"b"}`) },
			func() { s.Call(http.MethodPatch, cellPath(made, ids[1]), `{"x":1}`) },
			func() { s.Call(http.MethodPost, "/api/v2/dashboards/"+made.ID()+"/cells", `{"w":1,"h":1}`) },
			func() { s.Call(http.MethodDelete, cellPath(made, ids[1]), nil) },
		} {
			edit()
			repaired := p.Apply("dashboard", p.Read("dashboard", state).OK(t).State, with(a, b, c)).OK(t)
			assert.True(t, repaired.Changes, "edit %d", i)
			assert.JSONEq(t, before, held(s, made.ID()).Get(shown).Raw, "edit %d", i)
			state = repaired.State
		}
	})
	t.Run("cells that were never given are left alone", func(t *testing.T) {
		config := values{"org_id": s.OrgID, "name": "by hand"}
		made := p.Create("dashboard", config).OK(t)
		s.Call(http.MethodPost, "/api/v2/dashboards/"+made.ID()+"/cells", `{"w":1,"h":1}`)
		p.Apply("dashboard", p.Read("dashboard", made.State).OK(t).State, acctest.With(config, values{"description": "d"})).OK(t)
		assert.EqualValues(t, 1, held(s, made.ID()).Get("cells.#").Int())
	})
	t.Run("a label deleted by hand leaves the state", func(t *testing.T) {
		label := s.CreateLabel(s.OrgID, "short-lived")
		made := p.Create("dashboard", acctest.With(with(b), values{"label_ids": []string{label}})).OK(t)
		s.Call(http.MethodDelete, "/api/v2/labels/"+label, nil)
		assert.JSONEq(t, "[]", p.Read("dashboard", made.State).OK(t).Get("label_ids").Raw)
	})
	t.Run("an unknown key warns and is no lasting change", func(t *testing.T) {
		config := with(cell("a", 0, `{"type":"markdown","notes":"typo"}`))
		made := p.Create("dashboard", config).OK(t)
		assert.Contains(t, made.Warnings, "the server does not keep notes")
		assert.False(t, p.Plan("dashboard", p.Read("dashboard", made.State).OK(t).State, config).OK(t).Changes)
	})
	t.Run("a number arrives in whichever form it is given", func(t *testing.T) {
		with := func(whole, rest string) values {
			return with(cell("a", 0, `{"type":"line-plus-single-stat","decimalPlaces":{"digits":`+whole+`},"xTotalTicks":`+whole+`,`+rest+`}`))
		}
		const loose, strict = `"colors":[{"value":"0.5"}],"axes":{"y":{"base":10,"bounds":[0,100]}}`, `"colors":[{"value":0.5}],"axes":{"y":{"base":"10","bounds":["0","100"]}}`
		for _, whole := range []string{`2.0`, `"2"`, `2e0`} {
			made := p.Create("dashboard", with(whole, loose)).OK(t)
			assert.JSONEq(t, `[2,2,0.5,"10",["0","100"]]`, held(s, made.ID()).Get("cells.0.properties.[decimalPlaces.digits,xTotalTicks,colors.0.value,axes.y.base,axes.y.bounds]").Raw)
			assert.Equal(t, made.State, p.Read("dashboard", made.State).OK(t).State)
			assert.False(t, p.Plan("dashboard", made.State, with(`2`, strict)).OK(t).Changes)
		}
		require.ErrorContains(t, p.Create("dashboard", with(`2`, `"shadeBelow":"yes"`)).Err, "has a JSON string as shadeBelow: give true or false")
	})
	t.Run("a view that the server ignores or refuses leaves nothing", func(t *testing.T) {
		made, _ := create(t)
		before := s.Get("/api/v2/dashboards?orgID=" + s.OrgID).Get("dashboards.#.cells.#.id").Raw
		for _, view := range []string{`{"type":"simple-table"}`, `{"type":"xy","queries":"text"}`} {
			config := with(cell("bad", 20, view))
			err := p.Create("dashboard", config).Err
			require.ErrorContains(t, err, "`cells` fails at index 0 (\"bad\")")
			require.ErrorContains(t, err, "nothing was left behind")
			require.Error(t, p.Apply("dashboard", made.State, config).Err)
		}
		require.ErrorContains(t, p.Create("dashboard", values{"org_id": "0123456789abcdef", "name": "d"}).Err, "does not exist on this server")
		assert.JSONEq(t, before, s.Get("/api/v2/dashboards?orgID="+s.OrgID).Get("dashboards.#.cells.#.id").Raw)
	})
	t.Run("lost replies double nothing", func(t *testing.T) {
		proxy.Inject(testserver.On("POST /api/v2/dashboards", testserver.DropReply))
		made := p.Create("dashboard", acctest.With(with(b, c), values{"name": "lost"})).OK(t)
		assert.JSONEq(t, `["b","c"]`, held(s, made.ID()).Get("cells.#.properties.note").Raw)
		assert.Len(t, s.Get("/api/v2/dashboards?orgID="+s.OrgID).Get(`dashboards.#(name=="lost")#`).Array(), 1)
	})
	t.Run("imported code changes nothing, and rebuilds the same views", func(t *testing.T) {
		made, _ := create(t)
		imported := p.Import("dashboard", made.ID()).OK(t)
		generated := acctest.With(imported.State, values{"id": nil})
		assert.False(t, p.Plan("dashboard", p.Read("dashboard", imported.State).OK(t).State, generated).OK(t).Changes)
		const shown = "cells.#.[name,x,properties.[type,axes,queries,note,staticLegend]]"
		assert.JSONEq(t, held(s, made.ID()).Get(shown).Raw, held(s, p.Create("dashboard", generated).OK(t).ID()).Get(shown).Raw)
	})
}

func TestDashboardLookups(t *testing.T) {
	t.Parallel()
	s := testserver.InfluxDB2(t)
	p := acctest.Connect(t, s)
	other := s.CreateOrg("other")
	for i := range 100 {
		s.Call(http.MethodPost, "/api/v2/dashboards", values{"orgID": s.OrgID, "name": fmt.Sprint(i)})
	}
	made := p.Create("dashboard", values{"org_id": other, "name": "7", "cells": []values{cell("a", 0, note("a"))}}).OK(t)

	all := p.Lookup("dashboards", nil).OK(t).Get("dashboards.#.id").Array()
	assert.Len(t, all, 101)
	assert.True(t, slices.ContainsFunc(all, func(id gjson.Result) bool { return id.Str == made.ID() }))
	require.ErrorContains(t, p.Lookup("dashboard", values{"name": "7"}).Err, "2 objects")
	assert.JSONEq(t, note("a"), p.Lookup("dashboard", values{"name": "7", "org_id": other}).OK(t).Get("cells.0.view").Str)
	require.ErrorContains(t, acctest.Connect(t, s.As(s.CreateToken(s.OrgID, "read:orgs"))).Read("dashboard", made.State).Err, "401")
}
