package daytwo

import (
	"context"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	rpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/types/known/emptypb"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/testserver"
	"github.com/seriesops/pulumi-influxdb/terraform/tests/plugintest"
)

// The engine hangs up on a second Ctrl-C, or when it dies. It then never learns of what a create has made.
//
// Each case ends with the create of the next run. Creates of one name take turns, so that one waits for the first.
func TestAnAbandonedCreateIsUndone(t *testing.T) {
	t.Parallel()
	server := testserver.InfluxDB2(t)
	start := func(t *testing.T) *plugintest.Plugin {
		return plugintest.Start(t, testserver.NewProxy(t, server), server.OrgName)
	}
	creation := func(t *testing.T, token string, inputs map[string]any) *rpc.CreateRequest {
		inputs["orgId"] = server.OrgID
		urn := "urn:pulumi:test::test::" + token + "::it"
		return &rpc.CreateRequest{Urn: urn, Type: token, Properties: plugintest.Encode(t, inputs)}
	}
	const bucket, label = "influxdb:index/bucket:Bucket", "influxdb:index/label:Label"

	t.Run("an empty bucket goes", func(t *testing.T) {
		p, create := start(t), creation(t, bucket, map[string]any{"name": "empty"})
		made, release := hangUpAt(t, p, create, firstRequest("POST /api/v2/buckets"))
		release()
		_, err := p.Create(t.Context(), create)
		assert.NoError(t, err)
		assert.Equal(t, http.StatusNotFound, server.Status("/api/v2/buckets/"+made.Get("id").Str))
	})

	t.Run("a bucket that has got a point stays, despite forceDestroy", func(t *testing.T) {
		p, create := start(t), creation(t, bucket, map[string]any{"name": "written", "forceDestroy": true})
		made, release := hangUpAt(t, p, create, firstRequest("POST /api/v2/buckets"))
		id := made.Get("id").Str
		server.WritePoint(server.OrgID, id, time.Now())
		release()
		_, err := p.Create(t.Context(), create)
		assert.ErrorContains(t, err, "already exists")
		assert.Equal(t, 1, server.CountPoints(server.OrgID, id))
	})

	t.Run("what a replacement has deleted is not put back", func(t *testing.T) {
		p, create := start(t), creation(t, label, map[string]any{"name": "replaced"})
		old, err := p.Create(t.Context(), create)
		require.NoError(t, err)
		_, err = p.Delete(t.Context(), &rpc.DeleteRequest{
			Urn: create.GetUrn(), Type: label, Id: old.GetId(), Properties: old.GetProperties(),
		})
		require.NoError(t, err)
		_, release := hangUpAt(t, p, create, firstRequest("POST /api/v2/labels"))
		release()
		_, err = p.Create(t.Context(), create)
		assert.NoError(t, err)
	})

	// The provider asks a server who it is after the first create, for the state.
	t.Run("a hang-up during the last request counts too", func(t *testing.T) {
		proxy := testserver.NewProxy(t, testserver.InfluxDB3(t))
		const database = "influxdb:v3/database:Database"
		create := &rpc.CreateRequest{Urn: "urn:pulumi:test::test::" + database + "::it", Type: database}
		create.Properties = plugintest.Encode(t, map[string]any{"name": "counted"})
		_, err := plugintest.Start(t, proxy, "").Create(t.Context(), create)
		require.NoError(t, err)
		last := len(proxy.Seen())

		p := plugintest.Start(t, proxy, "")
		create.Properties = plugintest.Encode(t, map[string]any{"name": "late"})
		lastRequest := func(fault testserver.Fault) testserver.Fault { return testserver.Nth(last, fault) }
		_, release := hangUpAt(t, p, create, lastRequest)
		release()
		_, err = p.Create(t.Context(), create)
		assert.NoError(t, err)
	})
}

// firstRequest chooses the first request to a route.
func firstRequest(route string) func(testserver.Fault) testserver.Fault {
	return func(fault testserver.Fault) testserver.Fault { return testserver.On(route, testserver.Nth(1, fault)) }
}

// hangUpAt starts a create, and hangs up once the server has answered the chosen request. It returns that answer, which
// the plugin gets only after it has seen the hang-up and after release is called.
func hangUpAt(
	t *testing.T, p *plugintest.Plugin, create *rpc.CreateRequest, choose func(testserver.Fault) testserver.Fault,
) (answer gjson.Result, release func()) {
	ctx, hangUp := context.WithCancel(t.Context())
	defer hangUp()
	held, release := context.WithCancel(t.Context())
	answers := make(chan string, 1)
	p.Proxy.Inject(choose(testserver.Rewrite(func(_ *testserver.Request, reply *httptest.ResponseRecorder) {
		answers <- reply.Body.String()
		hangUp()
		<-held.Done()
	})))
	_, err := p.Create(ctx, create)
	require.Equal(t, codes.Canceled, status.Code(err), "%v", err)
	// The plugin reads its connection in order, so it has seen the hang-up by the time that it answers this.
	_, err = p.GetPluginInfo(t.Context(), &emptypb.Empty{})
	require.NoError(t, err)
	return gjson.Parse(<-answers), release
}
