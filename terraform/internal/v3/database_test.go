package v3_test

import (
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/acctest"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/testserver"
)

func TestDatabaseLifecycle(t *testing.T) {
	t.Parallel()
	s := start(t)
	keeps := func(nanoseconds string) func(state) {
		return func(state) { assert.Equal(t, nanoseconds, s.database("legacy/autogen").Get("retention_period_ns").Raw) }
	}
	acctest.Lifecycle{
		Address: "influxdb_v3_database.it",
		Stages: []acctest.Stage{
			{Config: block("v3_database", "name = \"legacy/autogen\"\nretention = \"365d1s\""), Check: keeps("31536001000000000")},
			{Config: block("v3_database", "name = \"legacy/autogen\"\nretention = \"forever\""), Check: keeps("")},
		},
		DeleteByHand: func(state) { s.remove("database", url.Values{"db": {"legacy/autogen"}}) },
		Exists:       func(state) bool { return s.database("legacy/autogen").Exists() },
	}.Run(t, s.Server)
}

func TestDatabaseRefusesBadInputAtPlan(t *testing.T) {
	t.Parallel()
	refusesAtPlan(t, "v3_database", values{"name": "d", "retention": "105850d"}, map[string]values{
		`name: [invalid-input] Invalid value: "_internal"`:     {"name": "_internal"},
		`"a.b" is not a database name`:                         {"name": "a.b"},
		`"a/b/c" is not a database name`:                       {"name": "a/b/c"},
		`"a/" is not a database name`:                          {"name": "a/"},
		`"105851d" is over 290 years`:                          {"retention": "105851d"},
		`"146000d" is too long`:                                {"retention": "146000d"},
		`retention: [invalid-input] Invalid value: "500ms" is`: {"retention": "500ms"},
	})
	p := acctest.Connect(t, asVersion(t, start(t), "3.9.0"))
	require.ErrorContains(t, p.Plan("v3_database", nil, values{"name": strings.Repeat("a", 65)}).Err, "`name` is longer than the 64")
}

func TestDatabaseRetention(t *testing.T) {
	t.Parallel()
	s := start(t)
	p := acctest.Connect(t, s.Server)
	config := values{"name": "d", "retention": "0s"}
	made := p.Create("v3_database", config).OK(t)
	s.Write3("d", "old v=1 1000")
	assert.Equal(t, 1, s.CountRows("d", "old"), "zero must mean forever")
	settled(t, p, "v3_database", made.State, values{"name": "d", "retention": "forever"})

	short := p.Apply("v3_database", made.State, values{"name": "d", "retention": "1d"}).OK(t)
	assert.Contains(t, short.Warnings, "from forever to 1d")
	settled(t, p, "v3_database", short.State, values{"name": "d", "retention": "24h0m0s"})

	s.Configure3(http.MethodPut, "database", values{"db": "d", "retention_period": "1y"})
	p.Apply("v3_database", short.State, values{"name": "d", "retention": "1d", "hard_delete": true}).OK(t)
	assert.Equal(t, "8766h", p.Read("v3_database", short.State).OK(t).Get("retention").Str, "an update must leave what was lengthened by hand")

	for _, byHand := range []string{"0s", "400y"} {
		s.Configure3(http.MethodPut, "database", values{"db": "d", "retention_period": byHand})
		drifted := p.Read("v3_database", made.State).OK(t)
		assert.Contains(t, drifted.Warnings, "hides every point")
		assert.True(t, p.Plan("v3_database", drifted.State, values{"name": "d"}).OK(t).Changes, "such a retention is not kept")
		assert.NotContains(t, p.Apply("v3_database", drifted.State, config).OK(t).Warnings, "retention-")
		assert.False(t, s.database("d").Get("retention_period_ns").Exists())
	}
}

func TestDatabaseKeepsStoredPoints(t *testing.T) {
	t.Parallel()
	s := furnished(t)
	proxy := testserver.NewProxy(t, s.Server)
	p := acctest.Connect(t, proxy.Front)
	empty := p.Import("v3_database", "plant").OK(t)
	assert.True(t, p.Plan("v3_database", empty.State, values{"name": "other"}).OK(t).Replaces)

	probe := func(r *testserver.Request) bool { return strings.Contains(string(r.Content), "LIMIT 1") }
	for want, answer := range map[string]testserver.Fault{
		"holds stored points, which":      testserver.Answer(http.StatusBadRequest, "Query would scan 432 Parquet files, exceeding the file limit."),
		"holds stored points":             testserver.Answer(http.StatusInternalServerError, "Query would exceed file limit of 432 parquet files"),
		"cannot rule that out: POST":      testserver.Answer(http.StatusInternalServerError, "out of memory"),
		"cannot rule that out: the reply": testserver.Answer(http.StatusOK, "["),
		"a web page":                      testserver.WebPage(http.StatusNotFound),
	} {
		proxy.Inject(testserver.When(probe, answer))
		require.ErrorContains(t, p.Delete("v3_database", empty.State).Err, want)
	}
	proxy.Reset()

	s.Write3("plant", `odd"\ one v=1 1000`)
	hard := p.Apply("v3_database", empty.State, values{"name": "plant", "hard_delete": true}).OK(t)
	require.ErrorContains(t, p.Delete("v3_database", hard.State).Err, "holds stored points, which would be lost.\nTo keep the points, ")
	require.ErrorContains(t, p.Plan("v3_database", hard.State, values{"name": "other", "force_destroy": true}).Err, "`force_destroy`")
	assert.Equal(t, 1, s.CountRows("plant", `odd" one`))

	forced := p.Apply("v3_database", hard.State, values{"name": "plant", "hard_delete": true, "force_destroy": true}).OK(t)
	p.Delete("v3_database", forced.State).OK(t)
	p.Delete("v3_database", hard.State).OK(t)
	p.Delete("v3_database", p.Create("v3_database", values{"name": "soft"}).OK(t).State).OK(t)
	purge := func(prefix string) time.Time {
		return s.SQL("_internal", "SELECT * FROM system.databases WHERE starts_with(database_name, $a) AND deleted = true", prefix).Get("0.hard_deletion_time").Time()
	}
	assert.WithinDuration(t, time.Now(), purge("plant-"), time.Hour)
	assert.WithinDuration(t, time.Now().Add(72*time.Hour), purge("soft-"), time.Hour)
	assert.JSONEq(t, `["_internal"]`, p.Lookup("v3_databases", nil).OK(t).Get("databases.#.name").Raw)
	require.ErrorContains(t, p.Import("v3_database", "_internal").Err, "the server's own")
}
