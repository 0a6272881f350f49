package tests

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/testserver"
	"github.com/seriesops/pulumi-influxdb/terraform/tests/pulumitest"
)

// The server may call any address that these examples give it, so each is a listener of the test's own.
func init() {
	calling := func(example string, config func(url string) []pulumitest.Option) {
		runExamples(example, func(t *testing.T) []pulumitest.Option {
			return append(config(testserver.Listen(t, "").URL), pulumitest.On(testserver.InfluxDB2(t)))
		})
	}
	hub := func(url string) []pulumitest.Option {
		return []pulumitest.Option{pulumitest.Config("hubUrl", url), pulumitest.Config("hubOrgId", "0123456789abcdef"), pulumitest.SecretConfig("hubToken", "made up")}
	}
	calling("remote_connection", hub)
	calling("replication", hub)
	calling("scraper", func(url string) []pulumitest.Option { return []pulumitest.Option{pulumitest.Config("metricsUrl", url)} })
	calling("notification_rule", func(url string) []pulumitest.Option {
		return []pulumitest.Option{pulumitest.SecretConfig("slackUrl", url)}
	})
	calling("notification_endpoint", func(url string) []pulumitest.Option {
		return []pulumitest.Option{pulumitest.Config("webhookUrl", url), pulumitest.SecretConfig("webhookToken", "made up")}
	})
}

func TestImportedAlertsAndTransfersPreviewWithNoChange(t *testing.T) {
	t.Parallel()
	type object = testserver.Object
	url, server := testserver.Listen(t, "").URL, testserver.InfluxDB2(t)
	var imports []pulumitest.Import
	byHand := func(class, path, name string, body object) string {
		body["orgID"], body["name"], body["status"] = server.OrgID, name, "active"
		id := server.Call(http.MethodPost, "/api/v2/"+path, body).Get("id").Str
		imports = append(imports, pulumitest.Import{Type: fmt.Sprintf("influxdb:index/%s:%s", strings.ToLower(class[:1])+class[1:], class), Name: name, ID: id})
		return id
	}
	query := object{"text": `from(bucket: "first") |> range(start: -1m) |> filter(fn: (r) => r._field == "heat")`}
	byHand("Check", "checks", "zeros", object{"type": "threshold", "every": "1d", "query": query, "thresholds": []object{
		{"level": "CRIT", "type": "lesser", "value": 0}, {"level": "WARN", "type": "range", "min": 0, "max": 0, "within": false},
	}})
	byHand("Check", "checks", "bare", object{"type": "threshold", "every": "1d", "query": query})
	byHand("Check", "checks", "deadman", object{
		"type": "deadman", "every": "1d", "offset": "0s", "query": query, "timeSince": "90s", "staleTime": "10m", "level": "CRIT", "statusMessageTemplate": "Is ${ r._level }",
	})
	const endpoint, endpoints = "NotificationEndpoint", "notificationEndpoints"
	byHand(endpoint, endpoints, "web", object{"type": "http", "url": url, "method": "POST", "authMethod": "basic", "username": "hushed", "password": "hushed"})
	byHand(endpoint, endpoints, "pager", object{"type": "pagerduty", "routingKey": "hushed"})
	slack := byHand(endpoint, endpoints, "slack", object{"type": "slack", "url": url + "/hushed"})
	byHand("NotificationRule", "notificationRules", "rule", object{
		"type": "slack", "endpointID": slack, "every": "1d", "messageTemplate": "${ r._message }!", "statusRules": []object{{"currentLevel": "CRIT"}},
	})
	byHand("TelegrafConfig", "telegrafs", "agent", object{"config": "[agent] # hushed\r\nsize = ${SIZE}\r\n", "metadata": object{"buckets": []string{}}})
	byHand("Scraper", "scrapers", "scraper", object{"type": "prometheus", "url": url, "bucketID": server.BucketID})
	remote := byHand("RemoteConnection", "remotes", "hub", object{"remoteURL": url, "remoteAPIToken": "hushed"})
	byHand("Replication", "replications", "up", object{"remoteID": remote, "localBucketID": server.BucketID, "remoteBucketName": "far", "maxQueueSizeBytes": 4<<30 + 1})

	stack := pulumitest.New(t, "", pulumitest.On(server))
	code := stack.Import(imports...)
	assert.NotContains(t, code, "hushed")
	stack.SetProgram(code)
	stack.ExpectNoChanges()
	stack.Up("--refresh").ExpectChanges(nil)
	assert.NotContains(t, stack.RawState(), "hushed")
}

func TestAnEndpointChangesItsTypeUnderItsRule(t *testing.T) {
	t.Parallel()
	url, server := testserver.Listen(t, "").URL, testserver.InfluxDB2(t)
	program := func(service string) string {
		return fmt.Sprintf(`resources:
  hook:
    type: influxdb:NotificationEndpoint
    properties: {orgId: %[1]q, name: hook, %[2]s: {url: "%[3]s/%[2]s", token: hushed}}
  rule:
    type: influxdb:NotificationRule
    properties: {orgId: %[1]q, name: rule, endpointId: "${hook.id}", every: 1d, statusRules: [{currentLevel: crit}]}
`, server.OrgID, service, url)
	}
	stack := pulumitest.New(t, program("http"), pulumitest.On(server))
	stack.Up()
	stack.SetProgram(program("slack"))
	stack.Up()
	rule := server.Get("/api/v2/notificationRules/" + stack.ID("rule"))
	assert.Contains(t, server.Get("/api/v2/tasks/"+rule.Get("taskID").Str).Get("flux").Str, url+"/slack")
	assert.NotRegexp(t, "hushed|"+url+"/slack", stack.RawState())
	stack.ExpectNoChanges("--refresh")
}

// The plan leaves a missing bucket for the apply to judge, which takes an engine that has one provider do both.
func TestACheckIsNotMadeWithoutItsBucket(t *testing.T) {
	t.Parallel()
	server := testserver.InfluxDB2(t)
	program := fmt.Sprintf(`resources:
  check:
    type: influxdb:Check
    properties:
      orgId: %q
      name: silence
      every: 1m
      query: 'from(bucket: "signals") |> range(start: -1m)'
      deadman: {level: CRIT, timeSince: 5m, staleTime: 1h}
`, server.OrgID)
	stack := pulumitest.New(t, program, pulumitest.On(server))
	assert.Contains(t, stack.TryUp().Output, "[missing-reference]")
	assert.Empty(t, server.Get("/api/v2/checks?orgID="+server.OrgID).Get("checks").Array())
	stack.SetProgram(program + fmt.Sprintf("  signals: {type: influxdb:Bucket, properties: {orgId: %q, name: signals}}\n",
		server.OrgID))
	stack.Up()
	assert.Equal(t, "silence", server.Get("/api/v2/checks/"+stack.ID("check")).Get("name").Str)
}
