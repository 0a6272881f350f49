// Package rotation proves, under both engines, that a client never notices its token's rotation.
package rotation

import (
	"fmt"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/testserver"
	"github.com/seriesops/pulumi-influxdb/terraform/tests/pulumitest"
	"github.com/seriesops/pulumi-influxdb/terraform/tests/terraformtest"
)

// client writes all the time, with the last token that it has picked up.
type client struct {
	t       *testing.T
	address string
	token   atomic.Value
	writes  atomic.Int64
	// held are all its tokens so far.
	held []string
	stop func()
}

func (c *client) write(token string) int {
	request, _ := http.NewRequest(http.MethodPost, c.address, strings.NewReader("probe value=1")) // The address is a test server's.
	request.Header.Set("Authorization", "Token "+token)
	response, err := http.DefaultClient.Do(request)
	if !assert.NoError(c.t, err) {
		return 0
	}
	defer response.Body.Close()
	return response.StatusCode
}

func (c *client) start() {
	stopping, stopped := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(stopped)
		for {
			assert.Equal(c.t, http.StatusNoContent, c.write(c.token.Load().(string)), "a write failed")
			c.writes.Add(1)
			select {
			case <-stopping:
				return
			case <-time.After(50 * time.Millisecond):
			}
		}
	}()
	c.stop = sync.OnceFunc(func() {
		close(stopping)
		<-stopped
	})
	c.t.Cleanup(c.stop)
}

func (c *client) awaitWrite() {
	enough := c.writes.Load() + 2
	require.Eventually(c.t, func() bool { return c.writes.Load() >= enough }, time.Minute, 10*time.Millisecond)
}

// pickUp comes late: the client first writes with the value that was just succeeded.
func (c *client) pickUp(token string) {
	require.NotContains(c.t, c.held, token, "the token did not rotate")
	if c.held = append(c.held, token); c.stop == nil {
		c.token.Store(token)
		c.start()
	}
	c.awaitWrite()
	c.token.Store(token)
	c.awaitWrite()
}

// expectWorking tries each token that the client has had, of which only the last few may work.
func (c *client) expectWorking(last int) {
	for i, token := range c.held {
		want := http.StatusUnauthorized
		if i >= len(c.held)-last {
			want = http.StatusNoContent
		}
		assert.Equal(c.t, want, c.write(token), "token %d", i)
	}
}

// settings are those of both resources of a program.
type settings struct {
	keeper               int
	rotateAfter, overlap string
}

// prove rotates by keepers and by age, and then retires. The engine's up returns the values that depend on the two tokens.
func prove(t *testing.T, two, three *testserver.Server, up func(settings) [2]string, destroy func()) {
	clients := []*client{
		{t: t, address: two.URL + "/api/v2/write?orgID=" + two.OrgID + "&bucket=" + two.BucketID},
		{t: t, address: three.URL + "/api/v3/write_lp?db=plant"},
	}
	for _, step := range []settings{{1, "90d", "1h"}, {2, "90d", "1h"}, {2, "1s", "1h"}} {
		if step.rotateAfter == "1s" {
			time.Sleep(time.Second)
		}
		for i, token := range up(step) {
			clients[i].pickUp(token)
		}
	}
	for _, c := range clients {
		c.expectWorking(3)
	}
	time.Sleep(time.Second)
	for i, token := range up(settings{2, "90d", "1s"}) {
		assert.Equal(t, clients[i].token.Load(), token)
		clients[i].awaitWrite()
		clients[i].expectWorking(1)
		clients[i].stop()
	}
	destroy()
	for _, c := range clients {
		c.expectWorking(0)
	}
}

