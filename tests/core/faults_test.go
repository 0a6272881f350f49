package core

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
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

// through sends a stack's requests to a handler, which may pass them on to the server.
func through(t *testing.T, server *testserver.Server, handle func(w http.ResponseWriter, r *http.Request, server http.Handler)) pulumitest.Option {
	t.Helper()
	target, err := url.Parse(server.URL)
	if err != nil {
		t.Fatal(err)
	}
	forward := httputil.NewSingleHostReverseProxy(target)
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { handle(w, r, forward) }))
	t.Cleanup(proxy.Close)
	return pulumitest.Env("INFLUXDB_URL", proxy.URL)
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
		"a proxy's 404 page": through(t, server, func(w http.ResponseWriter, _ *http.Request, _ http.Handler) {
			http.Error(w, "<html><h1>404 Not Found</h1></html>", http.StatusNotFound)
		}),
		"a narrower token": pulumitest.Env("INFLUXDB_TOKEN", server.CreateToken(server.OrgID, "read:buckets:"+server.BucketID)),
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
	stack.Set(through(t, server, func(w http.ResponseWriter, r *http.Request, server http.Handler) {
		switch requests.Add(1) % 6 {
		case 1:
			w.Header().Set("Retry-After", "1")
			w.WriteHeader(http.StatusTooManyRequests)
		case 4:
			w.WriteHeader(http.StatusServiceUnavailable)
		default:
			server.ServeHTTP(w, r)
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
	stack.Set(through(t, server, func(w http.ResponseWriter, r *http.Request, server http.Handler) {
		if _, again := lost.LoadOrStore(r.Method+r.URL.Path, true); r.Method == http.MethodPost && !again {
			server.ServeHTTP(httptest.NewRecorder(), r)
			panic(http.ErrAbortHandler)
		}
		server.ServeHTTP(w, r)
	}))
	stack.SetProgram(oneOfEach)
	stack.Up()
	expectOneOfEach(t, server, stack)
}

func TestAnExpiredSessionIsRenewed(t *testing.T) {
	server, stack := start(t)
	var signIns atomic.Int64
	stack.Set(pulumitest.On(server.As("")), through(t, server, func(w http.ResponseWriter, r *http.Request, server http.Handler) {
		if r.URL.Path == "/api/v2/signin" {
			signIns.Add(1)
		}
		if r.URL.Path == "/api/v2/buckets" && signIns.Load() == 1 {
			signOut := httptest.NewRequest(http.MethodPost, "/api/v2/signout", nil)
			signOut.Header.Set("Cookie", r.Header.Get("Cookie"))
			server.ServeHTTP(httptest.NewRecorder(), signOut)
		}
		server.ServeHTTP(w, r)
	}))
	stack.SetProgram(oneOfEach)
	stack.Up()
	expectOneOfEach(t, server, stack)
	if got := signIns.Load(); got != 2 {
		t.Errorf("signed in %d times, want 2", got)
	}
}
