package conformance

import (
	"testing"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/testserver"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/testserver/fakecloud"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/testserver/fakededicated"
)

// A sample is all that TestEveryKind knows of a kind. Its texts may hold ${name}, which is unique to the object, ${org},
// ${secret}, and references such as ${bucket.id}, which create that kind's sample first.
type sample struct {
	// kind is set in a variant that only other samples refer to.
	kind     string
	on       edition
	settings values
	// config is the members of a JSON object: the least that the kind needs. more adds what makes its create longer, and
	// edit what makes an update.
	config, more, edit string
	// requests is how many it takes to plan and create config, to read it, and to plan and apply the edit.
	requests string
	// listed asks the server for a text in which each object shows mark, or ${name} if that is empty.
	listed func(*trial) string
	mark   string
	// permanent is set where the server cannot delete the object.
	permanent bool
	// overwrites is set where the server cannot tell that the object exists already.
	overwrites bool
	// unrecoverable is the error's phrase where the server offers no way to find the object after a lost reply.
	unrecoverable string
}

const (
	plain     = "1 1 1"
	named     = `"name": "${name}"`
	inOrg     = `"org_id": "${org}", `
	labelled  = `"label_ids": ["${label.id}"]`
	described = `"description": "edited"`
	renamed   = `"name": "${name}x"`
	password  = `"password": "${secret}"`
	// nowhere is never contacted, but for a scraper's attempts.
	nowhere = `"url": "http://127.0.0.1:1/"`
)

var samples = map[string]sample{}

func init() {
	add := func(on edition, settings values, kinds map[string]sample) {
		for kind, s := range kinds {
			s.on, s.settings = on, settings
			samples[kind] = s
		}
	}
	add(influxDB1, nil, samplesOfV1)
	add(influxDB2, nil, samplesOfV2)
	add(fresh(testserver.InfluxDB3), nil, samplesOfV3)
	add(fresh(testserver.InfluxDB3, testserver.PluginUploads), nil, samplesOfPlugins)
	add(fresh(func(t testing.TB, _ ...testserver.Option) *testserver.Server { return fakecloud.New(t).Server }), nil, samplesOfCloud)
	add(fresh(func(t testing.TB, _ ...testserver.Option) *testserver.Server { return testserver.Dedicated(t) }),
		values{"account_id": fakededicated.AccountID, "cluster_id": fakededicated.ClusterID}, samplesOfDedicated)
	add(fresh(testserver.InfluxDB3, testserver.NotSetUp), nil, map[string]sample{"v3_operator_token": {
		requests: "1 1", listed: operatorToken, mark: "409", permanent: true, unrecoverable: "was lost",
	}})
	add(fresh(testserver.InfluxDB2, testserver.NotSetUp), nil, map[string]sample{"setup": {
		config: `"username": "admin", "org": "${name}", "bucket": "first", ` + password, requests: "2 1", listed: get("/api/v2/setup"), mark: "false", permanent: true,
	}})
}

