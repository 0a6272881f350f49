package v1_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/hashicorp/terraform-plugin-testing/plancheck"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/acctest"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/testserver"
)

const (
	queryKind    = "v1_continuous_query"
	hourly       = "-- Averages\nselect MEAN(\"value\") * 1.5 into summary from probe where host = 'a' group by time(60m), *; -- done"
	hourlyStored = "SELECT mean(value) * 1.5 INTO plant.autogen.summary FROM plant.autogen.probe WHERE host = 'a' GROUP BY time(1h), *"
)

// continuousQueries trims the zeros that old servers pad numbers with.
func continuousQueries(s *testserver.Server) string {
	return strings.ReplaceAll(strings.Join(s.Rows("SHOW CONTINUOUS QUERIES", "query"), "\n"), "1.500", "1.5")
}

func TestContinuousQueryLifecycle(t *testing.T) {
	t.Parallel()
	s := testserver.InfluxDB1(t)
	s.InfluxQL("CREATE DATABASE plant")
	stage := func(action plancheck.ResourceActionType, query, more, resample string) acctest.Stage {
		return acctest.Stage{
			Config: fmt.Sprintf("resource \"influxdb_v1_continuous_query\" \"it\" {\ndatabase = \"plant\"\nname = \"hourly\"\nquery = %q\n%s\n}", query, more),
			Action: action,
			Check: func(acctest.Attributes) {
				assert.Equal(t, "CREATE CONTINUOUS QUERY hourly ON plant "+resample+"BEGIN "+hourlyStored+" END", continuousQueries(s))
			},
		}
	}
	acctest.Lifecycle{
		Address: "influxdb_v1_continuous_query.it",
		Stages: []acctest.Stage{
			stage(plancheck.ResourceActionCreate, hourly, "resample_every = \"30m\"\nresample_for = \"120m\"", "RESAMPLE EVERY 30m FOR 2h "),
			stage(plancheck.ResourceActionNoop, hourlyStored, "resample_every = \"1800s\"\nresample_for = \"2h\"", "RESAMPLE EVERY 30m FOR 2h "),
			stage(plancheck.ResourceActionReplace, hourlyStored, "", ""),
		},
		DeleteByHand: func(acctest.Attributes) { s.InfluxQL("DROP CONTINUOUS QUERY hourly ON plant") },
		Exists:       func(acctest.Attributes) bool { return continuousQueries(s) != "" },
	}.Run(t, s)
}

func TestContinuousQueryRefusesBadInputAtPlan(t *testing.T) {
	t.Parallel()
	refusesAtPlan(t, queryKind, values{"database": "plant", "name": "hourly", "query": hourly}, map[string]values{
		"`query` is not valid InfluxQL (found END":      {"query": hourlyStored + " END; DROP DATABASE plant"},
		"`query` has 2 statements":                      {"query": hourlyStored + "; DROP DATABASE plant"},
		"`query` has 0 statements":                      {"query": " "},
		"`query` is not a SELECT with an INTO":          {"query": "SELECT mean(value) FROM probe GROUP BY time(1h)"},
		"lacks a function or GROUP BY time()":           {"query": "SELECT value INTO copy FROM probe"},
		"`resample_for` must cover":                     {"resample_for": "30m"},
		`use at least "3h"`:                             {"resample_every": "3h", "resample_for": "2h"},
		"resample_every: [invalid-input] Invalid value": {"resample_every": "0s"},
	})
}

func TestContinuousQueryText(t *testing.T) {
	onEachVersion(t, func(t *testing.T, s *testserver.Server) {
		s.InfluxQL("CREATE DATABASE plant", "CREATE RETENTION POLICY other ON plant DURATION 1d REPLICATION 1")
		p, config := acctest.Connect(t, s), values{"database": "plant", "name": "hourly", "query": hourly}
		with := func(old, text string) values {
			return acctest.With(config, values{"query": strings.Replace(hourly, old, text, 1)})
		}
		require.ErrorContains(t, p.Create(queryKind, with("summary", "none.summary")).Err, "create that `influxdb_v1_retention_policy` first")

		made := refresh(t, s, queryKind, p.Create(queryKind, config).OK(t))
		assert.Equal(t, hourly, made.Get("query").Str)
		original := continuousQueries(s)
		assert.False(t, p.Plan(queryKind, p.Import(queryKind, made.ID()).OK(t).State, config).OK(t).Changes, "the original text after an import")

		for _, edit := range [][2]string{{"'a'", "'A'"}, {"autogen.summary", "other.summary"}, {"BEGIN", "RESAMPLE FOR 2h BEGIN"}} {
			s.InfluxQL("DROP CONTINUOUS QUERY hourly ON plant", strings.Replace(original, edit[0], edit[1], 1))
			made = p.Apply(queryKind, refresh(t, s, queryKind, made).State, config).OK(t)
			assert.True(t, made.Replaces, edit)
			assert.Equal(t, original, continuousQueries(s))
		}

		// Where the server would store 0.000, the query is refused, and the remedy works.
		fine := p.Apply(queryKind, made.State, with("1.5", "0.00001"))
		if strings.Contains(made.Get("stored_query").Str, "1.500") {
			require.ErrorContains(t, fine.Err, "has the number 0.00001")
			assert.Equal(t, original, continuousQueries(s))
			p.Apply(queryKind, made.State, with("1.5", "(1.0 / 100000)")).OK(t)
			assert.Contains(t, continuousQueries(s), "(1.000 / 100000)")
		} else {
			require.NoError(t, fine.Err)
			assert.Contains(t, continuousQueries(s), "0.00001")
		}
	})
}

func TestContinuousQueryWritesSummaries(t *testing.T) {
	onEachVersion(t, func(t *testing.T, s *testserver.Server) {
		s.InfluxQL("CREATE DATABASE plant")
		s.WritePointV1("plant", "", time.Now())
		acctest.Connect(t, s).Create(queryKind, values{
			"database": "plant", "name": "counting", "query": "SELECT count(value) INTO summary FROM probe GROUP BY time(1h) fill(none)",
			"resample_every": "1s", "resample_for": "3h",
		}).OK(t)
		summaries := func() []string { return s.Rows("SELECT * FROM plant..summary", "count") }
		require.Eventually(t, func() bool { return len(summaries()) > 0 }, time.Minute, 100*time.Millisecond)
		assert.Equal(t, []string{"1"}, summaries())
	})
}
