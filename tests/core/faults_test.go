package core

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/testserver"
	"github.com/seriesops/pulumi-influxdb/terraform/tests/pulumitest"
)

var oneOfEach = program(
	resource("org", "Organization", "name: plant"),
	resource("bucket", "Bucket", "orgId: '${org.id}', name: signals"),
	resource("token", "Authorization", "orgId: '${org.id}', writeBucketIds: ['${bucket.id}']"),
)

// through sends a stack's requests through a proxy with a fault.
func through(t *testing.T, server *testserver.Server, fault testserver.Fault) pulumitest.Option {
	t.Helper()
	proxy := testserver.NewProxy(t, server)
	proxy.Inject(fault)
	return pulumitest.Env("INFLUXDB_URL", proxy.Front.URL)
}

func expectOneOfEach(t *testing.T, server *testserver.Server, stack *pulumitest.Stack) {
	t.Helper()
	only := func(name string) string { return fmt.Sprintf("[%q]", stack.ID(name)) }
	expect(t, server.Get("/api/v2/orgs"), map[string]string{`orgs.#(name=="plant")#.id`: only("org")})
	expect(t, server.Get("/api/v2/buckets?orgID="+stack.ID("org")), map[string]string{`buckets.#(type=="user")#.id`: only("bucket")})
	expect(t, server.Get("/api/v2/authorizations"), map[string]string{`authorizations.#(org=="plant")#.id`: only("token")})
}

func TestOnlyTheServerCanSayThatAnObjectIsGone(t *testing.T) {
	server, stack := start(t)
	stack.SetProgram(oneOfEach)
	stack.Up()
	for name, fault := range map[string]pulumitest.Option{
		"a proxy's 404 page": through(t, server, testserver.WebPage(http.StatusNotFound)),
		"a narrower token":   pulumitest.Env("INFLUXDB_TOKEN", server.CreateToken(server.OrgID, "read:buckets:"+server.BucketID)),
	} {
		stack.Set(pulumitest.On(server), fault)
		stack.TryRefresh().ExpectFailure().ExpectError("org").ExpectError("bucket").ExpectError("token")
		stack.TryDestroy().ExpectFailure()
		if names := stack.Names(); !slices.Equal(names, []string{"bucket", "org", "token"}) {
			t.Fatalf("with %s, state was left with %q", name, names)
		}
	}
	expectOneOfEach(t, server, stack)
}

func TestARunOutlastsPassingFaults(t *testing.T) {
	server, stack := start(t)
	var requests atomic.Int64
	stack.Set(through(t, server, func(w http.ResponseWriter, r *testserver.Request) {
		switch requests.Add(1) % 6 {
		case 1:
			w.Header().Set("Retry-After", "1")
			w.WriteHeader(http.StatusTooManyRequests)
		case 4:
			w.WriteHeader(http.StatusServiceUnavailable)
		default:
			testserver.Pass(w, r)
		}
	}))
	stack.SetProgram(oneOfEach)
	stack.Up()
	expectOneOfEach(t, server, stack)
	org := orgs + stack.ID("org")
	stack.Destroy()
	expectGone(t, server, org)
}

func TestALostReplyLeavesOneObjectInState(t *testing.T) {
	server, stack := start(t)
	var lost sync.Map
	stack.Set(through(t, server, func(w http.ResponseWriter, r *testserver.Request) {
		if _, again := lost.LoadOrStore(r.String(), true); r.Method == http.MethodPost && !again {
			testserver.DropReply(w, r)
		}
		testserver.Pass(w, r)
	}))
	stack.SetProgram(oneOfEach)
	stack.Up()
	expectOneOfEach(t, server, stack)
}

func TestAnExpiredSessionIsRenewed(t *testing.T) {
	server, stack := start(t)
	proxy := testserver.NewProxy(t, server)
	proxy.Inject(testserver.On("POST /api/v2/buckets", testserver.Nth(1, func(w http.ResponseWriter, r *testserver.Request) {
		signOut := httptest.NewRequest(http.MethodPost, "/api/v2/signout", nil)
		signOut.Header.Set("Cookie", r.Header.Get("Cookie"))
		proxy.ServeHTTP(httptest.NewRecorder(), signOut)
		testserver.Pass(w, r)
	})))
	stack.Set(pulumitest.On(server.As("")), pulumitest.Env("INFLUXDB_URL", proxy.Front.URL))
	stack.SetProgram(oneOfEach)
	stack.Up()
	expectOneOfEach(t, server, stack)
	if got := proxy.Count("POST /api/v2/signin"); got != 2 {
		t.Errorf("signed in %d times, want 2", got)
	}
}
