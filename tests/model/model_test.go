// Package model tests that one `pulumi up --refresh` mends whatever a random history of program edits, hand edits and
// faults has left. MODEL_SEEDS and MODEL_ROUNDS make it longer, and -run 'TestModel/seed_7$' then repeats one history.
// The edits follow from the seed alone; which request a fault hits also depends on the engine's timing.
package model

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"net/http"
	"os"
	"slices"
	"strconv"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/testserver"
	"github.com/seriesops/pulumi-influxdb/terraform/tests/pulumitest"
)

func TestModel(t *testing.T) {
	for seed := range setting(t, "MODEL_SEEDS", 2) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			w := newWorld(t, uint64(seed))
			for range setting(t, "MODEL_ROUNDS", 5) {
				w.edit(4)
				w.upUnderFaults()
				w.editByHand(4)
			}
			w.edit(2)
			w.keepFullBuckets()
			w.proxy.Reset()
			w.stack.SetProgram(w.program())
			w.stack.Up("--refresh")
			w.check()
			w.stack.ExpectNoChanges("--refresh")
		})
	}
}

func setting(t *testing.T, name string, usual int) int {
	if os.Getenv(name) == "" {
		return usual
	}
	value, err := strconv.Atoi(os.Getenv(name))
	require.NoError(t, err, name)
	return value
}

// world is a program, its stack and its server.
type world struct {
	t      *testing.T
	random *rand.Rand
	server *testserver.Server
	proxy  *testserver.Proxy
	stack  *pulumitest.Stack
	// slots are the buckets that the program may hold, each with a token that it may hold.
	slots  []*slot
	labels []string
	// points counts what was written to each bucket ID, the unmanaged first one included.
	points map[string]int
}

func newWorld(t *testing.T, seed uint64) *world {
	var options []testserver.Option
	if seed%2 == 1 {
		options = append(options, testserver.HashedTokens)
	}
	server := testserver.InfluxDB2(t, options...)
	w := &world{t: t, random: rand.New(rand.NewPCG(seed, 0)), server: server, proxy: testserver.NewProxy(t, server), points: map[string]int{}}
	w.stack = pulumitest.New(t, "", pulumitest.On(w.proxy.Front), pulumitest.Env("TF_LOG", "TRACE"))
	w.labels = []string{server.CreateLabel(server.OrgID, "red"), server.CreateLabel(server.OrgID, "blue")}
	w.writePoint(server.BucketID)
	for i := range 5 {
		w.slots = append(w.slots, &slot{
			bucket: fmt.Sprint("bucket", i), token: fmt.Sprint("token", i), hasBucket: i < 4, hasToken: i < 3,
			name: w.word(), retention: "forever", labels: w.labels[:i%3], status: "active", action: "read",
		})
	}
	return w
}

func (w *world) word() string { return fmt.Sprintf("w%x", w.random.Uint64()) }

func pick[T any](random *rand.Rand, choices ...T) T { return choices[random.IntN(len(choices))] }

func (w *world) writePoint(bucketID string) {
	w.server.WritePoint(w.server.OrgID, bucketID, time.Now())
	w.points[bucketID]++
}

// upUnderFaults has either many passing faults or one that ends the run. Both at once could defeat a create's clean-up,
// whose error then names what is left.
func (w *world) upUnderFaults() {
	passing, refresh := w.random.IntN(3) > 0, pick(w.random, true, false)
	if passing {
		w.proxy.Inject(passingFaults(w.random.Uint64()))
	} else {
		w.proxy.Inject(testserver.Nth(1+w.random.IntN(8), pick(w.random,
			testserver.WebPage(http.StatusNotFound), testserver.WebPage(http.StatusOK), testserver.WebPage(http.StatusInternalServerError),
			testserver.Answer(http.StatusUnauthorized, `{"code":"unauthorized","message":"unauthorized access"}`))))
	}
	w.stack.SetProgram(w.program())
	result := w.stack.TryUp("--debug", fmt.Sprint("--refresh=", refresh))
	w.t.Logf("up (refresh: %t, passing faults: %t) tried %v, and ended with %v", refresh, passing, result.Changes(), result.Err)
	if passing && refresh && result.Err != nil {
		require.Contains(w.t, result.Output, "holds stored points", "only the data guard may stop this run")
	}
	require.NotContains(w.t, result.Output, w.server.Token)
	for _, s := range w.slots {
		if result.Err == nil && refresh && s.hasBucket && s.hasToken && s.tokenID == "" {
			s.tokenID = w.stack.ID(s.token)
		}
	}
}

func passingFaults(seed uint64) testserver.Fault {
	var mutex sync.Mutex
	random := rand.New(rand.NewPCG(seed, 0))
	return func(w http.ResponseWriter, r *testserver.Request) {
		mutex.Lock()
		fault := pick(random, testserver.Pass, testserver.Pass, testserver.Pass, pick(random,
			testserver.DropReply, testserver.DropReply, testserver.DropRequest, testserver.Landed(testserver.WebPage(http.StatusBadGateway)),
			testserver.WebPage(http.StatusServiceUnavailable), testserver.Answer(http.StatusTooManyRequests, "", "Retry-After", "0")))
		mutex.Unlock()
		fault(w, r)
	}
}

// keepFullBuckets puts back what the data guard would refuse to delete.
func (w *world) keepFullBuckets() {
	for _, s := range w.slots {
		s.hasBucket = s.hasBucket || w.points[w.existing(s.bucket, buckets)] > 0
	}
}

func (w *world) check() {
	t, state := w.t, w.stack.State()
	bucketIDs, tokenIDs := []string{w.server.BucketID}, []string{}
	for _, s := range w.slots {
		if !s.hasBucket {
			continue
		}
		id := w.stack.ID(s.bucket)
		bucketIDs = append(bucketIDs, id)
		bucket := w.server.Get(buckets + id)
		assert.Equal(t, []any{s.name, s.description, retentions[s.retention]},
			[]any{bucket.Get("name").Str, bucket.Get("description").Str, bucket.Get("retentionRules.0.everySeconds").Int()})
		assert.ElementsMatch(t, s.labels, bucket.Get("labels.#.id").Value())
		if !s.hasToken {
			continue
		}
		tokenIDs = append(tokenIDs, w.stack.ID(s.token))
		token := w.server.Get(tokens + w.stack.ID(s.token))
		assert.Equal(t, fmt.Sprintf(`[%q,%q,1,%q,%q]`, s.note, s.status, s.action, id),
			token.Get("[description,status,permissions.#,permissions.0.action,permissions.0.resource.id]").Raw)
		if s.tokenID != "" {
			assert.Equal(t, s.tokenID, w.stack.ID(s.token), "%s was replaced unasked", s.token)
		}
		works := w.server.As(state.Output(s.token, "token").Str).Status("/api/v2/buckets") == http.StatusOK
		assert.Equal(t, s.status == "active", works, "the saved value of %s", s.token)
	}
	assert.ElementsMatch(t, bucketIDs, w.server.Get("/api/v2/buckets?limit=100").Get(`buckets.#(type=="user")#.id`).Value())
	assert.ElementsMatch(t, tokenIDs, w.server.Get("/api/v2/authorizations").Get(`authorizations.#(description!="admin's Token")#.id`).Value())
	for _, id := range slices.Sorted(maps.Keys(w.points)) {
		assert.Equal(t, w.points[id], w.server.CountPoints(w.server.OrgID, id), "the points of %s", id)
	}
}
