package v3_test

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/hashicorp/terraform-plugin-testing/helper/resource"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/acctest"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/testserver"
)

// The server can neither change nor delete this token, so its life cycle is shorter than the others'.
func TestOperatorTokenLifecycle(t *testing.T) {
	t.Parallel()
	s := start(t, testserver.NotSetUp)
	var token string
	acctest.Run(t, s.Server, resource.TestStep{
		Config: fmt.Sprintf("provider \"influxdb\" { url = %q }\n", s.URL) + block("v3_operator_token", ""),
		Check:  acctest.Then("influxdb_v3_operator_token.it", func(current state) { token = current["token"] }),
	})
	require.True(t, s.accepts(token), "destroy only forgets")

	p := acctest.Connect(t, s.As(token))
	settled(t, p, "v3_operator_token", p.Import("v3_operator_token", "_admin").OK(t).State, values{})
	require.ErrorContains(t, p.Create("v3_operator_token", values{}).Err, "already set up")
}

func TestOperatorTokenUnderFaults(t *testing.T) {
	t.Parallel()
	create := func(fault testserver.Fault) (server, *acctest.Direct, acctest.Result) {
		s := start(t, testserver.NotSetUp)
		proxy := testserver.NewProxy(t, s.Server)
		proxy.Inject(fault)
		p := acctest.Connect(t, proxy.Front, values{"max_retries": 1})
		return s, p, p.Create("v3_operator_token", values{})
	}

	s, p, made := create(testserver.First(5, testserver.Answer(http.StatusServiceUnavailable, "starting")))
	require.True(t, s.accepts(made.OK(t).Get("token").Str))
	s.As(made.Get("token").Str).Configure3(http.MethodPost, "token/admin/regenerate", nil)
	refreshed := p.Read("v3_operator_token", made.State).OK(t)
	assert.Equal(t, made.State, refreshed.State)
	assert.Contains(t, refreshed.Warnings, "no longer works")

	s, _, made = create(testserver.On("POST", testserver.Nth(1, testserver.DropRequest)))
	assert.True(t, s.accepts(made.OK(t).Get("token").Str))

	_, _, made = create(testserver.On("POST", testserver.Nth(1, testserver.DropReply)))
	require.ErrorContains(t, made.Err, "the reply that held it was lost")
}
