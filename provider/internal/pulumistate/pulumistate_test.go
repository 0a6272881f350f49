package pulumistate

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestOnlyTheSchemasNamesAreRespelled(t *testing.T) {
	for name, want := range map[string]string{
		"force_destroy":    "forceDestroy",
		"influxdb_bucket":  "influxdb.Bucket",
		"influxdb_buckets": "influxdb.getBuckets",
		"resource.org_id":  "resource.orgId",
		"my_bucket":        "my_bucket",
		"_monitoring":      "_monitoring",
		"INFLUXDB_URL":     "INFLUXDB_URL",
	} {
		assert.Equal(t, want, Engine{}.Word(name))
	}
}

func TestMetaKeepsItsStoredKeys(t *testing.T) {
	const stored = `{"schema_version":"0","private_state":"e30=","stamp":"abc"}`
	meta := MetaOf(map[string]any{"__meta": stored})
	assert.Equal(t, Meta{SchemaVersion: "0", Private: []byte("{}"), InputHash: "abc"}, meta)
	assert.JSONEq(t, stored, meta.Encode())
	assert.Zero(t, MetaOf(nil))
}

func TestAnImportsInputsSayNothingOfTheProgram(t *testing.T) {
	inputs := map[string]any{"labelIds": []any{}, "description": nil}
	assert.True(t, Declared(inputs)("label_ids"))
	assert.False(t, Declared(inputs)("description"))
	inputs["__imported"] = true
	assert.Nil(t, Declared(inputs))
}
