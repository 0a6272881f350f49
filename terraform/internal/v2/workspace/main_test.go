package workspace_test

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/acctest"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/testserver"
)

func TestMain(m *testing.M) { acctest.Main(m) }

type (
	values = acctest.Values
	object = testserver.Object
)

// hcl declares the resource "it" of a kind in the server's first organization.
func hcl(s *testserver.Server, kind, body string) string {
	return fmt.Sprintf("resource \"influxdb_%s\" \"it\" {\norg_id = %q\n%s\n}\n", kind, s.OrgID, body)
}

func TestBadInputFailsAtPlan(t *testing.T) {
	t.Parallel()
	p, err := acctest.Configure(t, values{"url": "http://" + testserver.FreeAddress(t)})
	require.NoError(t, err)
	for _, c := range []struct {
		kind, want string
		config     values
	}{
		{"label", "takes an empty value to mean no property", values{"name": "l", "properties": values{"color": ""}}},
		{"task", "`flux` gives the task no name or schedule", values{"flux": "buckets()"}},
		{"secret", "`value` is needed", values{"key": "k"}},
		{"variable", "has no choices", values{"name": "v"}},
		{"variable", "`constants` conflicts with `query`", values{"name": "v", "constants": []string{"a"}, "query": "buckets()"}},
		{"variable", "start it with a letter", values{"name": "1st", "query": "buckets()"}},
		{"variable", "start it with a letter", values{"name": "", "query": "buckets()"}},
		{"variable", "keyword", values{"name": "import", "query": "buckets()"}},
		{"variable", "line 1, column 9", values{"name": "v", "arguments": `{"type" "map"}`}},
		{"variable", `whose "type" is`, values{"name": "v", "arguments": `[]`}},
		{"variable", "only strings", values{"name": "v", "arguments": `{"type": "constant", "values": [1]}`}},
		{"variable", `"language": "flux"`, values{"name": "v", "arguments": `{"type": "query", "values": {"query": "q"}}`}},
	} {
		assert.ErrorContains(t, p.Plan(c.kind, nil, acctest.With(c.config, values{"org_id": "0123456789abcdef"})).Err, c.want)
	}
	p.Plan("task", nil, values{"org_id": acctest.Unknown, "flux": script("absent server", "every: 1h")}).OK(t)
}

func TestFaultsNeitherDuplicateNorForget(t *testing.T) {
	t.Parallel()
	s := testserver.InfluxDB2(t)
	proxy := testserver.NewProxy(t, s)
	p := acctest.Connect(t, proxy.Front)
	narrow := acctest.Connect(t, s.As(s.CreateToken(s.OrgID, "read:orgs")))
	blind := acctest.Connect(t, s.As(s.CreateToken(s.OrgID, "read:buckets")))
	for _, c := range []struct {
		kind, write, path string
		config            values
	}{
		{"label", "POST", "/api/v2/labels", values{"name": "l"}},
		{"task", "POST", "/api/v2/tasks", values{"flux": script("t", "every: 1h")}},
		{"variable", "POST", "/api/v2/variables", values{"name": "v", "query": "buckets()"}},
		{"secret", "PATCH", "/api/v2/orgs/" + s.OrgID + "/secrets", values{"key": "k", "value": "hidden"}},
	} {
		config := acctest.With(c.config, values{"org_id": s.OrgID})
		proxy.Inject(testserver.On(c.write+" "+c.path, testserver.Nth(1, testserver.DropReply)))
		made := p.Create(c.kind, config).OK(t)
		assert.Len(t, s.Get(c.path+"?orgID="+s.OrgID).Get(c.kind+"s").Array(), 1, c.kind)

		proxy.Reset()
		assert.False(t, p.Plan(c.kind, p.Read(c.kind, made.State).OK(t).State, config).OK(t).Changes, c.kind)
		assert.Len(t, proxy.Requests(), 1, "reading a %s takes one request, and planning it none", c.kind)
		if c.kind != "task" {
			assert.ErrorContains(t, p.Create(c.kind, config).Err, "import influxdb_"+c.kind+".NAME "+made.ID())
		}

		assert.Error(t, narrow.Read(c.kind, made.State).Err, c.kind)
		assert.Error(t, blind.Read(c.kind, made.State).Err, c.kind)
		assert.Error(t, blind.Delete(c.kind, made.State).Err, c.kind)
		proxy.Inject(testserver.WebPage(http.StatusNotFound))
		assert.Error(t, p.Read(c.kind, made.State).Err, c.kind)

		proxy.Reset()
		p.Delete(c.kind, made.State).OK(t)
		p.Delete(c.kind, made.State).OK(t)
		assert.Nil(t, p.Read(c.kind, made.State).OK(t).State, c.kind)
		if c.kind == "task" || c.kind == "variable" {
			assert.ErrorContains(t, p.Create(c.kind, acctest.With(config, values{"label_ids": []string{"0123456789abcdef"}})).Err, "`label_ids` names")
		}
		assert.Empty(t, s.Get(c.path+"?orgID="+s.OrgID).Get(c.kind+"s").Array(), c.kind)
	}
}
