package downsampling_test

import (
	"maps"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// awkward has one name with three types, and integers whose sum wraps around although the first is small.
func awkward(start time.Time) []point {
	points := []point{
		{"a", nil, "value", 1.5, start}, {"b", nil, "value", "on", start}, {"c", nil, "value", int64(1<<53 + 1), start},
		{"c", nil, "high", int64(0), start}, {"c", map[string]string{"host": "b"}, "low", int64(0), start},
	}
	for i := range time.Duration(360) {
		points = append(points, point{"c", nil, "high", int64(1798000000000000000), start.Add(1 + i)},
			point{"c", map[string]string{"host": "b"}, "low", int64(-1798000000000000000), start.Add(1 + i)})
	}
	return points
}

func testTypes(_ *testing.T, r rig) {
	r.needsPlugins()
	aggregates := []string{"mean", "sum", "last"}
	r.run("backfilled", func(t *testing.T, r rig) {
		s, points := r.stores(), awkward(windowsBack(time.Hour, 5)[0])
		s.write(lineProtocol(points))
		config := r.config(s, values{"aggregates": aggregates, "backfill": "forever"})
		made := r.create(config)
		defer r.destroy(made)
		r.expect(rolledUp(points, time.Hour, aggregates...), s)
		assert.Regexp(t, `high" of "c" is too large`, made.Warnings)
		assert.Regexp(t, `high" of "c" is too large`, r.refreshed(made, config, "").Warnings)
		kind, id, shorter := s.declared("2h")
		shortening := r.provider.Plan(kind, r.provider.Import(kind, id).OK(t).State, shorter)
		require.ErrorContains(t, shortening.Err, "some values are not rolled up")
	})
	r.run("scheduled", func(t *testing.T, r rig) {
		const every = 3 * time.Second
		s := r.stores()
		// The target has one result with another type.
		inTheWay := results{cellOf("a", nil, "mean_value", windowsBack(every, 20)[0]): "text"}
		s.reversed().write(inTheWay.lines())
		points := awkward(windowsBack(every, 0)[0])
		s.write(lineProtocol(points))
		config := r.config(s, values{"every": "3s", "lateness": "12s", "aggregates": aggregates})
		made := r.create(config)
		defer r.destroy(made)
		want := rolledUp(points, every, aggregates...)
		delete(want, cellOf("a", nil, "mean_value", points[0].at))
		maps.Copy(want, inTheWay)
		r.await(want, s)
		require.EventuallyWithT(t, func(c *assert.CollectT) {
			read := r.provider.Read(r.kind, made.State)
			assert.Contains(c, read.Warnings, `the target has "mean_value" of "a" as string`)
			assert.Empty(c, read.Get("drifts").Array())
		}, time.Minute, 2*time.Second)
		if r.lastRun {
			s.write("a value=2.5")
			require.EventuallyWithT(t, func(c *assert.CollectT) {
				assert.Regexp(c, `^\["failed",".*the target has \\"mean_value\\" of \\"a\\"`, r.provider.Read(r.kind, made.State).Get("[last_run_status,last_run_error]").Raw)
			}, time.Minute, time.Second)
		}
	})
}

// testRetypedField has a field that is an integer, a float and an integer again, in shards of a week.
func testRetypedField(_ *testing.T, r rig) {
	first := time.Now().Add(-70 * day).Truncate(7 * day)
	var points, asFloats []point
	for i := range 63 {
		p := point{"m", nil, "v", float64(i), first.Add(time.Duration(i) * day)}
		if asFloats = append(asFloats, p); i < 28 || i >= 56 {
			p.value = int64(i)
		}
		points = append(points, p)
	}
	for _, every := range []time.Duration{day, 7 * day} {
		r.run(every.String(), func(t *testing.T, r rig) {
			s := r.newStores(r.Server, forever, forever)
			kind, id, source := s.declared("forever")
			source["shard_duration"] = "7d"
			r.provider.Apply(kind, r.provider.Import(kind, id).OK(t).State, source).OK(t)
			s.write(lineProtocol(points))
			config := r.config(s, values{"every": seconds(every), "aggregates": []string{"mean", "count"}, "backfill": "forever"})
			made := r.create(config)
			defer r.destroy(made)
			r.expect(rolledUp(asFloats, every, "mean", "count"), s)
			assert.Empty(t, made.Warnings+r.refreshed(made, config, "").Warnings)
		})
	}
}
