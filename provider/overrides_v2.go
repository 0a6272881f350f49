package provider

var overridesV2 = overrides{
	"influxdb_bucket":                {autoName: true, importZero: []string{"retention_period"}},
	"influxdb_check":                 {importZero: []string{"status_message_template"}, importNestedZero: map[string][]string{"thresholds": {"value", "min", "max", "within"}}},
	"influxdb_dbrp":                  {deleteBeforeReplace: true},
	"influxdb_label":                 {autoName: true},
	"influxdb_legacy_authorization":  {deleteBeforeReplace: true},
	"influxdb_notification_endpoint": {deleteBeforeReplace: true, importZero: []string{"pagerduty", "slack"}},
	"influxdb_organization":          {autoName: true},
	"influxdb_remote_connection":     {deleteBeforeReplace: true},
	"influxdb_replication":           {deleteBeforeReplace: true},
	"influxdb_script":                {deleteBeforeReplace: true},
	"influxdb_user":                  {autoName: true},
}
