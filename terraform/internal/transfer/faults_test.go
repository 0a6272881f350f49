package transfer

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/testserver"
)

func testWhatFailedIsNeverEqual(t *testing.T, servers *fleet) {
	points := contents{}
	for i := range int64(40) {
		points[stored{"m", fmt.Sprint("host\x00h", i%4), "v", epoch + i}] = float64(i)
	}
	readsValues := func(r *testserver.Request) bool {
		asked := string(r.Content)
		isFlux := strings.Contains(asked, "drop(") && !strings.Contains(asked, "count()") && !strings.Contains(asked, "last()")
		return isQuery(r) && (isFlux || strings.Contains(asked, "GROUP+BY") && !strings.Contains(asked, "count"))
	}
	allButTheEnd := cutShort(func(length int) int { return length - 2 })
	// This is how a server says that a statement has found nothing.
	const nothing = "\x81\xa7results\x91\x81\xa6series\x90"
	cases := map[string]struct {
		kind     kind
		from, to testserver.Fault
		outcome  Outcome
		says     string
	}{
		"the source's replies are cut":  {kind: one, from: testserver.When(readsValues, allButTheEnd), outcome: NotCompared, says: "cut short"},
		"the replies of Flux are cut":   {kind: flux, from: testserver.When(readsValues, allButTheEnd), outcome: NotCompared, says: "cut short"},
		"the target's replies are cut":  {kind: two, to: testserver.When(readsValues, allButTheEnd), outcome: NotCompared, says: "the target"},
		"the source shows no values":    {kind: two, from: testserver.When(readsValues, testserver.Answer(200, nothing)), outcome: NotCompared, says: "counts 40 values, and gave only 0"},
		"an error comes under a 200":    {kind: one, from: testserver.When(readsValues, testserver.Answer(200, "\x81\xa5error\xa4oops")), outcome: NotCompared, says: "oops"},
		"a login page answers":          {kind: one, from: testserver.When(isQuery, testserver.From(2, testserver.WebPage(200))), outcome: NotCompared, says: "a web page"},
		"every write is dropped":        {kind: two, to: testserver.When(isWrite, testserver.Answer(204, "")), outcome: Differs, says: "Missing:40"},
		"the target refuses every line": {kind: one, to: testserver.When(isWrite, testserver.Answer(400, `{"error":"no room"}`)), outcome: Differs, says: "no room"},
	}
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			source, target := servers.place(t, c.kind), servers.place(t, c.kind)
			source.put(points)
			request := between(source, target)
			if c.from != nil {
				proxy := testserver.NewProxy(t, source.Server)
				proxy.Inject(c.from)
				request.From = source.through(proxy.Front)
			} else {
				proxy := testserver.NewProxy(t, target.Server)
				proxy.Inject(c.to)
				request.To = target.through(proxy.Front)
			}
			request.Stop = time.Unix(0, epoch+dayLong)
			results, err := Run(t.Context(), request)
			require.NoError(t, err)
			require.Equal(t, c.outcome, results[0].Outcome(), "%+v", results[0])
			require.Contains(t, fmt.Sprintf("%+v", results[0]), c.says)
		})
	}
}

func testNamesThatFluxWouldMisread(t *testing.T, servers *fleet) {
	for _, tags := range []string{"k\x00a\rb", "a\rb\x00v", "_start\x00a", "_stop\x00a", "_time\x00a", "_value\x00a"} {
		source, target := servers.place(t, flux), servers.place(t, one)
		points := contents{{"m", tags, "v", epoch}: 1.0}
		source.put(points)
		request := between(source, target)
		results, err := Run(t.Context(), request)
		require.NoError(t, err)
		require.Equal(t, NotCompared, results[0].Outcome(), "%q", tags)
		require.ErrorContains(t, results[0].Unread[0].Err, "the bucket's own organization")
		target.requireHolds(nil)

		request.From.Settings.Token = source.direct.Token
		equalRun(t, request)
		target.requireHolds(points)
	}
}

func testSlicesThatOutgrowMemory(t *testing.T, servers *fleet) {
	source, target := servers.place(t, two), servers.place(t, one)
	// The survey cannot know how long strings are, and all of these have one time.
	points := contents{}
	for i := range 60 {
		points[stored{"m", fmt.Sprintf("a\x00%d\x00b\x00%d", i%2, i/2), "text", epoch}] = strings.Repeat(fmt.Sprint(i%10), 60_000)
	}
	source.put(points)
	proxy := testserver.NewProxy(t, source.Server)
	request := between(source, target)
	request.From, request.sliceValues = source.through(proxy.Front), 1000
	require.EqualValues(t, 60, equalRun(t, request).Written)
	target.requireHolds(points)
	require.True(t, slices.ContainsFunc(proxy.Seen(), func(r *testserver.Request) bool {
		return strings.Contains(string(r.Content), "b%3A%3Atag")
	}))
}