var samplesOfV2 = map[string]sample{
	"organization": {config: named, edit: described, requests: plain, listed: get("/api/v2/orgs?org=${name}")},
	"bucket":       {config: inOrg + named, more: labelled, edit: described, requests: plain, listed: get("/api/v2/buckets?limit=100&orgID=${org}")},
	"authorization": {
		config: inOrg + `"description": "${name}", "read_bucket_ids": ["${bucket.id}"]`, more: `"user": "admin"`, edit: described,
		requests: plain, listed: get("/api/v2/authorizations?orgID=${org}"),
	},
	"legacy_authorization": {
		config: inOrg + `"username": "${name}", "read_bucket_ids": ["${bucket.id}"], ` + password, edit: described,
		requests: "2 1 1", listed: get("/private/legacy/authorizations?orgID=${org}"),
	},
	"user": {config: named, more: inOrg + password, edit: renamed, requests: plain, listed: get("/api/v2/users?name=${name}")},
	"organization_member": {
		config: inOrg + `"user_id": "${user.id}", "role": "member"`, requests: "2 1", listed: get("/api/v2/orgs/${org}/members"), mark: "${user.name}",
	},
	"bucket_member": {
		config:   `"bucket_id": "${bucket.id}", "user_id": "${user.id}", "role": "member"`,
		requests: "3 1", listed: get("/api/v2/buckets/${bucket.id}/members"), mark: "${user.name}",
	},
	"dbrp": {
		config: inOrg + `"bucket_id": "${bucket.id}", "database": "${name}", "retention_policy": "week"`, edit: `"retention_policy": "month"`,
		requests: plain, listed: get("/api/v2/dbrps?orgID=${org}"),
	},
	"label":  {config: inOrg + named, edit: renamed, requests: plain, listed: get("/api/v2/labels?orgID=${org}")},
	"secret": {config: inOrg + `"key": "${name}", "value": "${secret}"`, edit: `"value": "other"`, requests: "2 1 1", listed: get("/api/v2/orgs/${org}/secrets")},
	"variable": {
		config: inOrg + named + `, "constants": ["a"]`, more: labelled, edit: described, requests: plain, listed: get("/api/v2/variables?orgID=${org}"),
	},
	"task": {
		config: inOrg + `"flux": "option task = {name: \"${name}\", every: 24h}\nbuckets()"`, more: labelled + `, "status": "inactive"`, edit: described,
		requests: "2 1 1", listed: get("/api/v2/tasks?orgID=${org}"),
	},
	"dashboard": {
		config: inOrg + named, more: labelled + `, "cells": [{"name": "Note", "width": 4, "height": 4, "view": "{\"type\": \"markdown\", \"note\": \"Hello\"}"}]`,
		edit: described, requests: "2 1 1", listed: get("/api/v2/dashboards?orgID=${org}"),
	},
	"check": {
		config: inOrg + named + `, "every": "24h", "query": "from(bucket: \"first\") |> range(start: -1h)", "deadman": {"level": "WARN", "time_since": "5m", "stale_time": "1h"}`,
		more:   labelled + `, "status": "inactive"`, edit: described, requests: plain, listed: get("/api/v2/checks?limit=100&orgID=${org}"),
	},
	"notification_endpoint": {
		config: inOrg + named + `, "http": {"token": "${secret}", ` + nowhere + `}`, more: labelled, edit: described,
		requests: plain, listed: get("/api/v2/notificationEndpoints?limit=100&orgID=${org}"),
	},
	"notification_rule": {
		config: inOrg + named + `, "endpoint_id": "${notification_endpoint.id}", "every": "24h", "status_rules": [{"current_level": "CRIT"}]`,
		more:   labelled + `, "status": "inactive"`, edit: described, requests: "2 1 1", listed: get("/api/v2/notificationRules?limit=100&orgID=${org}"),
	},
	"telegraf_config": {
		config: inOrg + named + `, "config": "[[inputs.cpu]]"`, more: labelled, edit: described, requests: plain, listed: get("/api/v2/telegrafs?orgID=${org}"),
	},
	"scraper": {
		config: inOrg + named + `, "bucket_id": "${bucket.id}", ` + nowhere, more: labelled, edit: renamed, requests: plain, listed: get("/api/v2/scrapers?orgID=${org}"),
	},
	"template_stack": {
		config: inOrg + named + `, "template": "apiVersion: influxdata.com/v2alpha1\nkind: Dashboard\nmetadata: {name: board}\nspec: {name: ${name}}"`,
		edit:   described, requests: "6 2 2", listed: get("/api/v2/stacks?orgID=${org}", "/api/v2/dashboards?orgID=${org}"),
	},
	"remote_connection": {
		config: inOrg + named + `, "token": "${secret}", ` + nowhere, edit: described, requests: plain, listed: get("/api/v2/remotes?orgID=${org}"),
	},
	"replication": {
		config: inOrg + named + `, "remote_id": "${remote_connection.id}", "local_bucket_id": "${bucket.id}", "remote_bucket_name": "far"`, edit: described,
		requests: plain, listed: get("/api/v2/replications?orgID=${org}"),
	},
}

