package adopt

import (
	"fmt"
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/testserver"
	"github.com/seriesops/pulumi-influxdb/terraform/tests/adopttest"
	"github.com/seriesops/pulumi-influxdb/terraform/tests/pulumitest"
	"github.com/seriesops/pulumi-influxdb/terraform/tests/terraformtest"
)

const shortWindow, longWindow = 2 * time.Second, 4 * time.Second

// tiers are the raw points of `flow`, their sums in short windows, and the sums of those in long ones.
type tiers struct{ raw, short, long place }

// A plant is an old server at work.
type plant struct {
	old        *testserver.Server
	stampAtEnd bool
	// Both meters write raw points. The diary writes to the target of a rollup, under the name of its field.
	meters [2]*client
	diary  *client
	// ancient is a long window whose raw points are gone.
	ancient values
}

// startPlant fills in the past windows, whose last ones the server's rollups then write again.
func startPlant(t *testing.T, at tiers, stampAtEnd bool) plant {
	p := plant{old: at.raw.server, stampAtEnd: stampAtEnd}
	p.meters = [2]*client{startClient(t, "flow", "north", at.raw), startClient(t, "flow", "south", at.raw)}
	p.diary = startClient(t, "diary", "north", at.short)
	p.ancient = values{{"north", time.Now().Add(-100 * 24 * time.Hour).Truncate(time.Hour).UnixNano()}: 7}
	short, long := p.windows(t)
	require.True(t, at.short.write(short.lines("flow")))
	require.True(t, at.long.write(long.lines("flow")))
	return p
}

func (p plant) windows(t *testing.T) (short, long values) {
	short = acknowledgedOf(t, p.meters[:]...).summed(shortWindow, p.stampAtEnd)
	long = short.summed(longWindow, p.stampAtEnd)
	for m, value := range p.ancient {
		long[m] = value
	}
	return short, long
}

// move follows the guide, and then asks the new server for all that was ever acknowledged. reach gets what the step
// for the clients has printed.
func (p plant) move(t *testing.T, project adopttest.Project, shell *adopttest.Shell, reach func(string) tiers) tiers {
	var next tiers
	var moved time.Time
	var verify adopttest.Step
	for _, step := range project.Steps() {
		printed := shell.Run(step)
		switch step.Title {
		case "Move the clients":
			next = reach(printed)
			p.meters[0].moveTo(next.raw)
			time.Sleep(shortWindow)
			p.meters[1].moveTo(next.raw)
			p.diary.moveTo(next.short)
			moved = time.Now()
		case "Verify":
			verify = step
		}
	}
	require.NotEmpty(t, verify.Commands)

	// By then a whole long window has had all its points from the new server.
	until := moved.Truncate(longWindow).Add(2 * longWindow)
	time.Sleep(time.Until(until))
	raw, diary := acknowledgedOf(t, p.meters[:]...).before(until), acknowledgedOf(t, p.diary).before(until)
	assert.Equal(t, raw, next.raw.read("flow", "value").before(until))
	assert.Equal(t, diary, next.short.read("diary", "value").before(until))
	short, long := p.windows(t)
	assert.EventuallyWithT(t, func(t *assert.CollectT) {
		assert.Equal(t, short.before(until), next.short.read("flow", "value").before(until))
		assert.Equal(t, long.before(until), next.long.read("flow", "value").before(until))
	}, time.Minute, 250*time.Millisecond)
	shell.Run(verify)
	return next
}

