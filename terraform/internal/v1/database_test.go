package v1_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hashicorp/terraform-plugin-testing/helper/resource"
	"github.com/hashicorp/terraform-plugin-testing/plancheck"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/acctest"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/testserver"
)

func databases(s *testserver.Server) []string { return s.Rows("SHOW DATABASES", "name") }

func points(s *testserver.Server, database, policy string) []string {
	return s.Rows(fmt.Sprintf("SELECT * FROM %q.%q.probe", database, policy), "time")
}

func TestDatabaseLifecycle(t *testing.T) {
	t.Parallel()
	s := testserver.InfluxDB1(t)
	only := func(name string) func(acctest.Attributes) {
		return func(acctest.Attributes) { assert.Equal(t, []string{name}, databases(s)) }
	}
	acctest.Lifecycle{
		Address: "influxdb_v1_database.it",
		Stages: []acctest.Stage{{
			Config: `resource "influxdb_v1_database" "it" {
					name          = "plant"
					force_destroy = true
				}
				data "influxdb_v1_databases" "all" { depends_on = [influxdb_v1_database.it] }`,
			Check: only("plant"),
			Also:  []resource.TestCheckFunc{resource.TestCheckResourceAttr("data.influxdb_v1_databases.all", "databases.0.name", "plant")},
		}, {
			Config: `resource "influxdb_v1_database" "it" {
					name          = "100% é"
					force_destroy = true
				}`,
			Before: func(acctest.Attributes) { s.WritePointV1("plant", "", time.Now()) },
			Action: plancheck.ResourceActionReplace,
			Check:  only("100% é"),
		}},
		Unreadable:   []string{"force_destroy"},
		DeleteByHand: func(acctest.Attributes) { s.InfluxQL(`DROP DATABASE "100% é"`) },
		Exists:       func(state acctest.Attributes) bool { return slices.Contains(databases(s), state["name"]) },
	}.Run(t, s)
}

func TestDatabaseRefusesBadInputAtPlan(t *testing.T) {
	t.Parallel()
	refusesAtPlan(t, "v1_database", values{"name": "plant"}, map[string]values{
		"name: [invalid-input] Invalid value: it must not be empty": {"name": ""},
		"makes a folder of it": {"name": "a/b"},
		"cannot be . or ..":    {"name": ".."},
		"unprintable":          {"name": "plant\n"},
		"255 bytes":            {"name": strings.Repeat("é", 128)},
	})
}

func TestDatabaseKeepsStoredPoints(t *testing.T) {
	onEachVersion(t, func(t *testing.T, s *testserver.Server) {
		p := acctest.Connect(t, s)
		for _, year := range []int{1700, time.Now().Year(), 2250} {
			name := fmt.Sprint(year)
			made := p.Create("v1_database", values{"name": name}).OK(t)
			s.InfluxQL(fmt.Sprintf("CREATE RETENTION POLICY unmanaged ON %q DURATION INF REPLICATION 1", name))
			s.WritePointV1(name, "unmanaged", time.Date(year, 1, 1, 0, 0, 0, 0, time.UTC))

			require.ErrorContains(t, p.Delete("v1_database", made.State).Err, "holds stored points, which would be lost.\nTo keep the points, ")
			require.ErrorContains(t, p.Plan("v1_database", made.State, values{"name": "other", "force_destroy": true}).Err, "`force_destroy`")
			assert.Len(t, points(s, name, "unmanaged"), 1)

			p.Delete("v1_database", p.Apply("v1_database", made.State, values{"name": name, "force_destroy": true}).OK(t).State).OK(t)
			assert.Empty(t, databases(s))
			p.Delete("v1_database", made.State).OK(t)
		}

		made := p.Create("v1_database", values{"name": "sparse"}).OK(t)
		s.Call(http.MethodPost, "/write?db=sparse", "probe,host=a value=1 1\nprobe,host=b value=1 2")
		s.Call(http.MethodPost, "/query?db=sparse&q=DELETE+WHERE+time<2", nil)
		require.ErrorContains(t, p.Delete("v1_database", made.State).Err, "holds stored points", "only the second series has a point")
		s.Call(http.MethodPost, "/query?db=sparse&q=DELETE+WHERE+time<3", nil)
		p.Delete("v1_database", made.State).OK(t)
		assert.Empty(t, databases(s))
	})
}
