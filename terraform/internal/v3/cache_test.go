package v3_test

import (
	"net/url"
	"testing"

	"github.com/hashicorp/terraform-plugin-testing/plancheck"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/acctest"
)

// cacheLifecycle takes two versions of a cache, each with what the server's columns must then hold.
func cacheLifecycle(t *testing.T, kind, route, columns string, first, second [2]string) {
	s := furnished(t)
	row := func() gjson.Result {
		return s.SQL("plant", "SELECT * FROM system."+route+"s WHERE name = $a", "it/é").Get("0")
	}
	stage := func(version [2]string, action plancheck.ResourceActionType) acctest.Stage {
		return acctest.Stage{
			Config: block(kind, "database = \"plant\"\ntable = \"cpu\"\nname = \"it/é\"\n"+version[0]), Action: action,
			Check: func(state) { assert.JSONEq(t, version[1], row().Get(columns).Raw) },
		}
	}
	acctest.Lifecycle{
		Address:      "influxdb_" + kind + ".it",
		Stages:       []acctest.Stage{stage(first, plancheck.ResourceActionCreate), stage(second, plancheck.ResourceActionReplace)},
		DeleteByHand: func(state) { s.remove(route, url.Values{"db": {"plant"}, "table": {"cpu"}, "name": {"it/é"}}) },
		Exists:       func(state) bool { return row().Exists() },
	}.Run(t, s.Server)
}

func TestLastValueCacheLifecycle(t *testing.T) {
	t.Parallel()
	cacheLifecycle(t, "v3_last_value_cache", "last_cache", "[key_column_names,value_column_names,count,ttl]",
		[2]string{"value_columns = [\"usage\"]\nvalue_count = 5\nttl = \"600s\"", `[["region","host"],["usage"],5,600]`},
		[2]string{"key_columns = []", `[[],1,14400]`})
}

func TestDistinctValueCacheLifecycle(t *testing.T) {
	t.Parallel()
	cacheLifecycle(t, "v3_distinct_value_cache", "distinct_cache", "[column_names,max_cardinality,max_age_seconds]",
		[2]string{"columns = [\"host\", \"region\"]\nmax_cardinality = 50\nmax_age = \"1w\"", `[["host","region"],50,604800]`},
		[2]string{`columns = ["host"]`, `[["host"],100000,86400]`})
}

func TestCachesRefuseBadInput(t *testing.T) {
	t.Parallel()
	address := values{"database": "plant", "table": "cpu", "name": "c"}
	refusesAtPlan(t, "v3_last_value_cache", address, map[string]values{"value_count": {"value_count": 0}, `ttl: [invalid-input] Invalid value: "0s"`: {"ttl": "0s"}})
	refusesAtPlan(t, "v3_distinct_value_cache", acctest.With(address, values{"columns": []string{"a"}}), map[string]values{
		"at least 1": {"columns": []string{}}, "max_cardinality": {"max_cardinality": 1 << 31},
	})
	p := acctest.Connect(t, furnished(t).Server)
	require.ErrorContains(t, p.Create("v3_last_value_cache", acctest.With(address, values{"table": "typo"})).Err, "`table` names \"plant/typo\"")
	for _, c := range []struct{ kind, attribute, column, want string }{
		{"v3_last_value_cache", "key_columns", "typo", `missing-reference.*"typo", which is not a column of the table "cpu"`},
		{"v3_last_value_cache", "value_columns", "typo", `missing-reference.*"typo"`},
		{"v3_last_value_cache", "key_columns", "usage", `invalid-input.*a field of the type float64`},
		{"v3_distinct_value_cache", "columns", "typo", `missing-reference.*"typo"`},
		{"v3_distinct_value_cache", "columns", "usage", `invalid-input.*a field of the type float64`},
	} {
		assert.Regexp(t, c.want, p.Create(c.kind, acctest.With(address, values{c.attribute: []string{c.column}})).Err)
	}
}

func TestLastValueCacheReturnsToItsDefaultKeys(t *testing.T) {
	t.Parallel()
	s := furnished(t)
	p := acctest.Connect(t, s.Server)
	config := values{"database": "plant", "table": "cpu", "name": "c"}
	chosen := p.Create("v3_last_value_cache", acctest.With(config, values{"key_columns": []string{"host"}})).OK(t)
	plain := p.Apply("v3_last_value_cache", chosen.State, config).OK(t)
	assert.JSONEq(t, `["region","host"]`, s.SQL("plant", "SELECT * FROM system.last_caches").Get("0.key_column_names").Raw)
	s.Write3("plant", "cpu,rack=a load=1")
	settled(t, p, "v3_last_value_cache", plain.State, acctest.With(config, values{"ttl": "240m"}))
}
