package workspace_test

import (
	"net/http"
	"testing"

	"github.com/hashicorp/terraform-plugin-testing/helper/resource"
	"github.com/stretchr/testify/assert"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/acctest"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/testserver"
)

func TestLabelLifecycle(t *testing.T) {
	t.Parallel()
	s := testserver.InfluxDB2(t)
	path := func(state acctest.Attributes) string { return "/api/v2/labels/" + state["id"] }
	holds := func(want string) func(acctest.Attributes) {
		return func(state acctest.Attributes) {
			assert.JSONEq(t, want, s.Get(path(state)).Get("label.[name,properties]").Raw)
		}
	}
	acctest.Lifecycle{
		Address: "influxdb_label.it",
		Stages: []acctest.Stage{{
			Config: hcl(s, "label", "name = \" plant \"\nproperties = {color = \"red\", site = \"a\"}") + `data "influxdb_label" "it" { id = influxdb_label.it.id }`,
			Check:  holds(`["plant",{"color":"red","site":"a"}]`),
			Also:   []resource.TestCheckFunc{resource.TestCheckResourceAttr("data.influxdb_label.it", "properties.site", "a")},
		}, {
			Config: hcl(s, "label", `name = "works"`),
			Check:  holds(`["works"]`),
		}},
		DeleteByHand: func(state acctest.Attributes) { s.Call(http.MethodDelete, path(state), nil) },
		Exists:       func(state acctest.Attributes) bool { return s.Status(path(state)) == http.StatusOK },
	}.Run(t, s)
}

func TestLabelMadeInTheWebUI(t *testing.T) {
	t.Parallel()
	s := testserver.InfluxDB2(t)
	p := acctest.Connect(t, s)
	id := s.Call(http.MethodPost, "/api/v2/labels", object{"orgID": s.OrgID, "name": "ui", "properties": object{"color": "red", "description": ""}}).Get("label.id").Str
	imported := p.Import("label", id).OK(t)
	config := values{"org_id": s.OrgID, "name": "ui", "properties": values{"color": "red"}}
	assert.False(t, p.Plan("label", imported.State, config).OK(t).Changes)
	assert.ErrorContains(t, p.Create("label", values{"org_id": s.OrgID, "name": "UI "}).Err, id)

	s.Call(http.MethodPatch, "/api/v2/labels/"+id, object{"properties": object{"unseen": "x"}})
	p.Apply("label", imported.State, acctest.With(config, values{"properties": values{"color": "blue"}})).OK(t)
	assert.JSONEq(t, `{"color":"blue"}`, s.Get("/api/v2/labels/"+id).Get("label.properties").Raw)

	s.CreateLabel(s.CreateOrg("other"), "ui")
	assert.EqualValues(t, 2, p.Lookup("labels", nil).OK(t).Get("labels.#").Int())
}
