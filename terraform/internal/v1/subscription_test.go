package v1_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/hashicorp/terraform-plugin-testing/plancheck"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/acctest"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/testserver"
)

const subscriptionKind = "v1_subscription"

// sink is a destination on loopback.
type sink struct {
	*httptest.Server
	written atomic.Bool
}

func newSink(t *testing.T) *sink {
	s := &sink{}
	s.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		s.written.Store(true)
		w.WriteHeader(http.StatusNoContent)
	}))
	t.Cleanup(s.Close)
	return s
}

func (s *sink) withPassword(password string) string {
	return strings.Replace(s.URL, "//", "//copier:"+password+"@", 1)
}

func subscriptions(s *testserver.Server) string {
	return strings.Join(s.Rows("SHOW SUBSCRIPTIONS", "series", "retention_policy", "name", "mode", "destinations"), "\n")
}

func TestSubscriptionLifecycle(t *testing.T) {
	t.Parallel()
	s := testserver.InfluxDB1(t)
	s.InfluxQL("CREATE DATABASE plant")
	first, second := newSink(t), newSink(t)
	both, swapped, one := fmt.Sprintf("[%q,%q]", first.URL, second.URL), fmt.Sprintf("[%q,%q]", second.URL, first.URL), fmt.Sprintf("[%q]", second.URL)
	stage := func(action plancheck.ResourceActionType, body, listed string) acctest.Stage {
		return acctest.Stage{
			Config: "resource \"influxdb_v1_subscription\" \"it\" {\ndatabase = \"plant\"\nretention_policy = \"autogen\"\nname = \"copy\"\n" + body + "\n}",
			Action: action,
			Check:  func(acctest.Attributes) { assert.Equal(t, "plant autogen copy "+listed, subscriptions(s)) },
		}
	}
	acctest.Lifecycle{
		Address: "influxdb_v1_subscription.it",
		Stages: []acctest.Stage{
			stage(plancheck.ResourceActionCreate, "mode = \"any\"\ndestinations = "+both, "ANY "+both),
			stage(plancheck.ResourceActionNoop, "mode = \"ANY\"\ndestinations = "+swapped, "ANY "+both),
			stage(plancheck.ResourceActionReplace, "destinations = "+one, "ALL "+one),
		},
		DeleteByHand: func(acctest.Attributes) { s.InfluxQL("DROP SUBSCRIPTION copy ON plant.autogen") },
		Exists:       func(acctest.Attributes) bool { return subscriptions(s) != "" },
	}.Run(t, s)
}

func TestSubscriptionRefusesBadInputAtPlan(t *testing.T) {
	t.Parallel()
	good := values{"database": "plant", "retention_policy": "autogen", "name": "copy", "destinations": []string{"udp://localhost:9090", acctest.Unknown}}
	refusesAtPlan(t, subscriptionKind, good, map[string]values{
		"`destinations` is needed": {"destinations": nil},
		"`destinations` is empty":  {"destinations": []string{}},
		"rejects, at index 0":      {"destinations": []string{"http://localhost"}},
		"rejects, at index 1":      {"destinations": []string{"http://localhost:1", "tcp://localhost:1"}},
		"rejects, at index 2":      {"destinations": []any{"http://localhost:1", "http://localhost:2", nil}},
		`mode: [invalid-input] Invalid value: "some" is not a mode`: {"mode": "some"},
	})
}

func TestSubscriptionDestinations(t *testing.T) {
	onEachVersion(t, func(t *testing.T, s *testserver.Server) {
		s.InfluxQL("CREATE DATABASE plant")
		p, destination := acctest.Connect(t, s), newSink(t)
		unmanaged := values{"database": "plant", "retention_policy": "autogen", "name": "copy"}
		config := acctest.With(unmanaged, values{"destinations": []string{destination.withPassword("it's-secret")}})
		require.ErrorContains(t, p.Create(subscriptionKind, acctest.With(config, values{"retention_policy": "none"})).Err, "`influxdb_v1_retention_policy`")

		made := p.Create(subscriptionKind, config).OK(t)
		require.Eventually(t, func() bool {
			s.WritePointV1("plant", "", time.Now())
			return destination.written.Load()
		}, time.Minute, 100*time.Millisecond)
		original := subscriptions(s)
		assert.Contains(t, original, "it's-secret")
		assert.NotContains(t, fmt.Sprint(p.Lookup("v1_subscriptions", nil).OK(t).State), "secret")

		imported := p.Import(subscriptionKind, made.ID()).OK(t)
		assert.Nil(t, imported.State["destinations"])
		assert.False(t, p.Plan(subscriptionKind, imported.State, unmanaged).OK(t).Changes)
		require.ErrorContains(t, p.Plan(subscriptionKind, imported.State, acctest.With(unmanaged, values{"mode": "ANY"})).Err, "`destinations` is needed")
		assert.True(t, p.Plan(subscriptionKind, imported.State, acctest.With(config, values{"destinations": []string{destination.URL}})).OK(t).Replaces)
		supplied := p.Apply(subscriptionKind, imported.State, config).OK(t)
		assert.False(t, supplied.Replaces)
		assert.Equal(t, made.State, supplied.State)

		s.InfluxQL("DROP SUBSCRIPTION copy ON plant.autogen", "CREATE SUBSCRIPTION copy ON plant.autogen DESTINATIONS ALL '"+destination.withPassword("other")+"'")
		assert.True(t, p.Apply(subscriptionKind, refresh(t, s, subscriptionKind, made).State, config).OK(t).Replaces)
		assert.Equal(t, original, subscriptions(s))
	})
}
