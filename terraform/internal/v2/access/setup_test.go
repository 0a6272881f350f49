package access_test

import (
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/hashicorp/terraform-plugin-testing/helper/resource"
	"github.com/hashicorp/terraform-plugin-testing/plancheck"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/acctest"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/testserver"
)

var firstSetup = acctest.Values{"username": "admin", "password": "first-password", "org": "IoT & co", "bucket": "raw signals"}

func withoutCredentials(t *testing.T, url string) *acctest.Direct {
	t.Helper()
	p, err := acctest.Configure(t, acctest.Values{"url": url})
	require.NoError(t, err)
	return p
}

func TestSetupLifecycle(t *testing.T) {
	t.Parallel()
	s := testserver.InfluxDB2(t, testserver.NotSetUp, testserver.HashedTokens)
	var made acctest.Attributes
	step := func(password, retention string, action plancheck.ResourceActionType) resource.TestStep {
		return resource.TestStep{
			Config: fmt.Sprintf(`
				provider "influxdb" { url = %q }
				resource "influxdb_setup" "it" {
					username  = "admin"
					password  = %q
					org       = "IoT"
					bucket    = "signals"
					retention = %q
				}`, s.URL, password, retention),
			ConfigPlanChecks: acctest.Plans("influxdb_setup.it", action),
			Check: acctest.Then("influxdb_setup.it", func(state acctest.Attributes) {
				made = state
				operator := s.As(state["token"])
				assert.JSONEq(t, fmt.Sprintf(`["signals",%q,604800]`, state["org_id"]), operator.Get("/api/v2/buckets/"+state["bucket_id"]).Get("[name,orgID,retentionRules.0.everySeconds]").Raw)
				assert.Equal(t, state["user_id"], operator.Get("/api/v2/me").Get("id").Str)
				assert.True(t, signsIn(s, "admin", password))
			}),
		}
	}
	acctest.Run(t, s, step("first-password", "7d", plancheck.ResourceActionCreate), step("second-password", "1w", plancheck.ResourceActionUpdate))
	assert.Equal(t, http.StatusOK, s.As(made["token"]).Status("/api/v2/buckets/"+made["bucket_id"]), "destroy only forgets")
}

func TestSetupSendsNothingThatCouldCloseItHalfDone(t *testing.T) {
	t.Parallel()
	p := withoutCredentials(t, "http://"+testserver.FreeAddress(t))
	for want, bad := range map[string]acctest.Values{
		`"10m" is too short`:                 {"retention": "10m"},
		`"_mine" cannot name`:                {"bucket": "_mine"},
		"contain a double quote":             {"bucket": `a"b`},
		"org: [invalid-input] Invalid value": {"org": " "},
		"use 8 to 72 bytes":                  {"password": strings.Repeat("é", 37)},
		"`password` is needed":               {"password": nil},
		"is sent in an HTTP header":          {"token": "pasted\n"},
	} {
		assert.ErrorContains(t, p.Plan("setup", nil, acctest.With(firstSetup, bad)).Err, want)
	}
	assert.ErrorContains(t, p.Create("setup", acctest.With(firstSetup, acctest.Values{"startup_timeout": "1s"})).Err, "raise `startup_timeout`")
}

func TestSetupSurvivesASlowStartAndALostReply(t *testing.T) {
	t.Parallel()
	s := testserver.InfluxDB2(t, testserver.NotSetUp, testserver.HashedTokens)
	proxy := testserver.NewProxy(t, s)
	p := withoutCredentials(t, proxy.Front.URL)
	var looks atomic.Int32
	proxy.Inject(testserver.On("", func(w http.ResponseWriter, r *testserver.Request) {
		switch {
		case r.Method == http.MethodPost:
			testserver.DropReply(w, r)
		case looks.Add(1) <= 3:
			testserver.Answer(http.StatusServiceUnavailable, "starting")(w, r)
		default:
			testserver.Pass(w, r)
		}
	}))
	made := p.Create("setup", firstSetup).OK(t)
	proxy.Reset()
	operator := s.As(made.Get("token").Str)
	assert.Equal(t, []any{made.Get("org_id").Str, "raw signals"}, operator.Get("/api/v2/buckets/"+made.Get("bucket_id").Str).Get("[orgID,name]").Value())
	assert.Equal(t, []any{made.Get("user_id").Str}, operator.Get("/api/v2/authorizations").Get("authorizations.#.userID").Value())

	require.Equal(t, made.State, p.Create("setup", acctest.With(firstSetup, acctest.Values{"token": operator.Token})).OK(t).State)
	ada := operator.Call(http.MethodPost, "/api/v2/users", testserver.Object{"name": "ada"}).Get("id").Str
	operator.Call(http.MethodPost, "/api/v2/users/"+ada+"/password", testserver.Object{"password": firstSetup["password"]})
	for want, other := range map[string]acctest.Values{
		"`token` is needed":           {},
		"refuses this resource's":     {"password": "another password"},
		"already set up, and refuses": {"token": "another"},
		`belongs to the user "admin"`: {"token": operator.Token, "username": "ada"},
		"this resource's credentials": {"token": operator.Token, "password": "another password"},
		`has no bucket "x"`:           {"token": operator.Token, "bucket": "x"},
		`in an organization "x"`:      {"org": "x"},
	} {
		assert.ErrorContains(t, p.Create("setup", acctest.With(firstSetup, other)).Err, want)
	}
	for attribute, value := range map[string]string{"username": "x", "org": "x", "bucket": "x", "retention": "1d", "token": "another"} {
		assert.ErrorContains(t, p.Plan("setup", made.State, acctest.With(firstSetup, acctest.Values{attribute: value})).Err, "`"+attribute+"` cannot change")
	}

	// A server that lost its data is set up again, here once it has come back.
	fresh := testserver.InfluxDB2(t, testserver.NotSetUp)
	p = withoutCredentials(t, fresh.URL)
	require.ErrorContains(t, p.Read("setup", made.State).Err, "INFLUXDB_ACCEPT_SERVER")
	fresh.Stop()
	again := make(chan acctest.Result)
	go func() {
		again <- p.Create("setup", acctest.With(firstSetup, acctest.Values{"token": "chosen-token", "startup_timeout": "5m"}))
	}()
	fresh.Start()
	assert.Equal(t, (<-again).OK(t).Get("user_id").Str, fresh.As("chosen-token").Get("/api/v2/me").Get("id").Str)
}
