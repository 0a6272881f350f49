package conformance

import (
	"bytes"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/acctest"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/testserver"
)

func firstPost(fault testserver.Fault) testserver.Fault {
	return testserver.On("POST", testserver.Nth(1, fault))
}

// assertTokens checks that the server holds exactly these tokens of that description, and that each value works.
func (r rig) assertTokens(t *testing.T, description string, tokens ...acctest.Result) {
	t.Helper()
	var ids []string
	for _, token := range tokens {
		ids = append(ids, token.OK(t).ID())
		assert.Equal(t, http.StatusOK, r.As(token.Get("token").Str).Status("/api/v2/buckets/"+r.BucketID))
	}
	assert.ElementsMatch(t, ids, r.tokenIDs(description))
}

func TestLostReplies(t *testing.T) {
	t.Parallel()
	for name, options := range map[string][]testserver.Option{"plain tokens": nil, "hashed tokens": {testserver.HashedTokens}} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := testserver.InfluxDB2(t, options...)
			testLosses(t, s)
			testRaces(t, s)
			testSkewedClocks(t, s)
		})
	}
}

func testLosses(t *testing.T, s *testserver.Server) {
	for name, fault := range map[string]testserver.Fault{
		"the reply is dropped":         testserver.DropReply,
		"the request is dropped":       testserver.DropRequest,
		"a gateway answers 502":        testserver.Landed(testserver.WebPage(http.StatusBadGateway)),
		"a gateway answers 503":        testserver.Landed(testserver.WebPage(http.StatusServiceUnavailable)),
		"a gateway answers 504":        testserver.Landed(testserver.WebPage(http.StatusGatewayTimeout)),
		"a gateway cuts the reply off": testserver.Landed(testserver.Answer(http.StatusCreated, `{"id":`)),
	} {
		on(t, s, name, func(t *testing.T, r rig) {
			name := unique()
			earlier := acctest.Connect(t, s).Create("authorization", r.token(name))
			time.Sleep(2 * time.Millisecond) // The server's IDs tell the time to the millisecond.
			r.proxy.Inject(firstPost(fault))
			r.assertTokens(t, name, earlier, r.provider.Create("authorization", r.token(name)))
		})
	}
	on(t, s, "the reply comes too late", func(t *testing.T, r rig) {
		name := unique()
		r.proxy.Inject(firstPost(testserver.Landed(testserver.Hang)))
		made := r.provider.Create("bucket", r.bucket(name)).OK(t)
		assert.Equal(t, name, r.Get("/api/v2/buckets/"+made.ID()).Get("name").Str)
	}, values{"request_timeout": "8s"})
	on(t, s, "every reply is lost", func(t *testing.T, r rig) {
		name := unique()
		r.proxy.Inject(testserver.On("POST", testserver.DropReply))
		if made := r.provider.Create("authorization", r.token(name)); made.Err == nil {
			r.assertTokens(t, name, made)
		} else {
			assertFails(t, made.Err, "was not created")
			r.assertTokens(t, name)
		}
	}, values{"max_retries": 1})
	on(t, s, "looking fails too", func(t *testing.T, r rig) {
		name := unique()
		r.proxy.Inject(testserver.DropReply)
		assertFails(t, r.provider.Create("authorization", r.token(name)).Err, "may exist now")
		assert.Len(t, r.tokenIDs(name), 1)
	}, values{"max_retries": 1})
}

func testRaces(t *testing.T, s *testserver.Server) {
	on(t, s, "identical creates in parallel", func(t *testing.T, r rig) {
		name, tokens := unique(), make([]acctest.Result, 12)
		var posts atomic.Int64
		r.proxy.Inject(testserver.On("POST", testserver.First(len(tokens), func(w http.ResponseWriter, request *testserver.Request) {
			[]testserver.Fault{testserver.Pass, testserver.DropReply, testserver.DropRequest}[posts.Add(1)%3](w, request)
		})))
		inParallel(len(tokens), func(i int) { tokens[i] = r.provider.Create("authorization", r.token(name)) })
		r.assertTokens(t, name, tokens...)
	})
	on(t, s, "the request lands only after the look", func(t *testing.T, r rig) {
		name := unique()
		r.proxy.Inject(testserver.On("POST", landsLate()))
		r.assertTokens(t, name, r.provider.Create("authorization", r.token(name)))

		r.proxy.Inject(testserver.On("POST", landsLate()))
		made := r.provider.Create("bucket", r.bucket(name)).OK(t)
		assert.Equal(t, name, r.Get("/api/v2/buckets/"+made.ID()).Get("name").Str)
	})
}

// landsLate gives up on the first request, and delivers it just before the second.
func landsLate() testserver.Fault {
	var count atomic.Int64
	return func(w http.ResponseWriter, r *testserver.Request) {
		if count.Add(1) == 1 {
			testserver.WebPage(http.StatusGatewayTimeout)(w, r)
		} else {
			testserver.Landed(testserver.Pass)(w, r)
		}
	}
}

func testSkewedClocks(t *testing.T, s *testserver.Server) {
	for _, skew := range []time.Duration{time.Hour, -time.Hour, -5 * time.Second} {
		for page, hasReady := range map[string]bool{"/ready": true, "only the Date header": false} {
			on(t, s, "the server's clock is off by "+skew.String()+" with "+page, func(t *testing.T, r rig) {
				name := unique()
				earlier, bucketID := acctest.Connect(t, s).Create("authorization", r.token(name)), r.CreateBucket(r.OrgID, name)
				// A skew is known only as exactly as a request is quick.
				time.Sleep(1500 * time.Millisecond)
				losing := func(loss testserver.Fault) testserver.Fault {
					var lost atomic.Bool
					return func(w http.ResponseWriter, request *testserver.Request) {
						if lost.Swap(true) {
							skewed(skew, hasReady)(w, request)
						} else {
							loss(w, request)
						}
					}
				}
				r.proxy.Inject(losing(testserver.DropReply))
				r.assertTokens(t, name, earlier, r.provider.Create("authorization", r.token(name)))

				r.proxy.Inject(losing(testserver.DropReply))
				require.ErrorContains(t, r.provider.Create("bucket", r.bucket(name)).Err, "already exists, with the ID "+bucketID)
			})
		}
	}
}

var timestamp = regexp.MustCompile(`\d{4}-\d\d-\d\dT[\d:.]+(Z|[+-][\d:]+)`)

// skewed moves every time that the server tells.
func skewed(skew time.Duration, hasReady bool) testserver.Fault {
	return testserver.Rewrite(func(r *testserver.Request, reply *httptest.ResponseRecorder) {
		reply.Header().Set("Date", time.Now().Add(skew).UTC().Format(http.TimeFormat))
		reply.Body = bytes.NewBufferString(timestamp.ReplaceAllStringFunc(reply.Body.String(), func(text string) string {
			moment, _ := time.Parse(time.RFC3339Nano, text)
			return moment.Add(skew).Format(time.RFC3339Nano)
		}))
		if !hasReady && strings.HasSuffix(r.URL.Path, "/ready") {
			reply.Code, reply.Body = http.StatusNotFound, new(bytes.Buffer)
		}
	})
}
