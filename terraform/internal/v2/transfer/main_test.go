package transfer_test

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

type values = acctest.Values

const (
	telegrafs    = "/api/v2/telegrafs/"
	scrapers     = "/api/v2/scrapers/"
	remotes      = "/api/v2/remotes/"
	replications = "/api/v2/replications/"

	telegraf = "telegraf_config"
	remote   = "remote_connection"

	someID = "0123456789abcdef"
)

var with = acctest.With

// oneOfEach creates an object of every kind, and returns their configurations and states by kind.
func oneOfEach(t *testing.T, p *acctest.Direct, orgID, bucketID, url string) (map[string]values, map[string]acctest.Result) {
	t.Helper()
	configs := map[string]values{
		telegraf:      {"config": "[agent] # private\n"},
		"scraper":     {"url": url, "bucket_id": bucketID},
		remote:        {"url": url, "token": "private"},
		"replication": {"local_bucket_id": bucketID, "remote_bucket_name": "far"},
	}
	made := map[string]acctest.Result{}
	for _, kind := range []string{telegraf, "scraper", remote, "replication"} {
		configs[kind]["org_id"], configs[kind]["name"] = orgID, "it"
		if kind == "replication" {
			configs[kind]["remote_id"] = made[remote].ID()
		}
		made[kind] = p.Create(kind, configs[kind]).OK(t)
	}
	return configs, made
}

func TestEveryKind(t *testing.T) {
	t.Parallel()
	far, s := testserver.Listen(t, ""), testserver.InfluxDB2(t)
	proxy := testserver.NewProxy(t, s)
	p := acctest.Connect(t, proxy.Front)
	paths := map[string]string{telegraf: telegrafs, "scraper": scrapers, remote: remotes, "replication": replications}
	org := p.Create("organization", values{"name": "brief", "force_destroy": true}).OK(t)
	configs, kept := oneOfEach(t, p, s.OrgID, s.BucketID, far.URL)
	// Every reply to these creates is lost.
	proxy.Inject(testserver.When(func(r *testserver.Request) bool { return r.Method == http.MethodPost }, testserver.DropReply))
	_, doomed := oneOfEach(t, p, org.ID(), s.CreateBucket(org.ID(), "b"), far.URL)

	for kind, path := range paths {
		t.Run(kind, func(t *testing.T) {
			proxy.Reset()
			assert.False(t, p.Plan(kind, p.Read(kind, kept[kind].State).OK(t).State, configs[kind]).OK(t).Changes)
			p.Apply(kind, kept[kind].State, with(configs[kind], values{"name": "renamed"})).OK(t)
			assert.Len(t, proxy.Requests(), 2, "one request to read, none to plan, one to update")

			all := p.Lookup(kind+"s", nil).OK(t)
			assert.ElementsMatch(t, []any{kept[kind].ID(), doomed[kind].ID()}, all.Get(kind+"s.#.id").Value())
			assert.NotContains(t, fmt.Sprint(all.State), "private")
			assert.Equal(t, doomed[kind].ID(), p.Lookup(kind, values{"name": "it"}).OK(t).ID())

			require.ErrorContains(t, acctest.Connect(t, s.As(s.CreateToken(s.OrgID, "read:orgs"))).Read(kind, kept[kind].State).Err, "401", "forbidden is not gone")

			if kind != telegraf {
				proxy.Inject(testserver.On("GET /ping", testserver.Answer(http.StatusNoContent, "", "X-Influxdb-Build", "Cloud")))
				require.ErrorContains(t, acctest.Connect(t, proxy.Front).Plan(kind, nil, configs[kind]).Err, "only the open-source InfluxDB 2")
			}
			assert.Equal(t, http.StatusOK, s.Status(path+doomed[kind].ID()))
		})
	}
	proxy.Reset()
	p.Delete("organization", org.State).OK(t)
	for kind, path := range paths {
		assert.Equal(t, []int{http.StatusOK, http.StatusNotFound}, []int{s.Status(path + kept[kind].ID()), s.Status(path + doomed[kind].ID())}, kind)
		p.Delete(kind, doomed[kind].State).OK(t)
	}
}

// holds is a stage's Check of some fields of the object on the server.
func holds(s *testserver.Server, path, fields, want string) func(acctest.Attributes) {
	return func(state acctest.Attributes) { assert.JSONEq(s.T, want, s.Get(path+state["id"]).Get(fields).Raw) }
}
