package daytwo

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/testserver"
)

// Pulumi names a replacement anew, so the run sees one downsampling under two names.
func TestADownsamplingDoesNotClashWithItsReplacement(t *testing.T) {
	underBothEngines(t, func(t *testing.T, s *story) {
		server := testserver.InfluxDB2(t)
		s.pointAt(nil, server, nil)
		before, after, history := server.CreateBucket(server.OrgID, "before"), server.CreateBucket(server.OrgID, "after"), server.CreateBucket(server.OrgID, "history")
		hourly := s.inOrg("downsampling", "hourly", `target_bucket_id: %q; every: "1h"`, history).with("%s", s.either("", `name: "hourly"`))
		s.edit(hourly.with("source_bucket_id: %q", before)).up().succeeds()

		s.edit(hourly.with("source_bucket_id: %q", after)).up().makes(changes{"hourly": "replace"})
		scripts := server.Get("/api/v2/tasks").Get("tasks.#.flux").Array()
		require.Len(t, scripts, 1)
		assert.Contains(t, scripts[0].Str, after)
	})
}

// A tiers declares stores of one generation, and a downsampling between two of them.
type tiers struct {
	reviewer
	store func(name string) resource
	// named is what a downsampling calls a store by, and absent such a value that names nothing.
	named, absent string
	rollup        func(source, target string) resource
}

func (g tiers) between(source, target string) resource {
	return g.rollup("${"+source+"."+g.named+"}", "${"+target+"."+g.named+"}")
}

func onEveryGeneration(t *testing.T, test func(t *testing.T, g tiers)) {
	for name, generation := range map[string]func(s *story) tiers{
		"InfluxDB 1": func(s *story) tiers {
			r := s.reviewOn(testserver.InfluxDB1(s.t))
			r.server.InfluxQL("CREATE DATABASE plant")
			return tiers{r, func(name string) resource {
				return declare("v1_retention_policy", name, `database: "plant"; name: %q; shard_duration: "1h"`, name)
			}, "name", "absent", func(source, target string) resource {
				return declare("v1_downsampling", "hourly", `database: "plant"; source_policy: %q; target_policy: %q`, source, target)
			}}
		},
		"InfluxDB 2": func(s *story) tiers {
			return tiers{s.reviewOn(testserver.InfluxDB2(s.t)), func(name string) resource {
				return s.inOrg("bucket", name, `name: %q`, name)
			}, "id", "0123456789abcdef", func(source, target string) resource {
				return s.inOrg("downsampling", "hourly", `source_bucket_id: %q; target_bucket_id: %q`, source, target)
			}}
		},
		"InfluxDB 3": func(s *story) tiers {
			return tiers{s.reviewOn(testserver.InfluxDB3(s.t, testserver.LongHistory()...)), func(name string) resource {
				return declare("v3_database", name, `name: %q`, name)
			}, "name", "absent", func(source, target string) resource {
				return declare("v3_downsampling", "hourly", `source_database: %q; target_database: %q`, source, target)
			}}
		},
	} {
		t.Run(name, func(t *testing.T) {
			underBothEngines(t, func(t *testing.T, s *story) { test(t, generation(s)) })
		})
	}
}

func TestADownsamplingNeedsRoomInItsStores(t *testing.T) {
	onEveryGeneration(t, func(t *testing.T, g tiers) {
		const rule = `name: "hourly"; every: "1h"; lateness: "2h"`
		source, target, brief := g.store("raw"), g.store("history"), g.store("brief").with(`retention: "1h"`)
		hourly, retargeted := g.between("raw", "history").with(rule), g.between("raw", "brief").with(rule)
		if g.named != "id" {
			g.edit(source, brief, retargeted).check().finds(harmful, "will-be-refused hourly").says("will-be-refused hourly", "keeps points for only 1h")
		}
		g.edit(source, target, brief).up().succeeds()
		g.edit(source, target, brief, retargeted).check().finds(harmful, "will-be-refused hourly").says("will-be-refused hourly", "keeps points for only 1h")
		g.edit(source, target, brief, g.rollup("${raw."+g.named+"}", g.absent).with(rule)).check().
			finds(harmful, "will-be-refused hourly").says("will-be-refused hourly", g.absent, "does not exist")
		g.edit(source, target, brief, hourly).up().succeeds()

		cramped := source.with(`retention: "2h"`)
		found := g.edit(cramped, target.with(`retention: "4h"`), brief, hourly).check().
			says("will-be-refused raw", "to 2h", `"hourly"`, "last computed 3h after", "in a run of its own")
		assert.Equal(t, harmful, found.Status)
		// The store would change before the downsampling does.
		g.edit(cramped, target, brief, hourly.with(`lateness: "0s"`)).up().fails("still needs")
		if g.named == "id" {
			g.edit(source, brief, hourly.with("target_bucket_id: %q", g.id("history"))).check().
				finds(harmful, "breaks-dependents history").says("breaks-dependents history", "will be deleted", "ownsampling")
		}

		// A replacement is judged by the retention that its own run sets.
		g.edit(source, target, brief.with(`retention: "2h"`), retargeted).plan().fails("keeps points for only 2h")
		g.edit(source, target, brief.with(`retention: "30d"`), retargeted).check().isSilent()
		g.plan().isQuiet()
		g.up().makes(changes{"brief": "update", "hourly": "replace"})
	})
}

func TestADownsamplingMovesToThePolicyOfANewDatabase(t *testing.T) {
	underBothEngines(t, func(t *testing.T, s *story) {
		r := s.reviewOn(testserver.InfluxDB1(t))
		tier := func(name string) []resource {
			return []resource{declare("v1_database", name, `name: %q`, name), declare("v1_retention_policy", name+"_history", `database: "${%s.name}"; name: "history"; retention: "30d"`, name)}
		}
		hourly := func(name string) resource {
			return declare("v1_downsampling", "hourly", `name: "hourly"; every: "1h"; database: "${%s.name}"; source_policy: "autogen"; target_policy: "${%[1]s_history.name}"`, name)
		}
		r.edit(append(tier("old"), hourly("old"))...).up().succeeds()
		r.edit(slices.Concat(tier("old"), tier("new"), []resource{hourly("new")})...).check().isSilent()
		r.up().makes(changes{"new": "create", "new_history": "create", "hourly": "replace"})
		queries := r.server.Rows("SHOW CONTINUOUS QUERIES", "query")
		require.NotEmpty(t, queries)
		for _, query := range queries {
			assert.Contains(t, query, "new.autogen")
		}
	})
}
