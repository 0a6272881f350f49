package v1_test

import (
	"fmt"
	"net/http"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/acctest"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/testserver"
)

func grants(s *testserver.Server) []string {
	return s.Rows(`SHOW GRANTS FOR "team/a"`, "database", "privilege")
}

func prepareGrant(s *testserver.Server) {
	s.InfluxQL("CREATE DATABASE plant", `CREATE USER "team/a" WITH PASSWORD 'Reader-1'`)
}

func TestGrantLifecycle(t *testing.T) {
	t.Parallel()
	s := testserver.InfluxDB1(t)
	prepareGrant(s)
	stage := func(privilege, listed string, writeStatus int) acctest.Stage {
		return acctest.Stage{
			Config: fmt.Sprintf("resource \"influxdb_v1_grant\" \"it\" {\nuser = \"team/a\"\ndatabase = \"plant\"\nprivilege = %q\n}", privilege),
			Check: func(state acctest.Attributes) {
				assert.Equal(t, "team%2Fa/plant", state["id"])
				assert.Equal(t, []string{listed}, grants(s))
				status, _ := s.AsUser("team/a", "Reader-1").Send(http.MethodPost, "/write?db=plant", "probe value=1")
				assert.Equal(t, writeStatus, status)
			},
		}
	}
	acctest.Lifecycle{
		Address:      "influxdb_v1_grant.it",
		Stages:       []acctest.Stage{stage("all", "plant ALL PRIVILEGES", http.StatusNoContent), stage("READ", "plant READ", http.StatusForbidden)},
		DeleteByHand: func(acctest.Attributes) { s.InfluxQL(`REVOKE READ ON plant FROM "team/a"`) },
		Exists:       func(acctest.Attributes) bool { return !slices.Contains(grants(s), "plant NO PRIVILEGES") },
	}.Run(t, s)
}

func TestGrantRefusesBadInputAtPlan(t *testing.T) {
	t.Parallel()
	refusesAtPlan(t, "v1_grant", values{"user": "a", "database": "plant", "privilege": "read"}, map[string]values{
		`privilege: [invalid-input] Invalid value: "admin" is not a privilege`: {"privilege": "admin"},
		"user: [invalid-input] Invalid value":                                  {"user": ""},
	})
}

func TestGrantDrift(t *testing.T) {
	onEachVersion(t, func(t *testing.T, s *testserver.Server) {
		prepareGrant(s)
		p, config := acctest.Connect(t, s), values{"user": "team/a", "database": "plant", "privilege": "all"}
		require.ErrorContains(t, p.Create("v1_grant", acctest.With(config, values{"user": "nobody"})).Err, "create that `influxdb_v1_user` first")
		require.ErrorContains(t, p.Create("v1_grant", acctest.With(config, values{"database": "none"})).Err, "create that `influxdb_v1_database` first")

		made := refresh(t, s, "v1_grant", p.Create("v1_grant", config).OK(t))
		assert.Equal(t, "all", made.Get("privilege").Str)
		assert.False(t, p.Plan("v1_grant", made.State, acctest.With(config, values{"privilege": "ALL PRIVILEGES"})).OK(t).Changes)

		reading, run := acctest.With(config, values{"privilege": "READ"}), p.Run()
		require.ErrorContains(t, p.Create("v1_grant", reading).Err, "with ALL for both")
		run.Plan("v1_grant", nil, reading).OK(t)
		require.ErrorContains(t, run.Plan("v1_grant", nil, acctest.With(config, values{"privilege": "write"})).Err, "gets READ on \"plant\" from another grant")

		s.InfluxQL(`REVOKE READ ON plant FROM "team/a"`)
		drifted := refresh(t, s, "v1_grant", made)
		assert.Equal(t, "WRITE", drifted.Get("privilege").Str)
		p.Apply("v1_grant", drifted.State, config).OK(t)
		assert.Equal(t, []string{"plant ALL PRIVILEGES"}, grants(s))

		s.InfluxQL(`REVOKE ALL ON plant FROM "team/a"`)
		assert.Nil(t, refresh(t, s, "v1_grant", made).State)
		assert.Empty(t, p.Lookup("v1_grants", nil).OK(t).Get("grants").Array())
	})
}
