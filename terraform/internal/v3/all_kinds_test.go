package v3_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/acctest"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/testserver"
)

// named holds a configuration, for a furnished server, of each kind that the server can find by name.
var named = map[string]values{
	"v3_database":             {"name": "t", "retention": "7d"},
	"v3_token":                {"name": "t", "expiry": "7d"},
	"v3_table":                {"database": "plant", "name": "t", "tags": []string{"b", "a"}, "fields": values{"v": "bool"}},
	"v3_last_value_cache":     {"database": "plant", "table": "cpu", "name": "t"},
	"v3_distinct_value_cache": {"database": "plant", "table": "cpu", "name": "t", "columns": []string{"host"}},
	"v3_trigger":              goodTrigger,
}

func eachKind(t *testing.T, test func(t *testing.T, kind string, config values, s server, proxy *testserver.Proxy, p *acctest.Direct)) {
	t.Parallel()
	for kind, config := range named {
		t.Run(kind, func(t *testing.T) {
			t.Parallel()
			s := furnished(t)
			proxy := testserver.NewProxy(t, s.Server)
			test(t, kind, config, s, proxy, acctest.Connect(t, proxy.Front))
		})
	}
}

func TestLostRepliesMakeOneObjectAndClaimNoOther(t *testing.T) {
	eachKind(t, func(t *testing.T, kind string, config values, s server, proxy *testserver.Proxy, p *acctest.Direct) {
		for _, fault := range []testserver.Fault{testserver.DropReply, testserver.DropRequest} {
			proxy.Inject(testserver.On("POST /api/v3/configure", testserver.Nth(1, fault)))
			made := p.Create(kind, config).OK(t)
			settled(t, p, kind, made.State, config)
			if kind == "v3_token" {
				assert.True(t, s.accepts(made.Get("token").Str))
			}

			proxy.Inject(testserver.On("POST /api/v3/configure", fault))
			require.ErrorContains(t, p.Create(kind, config).Err, fmt.Sprintf("terraform import influxdb_%s.NAME %s", kind, made.ID()))
			settled(t, p, kind, made.State, config)

			proxy.Inject(testserver.On("DELETE", testserver.Nth(1, fault)))
			p.Delete(kind, made.State).OK(t)
			assert.Nil(t, p.Read(kind, made.State).OK(t).State)
		}
	})
}

func TestOnlyTheServerSaysThatAnObjectIsGone(t *testing.T) {
	eachKind(t, func(t *testing.T, kind string, config values, s server, proxy *testserver.Proxy, p *acctest.Direct) {
		proxy.Inject(testserver.Every(3, testserver.Answer(http.StatusServiceUnavailable, "")))
		made := p.Create(kind, config).OK(t)
		for _, fault := range []testserver.Fault{
			testserver.WebPage(http.StatusNotFound), testserver.WebPage(http.StatusOK), testserver.Answer(http.StatusNotFound, "not found"),
			testserver.Answer(http.StatusNotFound, `{"error":"query error: database not found: _internal"}`), testserver.Answer(http.StatusForbidden, ""),
		} {
			proxy.Inject(fault)
			require.Error(t, p.Read(kind, made.State).Err)
		}
		proxy.Inject(testserver.Answer(http.StatusNotFound, "not found"))
		require.Error(t, p.Delete(kind, made.State).Err)
		require.ErrorContains(t, acctest.Connect(t, s.As("apiv3_wrong")).Read(kind, made.State).Err, "check that `token`")

		proxy.Reset()
		if config["database"] != nil {
			s.Configure3(http.MethodDelete, "database?db=plant", nil)
			assert.Nil(t, p.Read(kind, made.State).OK(t).State)
			p.Delete(kind, made.State).OK(t)
		}
	})
}

func TestListedObjectsImportWithoutChange(t *testing.T) {
	eachKind(t, func(t *testing.T, kind string, config values, _ server, proxy *testserver.Proxy, p *acctest.Direct) {
		made := p.Create(kind, config).OK(t)
		proxy.Reset()
		assert.False(t, p.Plan(kind, made.State, config).OK(t).Changes)
		assert.Empty(t, proxy.Requests(), "planning an unchanged object")
		p.Read(kind, made.State).OK(t)
		assert.LessOrEqual(t, len(proxy.Seen()), 3)
		for _, request := range proxy.Seen() {
			assert.Contains(t, string(request.Content), `"t"`, "a read must name its object")
		}

		listed := p.Lookup(kind+"s", nil).OK(t).Get(strings.TrimPrefix(kind, "v3_") + `s.#(name=="t").id`).Str
		require.Equal(t, made.ID(), listed)
		arguments := maps.Clone(config)
		maps.DeleteFunc(arguments, func(name string, _ any) bool { return name != "database" && name != "table" && name != "name" })
		assert.Equal(t, listed, p.Lookup(kind, arguments).OK(t).ID())
		imported := p.Import(kind, listed).OK(t)
		generated := acctest.With(imported.State, values{"id": nil})
		for _, output := range []string{"created_at", "expires_at"} {
			delete(generated, output)
		}
		settled(t, p, kind, imported.State, generated)
	})
}

