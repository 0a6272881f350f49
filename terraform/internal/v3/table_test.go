package v3_test

import (
	"fmt"
	"net/http"
	"net/url"
	"testing"
	"time"

	"github.com/hashicorp/terraform-plugin-testing/plancheck"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/acctest"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/testserver"
)

func TestTableLifecycle(t *testing.T) {
	t.Parallel()
	s := furnished(t)
	const name = "My table/1.x"
	config := func(columns string) string {
		return block("v3_table", "database = \"plant\"\nname = \""+name+"\"\n"+columns)
	}
	holds := func(seriesKey, types string) func(state) {
		return func(state) {
			assert.Equal(t, seriesKey, s.table("plant", name).Get("series_key_columns").Str)
			assert.JSONEq(t, types, s.SQL("plant", `SELECT * FROM system.influxdb_schema WHERE measurement = $a ORDER BY "key"`, name).Get("#.data_type").Raw)
		}
	}
	acctest.Lifecycle{
		Address: "influxdb_v3_table.it",
		Stages: []acctest.Stage{{Config: config(""), Check: holds("", `["time"]`)}, {
			Config: config(`tags = ["z, y", "x"]` + "\n" + `fields = { a = "utf8", b = "int64", c = "uint64", d = "float64", e = "bool" }`),
			Action: plancheck.ResourceActionReplace,
			Check:  holds("z, y, x", `["string","integer","uinteger","float","boolean","time","tag","tag"]`),
		}},
		DeleteByHand: func(state) { s.remove("table", url.Values{"db": {"plant"}, "table": {name}}) },
		Exists:       func(state) bool { return s.table("plant", name).Exists() },
	}.Run(t, s.Server)
}

func TestTableRefusesBadInputAtPlan(t *testing.T) {
	t.Parallel()
	refusesAtPlan(t, "v3_table", values{"database": "d", "name": "t", "tags": []string{"a", acctest.Unknown}}, map[string]values{
		`"time" is a column name that the server reserves`: {"tags": []string{"time"}},
		`"__chunk_order" is a column`:                      {"fields": values{"__chunk_order": "bool"}},
		`"float" is not allowed`:                           {"fields": values{"v": "float"}},
		"which is in `tags` too":                           {"fields": values{"a": "bool"}},
		"duplicate":                                        {"tags": []string{"a", "a"}},
		"name: [invalid-input] Invalid value":              {"name": ""},
		"over 290 years":                                   {"retention": "106000d"},
	})
}

func TestTableColumnsChangeWithoutLosingPoints(t *testing.T) {
	t.Parallel()
	s := furnished(t)
	p := acctest.Connect(t, s.Server)
	config := values{"database": "plant", "name": "mem", "tags": []string{"site", "host"}, "fields": values{"used": "float64"}}
	made := p.Create("v3_table", config).OK(t)
	s.Write3("plant", "mem,site=a,host=b,rack=c used=1,free=2i")
	settled(t, p, "v3_table", made.State, config)
	assert.JSONEq(t, `[["site","host","rack"],{"free":"int64","used":"float64"}]`,
		p.Lookup("v3_table", values{"database": "plant", "name": "mem"}).OK(t).Get("[tags,fields]").Raw)

	for _, harmless := range []values{
		{"tags": []string{"site", "host", "rack"}, "fields": values{"used": "float64", "free": "int64"}},
		{"tags": []string{"rack"}},
		{"tags": nil, "fields": nil},
		{"tags": []string{}, "fields": values{}},
	} {
		updated := p.Apply("v3_table", made.State, acctest.With(config, harmless)).OK(t)
		assert.False(t, updated.Replaces, harmless)
		settled(t, p, "v3_table", updated.State, acctest.With(config, harmless))
	}
	for _, harmful := range []values{{"tags": []string{"host", "site"}}, {"tags": []string{"new", "site"}}, {"fields": values{"used": "int64"}}, {"fields": values{"rack": "utf8"}}} {
		refused := p.Plan("v3_table", made.State, acctest.With(config, harmful))
		require.ErrorContains(t, refused.Err, "`force_destroy`")
		assert.Contains(t, refused.Warnings, `it has the tags ["site" "host" "rack"]`)
	}
	assert.False(t, p.Plan("v3_table", made.State, acctest.With(config, values{"tags": acctest.Unknown})).OK(t).Replaces)
	require.ErrorContains(t, p.Delete("v3_table", made.State).Err, "holds stored points")
	assert.Equal(t, 1, s.CountRows("plant", "mem"))

	config["force_destroy"] = true
	forced := p.Apply("v3_table", made.State, config).OK(t)
	assert.True(t, p.Apply("v3_table", forced.State, acctest.With(config, values{"fields": values{"used": "int64"}})).OK(t).Replaces)
	assert.Equal(t, "int64", p.Read("v3_table", made.State).OK(t).Get("fields.used").Str, "a retyped column is drift")

	s.remove("table", url.Values{"db": {"plant"}, "table": {"mem"}})
	p.Delete("v3_table", made.State).OK(t)
}

