package v1_test

import (
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/acctest"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/testserver"
)

// saying picks the requests whose statement holds the words.
func saying(words string) func(*testserver.Request) bool {
	return func(r *testserver.Request) bool {
		return strings.Contains(string(r.Content), words) || strings.Contains(string(r.Content), url.QueryEscape(words))
	}
}

func createAll(t *testing.T, p *acctest.Direct) (examples []example, made []acctest.Result) {
	t.Helper()
	examples = oneOfEach(t)
	for _, e := range examples {
		made = append(made, p.Create(e.kind, e.config).OK(t))
	}
	return examples, made
}

func TestExistingObjectsAreImportedNotAdopted(t *testing.T) {
	// With this limit, a listing that is not read in chunks ends after its first row.
	onEachVersion(t, func(t *testing.T, s *testserver.Server) {
		s.InfluxQL("CREATE DATABASE earlier")
		p := acctest.Connect(t, s)
		examples, _ := createAll(t, p)
		for _, e := range examples {
			require.ErrorContains(t, p.Create(e.kind, e.config).Err, fmt.Sprintf("terraform import influxdb_%s.NAME %s", e.kind, e.id))

			imported := p.Import(e.kind, e.id).OK(t)
			generated := maps.Clone(imported.State)
			delete(generated, "id")
			delete(generated, "stored_query")
			assert.False(t, p.Plan(e.kind, imported.State, generated).OK(t).Changes, e.kind)

			listed := p.Lookup("v1_"+e.plural, nil).OK(t).Get(fmt.Sprintf("%s.#(id==%q)", e.plural, e.id))
			require.True(t, listed.Exists(), e.kind)
			arguments := values{}
			for name, value := range listed.Map() {
				assert.Equal(t, imported.Get(name).Raw, value.Raw, "%s of %s", name, e.kind)
				if slices.Contains([]string{"user", "database", "name"}, name) {
					arguments[name] = value.Str
				}
			}
			assert.Equal(t, e.id, p.Lookup(e.kind, arguments).OK(t).ID())
			assert.Nil(t, p.Import(e.kind, e.id+"x").OK(t).State)
		}
		require.ErrorContains(t, p.Import(policyKind, "week").Err, "database/name")
		assert.JSONEq(t, `["autogen","week"]`, p.Lookup("v1_retention_policies", values{"database": "plant"}).OK(t).Get("retention_policies.#.name").Raw)
	}, "INFLUXDB_HTTP_MAX_ROW_LIMIT=1")
}

func TestTwoResourcesCannotShareAnObject(t *testing.T) {
	onEachVersion(t, func(t *testing.T, s *testserver.Server) {
		p := acctest.Connect(t, s)
		for _, e := range oneOfEach(t) {
			var errs [2]error
			var both sync.WaitGroup
			for i := range errs {
				both.Go(func() { errs[i] = p.Create(e.kind, e.config).Err })
			}
			both.Wait()
			assert.NotEqual(t, errs[0] == nil, errs[1] == nil, "%s: %v", e.kind, errs)
		}
	}, testserver.NoAuthentication)
}

func TestOnlyTheServerDeclaresAnObjectGone(t *testing.T) {
	onEachVersion(t, func(t *testing.T, s *testserver.Server) {
		examples, made := createAll(t, acctest.Connect(t, s))
		s.InfluxQL("CREATE USER outsider WITH PASSWORD 'Outsider-1'")
		outsider, proxy := s.AsUser("outsider", "Outsider-1"), testserver.NewProxy(t, s)
		everyReadFails := func(through *testserver.Server, want string) {
			p := acctest.Connect(t, through)
			for i, e := range examples {
				assert.ErrorContains(t, p.Read(e.kind, made[i].State).Err, want, e.kind)
			}
		}
		everyReadFails(outsider, "takes an administrator")
		everyReadFails(s.AsUser(s.Username, "wrong"), "check `username` and `password`")
		everyReadFails(s.As("a-token-of-influxdb-2"), "InfluxDB 1 has no API tokens")
		for want, fault := range map[string]testserver.Fault{
			"Not Found: a web page":  testserver.WebPage(http.StatusNotFound),
			"200 OK: a web page":     testserver.WebPage(http.StatusOK),
			"not a complete answer":  testserver.Answer(http.StatusOK, `{"results":[{"statement_id":0,"partial":true}]}`),
			"answered: query killed": testserver.Answer(http.StatusOK, `{"results":[{"statement_id":0,"error":"query killed"}]}`),
		} {
			proxy.Inject(testserver.On("POST /query", fault))
			everyReadFails(proxy.Front, want)
		}
		assert.Contains(t, acctest.Connect(t, outsider).Lookup("v1_databases", nil).OK(t).Warnings, "not an administrator")

		s.InfluxQL("DROP DATABASE plant", "DROP USER grafana")
		for i, e := range examples {
			assert.Nil(t, refresh(t, s, e.kind, made[i]).State, e.kind)
			acctest.Connect(t, s).Delete(e.kind, made[i].State).OK(t)
		}
	})
}

