package tests

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/testserver"
	"github.com/seriesops/pulumi-influxdb/terraform/tests/pulumitest"
)

const newInfluxDB1 = `name: one
runtime: yaml
resources:
  admin:
    type: influxdb:v1:User
    properties: {name: admin, password: %q, admin: true}
    options: {retainOnDelete: true}
  plant:
    type: influxdb:v1:Database
    properties: {name: plant, forceDestroy: %[2]t}
    options: {dependsOn: ["${admin}"]}
  first:
    type: influxdb:v1:RetentionPolicy
    properties: {database: "${plant.name}", name: first, retention: 7d, default: %[3]t, forceDestroy: %[2]t}
  second:
    type: influxdb:v1:RetentionPolicy
    properties: {database: "${plant.name}", name: second, default: %[2]t}
  hourly:
    type: influxdb:v1:ContinuousQuery
    properties: {database: "${plant.name}", name: hourly, query: "select %[4]s(value) into ${second.name}.summary from ${first.name}.probe group by time(60m)"}
  copy:
    type: influxdb:v1:Subscription
    properties: {database: "${plant.name}", retentionPolicy: autogen, name: copy, destinations: [%[5]q]}
`

func TestInfluxDB1FromAnEmptyServer(t *testing.T) {
	t.Parallel()
	server := testserver.InfluxDB1(t, testserver.NotSetUp)
	stack := pulumitest.New(t, fmt.Sprintf(newInfluxDB1, server.Password, false, true, "mean", subscriber(t)), pulumitest.On(server))
	stack.Up()
	assert.True(t, stack.State().IsSecret("copy", "destinations"))
	server.WritePointV1("plant", "", time.Now())
	stack.TryDestroy().ExpectFailure("holds stored points", "`forceDestroy`")
	stack.Up()

	// One secret feeds the provider and its account; the default moves; two objects are replaced under their names.
	server, destination := server.AsUser("admin", "Throwaway-password-2"), subscriber(t)
	stack.Set(pulumitest.On(server))
	stack.SetProgram(fmt.Sprintf(newInfluxDB1, server.Password, true, false, "max", destination))
	stack.Up().ExpectChanges(map[string]string{
		"admin": "update", "plant": "update", "first": "update", "second": "update", "hourly": "replace", "copy": "replace",
	})
	assert.ElementsMatch(t, []string{"autogen false", "first false", "second true"}, server.Rows("SHOW RETENTION POLICIES ON plant", "name", "default"))
	assert.Contains(t, server.InfluxQL("SHOW CONTINUOUS QUERIES").Raw, "max(value)")
	assert.Contains(t, server.InfluxQL("SHOW SUBSCRIPTIONS").Raw, destination)
	assert.Len(t, server.Rows("SELECT * FROM plant.first.probe", "value"), 1)
	stack.ExpectNoChanges("--refresh")

	stack.Destroy()
	assert.Empty(t, server.Rows("SHOW DATABASES", "name"))
}

func TestInfluxDB1ImportGeneratesAnUnchangedProgram(t *testing.T) {
	t.Parallel()
	server := testserver.InfluxDB1(t)
	server.InfluxQL(
		`CREATE DATABASE "plant é"`,
		`CREATE USER "team/a" WITH PASSWORD 'By-hand-1' WITH ALL PRIVILEGES`,
		`GRANT ALL ON "plant é" TO "team/a"`,
		`CREATE CONTINUOUS QUERY hourly ON "plant é" RESAMPLE FOR 2h BEGIN SELECT mean(*) INTO autogen.:MEASUREMENT FROM /^raw/ GROUP BY time(1h), * END`,
		`CREATE SUBSCRIPTION open ON "plant é".autogen DESTINATIONS ANY '`+subscriber(t)+`'`,
		`CREATE SUBSCRIPTION locked ON "plant é".autogen DESTINATIONS ALL '`+strings.Replace(subscriber(t), "//", "//copier:By-hand-2@", 1)+`'`,
	)
	stack := pulumitest.New(t, "name: one\nruntime: yaml\n", pulumitest.On(server))
	program := stack.Import(
		pulumitest.Import{Type: "influxdb:v1/database:Database", Name: "plant", ID: "plant é"},
		pulumitest.Import{Type: "influxdb:v1/retentionPolicy:RetentionPolicy", Name: "autogen", ID: "plant é/autogen"},
		pulumitest.Import{Type: "influxdb:v1/user:User", Name: "team", ID: "team/a"},
		pulumitest.Import{Type: "influxdb:v1/grant:Grant", Name: "access", ID: "team%2Fa/plant é"},
		pulumitest.Import{Type: "influxdb:v1/continuousQuery:ContinuousQuery", Name: "hourly", ID: "plant é/hourly"},
		pulumitest.Import{Type: "influxdb:v1/subscription:Subscription", Name: "open", ID: "plant é/autogen/open"},
		pulumitest.Import{Type: "influxdb:v1/subscription:Subscription", Name: "locked", ID: "plant é/autogen/locked"},
	)
	assert.NotContains(t, program, "By-hand")
	stack.SetProgram(program)
	stack.ExpectNoChanges()
	stack.ExpectNoChanges("--refresh")
}