func TestTableGainsColumnsInPlace(t *testing.T) {
	t.Parallel()
	s := furnished(t, testserver.Fake("3.12.0"))
	proxy := testserver.NewProxy(t, s.Server)
	p := acctest.Connect(t, proxy.Front)
	made := p.Import("v3_table", "plant/cpu").OK(t)
	cache := p.Create("v3_distinct_value_cache", named["v3_distinct_value_cache"]).OK(t)
	s.Write3("plant", "cpu,host=a usage=1,written=2")
	config := values{
		"database": "plant", "name": "cpu", "tags": []string{"region", "host", "rack"},
		"fields": values{"usage": "float64", "written": "float64", "idle": "bool"},
	}
	for _, harmful := range []values{{"tags": []string{"rack", "region"}}, {"fields": values{"usage": "bool", "idle": "bool"}}} {
		require.ErrorContains(t, p.Plan("v3_table", made.State, acctest.With(config, harmful)).Err, "`force_destroy`")
	}
	run := p.Run()
	run.Plan("v3_table", made.State, config).OK(t)
	byRack := acctest.With(named["v3_distinct_value_cache"], values{"columns": []string{"rack"}})
	run.Plan("v3_distinct_value_cache", cache.State, byRack).OK(t)

	proxy.Inject(testserver.On("PATCH", testserver.Nth(1, testserver.DropReply)))
	grown := p.Apply("v3_table", made.State, config).OK(t)
	assert.False(t, grown.Replaces)
	assert.JSONEq(t, `["region, host, rack",7]`, s.table("plant", "cpu").Get("[series_key_columns,column_count]").Raw)
	assert.Equal(t, 1, s.CountRows("plant", "cpu"))
	settled(t, p, "v3_table", grown.State, config)
}

func TestTableDoesNotMakeItsDatabase(t *testing.T) {
	t.Parallel()
	s := start(t)
	require.ErrorContains(t, acctest.Connect(t, s.Server).Create("v3_table", values{"database": "typo", "name": "t"}).Err, "`database` names \"typo\", which does not exist")
	assert.False(t, s.database("typo").Exists())
}

func TestTableRetentionOnEnterprise(t *testing.T) {
	t.Parallel()
	s := furnished(t, testserver.Enterprise)
	p := acctest.Connect(t, s.Server)
	config := values{"database": "plant", "name": "t", "retention": "1d"}
	made := p.Create("v3_table", config).OK(t)
	s.Write3("plant", "t v=1 1000")
	assert.Equal(t, 0, s.CountRows("plant", "t"))
	settled(t, p, "v3_table", made.State, acctest.With(config, values{"retention": "24h"}))

	assert.Equal(t, "1d", p.Lookup("v3_table", values{"database": "plant", "name": "t"}).OK(t).Get("retention").Str)
	require.ErrorContains(t, p.Delete("v3_table", made.State).Err, "hides any that are older than 1d")

	forever := p.Apply("v3_table", made.State, acctest.With(config, values{"retention": "forever"})).OK(t)
	assert.Equal(t, 1, s.CountRows("plant", "t"))
	assert.Nil(t, p.Read("v3_table", made.State).OK(t).State["retention"], "a cleared retention is drift")
	assert.Contains(t, p.Plan("v3_table", forever.State, config).OK(t).Warnings, "from forever to 1d")

	s.Configure3(http.MethodPut, "database", values{"db": "plant", "retention_period": "7d"})
	long := p.Apply("v3_table", made.State, acctest.With(config, values{"retention": "50000d"})).OK(t)
	assert.Equal(t, 1, s.CountRows("plant", "t"))
	assert.False(t, p.Plan("v3_table", long.State, acctest.With(config, values{"retention": nil})).OK(t).Changes)
	require.ErrorContains(t, p.Apply("v3_table", long.State, acctest.With(config, values{"retention": "forever"})).Err, "cannot be forever while the database keeps points for 7d")
	assert.Equal(t, 1, s.CountRows("plant", "t"))
}

func TestAShorterRetentionOfATableAsksItsDownsamplings(t *testing.T) {
	t.Parallel()
	s := furnished(t, testserver.Enterprise)
	s.Configure3(http.MethodPost, "database", values{"db": "history"})
	p := acctest.Connect(t, s.Server)
	shorten := func(run *acctest.Direct, database, name, retention string) error {
		table := p.Import("v3_table", database+"/"+name).OK(t)
		return run.Apply("v3_table", table.State, values{"database": database, "name": name, "retention": retention}).Err
	}
	old := time.Now().Add(-72 * time.Hour).Unix()
	s.Write3("plant", fmt.Sprintf("cpu usage=1 %d\nunread v=1 %[1]d", old))
	s.Write3("history", "cpu mean_usage=1")
	rollup := values{
		"name": "r", "source_database": "plant", "target_database": "history", "every": "1h",
		"measurements": []string{"cpu"}, "backfill": "7d",
	}
	run := p.Run()
	run.Plan("v3_downsampling", nil, rollup).OK(t)
	require.ErrorContains(t, shorten(run, "plant", "cpu", "1d"), "[backfill-pending]")
	require.NoError(t, shorten(run, "plant", "unread", "1d"))

	p.Create("v3_downsampling", acctest.With(rollup, values{"backfill": nil})).OK(t)
	require.ErrorContains(t, shorten(p, "plant", "cpu", "1800s"), "[points-still-needed]")
	require.ErrorContains(t, shorten(p, "history", "cpu", "1800s"), "[points-still-needed]")
	require.NoError(t, shorten(p, "plant", "unread", "1800s"))
	assert.Equal(t, 1, s.CountRows("plant", "cpu"))
	require.NoError(t, shorten(p, "plant", "cpu", "30d"))
}
