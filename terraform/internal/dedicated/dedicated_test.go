package dedicated_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/hashicorp/terraform-plugin-testing/helper/resource"
	"github.com/hashicorp/terraform-plugin-testing/plancheck"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/acctest"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/testserver"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/testserver/fakededicated"
)

func TestMain(m *testing.M) { acctest.Main(m) }

type (
	values = acctest.Values
	state  = acctest.Attributes
)

const (
	databases = fakededicated.Cluster + "/databases"
	tokens    = fakededicated.Cluster + "/tokens"

	database, table, token = "v3_dedicated_database", "v3_dedicated_table", "v3_dedicated_token"
)

var (
	cluster = values{"account_id": fakededicated.AccountID, "cluster_id": fakededicated.ClusterID}
	byDay   = values{"type": "time", "value": "%Y-%m-%d"}
	configs = map[string]values{database: {"name": "d"}, table: {"database": "plant", "name": "t"}, token: {"description": "t"}}
)

func program(s *testserver.Server, kind, body string) string {
	return acctest.Block(s, fmt.Sprintf("account_id = %q\ncluster_id = %q", fakededicated.AccountID, fakededicated.ClusterID)) +
		fmt.Sprintf("resource \"influxdb_%s\" \"it\" {\n%s\n}\n", kind, body)
}

// connect starts a cluster with the database "plant".
func connect(t *testing.T) (*testserver.Server, *testserver.Proxy, *acctest.Direct) {
	s := testserver.Dedicated(t)
	s.Call(http.MethodPost, databases, values{"name": "plant"})
	proxy := testserver.NewProxy(t, s)
	return s, proxy, acctest.Connect(t, proxy.Front, cluster)
}

const template = "partition_template {\ntype = \"bucket\"\nvalue = \"id\"\nbuckets = 10\n}\npartition_template {\ntype = \"time\"\nvalue = \"%Y\"\n}\n"

const sentTemplate = `[{"type":"bucket","value":{"tagName":"id","numberOfBuckets":10}},{"type":"time","value":"%Y"}]`

func TestDedicatedDatabaseLifecycle(t *testing.T) {
	t.Parallel()
	s := testserver.Dedicated(t)
	const body = "name = \"db/rp\"\nforce_destroy = true\n" + template
	holds := func(limits string) func(state) {
		return func(state) {
			assert.Equal(t, limits, s.Get(databases).Get("0.[retentionPeriod,maxTables,maxColumnsPerTable]").Raw)
			assert.JSONEq(t, sentTemplate, s.Get(databases).Get("0.partitionTemplate").Raw)
		}
	}
	acctest.Lifecycle{
		Address: "influxdb_v3_dedicated_database.it",
		Stages: []acctest.Stage{
			{Config: program(s, database, body+"retention = \"365d1s\"\nmax_tables = 7"), Check: holds("[31536001000000000,7,200]")},
			{Config: program(s, database, body+"retention = \"forever\"\nmax_tables = 8\nmax_columns_per_table = 9"), Check: holds("[0,8,9]")},
		},
		Unreadable:   []string{"force_destroy"},
		DeleteByHand: func(state) { s.Call(http.MethodDelete, databases+"/db%2Frp", nil) },
		Exists:       func(state) bool { return s.Get(databases).Get("0.name").Str == "db/rp" },
	}.Run(t, s)
}

// The API cannot read tables, so this life cycle has no deletion by hand.
func TestDedicatedTableLifecycle(t *testing.T) {
	t.Parallel()
	s, _, _ := connect(t)
	const body = "database = \"plant\"\nname = \"a/b c\"\nforce_destroy = true\n"
	found := func() gjson.Result {
		return s.Get(databases + "/plant/tables?inspect").Get(`#(name=="a/b c")`)
	}
	const address = "influxdb_v3_dedicated_table.it"
	acctest.Run(t, s,
		resource.TestStep{Config: program(s, table, body), Check: acctest.Then(address, func(state) { assert.True(t, found().Exists()) })},
		resource.TestStep{ResourceName: address, ImportState: true, ImportStateVerify: true, ImportStateVerifyIgnore: []string{"force_destroy"}},
		resource.TestStep{
			Config: program(s, table, body+template), ConfigPlanChecks: acctest.Plans(address, plancheck.ResourceActionReplace),
			Check: acctest.Then(address, func(state) { assert.JSONEq(t, sentTemplate, found().Get("partitionTemplate").Raw) }),
		},
	)
	assert.False(t, found().Exists())
}

