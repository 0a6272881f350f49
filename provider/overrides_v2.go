package provider

var overridesV2 = overrides{
	"influxdb_bucket":               {autoName: true, importZero: []string{"retention_period"}},
	"influxdb_dbrp":                 {deleteBeforeReplace: true},
	"influxdb_label":                {autoName: true},
	"influxdb_legacy_authorization": {deleteBeforeReplace: true},
	"influxdb_organization":         {autoName: true},
	"influxdb_user":                 {autoName: true},
}
