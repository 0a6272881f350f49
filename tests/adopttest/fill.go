package adopttest

import (
	"net/http"
	"testing"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/testserver"
)

type object = testserver.Object

// HandMade is a secret of every kind that the servers are filled with.
const HandMade = "hand-made-secret"

// FillInfluxDB2 makes one object of every kind by HTTP, and returns how many of each type there are to adopt.
func FillInfluxDB2(t *testing.T, s *testserver.Server) map[string]int {
	listener := testserver.Listen(t, "").URL
	org := s.CreateOrg("Usine de Besançon")
	post := func(collection string, body object) string {
		body["orgID"] = org
		return s.Call(http.MethodPost, "/api/v2/"+collection, body).Get("id").Str
	}
	forever := s.CreateBucket(org, "first")
	brief := post("buckets", object{"name": "Températures été", "description": "${not} a %{template}", "retentionRules": []object{{"type": "expire", "everySeconds": 7200}}})
	label := s.CreateLabel(org, "plant A")
	s.Call(http.MethodPost, "/api/v2/buckets/"+forever+"/labels", object{"labelID": label})

	user := s.Call(http.MethodPost, "/api/v2/users", object{"name": "Zoë"}).Get("id").Str
	s.Call(http.MethodPost, "/api/v2/users/"+user+"/password", object{"password": HandMade})
	s.Call(http.MethodPost, "/api/v2/orgs/"+org+"/members", object{"id": user})
	s.Call(http.MethodPost, "/api/v2/buckets/"+forever+"/owners", object{"id": user})
	permissions := []object{{"action": "write", "resource": object{"type": "buckets", "orgID": org, "id": forever}}}
	post("authorizations", object{"permissions": permissions, "status": "inactive"})
	login := s.Call(http.MethodPost, "/private/legacy/authorizations", object{"orgID": org, "token": "grafana", "permissions": permissions}).Get("id").Str
	s.Call(http.MethodPost, "/private/legacy/authorizations/"+login+"/password", object{"password": HandMade})
	post("dbrps", object{"bucketID": forever, "database": "telemetry", "retention_policy": "all"})
	s.Call(http.MethodPatch, "/api/v2/orgs/"+org+"/secrets", object{"api/key": HandMade})

	post("tasks", object{"flux": "// Hourly\noption task = {name: \"mean\", every: 1h}\r\n\nfrom(bucket: \"first\") |> range(start: -1h) |> set(key: \"a\", value: \"${1}\")\n"})
	post("variables", object{"name": "site", "arguments": object{"type": "constant", "values": []string{"b", "a"}}})
	post("variables", object{"name": "hall", "arguments": object{"type": "map", "values": object{"north side": "n"}}})
	post("checks", object{
		"name": "Frost", "type": "threshold", "status": "inactive", "every": "1m", "offset": "0s", "statusMessageTemplate": "${r._level}",
		"query":      object{"text": `from(bucket: "first") |> range(start: -1m) |> filter(fn: (r) => r._field == "t")`},
		"thresholds": []object{{"type": "lesser", "level": "CRIT", "value": 0}, {"type": "range", "level": "OK", "min": 0, "max": 5.1, "within": false}},
	})
	hook := post("notificationEndpoints", object{"name": "Hook", "type": "http", "status": "active", "url": listener, "method": "POST", "authMethod": "bearer", "token": HandMade})
	post("notificationEndpoints", object{"name": "Chat", "type": "slack", "status": "active", "url": listener + "/" + HandMade})
	post("notificationRules", object{"name": "Page", "type": "http", "status": "inactive", "endpointID": hook, "every": "1m", "statusRules": []object{{"currentLevel": "CRIT"}}})
	post("telegrafs", object{"name": "Agents", "config": "[[outputs.influxdb_v2]]\r\n  token = \"" + HandMade + "\"\r\n"})
	post("scrapers", object{"name": "Gateway", "type": "prometheus", "url": listener, "bucketID": forever})
	dashboard := post("dashboards", object{"name": "Floor"})
	cell := post("dashboards/"+dashboard+"/cells", object{"x": 0, "y": 0, "w": 4, "h": 4})
	s.Call(http.MethodPatch, "/api/v2/dashboards/"+dashboard+"/cells/"+cell+"/view", object{"name": "Note", "properties": object{"shape": "chronograf-v2", "type": "markdown", "note": "Hi"}})
	remote := post("remotes", object{"name": "Hub", "remoteURL": listener, "remoteAPIToken": HandMade, "remoteOrgID": org})
	// Even an empty scrape of its bucket would leave something in the queue, which the guard then keeps.
	post("replications", object{"name": "Up", "remoteID": remote, "localBucketID": brief, "remoteBucketName": "first", "maxQueueSizeBytes": 4 << 30})
	post("templates/apply", object{"stackID": post("stacks", object{"name": "Monitoring"}), "template": object{"contents": []object{
		{"apiVersion": "influxdata.com/v2alpha1", "kind": "Bucket", "metadata": object{"name": "stacked"}},
		{"apiVersion": "influxdata.com/v2alpha1", "kind": "Label", "metadata": object{"name": "stacked-label"}},
	}}})
	return map[string]int{
		"Organization": 2, "Bucket": 3, "Label": 1, "User": 1, "OrganizationMember": 3, "BucketMember": 1, "Authorization": 1, "LegacyAuthorization": 1,
		"Dbrp": 1, "Secret": 1, "Task": 1, "Variable": 2, "Check": 1, "NotificationEndpoint": 2, "NotificationRule": 1, "TelegrafConfig": 1,
		"Scraper": 1, "Dashboard": 1, "RemoteConnection": 1, "Replication": 1, "TemplateStack": 1,
	}
}

