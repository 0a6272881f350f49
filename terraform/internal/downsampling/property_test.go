package downsampling_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

var allAggregates = []string{"mean", "min", "max", "sum", "count", "first", "last"}

func seconds(value time.Duration) string { return fmt.Sprintf("%ds", value/time.Second) }

// windowsBack gives the starts of the windows that lie so many before the open one.
func windowsBack(every time.Duration, counts ...int) (starts []time.Time) {
	open := windowOf(time.Now(), every)
	for _, count := range counts {
		starts = append(starts, open.Add(-time.Duration(count)*every))
	}
	return starts
}

func testBackfill(_ *testing.T, r rig) {
	r.needsPlugins()
	for seed, every := range []time.Duration{7 * day, 90 * time.Minute, 13 * time.Second} {
		r.run(every.String(), func(t *testing.T, r rig) {
			random, s := rand.New(rand.NewPCG(uint64(seed), 16)), r.stores()
			config, aggregates, chosen := values{"every": seconds(every), "lateness": "0s", "backfill": "forever"}, allAggregates, measurements
			if seed > 0 {
				aggregates = slices.DeleteFunc(slices.Clone(aggregates), func(name string) bool { return name != aggregates[seed] && random.IntN(2) == 0 })
			}
			if seed == 1 {
				chosen = []string{measurements[0], measurements[1], measurements[3], "absent"}
				config["measurements"] = chosen
			}
			windows := windowsBack(every, 1, 2, 4+random.IntN(3), 9, 10)
			points := r.randomPoints(random, windows, every, true)
			points = append(points, point{measurements[0], nil, "stray", 1.5, time.Unix(1, 0)})
			unwritten := []point{{measurements[0], nil, "future", 1.5, time.Now().Add(every + time.Hour)}}
			if open := windowsBack(every, 0)[0]; time.Until(open.Add(every)) > 10*time.Minute {
				unwritten = append(unwritten, point{measurements[0], nil, "open", 1.5, open})
			}
			s.write(lineProtocol(slices.Concat(points, unwritten)))

			var since time.Time
			if seed == 1 {
				// The backfill ends within a window, which must be rolled up whole.
				since = windows[3]
				config["backfill"] = seconds(time.Since(since.Add(every / 2)))
			}
			config["aggregates"] = aggregates
			made := r.create(r.config(s, config))
			defer r.destroy(made)
			assert.Empty(t, made.Warnings)
			points = slices.DeleteFunc(points, func(p point) bool { return p.at.Before(since) || !slices.Contains(chosen, p.measurement) })
			r.expect(rolledUp(points, every, aggregates...), s)
		})
	}
}

// testLatePoints has a window that does not divide a day, which InfluxDB 2 schedules out of step with the epoch.
func testLatePoints(t *testing.T, r rig) {
	r.needsPlugins()
	const every = 7 * time.Second
	random, s := rand.New(rand.NewPCG(7, 16)), r.stores()
	s.write(lineProtocol([]point{{"history", nil, "v", 1.5, time.Now().Add(-time.Hour)}}))
	config := r.config(s, values{"every": "7s", "lateness": "25s", "aggregates": allAggregates})
	made := r.create(config)
	defer r.destroy(made)

	var early, late []point
	for _, p := range r.randomPoints(random, windowsBack(every, 0, 1), every, !r.oneTypePerName) {
		if p.measurement == measurements[2] || random.IntN(2) == 0 {
			late = append(late, p)
		} else {
			early = append(early, p)
		}
	}
	s.write(lineProtocol(early))
	if r.shards {
		r.await(rolledUp(early, every, allAggregates...), s)
	} else {
		time.Sleep(every)
		r.expect(nil, s)
	}
	s.write(lineProtocol(late))
	r.await(rolledUp(slices.Concat(early, late), every, allAggregates...), s)

	refreshed := r.provider.Read(r.kind, made.State).OK(t)
	assert.Empty(t, refreshed.Warnings)
	assert.False(t, r.provider.Plan(r.kind, refreshed.State, config).OK(t).Changes)
	if r.lastRun {
		assert.Equal(t, `["success",""]`, refreshed.Get("[last_run_status,last_run_error]").Raw)
		assert.WithinDuration(t, time.Now(), refreshed.Get("last_run_at").Time(), 4*time.Minute)
	}
}
