package v1_test

import (
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"github.com/hashicorp/terraform-plugin-testing/helper/resource"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/acctest"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/testserver"
)

func TestDatabaseAndAutogenComeAndGoInOneRun(t *testing.T) {
	t.Parallel()
	s := testserver.InfluxDB1(t)
	acctest.Run(t, s, resource.TestStep{
		Config: `resource "influxdb_v1_database" "it" { name = "plant" }
			resource "influxdb_v1_retention_policy" "it" {
				database      = influxdb_v1_database.it.name
				name          = "autogen"
				retention     = "1d"
				force_destroy = true
			}`,
		Check: acctest.Then("influxdb_v1_retention_policy.it", func(acctest.Attributes) {
			assert.Equal(t, "24h0m0s 1h0m0s 1 true", policy(s, "autogen"))
			s.WritePointV1("plant", "", time.Now())
		}),
	})
	assert.Empty(t, databases(s))
}

func TestEffects(t *testing.T) {
	onEachVersion(t, func(t *testing.T, s *testserver.Server) {
		for name, test := range map[string]func(*testing.T, *testserver.Server, *acctest.Direct){
			"autogen is taken over only if nobody can miss it": autogenTakeover,
			"a moved default is announced":                     movedDefault,
			"a deleted default is announced if it is missed":   deletedDefault,
			"loops and failures are announced":                 loopsAndFailures,
		} {
			t.Run(name, func(t *testing.T) {
				s.InfluxQL("DROP DATABASE plant")
				test(t, s.For(t), acctest.Connect(t, s))
			})
		}
	})
}

func autogenTakeover(t *testing.T, s *testserver.Server, p *acctest.Direct) {
	config := values{"database": "plant", "name": "autogen", "retention": "7d"}
	p.Create("v1_database", values{"name": "plant"}).OK(t)
	s.WritePointV1("plant", "", time.Now())
	require.ErrorContains(t, acctest.Connect(t, s).Create(policyKind, config).Err, "import influxdb_v1_retention_policy.NAME plant/autogen")
	assert.Equal(t, "0s 168h0m0s 1 true", policy(s, "autogen"))

	made := p.Create(policyKind, config).OK(t)
	assert.Equal(t, "168h0m0s 24h0m0s 1 true", policy(s, "autogen"))
	assert.Equal(t, made.State, refresh(t, s, policyKind, made).State)
	assert.Len(t, points(s, "plant", "autogen"), 1)

	s.InfluxQL("DROP DATABASE plant", "CREATE DATABASE plant WITH DURATION 30d NAME autogen")
	require.ErrorContains(t, p.Create(policyKind, config).Err, "already exists")

	s.InfluxQL("DROP DATABASE plant", "CREATE DATABASE plant")
	run := p.Run()
	run.Create(policyKind, acctest.With(config, values{"retention": "forever"})).OK(t)
	require.ErrorContains(t, run.Create(policyKind, config).Err, "already exists")
	assert.Equal(t, "0s 168h0m0s 1 true", policy(s, "autogen"))
}

func deletedDefault(t *testing.T, s *testserver.Server, p *acctest.Direct) {
	config := values{"database": "plant", "name": "raw", "default": true}
	database := p.Create("v1_database", values{"name": "plant"}).OK(t)
	raw := p.Create(policyKind, config).OK(t)
	assert.Contains(t, p.Delete(policyKind, raw.State).OK(t).Warnings, "[default-policy-gone]")

	raw = p.Create(policyKind, config).OK(t)
	run := p.Run()
	run.PlanDelete(policyKind, raw.State).OK(t)
	run.PlanDelete("v1_database", database.State).OK(t)
	assert.Empty(t, run.Delete(policyKind, raw.State).OK(t).Warnings)
	run.Delete("v1_database", database.State).OK(t)
	assert.Empty(t, databases(s))
}