func plantOnInfluxDB1(t *testing.T) plant {
	s := testserver.InfluxDB1(t)
	query := func(name, rest string) string {
		return fmt.Sprintf("CREATE CONTINUOUS QUERY %s ON plant %s, * END", name, rest)
	}
	s.InfluxQL(
		`CREATE DATABASE plant WITH DURATION 60d NAME month`,
		`CREATE RETENTION POLICY short ON plant DURATION 90d REPLICATION 1`,
		`CREATE RETENTION POLICY Year ON plant DURATION 365d REPLICATION 1`,
		`CREATE RETENTION POLICY spare ON plant DURATION 2h REPLICATION 1`,
		`CREATE RETENTION POLICY unused ON plant DURATION 2h REPLICATION 1`,
		`CREATE DATABASE "#été \"x\""`,
		`CREATE USER agent WITH PASSWORD '`+adopttest.HandMade+`'`, `GRANT ALL ON plant TO agent`,
		`CREATE USER viewer WITH PASSWORD '`+adopttest.HandMade+`'`, `GRANT READ ON plant TO viewer`,
		`CREATE USER idle WITH PASSWORD '`+adopttest.HandMade+`'`,
		query("short", `RESAMPLE FOR 6s BEGIN SELECT sum(value) AS value `+
			`INTO short.:MEASUREMENT FROM /.*/ GROUP BY time(2s)`),
		query("long", `RESAMPLE FOR 12s BEGIN SELECT sum(value) AS value `+
			`INTO "Year".flow FROM short.flow GROUP BY time(4s)`),
		query("cpu_idle", `BEGIN SELECT mean(idle) AS idle INTO "Year".cpu FROM cpu GROUP BY time(1h)`),
		query("cpu_load", `BEGIN SELECT max(*), mean(load) AS load INTO "Year".cpu FROM cpu GROUP BY time(1h)`),
		query("cpu_twice", `BEGIN SELECT min(load) AS load INTO "Year".cpu FROM cpu GROUP BY time(1d)`),
		query("hot", `BEGIN SELECT count(load) INTO "Year".hot FROM cpu WHERE load > 90 GROUP BY time(1h)`),
		`CREATE SUBSCRIPTION copy ON plant.spare DESTINATIONS ALL '`+testserver.Listen(t, "").URL+`'`,
	)
	// The server goes on showing a point that is past its retention.
	s.WritePointV1("plant", "month", time.Now().Add(-31*24*time.Hour))
	s.InfluxQL(`ALTER RETENTION POLICY month ON plant DURATION 30d`)
	in := func(policy string) place { return place{s, "agent", adopttest.HandMade, "plant", policy} }
	require.True(t, in("").write(fmt.Sprint("cpu,site=north idle=1,load=5 ", time.Now().Add(-5*time.Hour).UnixNano())))
	return startPlant(t, tiers{in(""), in("short"), in("Year")}, false)
}

// assertFieldsKeepTheirNames is about the queries of `cpu`, which the old server has never run.
func assertFieldsKeepTheirNames(t *testing.T, year place) {
	t.Helper()
	hour := moment{"north", 0}
	for field, want := range map[string]int64{"idle": 1, "load": 5, "max_idle": 1, "max_load": 5} {
		assert.Equal(t, values{hour: want}, year.read("cpu", field).summed(1<<62, false), field)
	}
}

func assertGuide(t *testing.T, p adopttest.Project, fragments ...string) {
	t.Helper()
	for _, fragment := range fragments {
		assert.Contains(t, p.Files["MIGRATION.md"], fragment)
	}
}

// assertDownsamplingAdopts covers the one kind that cannot be made by hand.
func assertDownsamplingAdopts(t *testing.T, s *testserver.Server) {
	t.Helper()
	p := adopttest.Generate(t, s, "hcl")
	assert.Regexp(t, `(?s)downsampling" .*target_\w+ += influxdb_`, p.Files["processing.tf"])
	assert.Contains(t, workspaceOf(t, "tofu", p, s).Run("plan"), " to import, 0 to add, 0 to change, 0 to destroy")
}

