package downsampling_test

import (
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/acctest"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/testserver"
)

func TestMain(m *testing.M) { acctest.Main(m) }

type values = acctest.Values

const (
	day     = 24 * time.Hour
	forever = time.Duration(0)
)

// A generation is how the tests ask one kind of server, without the provider's code.
type generation struct {
	name, kind string
	// parts are the kinds of what the server runs.
	parts []string
	// source and target are attributes, and ends gives them values together with the kind's other own inputs.
	source, target string
	ends           func(source, target string) values
	// findBy are the arguments of the singular lookup.
	findBy []string
	start  func(t *testing.T) *testserver.Server
	// newStores makes a source and a target.
	newStores func(s *testserver.Server, source, target time.Duration) stores
	// isStep recognises a request that rolls up one step of a backfill.
	isStep func(r *testserver.Request) bool
	// own are its further tests.
	own map[string]func(*testing.T, rig)

	unsigned, booleanExtremes, oneTypePerName, lastRun, stampsAtEnd, shards bool
	// atOnce is how many tests the server has room for.
	atOnce int
}

type stores interface {
	inputs() values
	write(lines string)
	results() results
	setSourceRetention(time.Duration)
	// reversed has the target as its source, and fed has another source.
	reversed() stores
	fed() stores
	// clear deletes all of the source's points.
	clear()
	// pause stops the schedule by hand. It returns the way to resume that, or nil if only an update can.
	pause(made acctest.Result) (resume func())
	// plantReleased makes by hand what release a62ac85 made, for all measurements or for named ones.
	plantReleased(t *testing.T, named bool) (id string)
	// declared is the source as a resource with a retention, such as "7d".
	declared(retention string) (kind, id string, config values)
	// handEdits are the ways to change what the downsampling made. One that is named "deleted" removes it.
	handEdits(made acctest.Result) map[string]func()
}

// fewWindows limits a query, so that backfills must also find a step that the server takes.
const fewWindows = "INFLUXDB_COORDINATOR_MAX_SELECT_BUCKETS=100"

var generations = []generation{influxDB3, influxDB2, influxDB1("1.13", fewWindows), influxDB1("1.6", testserver.Oldest, fewWindows)}

// A rig is one test's view of a generation's server.
type rig struct {
	generation
	*testserver.Server
	t        *testing.T
	proxy    *testserver.Proxy
	provider *acctest.Direct
}

var names atomic.Int64

func unique() string { return fmt.Sprintf("n%d", names.Add(1)) }

func (r rig) stores() stores { return r.newStores(r.Server, forever, forever) }

func (r rig) config(s stores, more values) values {
	return acctest.With(acctest.With(s.inputs(), values{"name": unique() + ` a/"b', ${c}\é`, "every": "1h"}), more)
}

func (r rig) create(config values) acctest.Result {
	r.t.Helper()
	return r.provider.Create(r.kind, config).OK(r.t)
}

// refreshed applies the program after a refresh, which must find the given drift or none.
func (r rig) refreshed(made acctest.Result, config values, drift string) acctest.Result {
	r.t.Helper()
	read := r.provider.Read(r.kind, made.State).OK(r.t)
	if drift == "" {
		require.Empty(r.t, read.Get("drifts").Array())
		require.False(r.t, r.provider.Plan(r.kind, read.State, config).OK(r.t).Changes)
		return read
	}
	require.Contains(r.t, read.Get("drifts").Raw, drift)
	return r.provider.Apply(r.kind, read.State, config).OK(r.t)
}

// setRetention changes the source's through the provider.
func (r rig) setRetention(provider *acctest.Direct, s stores, retention string) acctest.Result {
	kind, id, config := s.declared(retention)
	return provider.Apply(kind, r.provider.Import(kind, id).OK(r.t).State, config)
}

func (r rig) destroy(made acctest.Result) {
	r.t.Helper()
	r.provider.Delete(r.kind, made.State).OK(r.t)
}

func (r rig) listed(config values) bool {
	names, _ := r.provider.Lookup(r.kind+"s", nil).OK(r.t).Get("downsamplings.#.name").Value().([]any)
	return slices.Contains(names, config["name"])
}

// needsPlugins ends a test that the fake of InfluxDB 3 cannot serve.
func (r rig) needsPlugins() {
	if r.Process == nil {
		r.t.Skip("the fake of InfluxDB 3 runs no plugin: put influxdb3 on PATH")
	}
}

func (r rig) await(want results, s stores) {
	r.t.Helper()
	deadline := time.Now().Add(90 * time.Second)
	for len(r.differences(want, s.results())) > 0 && time.Now().Before(deadline) {
		time.Sleep(time.Second)
	}
	require.Empty(r.t, r.differences(want, s.results()))
}

func (r rig) expect(want results, s stores) {
	r.t.Helper()
	assert.Empty(r.t, r.differences(want, s.results()))
}

// TestGenerations holds each generation to the same tests. They mostly wait, so more run at once than t.Parallel allows.
func TestGenerations(t *testing.T) {
	t.Parallel()
	shared := map[string]func(*testing.T, rig){
		"backfill": testBackfill, "late points": testLatePoints,
		"clashes": testClashes, "edits": testEdits, "retentions": testRetentions, "failed backfill": testFailedBackfill,
		"shortening": testShortening, "taking over": testTakingOver, "names": testNames, "types": testTypes, "gaps": testGaps, "a new length": testNewLength,
		"held values": testHeldValues, "upgrade": testUpgrade, "a slow replacement": testSlowReplacement,
		// Each of these has three stores, and Core holds five.
		"three stores": func(_ *testing.T, r rig) {
			r.run("neighbours", testNeighbours)
			r.run("tiers", testTiers)
		},
	}
	var all sync.WaitGroup
	for _, g := range generations {
		all.Go(func() {
			t.Run(g.name, func(t *testing.T) {
				s, room := g.start(t), make(chan struct{}, g.atOnce)
				// It edits by hand what all downsamplings of a server share, and any other test would repair that.
				t.Run("life", func(t *testing.T) { testLife(t, newRig(t, g, s)) })
				var tests sync.WaitGroup
				for _, set := range []map[string]func(*testing.T, rig){shared, g.own} {
					for name, test := range set {
						tests.Go(func() {
							room <- struct{}{}
							defer func() { <-room }()
							t.Run(name, func(t *testing.T) { test(t, newRig(t, g, s)) })
						})
					}
				}
				tests.Wait()
			})
		})
	}
	all.Wait()
}

func newRig(t *testing.T, g generation, s *testserver.Server) rig {
	proxy := testserver.NewProxy(t, s.For(t))
	return rig{g, s.For(t), t, proxy, acctest.Connect(t, proxy.Front)}
}

// run is a subtest, whose stores go when it ends.
func (r rig) run(name string, test func(*testing.T, rig)) {
	r.t.Run(name, func(t *testing.T) { test(t, newRig(t, r.generation, r.Server)) })
}