// FillInfluxDB1 is FillInfluxDB2 for that generation.
func FillInfluxDB1(t *testing.T, s *testserver.Server) map[string]int {
	s.InfluxQL(
		`CREATE DATABASE "Températures ${été}"`,
		`CREATE DATABASE plant WITH DURATION 30d NAME month`,
		`CREATE RETENTION POLICY "for ever" ON plant DURATION INF REPLICATION 1`,
		`CREATE USER "Zoë \"Z\"" WITH PASSWORD '`+HandMade+`'`,
		`GRANT READ ON plant TO "Zoë \"Z\""`,
		`CREATE CONTINUOUS QUERY hourly ON plant RESAMPLE EVERY 30m BEGIN SELECT mean(v) INTO "for ever".v FROM m GROUP BY time(60m) END`,
		`CREATE SUBSCRIPTION copy ON plant.month DESTINATIONS ALL '`+testserver.Listen(t, "").URL+`/`+HandMade+`'`,
	)
	return map[string]int{"Database": 2, "RetentionPolicy": 3, "User": 1, "Grant": 1, "ContinuousQuery": 1, "Subscription": 1}
}

// FillInfluxDB3 is FillInfluxDB2 for that generation.
func FillInfluxDB3(_ *testing.T, s *testserver.Server) map[string]int {
	post := func(route string, body object) { s.Configure3(http.MethodPost, route, body) }
	post("database", object{"db": "plant/raw", "retention_period": "7d"})
	post("database", object{"db": "forever"})
	s.Write3("forever", `Températures\ été,site=a,hall=b value=1,open=true`)
	s.Write3("plant/raw", `Températures\ été value=1`)
	post("last_cache", object{"db": "forever", "table": "Températures été", "name": "latest"})
	post("distinct_cache", object{"db": "forever", "table": "Températures été", "name": "sites", "columns": []string{"site"}})
	post("token/named_admin", object{"token_name": "backup job", "expiry_secs": 86400})
	s.PutPlugin("idle.py", "def process_scheduled_call(local, time, args=None):\n    pass\n")
	post("processing_engine_trigger", object{
		"db": "forever", "trigger_name": "idle", "plugin_filename": "idle.py", "trigger_specification": "every:1h", "disabled": true,
		"trigger_settings": object{"run_async": true, "error_behavior": "retry"}, "trigger_arguments": object{"level": "high"},
	})
	made := map[string]int{"Database": 2, "Table": 2, "LastValueCache": 1, "DistinctValueCache": 1, "Token": 1, "Trigger": 1}
	if s.TakesPluginUploads() {
		made["PluginFile"] = 1
	}
	return made
}
