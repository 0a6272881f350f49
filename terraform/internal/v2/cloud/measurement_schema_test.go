package cloud_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/acctest"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/testserver"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/testserver/fakecloud"
)

var (
	timestamp   = values{"name": "time", "type": "timestamp"}
	temperature = values{"name": "temperature", "type": "field", "data_type": "float"}
	line        = values{"name": "line", "type": "tag"}
)

func measurement(s *testserver.Server, bucketID string, columns ...values) values {
	return values{"org_id": s.OrgID, "bucket_id": bucketID, "name": "air", "columns": columns}
}

func schemaPath(id string) string {
	return "/api/v2/buckets/" + strings.Replace(id, "/", "/schema/measurements/", 1)
}

func TestMeasurementSchemaLifecycle(t *testing.T) {
	t.Parallel()
	s := fakecloud.New(t)
	config := func(retention, more string) string {
		return fmt.Sprintf(`
			resource "influxdb_bucket" "strict" {
				org_id      = %q
				name        = "strict"
				schema_type = "explicit"
				retention   = %q
			}
			resource "influxdb_measurement_schema" "it" {
				org_id    = influxdb_bucket.strict.org_id
				bucket_id = influxdb_bucket.strict.id
				name      = "air"
				columns   = [%s {name = "time", type = "timestamp"}, {name = "temperature", type = "field", data_type = "float"}]
			}`, s.OrgID, retention, more)
	}
	holds := func(want ...string) func(acctest.Attributes) {
		return func(state acctest.Attributes) {
			var columns []string
			for _, column := range s.Get(schemaPath(state["id"])).Get("columns.#.[name,type,dataType]").Array() {
				columns = append(columns, column.Raw)
			}
			assert.ElementsMatch(t, append(want, `["time","timestamp"]`, `["temperature","field","float"]`), columns)
		}
	}
	acctest.Lifecycle{
		Address: "influxdb_measurement_schema.it",
		Stages: []acctest.Stage{
			{Config: config("7d", ""), Check: holds()},
			{Config: config("14d", `{name = "line", type = "tag"},`), Check: holds(`["line","tag"]`)},
		},
		DeleteByHand: func(state acctest.Attributes) { s.DropBucket(state["bucket_id"]) },
		Exists:       func(state acctest.Attributes) bool { return s.Status(schemaPath(state["id"])) == http.StatusOK },
	}.Run(t, s.Server)
}

func TestMeasurementSchemaOnlyGrows(t *testing.T) {
	t.Parallel()
	s := fakecloud.New(t)
	p := acctest.Connect(t, s.Server)
	const kind = "measurement_schema"
	bucketID := p.Create("bucket", values{"org_id": s.OrgID, "name": "strict", "schema_type": "explicit"}).OK(t).ID()
	with := func(columns ...values) values { return measurement(s.Server, bucketID, columns...) }
	made := p.Create(kind, with(timestamp, temperature, line)).OK(t)

	assert.False(t, p.Plan(kind, made.State, with(line, temperature, timestamp)).OK(t).Changes)
	for want, columns := range map[string][]values{
		`drops or changes the tag "line"`:          {timestamp, temperature},
		`drops or changes the field "temperature"`: {timestamp, line, acctest.With(temperature, values{"data_type": "integer"})},
		`names "line" twice`:                       {timestamp, line, acctest.With(temperature, values{"name": "line"})},
		"give a `data_type` for each field":        {timestamp, {"name": "a", "type": "field"}},
		"must be named time":                       {temperature, {"name": "when", "type": "timestamp"}},
		"at least one field":                       {timestamp, line},
	} {
		assert.ErrorContains(t, p.Plan(kind, made.State, with(columns...)).Err, want)
	}

	assert.Equal(t, made.ID(), p.Lookup(kind, values{"bucket_id": bucketID, "name": "air"}).OK(t).ID())
	assert.Equal(t, made.ID(), p.Lookup("measurement_schemas", nil).OK(t).Get("measurement_schemas.0.id").Str)
	assert.Contains(t, p.Delete(kind, made.State).OK(t).Warnings, "left in place")
	require.ErrorContains(t, p.Create(kind, with(timestamp, temperature)).Err, "terraform import influxdb_measurement_schema.NAME "+made.ID())
	require.ErrorContains(t, p.Import(kind, bucketID).Err, "bucket/schema")
}