func TestFirstReplyToEachStatementIsLost(t *testing.T) {
	onEachVersion(t, func(t *testing.T, s *testserver.Server) {
		proxy := testserver.NewProxy(t, s)
		var answered sync.Map
		proxy.Inject(testserver.When(func(r *testserver.Request) bool {
			_, repeated := answered.LoadOrStore(string(r.Content), true)
			return !repeated
		}, testserver.DropReply))
		p := acctest.Connect(t, proxy.Front)
		examples, made := createAll(t, p)
		for i, e := range slices.Backward(examples) {
			assert.Equal(t, made[i].State, refresh(t, s, e.kind, made[i]).State)
			p.Delete(e.kind, made[i].State).OK(t)
			assert.Nil(t, refresh(t, s, e.kind, made[i]).State)
		}
		assert.Empty(t, databases(s))
		assert.Equal(t, []string{"admin true"}, users(s))
	})
}

func TestRequestCounts(t *testing.T) {
	t.Parallel()
	s := testserver.InfluxDB1(t)
	examples, made := createAll(t, acctest.Connect(t, s))
	proxy := testserver.NewProxy(t, s)
	p := acctest.Connect(t, proxy.Front)
	for i, e := range examples {
		assert.False(t, p.Plan(e.kind, made[i].State, e.config).OK(t).Changes)
	}
	assert.Empty(t, proxy.Requests(), "planning what is unchanged")

	const many = 40
	for i := range many {
		s.InfluxQL(fmt.Sprintf("CREATE CONTINUOUS QUERY q%d ON plant BEGIN %s END", i, hourlyStored))
	}
	run := p.Run()
	for i := range many {
		assert.NotNil(t, run.Read(queryKind, values{"id": fmt.Sprint("plant/q", i)}).OK(t).State)
	}
	// A listing serves for some seconds, so a starved machine may need a few.
	assert.Less(t, proxy.Count("POST /query"), many/4)

	s.InfluxQL("CREATE CONTINUOUS QUERY late ON plant BEGIN " + hourlyStored + " END")
	assert.NotNil(t, run.Read(queryKind, values{"id": "plant/late"}).OK(t).State, "an earlier listing never declares an object gone")
	s.InfluxQL("DROP CONTINUOUS QUERY late ON plant")
	p.Create(queryKind, values{"database": "plant", "name": "late", "query": hourly}).OK(t)
}

func TestWrongGeneration(t *testing.T) {
	t.Parallel()
	t.Run("InfluxDB 2 for these resources", func(t *testing.T) {
		t.Parallel()
		p := acctest.Connect(t, testserver.InfluxDB2(t))
		for _, e := range oneOfEach(t) {
			for _, result := range []acctest.Result{p.Plan(e.kind, nil, e.config), p.Import(e.kind, e.id), p.Lookup("v1_"+e.plural, nil)} {
				assert.Regexp(t, "needs InfluxDB 1, but `url` names InfluxDB 2.*`influxdb_bucket`", result.Err)
			}
		}
	})
	t.Run("InfluxDB 1 for buckets", func(t *testing.T) {
		onEachVersion(t, func(t *testing.T, s *testserver.Server) {
			s.InfluxQL("CREATE DATABASE plant")
			const id = "0123456789abcdef"
			// 1.12 takes the first form of credentials on its imitation of the bucket API.
			for _, credentials := range []*testserver.Server{s.As(s.Username + ":" + s.Password), s} {
				p := acctest.Connect(t, credentials)
				for _, result := range []acctest.Result{
					p.Create("bucket", values{"org_id": id, "name": "other/week"}),
					p.Create("bucket", values{"org_id": id, "name": "other"}),
					p.Create("organization", values{"name": "other"}),
					p.Lookup("buckets", nil),
					p.Lookup("bucket", values{"org_id": id, "name": "plant/autogen"}),
					p.Import("bucket", "plant/autogen"),
					p.Read("bucket", values{"id": id}),
					p.Delete("bucket", values{"id": id, "org_id": id, "name": "plant/autogen", "force_destroy": true}),
				} {
					assert.Regexp(t, "needs InfluxDB 2, but `url` names InfluxDB 1.*`influxdb_v1_database`", result.Err)
				}
			}
			assert.Equal(t, []string{"plant"}, databases(s))
			assert.Equal(t, []string{"autogen"}, s.Rows("SHOW RETENTION POLICIES ON plant", "name"))
		})
	})
}