func TestUnderPulumi(t *testing.T) {
	t.Parallel()
	two, three := testserver.InfluxDB2(t, testserver.HashedTokens), testserver.InfluxDB3(t)
	stack := pulumitest.New(t, "", pulumitest.On(two))
	var shown string
	up := func(s settings) [2]string {
		schedule := fmt.Sprintf("keepers: {version: '%d'}, rotateAfter: %s, overlap: %s", s.keeper, s.rotateAfter, s.overlap)
		stack.SetProgram(fmt.Sprintf(`
resources:
  three: {type: pulumi:providers:influxdb, properties: {url: %q, token: %q}}
  sensors: {type: influxdb:RotatingAuthorization, properties: {orgId: %q, writeBucketIds: [%q], %s}}
  telegraf: {type: influxdb:v3:RotatingToken, properties: {name: telegraf, %[5]s}, options: {provider: '${three}'}}
  copies:
    type: influxdb:Variable
    properties: {orgId: %[3]q, name: copies, constants: ['${sensors.token}', '${telegraf.token}']}
`, three.URL, three.Token, two.OrgID, two.BucketID, schedule))
		if s.overlap == "1s" {
			stack.Preview().ExpectChanges(map[string]string{"sensors": "update", "telegraf": "update"}).ExpectWarning("sensors", "This run deletes an old token")
		}
		applied := stack.Up()
		if s == (settings{2, "90d", "1h"}) {
			applied.ExpectNote("sensors", "[rotation-due]", "keeps working for another 1h")
		}
		shown += applied.Output
		if s.rotateAfter == "1s" {
			// What has become due since is no drift, and no step beyond a plan that was saved before.
			stack.Set(pulumitest.Env("INFLUXDB_PLAN_TIME", time.Now().Add(-time.Hour).Format(time.RFC3339)))
			stack.ExpectNoChanges()
			// An older token's status is only an output, and drifts all the same.
			two.Call(http.MethodPatch, "/api/v2/authorizations/"+stack.ID("sensors"), testserver.Object{"status": "inactive"})
			stack.Up("--refresh").ExpectChanges(map[string]string{"sensors": "update"})
			stack.Set(pulumitest.Env("INFLUXDB_PLAN_TIME", ""))
			shown += stack.Refresh("--expect-no-changes").Output
		}
		tokens := copies(two, stack.ID("copies"))
		for _, token := range tokens {
			assert.NotContains(t, shown+stack.RawState(), token)
		}
		return tokens
	}
	prove(t, two, three, up, func() { stack.Destroy() })
}

// copies reads what the resource that uses the tokens got in the same run.
func copies(s *testserver.Server, variableID string) [2]string {
	list := s.Get("/api/v2/variables/" + variableID).Get("arguments.values")
	return [2]string{list.Get("0").Str, list.Get("1").Str}
}

func TestUnderOpenTofu(t *testing.T) {
	t.Parallel()
	two, three := testserver.InfluxDB2(t), testserver.InfluxDB3(t)
	config := func(s settings) string {
		schedule := fmt.Sprintf("keepers = { version = %d }\nrotate_after = %q\noverlap = %q", s.keeper, s.rotateAfter, s.overlap)
		return fmt.Sprintf(`
			provider "influxdb" {
			  alias = "three"
			  url   = %q
			  token = %q
			}
			resource "influxdb_rotating_authorization" "sensors" {
			  org_id           = %q
			  write_bucket_ids = [%q]
			  %s
			}
			resource "influxdb_v3_rotating_token" "telegraf" {
			  provider = influxdb.three
			  name     = "telegraf"
			  %[5]s
			}
			resource "influxdb_variable" "copies" {
			  org_id    = %[3]q
			  name      = "copies"
			  constants = [influxdb_rotating_authorization.sensors.token, influxdb_v3_rotating_token.telegraf.token]
			}`, three.URL, three.Token, two.OrgID, two.BucketID, schedule)
	}
	w := terraformtest.New(t, "tofu", "").On(two)
	up := func(s settings) [2]string {
		w.Write("main.tf", config(s))
		shown := w.Run("apply", "-auto-approve")
		tokens := copies(two, w.Attributes("influxdb_variable.copies").Get("id").Str)
		assert.NotContains(t, shown, tokens[0])
		assert.NotContains(t, shown, tokens[1])
		return tokens
	}
	prove(t, two, three, up, w.Destroy)
}

func TestASavedPlanOutlivesADeadline(t *testing.T) {
	t.Parallel()
	s := testserver.InfluxDB3(t)
	config := func(rotateAfter time.Duration) string {
		return fmt.Sprintf("resource \"influxdb_v3_rotating_token\" \"it\" {\nname = \"telegraf\"\nrotate_after = %q\n}", rotateAfter)
	}
	w := terraformtest.New(t, "tofu", config(time.Hour)).On(s)
	token := func(attribute string) gjson.Result {
		return w.Attributes("influxdb_v3_rotating_token.it").Get(attribute)
	}
	w.Run("apply", "-auto-approve")
	first, issued := token("token").Str, token("issued_at").Time()

	// The deadline must come after the plan, however long a busy machine takes over that.
	var age time.Duration
	for margin := 2 * time.Second; time.Since(issued) >= age; margin *= 2 {
		age = (time.Since(issued) + margin).Truncate(time.Second)
		w.Write("main.tf", config(age))
		w.Run("plan", "-out=saved")
	}
	time.Sleep(time.Until(issued.Add(age)))
	w.Run("apply", "saved")
	assert.Equal(t, first, token("token").Str)
	w.Run("apply", "-auto-approve")
	assert.NotEqual(t, first, token("token").Str)
	assert.Equal(t, http.StatusOK, s.As(first).Status("/ping"))
}
