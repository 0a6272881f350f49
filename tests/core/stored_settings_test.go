package core

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/testserver"
	"github.com/seriesops/pulumi-influxdb/terraform/tests/pulumitest"
)

func TestTheAdviceAfterTheProvidersTokenIsRotatedLeadsOut(t *testing.T) {
	server, stack := start(t)
	const advice = "If you have changed `token` since, repeat the command with --run-program"
	permissions := server.Get(tokens).Get("authorizations.0.permissions").Value()
	old := server.Call(http.MethodPost, "/api/v2/authorizations", testserver.Object{"orgID": server.OrgID, "permissions": permissions})
	stack.Set(pulumitest.SecretConfig("influxdb:token", old.Get("token").Str))
	stack.SetProgram(program(resource("label", "Label", "orgId: %q", server.OrgID)))
	stack.Up()

	server.Call(http.MethodDelete, tokens+old.Get("id").Str, nil)
	assert.NotContains(t, stack.TryRefresh("--run-program").ExpectFailure("401").Output, advice)

	stack.Set(pulumitest.SecretConfig("influxdb:token", server.Token))
	stack.TryDestroy().ExpectError("label", "401", advice)
	stack.TryUp("--refresh").ExpectError("label", "401", advice)
	stack.Up("--refresh", "--run-program")

	stack.Set(pulumitest.Env("INFLUXDB_URL", ""), pulumitest.Config("influxdb:url", server.URL))
	stack.TryRefresh().ExpectFailure("If you have changed `url` since, repeat the command with --run-program")
	stack.Up("--refresh", "--run-program")

	label := "/api/v2/labels/" + stack.ID("label")
	stack.Destroy()
	expectGone(t, server, label)
}
