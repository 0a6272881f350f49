package v1_test

import (
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/hashicorp/terraform-plugin-testing/plancheck"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/acctest"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/testserver"
)

const policyKind = "v1_retention_policy"

// policy is the retention, shard duration, replication and default flag of a policy of "plant", or empty.
func policy(s *testserver.Server, name string) string {
	for _, row := range s.Rows("SHOW RETENTION POLICIES ON plant", "name", "duration", "shardGroupDuration", "replicaN", "default") {
		if settings, found := strings.CutPrefix(row, name+" "); found {
			return settings
		}
	}
	return ""
}

func TestRetentionPolicyLifecycle(t *testing.T) {
	t.Parallel()
	s := testserver.InfluxDB1(t)
	s.InfluxQL("CREATE DATABASE plant")
	config := func(lines ...string) string {
		return "resource \"influxdb_v1_retention_policy\" \"it\" {\ndatabase = \"plant\"\nname = \"raw\"\n" + strings.Join(lines, "\n") + "\n}"
	}
	holds := func(want string) func(acctest.Attributes) {
		return func(acctest.Attributes) { assert.Equal(t, want, policy(s, "raw")) }
	}
	acctest.Lifecycle{
		Address: "influxdb_v1_retention_policy.it",
		Stages: []acctest.Stage{{
			Config: config(`shard_duration = "14d"`, "replication = 2", "default = true"),
			Check:  holds("0s 336h0m0s 2 true"),
		}, {
			Config: config(`retention = "INF"`, `shard_duration = "2w"`, "replication = 2", "default = true"),
			Action: plancheck.ResourceActionNoop,
			Check:  holds("0s 336h0m0s 2 true"),
		}, {
			Config: config(`retention = "1h"`),
			Check:  holds("1h0m0s 1h0m0s 1 true"),
		}},
		DeleteByHand: func(acctest.Attributes) { s.InfluxQL("DROP RETENTION POLICY raw ON plant") },
		Exists:       func(acctest.Attributes) bool { return policy(s, "raw") != "" },
	}.Run(t, s)
}

func TestRetentionPolicyRefusesBadInputAtPlan(t *testing.T) {
	t.Parallel()
	refusesAtPlan(t, policyKind, values{"database": "plant", "name": "raw"}, map[string]values{
		`retention: [invalid-input] Invalid value: "10m" is too short`: {"retention": "10m"},
		`"1y" is not a duration`: {"retention": "1y"},
		`shard_duration: [invalid-input] Invalid value: "30m" is too short`: {"shard_duration": "30m"},
		"`shard_duration` is longer":                                        {"retention": "1d", "shard_duration": "2d"},
		"replication value must be between 1":                               {"replication": 0},
		"name: [invalid-input] Invalid value":                               {"name": `a\b`},
	})
}

func TestRetentionPolicyKeepsStoredPoints(t *testing.T) {
	onEachVersion(t, func(t *testing.T, s *testserver.Server) {
		s.InfluxQL("CREATE DATABASE plant", "CREATE USER writer WITH PASSWORD 'Writer-1'", "GRANT WRITE ON plant TO writer")
		p, config := acctest.Connect(t, s), values{"database": "plant", "name": "raw", "retention": "7d"}
		full := p.Create(policyKind, config).OK(t)
		empty := p.Create(policyKind, values{"database": "plant", "name": "empty"}).OK(t)
		s.WritePointV1("plant", "raw", time.Now())

		require.ErrorContains(t, p.Delete(policyKind, full.State).Err, "holds stored points")
		require.ErrorContains(t, p.Plan(policyKind, full.State, acctest.With(config, values{"name": "other"})).Err, "`force_destroy`")
		// The server lets this user drop a policy, but not look into it.
		require.ErrorContains(t, acctest.Connect(t, s.AsUser("writer", "Writer-1")).Delete(policyKind, full.State).Err, "may hold stored points")
		p.Delete(policyKind, empty.State).OK(t)
		assert.Empty(t, policy(s, "empty"))
		p.Delete(policyKind, empty.State).OK(t)

		assert.Contains(t, p.Plan(policyKind, full.State, acctest.With(config, values{"retention": "1d"})).OK(t).Warnings, "from 7d to 1d")
		assert.Empty(t, p.Plan(policyKind, full.State, acctest.With(config, values{"retention": "14d"})).OK(t).Warnings)
		assert.False(t, p.Plan(policyKind, full.State, acctest.With(config, values{"retention": "168h0m0s"})).OK(t).Changes)

		s.InfluxQL("ALTER RETENTION POLICY raw ON plant DURATION INF")
		require.ErrorContains(t, p.Plan(policyKind, full.State, acctest.With(config, values{"retention": "14d"})).Err, "is forever on the server, but 7d in state")
		assert.Contains(t, p.Plan(policyKind, full.State, acctest.With(config, values{"retention": "1d"})).OK(t).Warnings, "from forever to 1d")
		forced := p.Apply(policyKind, full.State, acctest.With(config, values{"replication": 3, "force_destroy": true})).OK(t)
		assert.Equal(t, "0s 24h0m0s 3 false", policy(s, "raw"), "an update leaves a retention that was lengthened by hand")
		assert.Equal(t, "forever", forced.Get("retention").Str)
		assert.Len(t, points(s, "plant", "raw"), 1)

		p.Delete(policyKind, forced.State).OK(t)
		assert.Empty(t, policy(s, "raw"))
	})
}

func TestRetentionPolicyDefault(t *testing.T) {
	onEachVersion(t, func(t *testing.T, s *testserver.Server) {
		s.InfluxQL("CREATE DATABASE plant")
		p := acctest.Connect(t, s)
		config := func(name string, isDefault bool) values {
			return values{"database": "plant", "name": name, "default": isDefault}
		}
		defaults := func() []string {
			return slices.DeleteFunc(s.Rows("SHOW RETENTION POLICIES ON plant", "name", "default"), func(row string) bool { return strings.HasSuffix(row, "false") })
		}
		a, b := p.Create(policyKind, config("a", true)).OK(t), p.Create(policyKind, config("b", false)).OK(t)
		require.ErrorContains(t, p.Apply(policyKind, a.State, config("a", false)).Err, "set `default` to true on another policy")
		assert.Equal(t, []string{"a true"}, defaults())

		var moving sync.WaitGroup
		moving.Go(func() { a = p.Apply(policyKind, a.State, config("a", false)) })
		b = p.Apply(policyKind, b.State, config("b", true)).OK(t)
		moving.Wait()
		assert.Equal(t, []string{"b true"}, defaults())
		assert.False(t, a.OK(t).Get("default").Bool())

		s.InfluxQL("ALTER RETENTION POLICY autogen ON plant DEFAULT")
		p.Apply(policyKind, refresh(t, s, policyKind, b).State, config("b", true)).OK(t)
		assert.Equal(t, []string{"b true"}, defaults())

		s.InfluxQL("DROP RETENTION POLICY b ON plant")
		require.ErrorContains(t, p.Create(policyKind, config("b", false)).Err, "nothing was left behind")
		assert.Empty(t, policy(s, "b"))
	})
}
