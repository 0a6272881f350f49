package workspace_test

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/hashicorp/terraform-plugin-testing/helper/resource"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/acctest"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/testserver"
)

func TestVariableLifecycle(t *testing.T) {
	t.Parallel()
	s := testserver.InfluxDB2(t)
	label := s.CreateLabel(s.OrgID, "plant")
	path := func(state acctest.Attributes) string { return "/api/v2/variables/" + state["id"] }
	holds := func(want string) func(acctest.Attributes) {
		return func(state acctest.Attributes) {
			assert.JSONEq(t, want, s.Get(path(state)).Get("[name,description,selected,arguments,labels.#.name]").Raw)
			assert.NotEmpty(t, state["created_at"])
		}
	}
	acctest.Lifecycle{
		Address: "influxdb_variable.it",
		Stages: []acctest.Stage{{
			Config: hcl(s, "variable", fmt.Sprintf("name = \"site\"\ndescription = \"Site\"\nselected = [\"a\"]\nlabel_ids = [%q]\n", label)+
				`arguments = jsonencode({values = ["b", "a"], type = "constant"})`) + `data "influxdb_variable" "it" { id = influxdb_variable.it.id }`,
			Check: holds(`["site","Site",["a"],{"type":"constant","values":["b","a"]},["plant"]]`),
			Also: []resource.TestCheckFunc{
				resource.TestCheckResourceAttr("data.influxdb_variable.it", "arguments", `{"type":"constant","values":["b","a"]}`),
				resource.TestCheckResourceAttr("data.influxdb_variable.it", "constants.0", "b"),
			},
		}, {
			Config: hcl(s, "variable", "name = \"place\"\nmap = {North = \"n\"}"),
			Check:  holds(`["place","",null,{"type":"map","values":{"North":"n"}},[]]`),
		}},
		DeleteByHand: func(state acctest.Attributes) { s.Call(http.MethodDelete, path(state), nil) },
		Exists:       func(state acctest.Attributes) bool { return s.Status(path(state)) == http.StatusOK },
	}.Run(t, s)
}

func TestVariableForms(t *testing.T) {
	t.Parallel()
	s := testserver.InfluxDB2(t)
	p := acctest.Connect(t, s)
	const influxQL = `{"type":"query","values":{"language":"influxql","query":"SHOW DATABASES"}}`
	for name, c := range map[string]struct {
		form             values
		stored, imported string
	}{
		"fixed":    {values{"constants": []string{"b", "a"}}, `{"type":"constant","values":["b","a"]}`, "constants"},
		"none":     {values{"constants": []string{}, "selected": []string{}}, `{"type":"constant","values":[]}`, "arguments"},
		"flux":     {values{"query": "buckets() |> limit(n: 1)"}, `{"type":"query","values":{"language":"flux","query":"buckets() |> limit(n: 1)"}}`, "query"},
		"influxql": {values{"arguments": "\ufeff " + influxQL + "\r\n"}, influxQL, "arguments"},
	} {
		base := values{"org_id": s.OrgID, "name": name}
		config := acctest.With(base, c.form)
		made := p.Create("variable", config).OK(t)
		path := "/api/v2/variables/" + made.ID()
		assert.JSONEq(t, c.stored, s.Get(path).Get("arguments").Raw)
		assert.False(t, p.Plan("variable", p.Read("variable", made.State).OK(t).State, config).OK(t).Changes, name)

		imported := p.Import("variable", made.ID()).OK(t)
		assert.False(t, p.Plan("variable", imported.State, acctest.With(base, values{c.imported: imported.State[c.imported]})).OK(t).Changes, name)

		s.Call(http.MethodPut, path, object{"orgID": s.OrgID, "name": name, "arguments": object{"type": "map", "values": object{"by": "hand"}}})
		restored := p.Apply("variable", p.Read("variable", made.State).OK(t).State, config).OK(t)
		assert.JSONEq(t, c.stored, s.Get(path).Get("arguments").Raw)
		if name == "influxql" {
			respelled := `{"values": {"query": "SHOW DATABASES", "language": "influxql"}, "type": "query"}`
			assert.False(t, p.Plan("variable", restored.State, acctest.With(base, values{"arguments": respelled})).OK(t).Changes)
		}
	}
	other := s.CreateOrg("other")
	p.Create("variable", values{"org_id": other, "name": "flux", "query": "buckets()"}).OK(t)
	require.ErrorContains(t, p.Lookup("variable", values{"name": "flux"}).Err, "2 objects")
	assert.Equal(t, "buckets()", p.Lookup("variable", values{"name": "flux", "org_id": other}).OK(t).Get("query").Str)
	assert.EqualValues(t, 5, p.Lookup("variables", nil).OK(t).Get("variables.#").Int())
}