func movedDefault(t *testing.T, s *testserver.Server, p *acctest.Direct) {
	config := values{"database": "plant", "name": "raw", "default": true}
	s.InfluxQL("CREATE DATABASE plant")
	assert.Empty(t, p.Plan(policyKind, nil, config).OK(t).Warnings)

	s.WritePointV1("plant", "", time.Now())
	s.InfluxQL("CREATE CONTINUOUS QUERY hourly ON plant BEGIN SELECT mean(value) INTO means FROM probe GROUP BY time(1h) END",
		"CREATE SUBSCRIPTION copy ON plant.autogen DESTINATIONS ALL '"+newSink(t).URL+"'")
	plain := p.Create(policyKind, acctest.With(config, values{"default": nil})).OK(t)
	assert.Empty(t, plain.Warnings)
	for _, prior := range []values{nil, plain.State} {
		assert.Regexp(t, `"raw" in place of "autogen". Its points .* "hourly" on "plant" .* subscription "copy"`, p.Plan(policyKind, prior, config).OK(t).Warnings)
	}

	run := p.Run()
	run.Plan(policyKind, plain.State, config).OK(t)
	require.ErrorContains(t, run.Plan(policyKind, nil, acctest.With(config, values{"name": "rival"})).Err, `is true for the policy "raw" of "plant" too`)

	s.InfluxQL("CREATE CONTINUOUS QUERY daily ON plant BEGIN SELECT mean(value) INTO raw.means FROM probe GROUP BY time(1d) END")
	assert.Contains(t, p.Delete(policyKind, plain.State).OK(t).Warnings, `"daily" on "plant" read or write the policy "raw"`)
}

func loopsAndFailures(t *testing.T, s *testserver.Server, p *acctest.Direct) {
	s.InfluxQL("CREATE DATABASE plant")
	for clauses, loops := range map[string]bool{
		"INTO m FROM m": true, "INTO autogen.:MEASUREMENT FROM /./": true, "INTO plant..m_1h FROM /^m/": true, "INTO n FROM m": false, "INTO year.:MEASUREMENT FROM /./": false,
	} {
		config := values{"database": "plant", "name": "q", "query": "SELECT sum(*) " + clauses + " GROUP BY time(1h)"}
		assert.Equal(t, loops, p.Plan("v1_continuous_query", nil, config).Err != nil, clauses)
	}
	inPlace := func(fields string) error {
		query := "SELECT " + fields + " INTO m FROM m GROUP BY time(1h), *"
		return p.Plan("v1_continuous_query", nil, values{"database": "plant", "name": "q", "query": query}).Err
	}
	require.ErrorContains(t, inPlace("sum(v) AS v"), "writes a field that it also reads")
	require.NoError(t, inPlace("sum(v) AS total"))
	calling := func(function string) error {
		return p.Plan("v1_continuous_query", nil, values{"database": "plant", "name": "q", "query": "SELECT " + function + " INTO n FROM m GROUP BY time(1h)"}).Err
	}
	require.ErrorContains(t, calling("meen(v)"), "calls meen()")
	require.NoError(t, calling("percentile(v, 95), derivative(median(v))"))
	to := func(name, destination string) values {
		return values{"database": "plant", "retention_policy": "autogen", "name": name, "destinations": []string{destination}}
	}
	require.ErrorContains(t, p.Plan("v1_subscription", nil, to("self", s.URL+"/")).Err, "to itself without end")

	refusing := httptest.NewServer(http.NotFoundHandler())
	defer refusing.Close()
	good, bad := p.Create("v1_subscription", to("good", newSink(t).URL)).OK(t), p.Create("v1_subscription", to("bad", refusing.URL)).OK(t)
	for deadline := time.Now().Add(time.Minute); refresh(t, s, "v1_subscription", bad).Warnings == ""; time.Sleep(50 * time.Millisecond) {
		require.True(t, time.Now().Before(deadline), "no refresh tells of the failures")
		s.WritePointV1("plant", "", time.Now())
	}
	assert.Contains(t, refresh(t, s, "v1_subscription", bad).Warnings, `have failed for "bad"`)
	assert.Empty(t, refresh(t, s, "v1_subscription", good).Warnings)
}
