package provider

// These two cannot be altered, so their replacements keep the name.
var overridesV1 = overrides{
	"influxdb_v1_continuous_query": {deleteBeforeReplace: true},
	"influxdb_v1_subscription":     {deleteBeforeReplace: true},
}
