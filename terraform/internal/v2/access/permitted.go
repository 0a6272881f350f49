package access

import (
	"context"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/attrs"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx/influxv2"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/report"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/rules"
)

// permittedKinds maps the types of permission to the kinds whose objects can be looked up.
var permittedKinds = map[string]string{
	"authorizations":        "authorization",
	"buckets":               "bucket",
	"checks":                "check",
	"dashboards":            "dashboard",
	"dbrp":                  "dbrp",
	"labels":                "label",
	"notificationEndpoints": "notification_endpoint",
	"notificationRules":     "notification_rule",
	"orgs":                  "organization",
	"remotes":               "remote_connection",
	"replications":          "replication",
	"scrapers":              "scraper",
	"tasks":                 "task",
	"telegrafs":             "telegraf_config",
	"users":                 "user",
	"variables":             "variable",
}

func permittedObjects(m authorizationModel) (references []rules.Link) {
	for _, p := range m.listed() {
		if kind := permittedKinds[p.Resource.Type.ValueString()]; kind != "" && attrs.Given(p.Resource.ID) {
			references = append(references, rules.LinkTo("permissions", kind, p.Resource.ID.ValueString()))
		}
	}
	return references
}

// warnOfSystemBuckets leaves the remedy to the program, since it would let the token read more than was asked for.
func warnOfSystemBuckets(ctx context.Context, made influxv2.Authorization) {
	for _, name := range made.HiddenSystemBuckets() {
		report.Warn(ctx, "system-bucket-hidden", "The token cannot find a system bucket",
			"The server shows %q only to tokens that may read its organization, so queries will not find it. "+
				"Add to `permissions` the action \"read\" on the type \"orgs\" with the `id` %s.", name, made.OrgID)
	}
}
