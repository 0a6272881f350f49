package downsampling_test

import (
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/acctest"
)

func testGaps(_ *testing.T, r rig) {
	r.needsPlugins()
	r.run("behind the schedule", func(t *testing.T, r rig) {
		s, points := r.stores(), hourly(5, 30)
		s.write(lineProtocol(points))
		config := r.config(s, values{"backfill": "forever"})
		made := r.create(config)
		defer func() { r.destroy(made) }()
		tooLate := point{"m", map[string]string{"host": "late"}, "v", 7.0, points[0].at}
		s.write(lineProtocol([]point{tooLate}))
		assert.Equal(t, tooLate.at.Add(time.Hour).Unix(), r.provider.Read(r.kind, made.State).OK(t).Get("covered_since").Time().Unix())
		assert.ErrorContains(t, r.setRetention(r.provider, s, "4h").Err, `the target lacks "mean_v" of "m"`)

		made = r.refreshed(made, config, "a window is missing")
		r.expect(rolledUp(append(points, tooLate), time.Hour, "mean"), s)
		assert.False(t, r.refreshed(made, config, "").Get("covered_since").Time().After(points[2].at))
	})
	r.run("paused", func(t *testing.T, r rig) {
		s := r.stores()
		config := r.config(s, values{"every": "1s", "lateness": "2s", "aggregates": []string{"sum"}})
		made := r.create(config)
		defer func() { r.destroy(made) }()
		s.pause(made)
		points := []point{{"m", nil, "v", 1.0, time.Now().Add(time.Second)}}
		s.write(lineProtocol(points))
		require.EventuallyWithT(t, func(c *assert.CollectT) {
			assert.True(c, r.provider.Read(r.kind, made.State).Get("covered_since").Time().After(points[0].at))
		}, time.Minute, 2*time.Second)
		r.expect(nil, s)
		made = r.refreshed(made, config, "a window is missing")
		r.expect(rolledUp(points, time.Second, "sum"), s)
		assert.True(t, made.Get("covered_since").Time().Before(points[0].at))
	})
}

// testSlowReplacement has a window's lateness run out between the deletion and the create.
func testSlowReplacement(t *testing.T, r rig) {
	r.needsPlugins()
	const every, lateness = 2 * time.Second, 10 * time.Second
	s := r.stores()
	s.write(lineProtocol([]point{{"history", nil, "v", 1.5, time.Now().Add(-time.Hour)}}))
	config := r.config(s, values{"every": "2s", "lateness": "10s", "aggregates": []string{"sum"}})
	made, run := r.create(config), r.provider.Run()
	start := windowOf(time.Now(), every).Add(every)
	points := []point{{"m", nil, "v", 1.0, start}, {"m", nil, "v", 2.0, start.Add(1)}}
	s.write(lineProtocol(points[:1]))
	if r.shards {
		r.await(rolledUp(points[:1], every, "sum"), s)
	}
	run.Delete(r.kind, made.State).OK(t)
	s.write(lineProtocol(points[1:]))
	if time.Since(start) > every+lateness {
		t.Skip("the machine is so slow that the late point came too late")
	}
	time.Sleep(time.Until(start.Add(every + lateness)))
	defer r.destroy(run.Create(r.kind, acctest.With(config, values{"backfill": "1m"})).OK(t))
	r.await(rolledUp(points, every, "sum"), s)
}

// testTiers has the second tier read the first one's results, with a lateness that does not allow for them.
func testTiers(t *testing.T, r rig) {
	r.needsPlugins()
	first := r.stores()
	second := first.fed().reversed()
	points := hourly(5)
	first.write(lineProtocol(points))
	config := r.config(first, values{"every": "1s", "lateness": "2s", "aggregates": []string{"sum"}, "backfill": "1d"})
	feeder := r.create(config)
	defer r.destroy(feeder)
	defer r.destroy(r.create(r.config(second, values{"every": "2s", "lateness": "1s", "fields": []values{field("sum_v", "sum", "sum_v")}, "backfill": "1d"})))
	r.provider.Apply(r.kind, feeder.State, acctest.With(config, values{"lateness": "15s"})).OK(t)
	time.Sleep(6 * time.Second)
	for range 15 {
		// In time for the first tier, and too late for the second one's own lateness.
		points = append(points, point{"m", nil, "v", 1.0, time.Now().Add(-6 * time.Second)})
		first.write(lineProtocol(points[len(points)-1:]))
		time.Sleep(300 * time.Millisecond)
	}
	r.await(rolledUp(points, 2*time.Second, "sum"), second)
}

func testShortening(t *testing.T, r rig) {
	r.needsPlugins()
	s := r.stores()
	points := hourly(5, 20*24, 59*24)
	s.write(lineProtocol(points))
	config := r.config(s, values{"every": "1d", "backfill": "forever"})
	kind, id, source := s.declared("7d")
	state := r.provider.Import(kind, id).OK(t).State

	const order = "Keep the retention at forever, run once for the backfill, and shorten the retention in the next run"
	run := r.provider.Run()
	run.Plan(kind, state, source).OK(t)
	run.Plan(r.kind, nil, r.config(s, values{"backfill": "3d", "aggregates": []string{"max"}})).OK(t)
	assert.ErrorContains(t, run.Plan(r.kind, nil, config).Err, order)
	run = r.provider.Run()
	run.Plan(r.kind, nil, config).OK(t)
	assert.ErrorContains(t, run.Plan(kind, state, source).Err, order)

	// Without a preview the retention has changed by then.
	run = r.provider.Run()
	r.setRetention(run, s, "7d").OK(t)
	assert.ErrorContains(t, run.Create(r.kind, config).Err, "To save them, set the retention back to forever at once")
	retried := r.provider.Create(r.kind, config)
	r.setRetention(r.provider, s, "forever").OK(t)
	var made acctest.Result
	if r.shards {
		assert.ErrorContains(t, retried.Err, "To save them, lengthen that retention at once")
		made = r.create(config)
	} else {
		// This server hid the points, so they are owed now that it shows them again.
		assert.ErrorContains(t, r.setRetention(r.provider, s, "7d").Err, "refresh and update the downsampling, which fills that")
		made = r.refreshed(retried.OK(t), config, "a window is missing")
	}
	defer r.destroy(made)
	ended := slices.DeleteFunc(points, func(p point) bool { return time.Since(windowOf(p.at, day)) < day+time.Hour })
	for at, value := range rolledUp(ended, day, "mean") {
		assert.Equal(t, value, s.results()[at])
	}
	assert.ErrorContains(t, r.setRetention(r.provider, s, "12h").Err, "still needs")
	run = r.provider.Run()
	run.Plan(kind, state, source).OK(t)
	assert.ErrorContains(t, run.Plan(r.kind, made.State, acctest.With(config, values{"aggregates": []string{"mean", "min"}})).Err, order)
	r.setRetention(r.provider, s, "7d").OK(t)
	r.refreshed(made, config, "")
}