// Long series of one field are read by Flux, unless it would misread a tag.
func testLongSeries(t *testing.T, servers *fleet) {
	for host, byFlux := range map[string]bool{"a": true, "a\rb": false} {
		source, target := servers.place(t, two), servers.place(t, two)
		points := contents{}
		for i := range int64(300) {
			points[stored{"m", "host\x00" + host, "v", epoch + i}] = uint64(i)
		}
		source.put(points)
		proxy := testserver.NewProxy(t, source.Server)
		request := between(source, target)
		request.From = source.through(proxy.Front)
		equalRun(t, request)
		target.requireHolds(points)
		require.Equal(t, byFlux, proxy.Count("POST /api/v2/query") > 0)
	}
}

// With so many series the survey counts only some fields, and so meets neither the last one nor its series.
func testManySeries(t *testing.T, servers *fleet) {
	source, target := servers.place(t, one), servers.place(t, two)
	points := contents{{"m", "_field\x00x", "z", epoch + 1}: 1.0}
	for i := range 1000 {
		points[stored{"m", fmt.Sprint("host\x00", i), "a", epoch}] = 1.0
	}
	for i := range 20 {
		points[stored{"m", "host\x001", fmt.Sprint("f", i), epoch}] = 1.0
	}
	source.put(points)
	request := between(source, target)
	results, err := Run(t.Context(), request)
	require.NoError(t, err)
	require.Len(t, results[0].Obstacles, 1)
	require.Contains(t, results[0].Obstacles[0].Problem, `the tag "_field"`)

	request.NameClash = Rename
	require.EqualValues(t, len(points), equalRun(t, request).Written)
	require.Contains(t, target.read(), stored{"m", "_field_tag\x00x", "z", epoch + 1})
}

// A longer shard duration leaves a short shard between two new ones.
func testAnOlderShortShard(t *testing.T, servers *fleet) {
	const hour = int64(time.Hour)
	for _, reader := range []kind{flux, two} {
		source, target := servers.place(t, flux, keeping{shard: 3600}), servers.place(t, one)
		points := contents{{"m", "", "v", epoch + 5*hour}: int64(1)}
		source.put(points)
		bucket := source.Get("/api/v2/buckets?orgID=" + servers.otherOrg + "&name=" + source.database + "/raw")
		rules := []testserver.Object{{"type": "expire", "everySeconds": 0, "shardGroupDurationSeconds": day}}
		source.Call("PATCH", "/api/v2/buckets/"+bucket.Get("buckets.0.id").Str, testserver.Object{"retentionRules": rules})
		for _, at := range []int64{7 * hour, 2 * hour} {
			points[stored{"m", "", "v", epoch + at}] = 2.5
			source.put(contents{{"m", "", "v", epoch + at}: 2.5})
		}
		request := between(source, target)
		if reader == two {
			request.From.Settings.Token = source.direct.Token
		}
		request.MixedTypes = Split
		bounded := request
		bounded.Verify, bounded.Start, bounded.Stop = true, time.Unix(0, epoch+3*hour), time.Unix(0, epoch+13*hour/2)
		results, err := Run(t.Context(), bounded)
		require.NoError(t, err)
		require.NotEqual(t, Equal, results[0].Outcome())

		equalRun(t, request)
		delete(points, stored{"m", "", "v", epoch + 5*hour})
		target.requireHolds(union(points, contents{{"m", "", "v_integer", epoch + 5*hour}: int64(1)}))
	}
}

// The shards at both ends have no points in the range, and another type.
func testBoundsWithinShards(t *testing.T, servers *fleet) {
	source, target := servers.place(t, flux), servers.place(t, one)
	middle := contents{{"m", "", "v", epoch + dayLong}: int64(1)}
	source.put(union(middle, contents{{"m", "", "v", epoch}: 1.5, {"m", "", "v", epoch + 3*dayLong - 1}: 2.5}))
	request := between(source, target)
	request.Start, request.Stop = time.Unix(0, epoch+dayLong/2), time.Unix(0, epoch+5*dayLong/2)
	equalRun(t, request)
	target.requireHolds(middle)
}

// A killed run has left the shards on both sides of one that gets another type.
func testResumingBetweenTwoShards(t *testing.T, servers *fleet) {
	source, target := servers.place(t, two), servers.place(t, one)
	outer := contents{{"m", "", "v", epoch}: "a", {"m", "", "v", epoch + 2*dayLong}: "c"}
	all := union(outer, contents{{"m", "", "v", epoch + dayLong}: true})
	source.put(all)
	target.put(outer)
	require.EqualValues(t, 1, equalRun(t, between(source, target)).Written)
	target.requireHolds(all)
}