func TestMoveFromInfluxDB1To2(t *testing.T) {
	t.Parallel()
	next, plant := testserver.InfluxDB2(t), plantOnInfluxDB1(t)
	proxy := testserver.NewProxy(t, plant.old)
	p := adopttest.Generate(t, proxy.Front, "yaml", "--to", "2")
	assert.Empty(t, adopttest.Writes(proxy))
	assert.NotContains(t, p.Files, "import.json")
	assert.Contains(t, p.Files["Main.yaml"], "protect: true")
	assertGuide(t, p, "`hot` of `plant`, which has a WHERE clause", "`cpu_twice` of `plant`, which writes a field that",
		"The subscription `copy`", "The user `idle`, which may neither read nor write", "was an admin")

	shell := adopttest.NewShell(t, pulumitest.FromFolder(t, p.Dir).Command(t.Context()), plant.old, next)
	as := func(user, database, policy string) place {
		return place{next, user, adopttest.NewSecret, database, policy}
	}
	moved := plant.move(t, p, shell, func(string) tiers {
		assert.Empty(t, next.Get("/api/v2/tasks?org=migrated").Get("tasks").Array(), "a rollup has started early")
		return tiers{as("agent", "plant", ""), as("agent", "plant", "short"), as("agent", "plant", "Year")}
	})
	assertFieldsKeepTheirNames(t, moved.long)
	assertDownsamplingAdopts(t, next)
	month := next.Get("/api/v2/buckets?org=migrated&name=plant/month")
	assert.EqualValues(t, 30*86400, month.Get("buckets.0.retentionRules.0.everySeconds").Int())
	assert.NotEmpty(t, as("viewer", "plant", "").read("flow", "value"))
	assert.False(t, as("viewer", "plant", "").write("m v=1"))
	assert.False(t, as("agent", `#été "x"`, "").write("m v=1"))
	assert.True(t, as(plant.old.Username, `#été "x"`, "").write("m v=1"))
}

// moveToInfluxDB3 only applies the program on the fake, which runs no plugin and has no 1.x API, and then skips.
func (p plant) moveToInfluxDB3(t *testing.T, project adopttest.Project, output string, names [3]string) tiers {
	next := testserver.InfluxDB3(t, testserver.PluginUploads)
	w := workspaceOf(t, "tofu", project, next)
	if next.Process == nil {
		w.Apply()
		require.NotEmpty(t, w.State().Get("outputs."+output+".value").Str)
		assertDownsamplingAdopts(t, next)
		t.Skip("the program applies, but the fake of InfluxDB 3 runs no plugin: put influxdb3 on PATH")
	}
	moved := p.move(t, project, adopttest.NewShell(t, w.Command(), p.old, next), func(outputs string) tiers {
		in := func(database string) place {
			return place{next, "any", gjson.Get(outputs, output+".value").Str, database, ""}
		}
		return tiers{in(names[0]), in(names[1]), in(names[2])}
	})
	w.ExpectNoChanges()
	assertDownsamplingAdopts(t, next)
	return moved
}

func TestMoveFromInfluxDB1To3(t *testing.T) {
	t.Parallel()
	plant := plantOnInfluxDB1(t)
	p := adopttest.Generate(t, plant.old, "hcl", "--to", "3")
	assertGuide(t, p, "**More rights:** the user `viewer`", "becomes the database `t_x`",
		"a query must name that database", "or its writes will create the database `plant/month`",
		"`spare` of `plant`, which holds no point")
	assert.Contains(t, p.Stderr, "Core has limits that affect this move")
	assert.Contains(t, p.Files["storage.tf"], "prevent_destroy = true")

	moved := plant.moveToInfluxDB3(t, p, "agent_token", [3]string{"plant", "plant/short", "plant/year"})
	assertFieldsKeepTheirNames(t, moved.long)
	byPolicy := moved.raw
	byPolicy.policy = "Year"
	require.True(t, byPolicy.write("m,site=north v=42i"))
	assert.Len(t, moved.long.read("m", "v"), 1)
	databases := moved.raw.server.SQL("_internal", "SELECT * FROM system.databases")
	assert.Len(t, databases.Array(), 5, "four, and _internal")
	assert.EqualValues(t, 365*24*time.Hour, databases.Get(`#(database_name=="plant/year").retention_period_ns`).Int())
}