func TestAnyNameStaysText(t *testing.T) {
	t.Parallel()
	s := furnished(t)
	p := acctest.Connect(t, s.Server)
	pieces := []string{`"`, `'`, "/", "%", "%2F", ", ", " ", "&", "=", "$a", ";", "--", ".", "é", "A", "?", "#", "+"}
	random := rand.New(rand.NewPCG(3, 6))
	text := func() string {
		name := "n"
		for range 1 + random.IntN(5) {
			name += pieces[random.IntN(len(pieces))]
		}
		return name
	}
	for range 25 {
		table, tags := text(), []string{text() + "1", text() + "2", text() + "3"}
		configs := map[string]values{
			"v3_table":                {"database": "plant", "name": table, "tags": tags},
			"v3_distinct_value_cache": {"database": "plant", "table": table, "name": text(), "columns": tags},
			"v3_token":                {"name": text()},
		}
		for _, kind := range []string{"v3_table", "v3_distinct_value_cache", "v3_token"} {
			made := p.Create(kind, configs[kind]).OK(t)
			settled(t, p, kind, p.Import(kind, made.ID()).OK(t).State, configs[kind])
			configs[kind] = made.State
		}
		assert.Equal(t, strings.Join(tags, ", "), s.table("plant", table).Get("series_key_columns").Str)
		for _, kind := range []string{"v3_token", "v3_distinct_value_cache", "v3_table"} {
			p.Delete(kind, configs[kind]).OK(t)
			assert.Nil(t, p.Read(kind, configs[kind]).OK(t).State)
		}
	}
}

// asVersion is the server behind a proxy that changes the version in its ping.
func asVersion(t *testing.T, s server, version string) *testserver.Server {
	proxy := testserver.NewProxy(t, s.Server)
	proxy.Inject(testserver.On("GET /ping", testserver.Rewrite(func(_ *testserver.Request, reply *httptest.ResponseRecorder) {
		reply.Header().Set("X-Influxdb-Version", version)
	})))
	return proxy.Front
}

func TestWrongEditionOrVersion(t *testing.T) {
	t.Parallel()
	s := furnished(t)
	for kind, option := range map[string]values{"v3_table": {"retention": "1d"}, "v3_token": {"permissions": []string{"db:*:read"}}} {
		config := acctest.With(named[kind], option)
		require.ErrorContains(t, acctest.Connect(t, s.Server).Plan(kind, nil, config).Err, "needs InfluxDB 3 Enterprise, but `url` names InfluxDB 3.")

		lateStarter := testserver.NewProxy(t, s.Server)
		lateStarter.Inject(testserver.First(2, testserver.Answer(http.StatusServiceUnavailable, "")))
		require.ErrorContains(t, acctest.Connect(t, lateStarter.Front).Create(kind, config).Err, "needs InfluxDB 3 Enterprise", "the preview could not tell, so the create must")
	}
	assert.False(t, s.table("plant", "t").Exists() || s.token("t").Exists())

	require.ErrorContains(t, acctest.Connect(t, asVersion(t, s, "3.2.1")).Plan("v3_database", nil, named["v3_database"]).Err, "needs InfluxDB 3.3 or later, but `url` names InfluxDB 3.2.1 Core")
	require.ErrorContains(t, acctest.Connect(t, asVersion(t, s, "3.5.0")).Plan("v3_plugin_file", nil, values{"path": "a.py", "content": ""}).Err, "needs InfluxDB 3.6 or later")
	withPassword := acctest.Connect(t, s.Server, values{"token": nil, "username": "admin", "password": "password"})
	require.ErrorContains(t, withPassword.Create("v3_database", named["v3_database"]).Err, "set `token`")
}

func TestWrongGeneration(t *testing.T) {
	t.Parallel()
	two := acctest.Connect(t, testserver.InfluxDB2(t))
	for kind, config := range named {
		err := two.Plan(kind, nil, config).Err
		require.ErrorContains(t, err, "needs InfluxDB 3, but `url` names InfluxDB 2.")
		require.ErrorContains(t, err, "`influxdb_bucket`")
	}
	require.ErrorContains(t, two.Plan("v3_operator_token", nil, values{}).Err, "use `influxdb_setup`")

	three := acctest.Connect(t, start(t).Server)
	for _, result := range []acctest.Result{
		three.Create("organization", values{"name": "o"}), three.Lookup("buckets", nil), three.Read("bucket", values{"id": "0123456789abcdef"}),
	} {
		require.ErrorContains(t, result.Err, "needs InfluxDB 2, but `url` names InfluxDB 3.")
		require.ErrorContains(t, result.Err, "`influxdb_v3_database`")
	}
}
