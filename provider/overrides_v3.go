package provider

var overridesV3 = overrides{
	"influxdb_v3_dedicated_database":   {deleteBeforeReplace: true},
	"influxdb_v3_dedicated_table":      {deleteBeforeReplace: true},
	"influxdb_v3_distinct_value_cache": {deleteBeforeReplace: true},
	"influxdb_v3_last_value_cache":     {deleteBeforeReplace: true, importZero: []string{"key_columns", "value_columns"}},
	"influxdb_v3_table":                {deleteBeforeReplace: true},
	"influxdb_v3_token":                {deleteBeforeReplace: true},
	"influxdb_v3_trigger":              {deleteBeforeReplace: true},
}
