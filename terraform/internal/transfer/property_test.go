package transfer

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/testserver"
)

func pick[T any](random *rand.Rand, choices ...T) T { return choices[random.IntN(len(choices))] }

func randomName(random *rand.Rand, number int) string {
	pieces := []string{"a", "Z", " ", ",", "=", `"`, "'", "é", "温", "😀", "/", ".", "$", "${x}", "%r", `\n`, "::", "#", "*", ";", "[", "]", "^", "-", "&", "~"}
	name := pick(random, "m", "M", "_", "1", "[", "]", "^", "-", "&", "~", "/", ".", "0", "温")
	for range random.IntN(4) {
		name += pick(random, pieces...)
	}
	return name + strconv.Itoa(number)
}

func randomValue(random *rand.Rand, valueType int) any {
	switch valueType {
	case 0:
		anyBits := math.Float64frombits(random.Uint64() &^ (1 << 62))
		return pick(random, 3.0, 0.1, math.Copysign(0, -1), math.MaxFloat64, 5e-324, 1e21, anyBits, random.NormFloat64())
	case 1:
		return pick(random, 3, 0, -1, math.MinInt64, math.MaxInt64, 1<<53+1, random.Int64())
	case 2:
		return random.IntN(2) == 0
	case 3:
		text := ""
		for range random.IntN(4) {
			text += pick(random, "x", "\n", "\r\n", "\r", "\t", `"`, `\`, `\"`, ",", " ", "=", "é", "%r", "%p", "3i", "\x00", "#")
		}
		return text
	}
	return pick(random, 3, 0, 200, math.MaxUint64, random.Uint64())
}

// randomContents has only what both ends can hold as it is.
func randomContents(random *rand.Rand, ends ...kind) contents {
	types := 5
	if slices.Contains(ends, one) {
		types = 4
	}
	all := contents{}
	for m := range 3 {
		measurement := randomName(random, m)
		keys := []string{randomName(random, 10), pick(random, "table", "result", "host")}
		fields := []string{"value", randomName(random, 20), randomName(random, 21), randomName(random, 22)}
		if !slices.Contains(ends, three) {
			fields[1] = keys[0]
		}
		first := random.IntN(types)
		// The first field changes its type from one day to the next, where shards allow that.
		var daily [days]int
		for i := range daily {
			daily[i] = first
			if m == 0 && !slices.Contains(ends, three) {
				daily[i] = random.IntN(4)
			}
		}
		for s := range pick(random, 1, 4, 25) {
			tags := map[string]string{keys[0]: pick(random, "", randomName(random, s)), keys[1]: pick(random, "", "a", "a b")}
			for range random.IntN(16) {
				today := random.Int64N(days)
				at := epoch + today*dayLong + pick(random, 0, 1, dayLong-1, random.Int64N(dayLong))
				for f, field := range fields {
					valueType := (first + f) % types
					if f == 0 {
						valueType = daily[today]
					}
					if random.IntN(4) > 0 {
						all[stored{measurement, joinTags(tags), field, at}] = randomValue(random, valueType)
					}
				}
			}
		}
	}
	for _, at := range []int64{-1e18, -1, 0, 9e18} {
		all[stored{"far", "", "value", at}] = float64(at)
	}
	return all
}

func isWrite(r *testserver.Request) bool { return strings.Contains(r.URL.Path, "write") }
func isQuery(r *testserver.Request) bool { return strings.Contains(r.URL.Path, "query") }

// cutShort ends a successful reply early, and as if it were whole.
func cutShort(keep func(length int) int) testserver.Fault {
	return testserver.Rewrite(func(_ *testserver.Request, reply *httptest.ResponseRecorder) {
		if reply.Code == http.StatusOK {
			reply.Body.Truncate(keep(reply.Body.Len()))
			reply.Header().Del("Content-Length")
		}
	})
}

// readsPoints leaves out the queries that ask InfluxDB 3 about itself.
func readsPoints(r *testserver.Request) bool {
	return isQuery(r) && !strings.Contains(string(r.Content), "system.") && !strings.Contains(string(r.Content), "information_schema")
}

func equalRun(t *testing.T, request Request) Result {
	t.Helper()
	results, err := Run(t.Context(), request)
	require.NoError(t, err)
	require.Equal(t, Equal, results[0].Outcome(), "%+v", results[0])
	return results[0]
}

// testRandomPoints plays one history for each pair of kinds. COPY_SEEDS=20 plays that many.
func testRandomPoints(t *testing.T, servers *fleet) {
	seeds, err := strconv.Atoi(cmp.Or(os.Getenv("COPY_SEEDS"), "1"))
	require.NoError(t, err)
	pairs := [][2]kind{
		{one, one}, {one, two}, {one, three}, {two, one}, {two, two}, {two, three}, {three, one}, {three, two}, {three, three},
		{flux, one}, {one, flux}, {flux, three},
	}
	for seed := range seeds {
		for i, ends := range pairs {
			t.Run(fmt.Sprintf("%s to %s, seed %d", ends[0], ends[1], seed), func(t *testing.T) {
				t.Parallel()
				random := rand.New(rand.NewPCG(uint64(seed), uint64(i)))
				playHistory(t, random, servers.place(t, ends[0]), servers.place(t, ends[1]))
			})
		}
	}
}

func playHistory(t *testing.T, random *rand.Rand, source, target *place) {
	points := randomContents(random, source.kind, target.kind)
	source.put(points)
	source.requireHolds(points)
	from, to := testserver.NewProxy(t, source.Server), testserver.NewProxy(t, target.Server)
	request := between(source, target)
	request.From, request.To = source.through(from.Front), target.through(to.Front)
	request.sliceValues = pick[int64](random, 150, 400, 5000)

	// Runs that are killed at random moments leave some of it behind.
	for range 2 {
		ctx, kill := context.WithCancel(t.Context())
		killing := func(w http.ResponseWriter, r *testserver.Request) {
			kill()
			pick[testserver.Fault](rand.New(rand.NewPCG(uint64(len(r.Content)), 0)), testserver.DropRequest, testserver.Pass)(w, r)
		}
		to.Inject(testserver.When(isWrite, testserver.Nth(1+random.IntN(3), killing)))
		small := request
		small.batchBytes = 300
		results, err := Run(ctx, small)
		kill()
		require.Error(t, err, "%+v", results)
	}

	cut := func(length int) int { return length * 2 / 3 }
	from.Inject(pick(random,
		testserver.When(readsPoints, testserver.Every(11, cutShort(cut))),
		testserver.When(readsPoints, testserver.Every(11, cutShort(func(int) int { return 0 }))),
		testserver.Every(23, testserver.Answer(http.StatusServiceUnavailable, "")),
		testserver.Every(23, testserver.DropReply),
	))
	to.Inject(pick(random,
		testserver.When(isWrite, testserver.First(1, testserver.Answer(http.StatusNoContent, ""))),
		testserver.When(isWrite, testserver.First(2, testserver.DropReply)),
		testserver.When(isWrite, testserver.First(1, testserver.Answer(http.StatusInternalServerError, "timeout"))),
		testserver.When(readsPoints, testserver.Every(11, cutShort(cut))),
		testserver.When(func(r *testserver.Request) bool { return isWrite(r) && len(r.Content) > 4000 },
			testserver.Answer(http.StatusRequestEntityTooLarge, "")),
	))
	result := equalRun(t, request)
	require.EqualValues(t, len(points), result.Values)
	require.Zero(t, result.Skipped)
	if target.kind == three {
		target.Stop()
		target.Start()
	}
	target.requireHolds(points)
	require.False(t, slices.ContainsFunc(from.Seen(), isWrite))
	from.Reset()

	// A client that has moved writes to the target, a late one to the source, and one value is changed.
	order := slices.SortedFunc(maps.Keys(points), func(a, b stored) int { return cmp.Compare(fmt.Sprint(a), fmt.Sprint(b)) })
	model := pick(random, order...)
	moved, late := model, model
	moved.tags, late.field = "moved\x00yes", "late"
	changed := contents{moved: points[model], model: another(points[model])}
	target.put(changed)
	source.put(contents{late: 1.5})
	request.Verify = true
	to.Reset()
	results, err := Run(t.Context(), request)
	require.NoError(t, err)
	require.False(t, slices.ContainsFunc(to.Seen(), isWrite))
	require.Len(t, results[0].Differences, 1, "%+v", results[0])
	difference := results[0].Differences[0]
	require.Equal(t, []any{model.measurement, int64(1), int64(1), model.at},
		[]any{difference.Measurement, difference.Missing, difference.Changed, difference.First.UnixNano()})

	request.Verify = false
	results, err = Run(t.Context(), request)
	require.NoError(t, err)
	require.Equal(t, Differs, results[0].Outcome())
	require.EqualValues(t, 1, results[0].Written)
	points[late] = 1.5
	untouched := maps.Clone(points)
	maps.Copy(untouched, changed)
	target.requireHolds(untouched)

	request.Overwrite = true
	equalRun(t, request)
	source.requireHolds(points)
	points[moved] = changed[moved]
	target.requireHolds(points)

	to.Reset()
	require.Zero(t, equalRun(t, request).Written)
	require.False(t, slices.ContainsFunc(to.Seen(), isWrite))
}

// another is as near to the value as its type allows.
func another(value any) any {
	switch value := value.(type) {
	case float64:
		return math.Float64frombits(math.Float64bits(value) ^ 1)
	case int64:
		return value ^ 1
	case uint64:
		return value ^ 1
	case bool:
		return !value
	}
	return fmt.Sprint(value, "\r")
}