func testNamesakes(t *testing.T, servers *fleet) {
	source, target := servers.place(t, two), servers.place(t, one)
	for name, value := range map[string]int{source.database: 1, source.database + "/": 2} {
		id := source.CreateBucket(source.OrgID, name)
		source.Call("POST", "/api/v2/write?org=home&bucket="+id, fmt.Sprintf("m v=%d %d", value, epoch))
	}
	request := between(source, target)
	request.Pairs[0].Source = "home/" + source.database + "/"
	equalRun(t, request)
	target.requireHolds(contents{{"m", "", "v", epoch}: 2.0})

	for _, p := range []*place{source, target} {
		request := between(p, p)
		request.To = p.through(testserver.NewProxy(t, p.Server).Front)
		_, err := Run(t.Context(), request)
		require.ErrorContains(t, err, "both a target and a source")
	}
}

func testSplitStaysAsItWas(t *testing.T, servers *fleet) {
	source, target := servers.place(t, one), servers.place(t, two, keeping{shard: 7 * day})
	const lastWeek = epoch - 7*dayLong
	request := between(source, target)
	request.MixedTypes = Split
	source.put(contents{{"m", "", "v", lastWeek}: int64(1), {"m", "", "v", epoch}: 2.5})
	equalRun(t, request)
	source.put(contents{{"m", "", "v", epoch + dayLong}: int64(3)})
	require.EqualValues(t, 1, equalRun(t, request).Written)
	request.Verify = true
	for _, bounds := range [][2]int64{{lastWeek, epoch}, {epoch + dayLong, epoch + 2*dayLong}} {
		request.Start, request.Stop = time.Unix(0, bounds[0]), time.Unix(0, bounds[1])
		require.EqualValues(t, 1, equalRun(t, request).Values)
	}
	target.requireHolds(contents{
		{"m", "", "v", lastWeek}: int64(1), {"m", "", "v", epoch}: 2.5, {"m", "", "v_integer", epoch + dayLong}: int64(3),
	})
}

func TestALimitOnSeriesIsReportedAndLeavesNoQueryBehind(t *testing.T) {
	servers := &fleet{one: testserver.InfluxDB1(t, "INFLUXDB_COORDINATOR_MAX_SELECT_SERIES=3")}
	source, target := servers.place(t, one), servers.place(t, one)
	points := contents{}
	for i := range int64(80) {
		points[stored{"m", fmt.Sprint("host\x00", i%8), "v", epoch + i/8*dayLong}] = 1.0
	}
	source.put(points)
	results, err := Run(t.Context(), between(source, target))
	require.NoError(t, err)
	require.ErrorContains(t, results[0].Unread[0].Err, "max-select-series")
	require.Equal(t, []string{"SHOW QUERIES"}, source.Rows("SHOW QUERIES", "query"))
}

func testCoresLastNanosecond(t *testing.T, servers *fleet) {
	source, target := servers.core(t), servers.core(t)
	points := contents{{"m", "", "v", math.MaxInt64}: 1.0}
	source.put(points)
	require.EqualValues(t, 1, equalRun(t, between(source, target)).Written)
	results, err := Run(t.Context(), between(source, servers.place(t, one)))
	require.NoError(t, err)
	require.Equal(t, Differs, results[0].Outcome())
}

func testCorePastItsFileLimit(t *testing.T, servers *fleet) {
	source, back := servers.place(t, one), servers.place(t, two)
	core := servers.core(t, "--query-file-limit=5", "--wal-snapshot-size=1")
	points := contents{}
	for i := range int64(40) {
		points[stored{"m", "", "v", epoch + i*int64(time.Hour)}] = float64(i)
	}
	source.put(points)
	result := equalRun(t, between(source, core))
	require.Contains(t, result.Notes[0], `will refuse a query over all of ["m"]`)
	require.Contains(t, result.Notes[0], "--query-file-limit=")
	testserver.Await(t, "the files", func() bool {
		core.Write3("another", "filler v=1")
		return len(core.SQL(core.database, "SELECT path FROM system.parquet_files WHERE table_name = 'm'").Array()) == 40
	})
	core.Stop()
	core.Start()
	require.Zero(t, equalRun(t, between(source, core)).Written)
	equalRun(t, between(core, back))
	back.requireHolds(points)
}

func testCoreWithoutRoomForTables(t *testing.T, servers *fleet) {
	target, source := servers.place(t, three), servers.place(t, one)
	var lines strings.Builder
	for i := range 1999 {
		fmt.Fprintf(&lines, "m%d v=1\n", i)
	}
	target.Write3("another", lines.String())
	source.put(contents{{"a", "", "v", epoch}: 1.0, {"b", "", "v", epoch}: 1.0})
	results, err := Run(t.Context(), between(source, target))
	require.NoError(t, err)
	require.Len(t, results[0].Obstacles, 1, "%.2000v", results[0])
	require.Contains(t, results[0].Obstacles[0].Problem, "would have 2001, and allows 2000")
	target.requireHolds(nil)
}
