package migrate

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/blueprint"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx"
)

// database is an InfluxDB 1 with policies such as "name retention measurement.field...". The first is the default.
func database(policies []string, queries ...string) Server {
	old := Server{Major: 1, Clean: func(text string) string { return text }}
	contents := map[string][]influx.HeldField{}
	add := func(kind, name string, inputs blueprint.Fields) {
		inputs["database"], inputs["name"] = "db", name
		target := blueprint.Target{Kind: kind, ID: "db/" + name}
		r := &blueprint.Resource{Target: target, Name: name, Parent: "db", Inputs: inputs}
		old.Resources = append(old.Resources, r)
	}
	for i, policy := range policies {
		words := strings.Fields(policy)
		add("v1_retention_policy", words[0], blueprint.Fields{"retention": words[1], "default": i == 0})
		for _, column := range words[2:] {
			measurement, field, _ := strings.Cut(column, ".")
			held := influx.HeldField{Measurement: measurement, Field: field, Oldest: time.Unix(1e9, 0), Active: true}
			contents[words[0]] = append(contents[words[0]], held)
		}
	}
	for i, query := range queries {
		add("v1_continuous_query", fmt.Sprint("q", i+1), blueprint.Fields{"query": "SELECT " + query + ", *"})
	}
	old.Contents = func(store *blueprint.Resource) ([]influx.HeldField, error) { return contents[store.Name], nil }
	return old
}

// rules has the inputs of each downsampling that say what it writes.
func rules(m Migration) (all []string) {
	for _, r := range where(m.Resources, func(r *blueprint.Resource) bool { return r.AfterMove }) {
		for _, name := range []string{"name", "org_id", "source_bucket_id", "target_bucket_id"} {
			delete(r.Inputs, name)
		}
		all = append(all, strings.ReplaceAll(fmt.Sprint(r.Inputs), "map", ""))
	}
	return all
}

func TestContinuousQueriesBecomeRulesThatTheProviderTakes(t *testing.T) {
	policies := []string{"raw 7d m.a m.b", "long forever m.a m.mean m.mean_a", "brief 65m", "hour 1h"}
	const ofM = " INTO long.m FROM m GROUP BY time(1h)"
	for name, c := range map[string]struct {
		queries, rules []string
		note           string
	}{
		"one for each field": {
			queries: []string{"mean(a) AS a" + ofM, "max(b)" + ofM},
			rules: []string{"[every:1h fields:[[aggregate:mean source:a target:a] " +
				"[aggregate:max source:b target:max]] measurements:[m]]"},
		},
		"one for each function": {
			queries: []string{"mean(*)" + ofM, "max(*), max(a) AS max_a" + ofM},
			rules:   []string{"[aggregates:[max mean] every:1h measurements:[m]]"},
		},
		"all fields and a single one": {
			queries: []string{"mean(*), mean(a)" + ofM},
			rules: []string{
				"[every:1h measurements:[m]]",
				"[every:1h fields:[[aggregate:mean source:a target:mean]] measurements:[m]]",
			},
		},
		"two for one name": {
			queries: []string{"mean(a)" + ofM, "max(*), mean(b)" + ofM},
			rules:   []string{"[every:1h fields:[[aggregate:mean source:a target:mean]] measurements:[m]]"},
			note:    "`q2` of `db`, which writes a field that the continuous query `q1` of `db` writes too",
		},
		"a circle": {
			queries: []string{"mean(*)" + ofM, "max(*) INTO raw.m FROM long.m GROUP BY time(1h)"},
			rules:   []string{"[every:1h measurements:[m]]"},
			note:    "`q2` of `db`, which writes back",
		},
		"no room for late points, and no past": {
			queries: []string{"mean(*) INTO brief.m FROM m GROUP BY time(1h)"},
			rules:   []string{"[backfill:forever every:1h lateness:75s measurements:[m]]"},
			note:    "now waits 75s",
		},
		"no room for the tier before": {
			queries: []string{"mean(*)" + ofM, "max(*) INTO brief.m FROM long.m GROUP BY time(1m)"},
			rules:   []string{"[every:1h measurements:[m]]"},
			note:    "wait for the rollup that writes its source",
		},
		"no room":    {queries: []string{"mean(*) INTO hour.m FROM m GROUP BY time(1h)"}, note: "for longer"},
		"a fraction": {queries: []string{"mean(*) INTO long.m FROM m GROUP BY time(1500ms)"}, note: "whole seconds"},
		"a prefix":   {queries: []string{"mean(*) AS usual" + ofM}, note: "a prefix of its own"},
		"no target":  {queries: []string{"mean(*) INTO gone.m FROM m GROUP BY time(1h)"}, note: "is not moved"},
	} {
		m, err := Draft(database(policies, c.queries...), Move{To: 2})
		require.NoError(t, err, name)
		assert.Equal(t, c.rules, rules(m), name)
		assert.Contains(t, m.Notes, c.note, name)
	}
}

