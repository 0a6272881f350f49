package review_test

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/acctest"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/dialect"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/review"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/rules"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/testserver"
)

// databaseChange goes from one name to another. Either may be empty.
func databaseChange(action rules.Action, from, to string) review.Change {
	change := review.Change{Resource: from + to, Type: "influxdb_v3_database", Action: action}
	if from != "" {
		change.Before = review.Values{"id": from, "name": from, "retention": "forever"}
	}
	if to != "" {
		change.After = review.Values{"name": to}
	}
	return change
}

func makeDatabases(s *testserver.Server, count int) {
	for i := range count {
		s.Configure3(http.MethodPost, "database", testserver.Object{"db": fmt.Sprint("old", i)})
	}
}

func TestASixthDatabaseOnCoreIsForetold(t *testing.T) {
	t.Parallel()
	s := testserver.InfluxDB3(t)
	p := acctest.Connect(t, s)
	makeDatabases(s, 5)
	s.Configure3(http.MethodDelete, "database?db=old4", nil)
	fifth, sixth := databaseChange(rules.Create, "", "fifth"), databaseChange(rules.Create, "", "sixth")
	only := func(engine dialect.Engine, changes ...review.Change) string {
		t.Helper()
		findings := reviewOn(t, s, engine, changes...)
		require.Len(t, findings, 1)
		assert.Equal(t, review.WillBeRefused, findings[0].Kind)
		assert.Equal(t, rules.LimitReached, findings[0].Code)
		return findings[0].Message
	}

	// Neither the deleted database nor _internal counts.
	assert.Empty(t, reviewOn(t, s, deletingLast{}, fifth))
	foretold := only(deletingLast{}, fifth, sixth)
	p.Create("v3_database", fifth.After).OK(t)
	refusal := p.Create("v3_database", sixth.After).Err
	assert.Contains(t, foretold, `"sixth" will be refused`)
	assert.ErrorContains(t, refusal, "[limit-reached]")
	assert.ErrorContains(t, refusal, "first delete a database that you no longer need")
	assert.Contains(t, foretold, "first delete one in a run of its own")

	deletion := databaseChange(rules.Delete, "old0", "")
	assert.Contains(t, only(deletingLast{}, deletion, sixth), "will be refused")
	assert.Contains(t, only(dialect.Terraform{}, deletion, sixth), "may be refused")

	replacement := databaseChange(rules.Replace, "old0", "sixth")
	replacement.CreatesFirst = true
	assert.Contains(t, only(deletingLast{}, replacement), "the new one is made before the old one goes")
	replacement.CreatesFirst = false
	assert.Empty(t, reviewOn(t, s, dialect.Terraform{}, replacement))
	p.Delete("v3_database", replacement.Before).OK(t)
	p.Create("v3_database", replacement.After).OK(t)
}

func TestEnterpriseTakesASixthDatabase(t *testing.T) {
	t.Parallel()
	s := testserver.InfluxDB3(t, testserver.Enterprise)
	makeDatabases(s, 5)
	sixth := databaseChange(rules.Create, "", "sixth")
	assert.Empty(t, reviewOn(t, s, deletingLast{}, sixth))
	acctest.Connect(t, s).Create("v3_database", sixth.After).OK(t)
}