var samplesOfV1 = map[string]sample{
	"v1_database": {config: named, requests: "2 1", listed: influxQL("SHOW DATABASES")},
	"v1_retention_policy": {
		config: named + `, "database": "${v1_database.name}", "retention": "7d"`, more: `"default": true`, edit: `"retention": "14d"`,
		requests: "3 1 3", listed: influxQL("SHOW RETENTION POLICIES ON ${v1_database.name}"),
	},
	"v1_user": {config: named + ", " + password, more: `"admin": true`, edit: `"password": "other"`, requests: "2 1 1", listed: influxQL("SHOW USERS")},
	"v1_grant": {
		config: `"user": "${v1_user.name}", "database": "${v1_database.name}", "privilege": "READ"`, edit: `"privilege": "ALL"`,
		requests: "2 1 1", listed: influxQL("SHOW GRANTS FOR ${v1_user.name}"), mark: "READ",
	},
	"v1_continuous_query": {
		config:   named + `, "database": "${v1_database.name}", "query": "SELECT mean(v) INTO hourly FROM raw GROUP BY time(1h)"`,
		requests: "3 1", listed: influxQL("SHOW CONTINUOUS QUERIES"),
	},
	"v1_subscription": {
		config:   named + `, "database": "${v1_database.name}", "retention_policy": "autogen", "mode": "ALL", "destinations": ["http://ann:${secret}@127.0.0.1:1"]`,
		requests: "2 1", listed: influxQL("SHOW SUBSCRIPTIONS"),
	},
}

const inTable = `"database": "${v3_table.database}", "table": "${v3_table.name}", `

var samplesOfV3 = map[string]sample{
	"v3_token": {config: named, requests: "2 1", listed: sql("_internal", "SELECT name FROM system.tokens")},
	"v3_database": {
		config: named, more: `"retention": "7d"`, edit: `"retention": "14d"`, requests: "2 1 1", listed: get("/api/v3/configure/database?format=json"),
	},
	"v3_table": {
		config:   named + `, "database": "${v3_database.name}", "tags": ["site"], "fields": {"value": "float64"}`,
		requests: "3 2", listed: sql("_internal", "SELECT table_name FROM system.tables WHERE deleted = false"),
	},
	"v3_last_value_cache": {config: inTable + named, requests: "2 1", listed: sql("${v3_table.database}", "SELECT name FROM system.last_caches")},
	"v3_distinct_value_cache": {
		config: inTable + named + `, "columns": ["site"]`, requests: "2 1", listed: sql("${v3_table.database}", "SELECT name FROM system.distinct_caches"),
	},
}

var samplesOfPlugins = map[string]sample{
	"v3_plugin_file": {
		config: `"path": "${name}.py", "content": "def process_scheduled_call(local, time, args=None): pass"`, edit: `"content": "pass"`,
		requests: "2 1 1", listed: pluginFiles, permanent: true, overwrites: true,
	},
	"v3_trigger": {
		config: named + `, "database": "${v3_database.name}", "plugin_file": "${v3_plugin_file.path}", "specification": "every:1h"`,
		more:   `"arguments": {"site": "berlin"}`, edit: `"disabled": true`,
		requests: "2 2 1", listed: sql("${v3_database.name}", "SELECT trigger_name FROM system.processing_engine_triggers"),
	},
}

var samplesOfCloud = map[string]sample{
	"script": {config: named + `, "description": "Lists", "script": "buckets()"`, edit: described, requests: plain, listed: get("/api/v2/scripts")},
	"measurement_schema": {
		config:   inOrg + named + `, "bucket_id": "${explicit_bucket.id}", "columns": [{"name": "time", "type": "timestamp"}, {"name": "v", "type": "field", "data_type": "float"}]`,
		requests: "1 1", listed: get("/api/v2/buckets/${explicit_bucket.id}/schema/measurements"), permanent: true,
	},
	"explicit_bucket": {kind: "bucket", config: inOrg + named + `, "schema_type": "explicit"`},
}

var samplesOfDedicated = map[string]sample{
	"v3_dedicated_database": {config: named + `, "retention": "7d"`, edit: `"retention": "14d"`, requests: "2 1 1", listed: get(fakededicated.Cluster + "/databases")},
	"v3_dedicated_table": {
		config: named + `, "database": "${v3_dedicated_database.name}"`, requests: "1 1",
		listed: get(fakededicated.Cluster + "/databases/${v3_dedicated_database.name}/tables?inspect"), unrecoverable: "may have made the table",
	},
	"v3_dedicated_token": {
		config: `"description": "${name}", "permissions": [{"action": "read", "database": "${v3_dedicated_database.name}"}]`, edit: described,
		requests: "2 1 1", listed: get(fakededicated.Cluster + "/tokens"),
	},
}