func TestOnlyARollupsOwnLastWindowsAreHeldBack(t *testing.T) {
	old := database(
		[]string{"raw 1d cpu.v m+m.v", "short 30d cpu.mean_v hot.mean_v", "long forever cpu.v"},
		"mean(*) INTO short.:MEASUREMENT FROM /.*/ GROUP BY time(5m)",
		"max(mean_v) AS v INTO long.cpu FROM short.cpu GROUP BY time(1d)",
	)
	m, err := Draft(old, Move{To: 2})
	require.NoError(t, err)
	assert.Equal(t, []Pair{
		{"db/long", "migrated/db%2Flong", false, []Hold{{"1d", "1458m", "^(?:cpu)$", "^(?:v)$"}}},
		{"db/raw", "migrated/db%2Fraw", true, nil},
		{"db/short", "migrated/db%2Fshort", true, []Hold{{"5m", "16m", `^(?:cpu|m\+m)$`, "^(?:mean)_"}}},
	}, m.Pairs)
	assert.Equal(t, 24*time.Hour-16*time.Minute, m.Deadline)
	assert.Equal(t, "[every:5m measurements:[cpu m+m]]", rules(m)[0])
	assert.Contains(t, m.Notes, "would mistake the points of `hot`")

	// Without a writer at work, measurements that appear later are rolled up and held back too.
	held := old.Contents
	old.Contents = func(store *blueprint.Resource) ([]influx.HeldField, error) {
		fields, err := held(store)
		for i := range fields {
			fields[i].Active = false
		}
		return fields, err
	}
	m, err = Draft(old, Move{To: 2})
	require.NoError(t, err)
	assert.Equal(t, []Hold{{"5m", "16m", "!^(?:hot)$", "^(?:mean)_"}}, m.Pairs[2].Holds)
	assert.Equal(t, "[every:5m]", rules(m)[0])
}

func TestWhatGoesToCore(t *testing.T) {
	full := []string{"a 1d m.v", "b 1d m.v", "c 1d m.v", "d 1d m.v", "e 1d m.v"}
	for name, c := range map[string]struct {
		policies, only []string
		sources        string
	}{
		"room to spare":    {policies: []string{"a 1d m.v", "b 1d"}, sources: "db/a db/b"},
		"an empty sixth":   {policies: append(full, "f 1d"), sources: "db/a db/b db/c db/d db/e"},
		"an empty default": {policies: append([]string{"f 1d"}, full...), sources: "db/a db/b db/c db/d db/e"},
		"a choice":         {append(full, "f 1d m.v"), []string{"db/a", "db/f"}, "db/a db/f"},
	} {
		m, err := Draft(database(c.policies), Move{To: 3, Only: c.only})
		require.NoError(t, err, name)
		var sources []string
		for _, pair := range m.Pairs {
			sources = append(sources, pair.Source)
		}
		assert.Equal(t, c.sources, strings.Join(sources, " "), name)
		assert.Len(t, m.Stays, len(c.policies)-len(sources), name)
		assert.Empty(t, m.Warnings, name)
	}

	unread := database(append(full, "f 1d"))
	unread.Contents = func(*blueprint.Resource) ([]influx.HeldField, error) { return nil, errors.New("timeout") }
	for _, old := range []Server{database(append(full, "f 1d m.v")), unread} {
		_, err := Draft(old, Move{To: 3})
		assert.ErrorContains(t, err, "give `edition` enterprise or `to` 2, or give `database` for each one to move")
	}
}

func TestHistoryBeyondCoresReachIsAdvisedAgainst(t *testing.T) {
	old := database([]string{"raw 7d m.v", "long 90d m.mean_v"}, "mean(*) INTO long.m FROM m GROUP BY time(1d)")
	m, err := Draft(old, Move{To: 3})
	require.NoError(t, err)
	require.Len(t, m.Warnings, 4)
	assert.Contains(t, m.Warnings[0], "`long` of `db` keeps points for 90d. With Core's default flags a restart loads only")
	assert.Contains(t, m.Warnings[1], "`raw` of `db` keeps points for 7d. With Core's default flags a query reads at most 3d of them.")
	assert.Contains(t, m.Warnings[2], "`--query-file-limit=1010 --gen1-lookback-duration=90d`")

	m, err = Draft(old, Move{To: 3, Enterprise: true})
	require.NoError(t, err)
	assert.Empty(t, m.Warnings)
}
