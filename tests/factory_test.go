package tests

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/testserver"
	"github.com/seriesops/pulumi-influxdb/terraform/tests/pulumitest"
)

func TestFactory(t *testing.T) {
	t.Parallel()
	webhook, hub, edge := testserver.Listen(t, ""), testserver.InfluxDB2(t), testserver.InfluxDB2(t)
	stack := pulumitest.FromFolder(t, "examples/factory", pulumitest.On(edge),
		pulumitest.Config("hubUrl", hub.URL), pulumitest.SecretConfig("hubToken", hub.Token), pulumitest.Config("webhookUrl", webhook.URL+"/ovens"))
	stack.Preview()
	stack.Up()
	stack.ExpectNoChanges()

	plant, company, outputs := stack.ID("plant"), stack.ID("company"), stack.Outputs()
	tokens := outputs.Get("gatewayTokens").Array()
	require.Len(t, tokens, 20)
	now := time.Now().Truncate(time.Second)
	for i, token := range tokens {
		gateway := edge.As(token.Str)
		gateway.Call(http.MethodPost, "/api/v2/write?precision=s&bucket=raw&orgID="+plant, fmt.Sprintf("temp,host=gateway%d temp=%d.5 %d", i+1, 71+i, now.Unix()-1))
		status, _ := gateway.Send(http.MethodPost, "/api/v2/query?orgID="+plant, testserver.Object{"query": `from(bucket: "raw") |> range(start: -1h)`})
		assert.NotEqual(t, http.StatusOK, status, "a gateway may only write")
		assert.NotContains(t, stack.RawState(), token.Str)
	}
	configPath := "/api/v2/telegrafs/" + stack.ID("agent")
	assert.Equal(t, edge.URL+configPath, outputs.Get("configUrl").Str)
	assert.Contains(t, edge.As(outputs.Get("configToken").Str).Get(configPath).Get("config").Str, `token = "${GATEWAY_TOKEN}"`)
	assert.Equal(t, "xy", edge.Get("/api/v2/dashboards/"+stack.ID("overview")+"?include=properties").Get("cells.0.properties.type").Str)

	// The schedules are a plant's, so the runs are started by hand.
	run := func(taskID string, at time.Time) {
		edge.Call(http.MethodPost, "/api/v2/tasks/"+taskID+"/runs", testserver.Object{"scheduledFor": at})
	}
	run(edge.Get("/api/v2/checks/"+stack.ID("overheating")).Get("taskID").Str, now)
	testserver.Await(t, "the check's statuses", func() bool {
		return strings.Contains(edge.Flux(plant, `from(bucket: "_monitoring") |> range(start: -1h)`), ",crit,")
	})
	run(edge.Get("/api/v2/notificationRules/"+stack.ID("callControlRoom")).Get("taskID").Str, now.Add(time.Second))
	assert.Equal(t, "gateway20 is at 90.5 degrees", webhook.Await("/ovens").Body.Get("_message").Str)
	run(stack.ID("downsample"), now)
	testserver.Await(t, "every gateway's mean on the hub", func() bool { return hub.CountPoints(company, stack.ID("history")) >= 20 })
	assert.EqualValues(t, 4<<30, edge.Get("/api/v2/replications/"+stack.ID("meansToHub")).Get("maxQueueSizeBytes").Int())
	stack.Refresh("--expect-no-changes")
}