func TestDedicatedTokenLifecycle(t *testing.T) {
	t.Parallel()
	s := testserver.Dedicated(t)
	const expiry = "expires_at = \"2200-01-01T02:00:00+02:00\"\n"
	holds := func(want string) func(state) {
		return func(current state) {
			assert.NotEmpty(t, current["token"])
			assert.JSONEq(t, want, s.Get(tokens+"/"+current["id"]).Get("[description,permissions,expiresAt]").Raw)
		}
	}
	acctest.Lifecycle{
		Address: "influxdb_v3_dedicated_token.it",
		Stages: []acctest.Stage{{
			Config: program(s, token, expiry+"description = \"a\"\npermissions {\naction = \"read\"\ndatabase = \"*\"\n}"),
			Check:  holds(`["a",[{"action":"read","resource":"*"}],"2200-01-01T00:00:00.000Z"]`),
		}, {
			Config: program(s, token, expiry+`description = "b"`),
			Check:  holds(`["b",[],"2200-01-01T00:00:00.000Z"]`),
		}},
		// An import spells the time in UTC.
		Unreadable:   []string{"token", "expires_at"},
		DeleteByHand: func(current state) { s.Call(http.MethodDelete, tokens+"/"+current["id"], nil) },
		Exists:       func(current state) bool { return s.Status(tokens+"/"+current["id"]) == http.StatusOK },
	}.Run(t, s)
}

func TestDedicatedRefusesBadInputAtPlan(t *testing.T) {
	t.Parallel()
	_, proxy, p := connect(t)
	parts := func(parts ...values) values { return values{"partition_template": parts} }
	for kind, changes := range map[string]map[string]values{
		database: {
			"not a database name":    {"name": "a.b"},
			"max_tables":             {"max_tables": 0},
			"exactly one time part":  parts(values{"type": "tag", "value": "a"}),
			"bad time format":        parts(values{"type": "time", "value": "%H"}),
			"needs `buckets`":        parts(values{"type": "bucket", "value": "a"}, byDay),
			"in no other":            parts(values{"type": "tag", "value": "a", "buckets": 2}, byDay),
			`part for "a" twice`:     parts(values{"type": "tag", "value": "a"}, values{"type": "bucket", "value": "a", "buckets": 2}, byDay),
			"which is not a tag":     parts(values{"type": "tag", "value": "time"}, byDay),
			`part for "%Y-%m-%d" tw`: parts(byDay, byDay),
		},
		table: {"2 of them": parts(byDay, values{"type": "time", "value": "%Y"})},
		token: {
			"is not a time":          {"expires_at": "tomorrow"},
			"is in the past":         {"expires_at": "2020-01-01T00:00:00Z"},
			`"admin" is not allowed`: {"permissions": []values{{"action": "admin", "database": "*"}}},
		},
	} {
		for want, change := range changes {
			assert.ErrorContains(t, p.Plan(kind, nil, acctest.With(configs[kind], change)).Err, want)
		}
	}
	assert.Empty(t, proxy.Requests())
	require.ErrorContains(t, p.Create(table, values{"database": "typo", "name": "t"}).Err, "`database` names \"typo\"")
}

func TestDedicatedKeepsStoredPoints(t *testing.T) {
	t.Parallel()
	s, _, p := connect(t)
	for _, kind := range []string{database, table} {
		made := p.Create(kind, configs[kind]).OK(t)
		require.ErrorContains(t, p.Delete(kind, made.State).Err, "`force_destroy`")
		byYear := values{"partition_template": []values{{"type": "time", "value": "%Y"}}}
		require.ErrorContains(t, p.Plan(kind, made.State, acctest.With(configs[kind], byYear)).Err, "`force_destroy`")
		require.ErrorContains(t, p.Create(kind, configs[kind]).Err, "import influxdb_"+kind+".NAME "+made.ID())
	}
	short := p.Apply(database, p.Import(database, "d").OK(t).State, values{"name": "d", "retention": "1d"}).OK(t)
	assert.Contains(t, short.Warnings, "from forever to 1d")
	s.Call(http.MethodPatch, databases+"/d", values{"retentionPeriod": 0})
	p.Apply(database, short.State, values{"name": "d", "retention": "24h", "max_tables": 3}).OK(t)
	assert.Equal(t, "forever", p.Lookup(database, values{"name": "d"}).OK(t).Get("retention").Str)

	s.Call(http.MethodPost, databases, values{"name": "daily", "partitionTemplate": []values{byDay}})
	assert.False(t, p.Plan(database, p.Import(database, "daily").OK(t).State, values{"name": "daily"}).OK(t).Changes)

	orphan := p.Import(table, "plant/t").OK(t)
	s.Call(http.MethodDelete, databases+"/plant", nil)
	assert.Nil(t, p.Read(table, orphan.State).OK(t).State)
	p.Delete(table, orphan.State).OK(t)
}

