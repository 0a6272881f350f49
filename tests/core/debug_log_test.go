package core

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/testserver"
	"github.com/seriesops/pulumi-influxdb/terraform/tests/pulumitest"
)

func TestDebugOutputHoldsNoSecret(t *testing.T) {
	const gatewayKey, password = "Gateway-key-42", "User-password-42"
	server, stack := start(t)
	proxy := testserver.NewProxy(t, server)
	stack.Set(pulumitest.On(proxy.Front), pulumitest.Env("TF_LOG", "TRACE"), pulumitest.SecretConfig("password", password))
	stack.Run("config", "set", "--secret", "influxdb:headers", fmt.Sprintf(`{"X-Key": %q}`, gatewayKey))
	stack.SetProgram("config: {password: {type: string, secret: true}}\n" + program(
		resource("user", "User", "name: ann, password: '${password}'"),
		resource("token", "Authorization", "orgId: %q, readBucketIds: [%q]", server.OrgID, server.BucketID),
	))

	proxy.Inject(testserver.When(func(r *testserver.Request) bool { return strings.HasSuffix(r.URL.Path, "/password") },
		func(w http.ResponseWriter, r *testserver.Request) {
			http.Error(w, fmt.Sprintf("cannot serve %v %s", r.Header, r.Content), http.StatusInternalServerError)
		}))
	output := stack.TryUp("--debug").ExpectFailure("cannot serve", "X-Key:[[secret]]", "InfluxDB request").Output
	proxy.Inject(testserver.Every(3, testserver.DropReply))
	output += stack.Up("--debug", "--refresh").Output

	// The bridge would log each unset attribute, and store an encrypted null for it.
	if strings.Contains(output, "[rawstate]") || strings.Count(stack.State().Resource("token").Raw, `"plaintext"`) != 1 {
		t.Errorf("the bridge's notes on unset attributes got through:\n%s", stack.State().Resource("token").Raw)
	}
	for _, secret := range []string{server.Token, gatewayKey, password, stack.State().Output("token", "token").Str} {
		if strings.Contains(output, secret) {
			t.Errorf("the output holds %q", secret)
		}
	}
}