// plantOnInfluxDB2 also has a downsampling, and two rotating tokens during their overlap.
func plantOnInfluxDB2(t *testing.T) plant {
	s := adopttest.AwkwardInfluxDB2(t)
	s.Call(http.MethodPatch, "/api/v2/orgs/"+s.OrgID, testserver.Object{"name": "home"})
	ids := map[string]string{}
	for _, name := range []string{"raw", "short", "long"} {
		ids[name] = s.CreateBucket(s.OrgID, name)
	}
	for _, task := range [][4]string{{"short", "2s", "6s", "raw"}, {"long", "4s", "12s", "short"}} {
		script := fmt.Sprintf(`option task = {name: %[1]q, every: %[2]s}
from(bucket: %[4]q)
    |> range(start: -%[3]s)
    |> filter(fn: (r) => r._measurement == "flow")
    |> aggregateWindow(every: task.every, fn: sum)
    |> to(bucket: %[1]q, org: "home")`, task[0], task[1], task[2], task[3])
		s.Call(http.MethodPost, "/api/v2/tasks", testserver.Object{"orgID": s.OrgID, "flux": script})
	}
	w := terraformtest.New(t, "tofu", fmt.Sprintf(`variable "round" {}
resource "influxdb_downsampling" "it" {
  org_id           = %[1]q
  name             = "Daily means"
  source_bucket_id = %[2]q
  target_bucket_id = %[4]q
  every            = "1d"
}
resource "influxdb_rotating_authorization" "meters" {
  org_id           = %[1]q
  description      = "Meters"
  write_bucket_ids = [%[2]q, %[3]q]
  keepers          = { round = var.round }
}
resource "influxdb_rotating_authorization" "reports" {
  org_id          = %[1]q
  description     = "Reports"
  read_bucket_ids = [var.round == "1" ? %[3]q : %[4]q]
}`, s.OrgID, ids["raw"], ids["short"], ids["long"])).On(s)
	w.Run("apply", "-auto-approve", "-var", "round=1")
	w.Run("apply", "-auto-approve", "-var", "round=2")
	in := func(bucket string) place { return place{server: s, secret: s.Token, database: bucket} }
	return startPlant(t, tiers{in("raw"), in("short"), in("long")}, true)
}

func TestMoveFromInfluxDB2To3(t *testing.T) {
	t.Parallel()
	plant := plantOnInfluxDB2(t)
	enterprise := adopttest.Generate(t, plant.old, "hcl", "--to", "3", "--edition", "enterprise")
	assert.Contains(t, enterprise.Files["tokens.tf"], `permissions = ["db:import:write"]`)
	assert.Regexp(t, `rotating_token" "reports_rotating_token" \{\n.*\n +permissions = \["db:long:read"\]`,
		enterprise.Files["tokens.tf"])
	assert.NotContains(t, enterprise.Files["MIGRATION.md"], "Core")

	p := adopttest.Generate(t, plant.old, "hcl", "--to", "3",
		"--database", "raw", "--database", "home/short", "--database", "long", "--database", "first")
	assertGuide(t, p, "The task `mean`", "The dashboard `Floor`", "which is inactive",
		"The bucket `stacked` of `Usine de Besançon`, which `--database` does not name",
		"as `telemetry` with the policy `all` must name the database",
		"The check `Frost`", "CRIT if the value is below 0.", "OK if the value is below 0 or above 5.1.",
		"sends CRIT to the HTTP endpoint `Hook` at `http://127.0.0.1:", "The Slack endpoint `Chat`, which no rule uses")
	assert.NotContains(t, p.Files["MIGRATION.md"], "The task `Daily means`")
	assert.NotContains(t, p.Files["tokens.tf"], `"Meters_2"`)

	plant.moveToInfluxDB3(t, p, "meters_rotating_token", [3]string{"raw", "short", "long"})
}