func TestDedicatedUpdateKeepsTheOtherLimits(t *testing.T) {
	t.Parallel()
	s, _, p := connect(t)
	config := values{"name": "d", "retention": "1d", "max_tables": 7}
	made := p.Create(database, config).OK(t)
	s.Call(http.MethodPatch, databases+"/d", values{"retentionPeriod": 172800000000000, "maxTables": 7, "maxColumnsPerTable": 9})
	p.Apply(database, made.State, acctest.With(config, values{"max_tables": 8})).OK(t)
	assert.Equal(t, "[172800000000000,8,9]", s.Get(databases).Get(`#(name=="d").[retentionPeriod,maxTables,maxColumnsPerTable]`).Raw)
}

func TestDedicatedWarnsOfTheManualsLimits(t *testing.T) {
	t.Parallel()
	_, _, p := connect(t)
	assert.Empty(t, p.Plan(database, nil, values{"name": "d", "retention": "1h", "max_columns_per_table": 1000}).OK(t).Warnings)
	assert.Regexp(t, "(?s)at least 1h.*at most 1000", p.Plan(database, nil, values{"name": "d", "retention": "600s", "max_columns_per_table": 1001}).OK(t).Warnings)
	for _, kind := range []string{database, table} {
		config := acctest.With(configs[kind], values{"force_destroy": true})
		spread := acctest.With(config, values{"partition_template": []values{byDay, {"type": "bucket", "value": "id", "buckets": 1001}}})
		assert.Regexp(t, "(?s)at most 1000 buckets.*two to three minutes", p.Plan(kind, p.Create(kind, config).OK(t).State, spread).OK(t).Warnings)
	}
}

func TestDedicatedLostReplies(t *testing.T) {
	t.Parallel()
	s, proxy, p := connect(t)
	older := s.Call(http.MethodPost, tokens, configs[token]).Get("id").Str
	lose := func(kind string) acctest.Result {
		proxy.Inject(testserver.On("POST", testserver.Nth(1, testserver.DropReply)))
		return p.Create(kind, configs[kind])
	}
	assert.EqualValues(t, 500, lose(database).OK(t).Get("max_tables").Int())
	require.ErrorContains(t, lose(database).Err, "already exists")
	require.ErrorContains(t, lose(table).Err, "this run may have made the table: it already exists")
	made := lose(token).OK(t)
	assert.JSONEq(t, fmt.Sprintf("[%q,%q]", older, made.ID()), s.Get(tokens).Get("#.id").Raw)
	require.ErrorContains(t, p.Lookup(token, configs[token]).Err, "2 objects")
}

func TestDedicatedAbsence(t *testing.T) {
	t.Parallel()
	s, proxy, p := connect(t)
	elsewhere := acctest.Connect(t, s, cluster, values{"cluster_id": fakededicated.AccountID})
	for kind, config := range configs {
		proxy.Reset()
		made := p.Create(kind, config).OK(t)
		require.ErrorContains(t, elsewhere.Read(kind, made.State).Err, "check `account_id` and `cluster_id`")
		require.Error(t, elsewhere.Delete(kind, made.State).Err)
		proxy.Inject(testserver.Nth(1, testserver.WebPage(http.StatusNotFound)))
		require.Error(t, p.Read(kind, made.State).Err)
	}

	made := p.Create(token, configs[token]).OK(t)
	proxy.Inject(testserver.Rewrite(func(_ *testserver.Request, reply *httptest.ResponseRecorder) {
		reply.Body.Truncate(reply.Body.Len() - len("}\n"))
		reply.Body.WriteString(`,"revokedAt":"2026-01-01T00:00:00Z"}`)
	}))
	assert.Nil(t, p.Read(token, made.State).OK(t).State, "a revoked token is gone")
}

func TestDedicatedAndCoreAreToldApart(t *testing.T) {
	t.Parallel()
	core, cloud := testserver.InfluxDB3(t), testserver.Dedicated(t)
	const want = "needs Cloud Dedicated or Clustered, but `url` names InfluxDB 3."
	for kind, config := range configs {
		require.ErrorContains(t, acctest.Connect(t, core).Plan(kind, nil, config).Err, want)
		require.ErrorContains(t, acctest.Connect(t, core, cluster).Create(kind, config).Err, want)
		require.ErrorContains(t, acctest.Connect(t, cloud).Plan(kind, nil, config).Err, "give the provider `account_id`")
	}
	require.ErrorContains(t, acctest.Connect(t, cloud, cluster).Create("v3_database", configs[database]).Err, "`influxdb_v3_dedicated_database`")
}
