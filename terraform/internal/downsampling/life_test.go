package downsampling_test

import (
	"context"
	"maps"
	"net/http"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/acctest"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/testserver"
	"github.com/seriesops/pulumi-influxdb/terraform/inventory"
)

func TestBadInputFailsAtPlan(t *testing.T) {
	t.Parallel()
	p, err := acctest.Configure(t, values{"url": "http://" + testserver.FreeAddress(t)})
	require.NoError(t, err)
	for _, g := range generations {
		const one, other = "00000000000000aa", "00000000000000bb"
		good := acctest.With(g.ends(one, other), values{"name": "hourly", "every": "1h"})
		assert.Equal(t, `[["mean"],"10m"]`, p.Plan(g.kind, nil, good).OK(t).Get("[aggregates,lateness]").Raw)
		p.Plan(g.kind, nil, acctest.With(good, values{g.source: acctest.Unknown, g.target: acctest.Unknown, "every": acctest.Unknown, "aggregates": acctest.Unknown})).OK(t)
		assert.Contains(t, p.Plan(g.kind, nil, acctest.With(good, values{"every": "1s", "lateness": "1h"})).OK(t).Warnings, "spans 3600 windows")
		for _, c := range []struct {
			attribute string
			value     any
			want      string
		}{
			{g.target, one, "is the same as `" + g.source},
			{"aggregates", []string{"mean", "median"}, `"median" is not allowed`},
			{"aggregates", []string{}, "at least 1"},
			{"measurements", []string{}, "at least 1"},
			{"measurements", []string{""}, "must not be empty"},
			{"every", "500ms", "too short"},
			{"every", "1500ms", "whole seconds"},
			{"every", "1mo", "not a duration"},
			{"every", "53w", "too long"},
			{"lateness", "-1m", "not a duration"},
			{"stamp_at", "middle", `"middle" is not allowed`},
			{"fields", []values{}, "at least 1"},
			{"fields", []values{field("a", "median", "b")}, `"median" is not allowed`},
			{"fields", []values{field("a", "mean", "time")}, `no field can be called "time"`},
			{"fields", []values{field(" ", "mean", "b")}, "must not be empty"},
			{"fields", []values{field("a", "mean", "b"), field("c", "max", "b")}, "has the `target` \"b\" too"},
			{"backfill", "0s", "leave it out"},
			{"backfill", "all", `"forever" is all history`},
		} {
			err := p.Plan(g.kind, nil, acctest.With(good, values{c.attribute: c.value})).Err
			assert.ErrorContains(t, err, c.want)
			assert.ErrorContains(t, err, c.attribute)
		}
		refusal := func(more values) error { return p.Plan(g.kind, nil, acctest.With(good, more)).Err }
		fields := []values{field("a", "mean", "b")}
		assert.ErrorContains(t, refusal(values{"fields": fields, "aggregates": []string{"mean"}}), "cannot be used with `aggregates`")
		assert.ErrorContains(t, refusal(values{"fields": fields, "keep_field_names": true}), "cannot be used with `keep_field_names`")
		assert.ErrorContains(t, refusal(values{"aggregates": []string{"min", "max"}, "keep_field_names": true}), "allows only one aggregate")
		assert.Equal(t, g.stampsAtEnd, refusal(values{"stamp_at": "end"}) == nil)
		assert.NoError(t, refusal(values{"fields": acctest.Unknown, "keep_field_names": acctest.Unknown, "stamp_at": acctest.Unknown}))
	}
}

func field(source, aggregate, target string) values {
	return values{"source": source, "aggregate": aggregate, "target": target}
}

// hourly gives two points to each hour that lies so many back.
func hourly(counts ...int) (points []point) {
	for i, start := range windowsBack(time.Hour, counts...) {
		points = append(points, point{"m", nil, "v", float64(i), start}, point{"m", nil, "v", float64(i + 3), start.Add(time.Hour - 1)})
	}
	return points
}

func testLife(t *testing.T, r rig) {
	s := r.stores()
	config := r.config(s, values{"every": "1d", "lateness": "90s", "backfill": "30d", "aggregates": []string{"sum", "max"}, "measurements": []string{"a/b", "c"}})
	made := r.create(config)
	settled := func(state values) {
		t.Helper()
		assert.False(t, r.provider.Plan(r.kind, r.provider.Read(r.kind, state).OK(t).State, config).OK(t).Changes)
	}
	settled(made.State)
	imported := r.provider.Import(r.kind, made.ID()).OK(t)
	settled(imported.State)
	arguments := values{}
	for _, name := range r.findBy {
		arguments[name] = config[name]
	}
	shared := "[id,name,every,lateness,backfill,aggregates,measurements,covered_since,drifts," + r.source + "," + r.target + "]"
	assert.Equal(t, imported.Get(shared).Raw, r.provider.Lookup(r.kind, arguments).OK(t).Get(shared).Raw)
	assert.Equal(t, made.Get("covered_since").Str, imported.Get("covered_since").Str)
	r.assertAdoptedAsItself(made)

	for _, name := range slices.Sorted(maps.Keys(s.handEdits(made))) {
		s.handEdits(made)[name]()
		drifted := r.provider.Read(r.kind, made.State).OK(t)
		assert.Equal(t, name == "deleted", drifted.State == nil, name)
		assert.True(t, r.provider.Plan(r.kind, drifted.State, config).OK(t).Changes, name)
		made = r.provider.Apply(r.kind, drifted.State, config).OK(t)
		assert.False(t, made.Replaces, name)
		settled(made.State)
	}
	r.destroy(made)
	assert.False(t, r.listed(config))
}

func (r rig) assertAdoptedAsItself(made acctest.Result) {
	settings := inventory.Settings{URL: r.URL, Token: r.Token}
	if r.Token == "" {
		settings.Username, settings.Password = r.Username, r.Password
	}
	found, err := inventory.Take(context.Background(), inventory.Request{Settings: settings, Types: append([]string{"influxdb_" + r.kind}, r.parts...)})
	require.NoError(r.t, err)
	for _, listing := range found.Listings {
		if listing.Type == "influxdb_"+r.kind {
			assert.True(r.t, slices.ContainsFunc(listing.Objects, func(o inventory.Object) bool { return o.ID == made.ID() && o.Skip == "" }), "%v", listing)
			continue
		}
		assert.NotEmpty(r.t, listing.Objects, listing.Type)
		for _, part := range listing.Objects {
			assert.Equal(r.t, "part of a downsampling", part.Skip, part.ID)
		}
	}
}

func testEdits(t *testing.T, r rig) {
	r.needsPlugins()
	s, recent, older, oldest := r.stores(), hourly(5, 6), hourly(30), hourly(100)
	s.write(lineProtocol(slices.Concat(recent, older, oldest)))
	config := r.config(s, nil)
	made := r.create(config)
	edit := func(change values) acctest.Result {
		t.Helper()
		config = acctest.With(config, change)
		made = r.provider.Apply(r.kind, made.State, config).OK(t)
		require.False(t, made.Replaces)
		return made
	}
	r.expect(nil, s)

	edit(values{"backfill": "10h"})
	r.expect(rolledUp(recent, time.Hour, "mean"), s)

	// A longer backfill leaves the windows that are done, so this point is not counted.
	s.write(lineProtocol([]point{{"m", nil, "v", 99.0, recent[0].at.Add(time.Minute)}}))
	edit(values{"backfill": "2d"})
	want := rolledUp(slices.Concat(recent, older), time.Hour, "mean")
	r.expect(want, s)
	assert.False(t, made.Get("covered_since").Time().After(older[0].at))

	edit(values{"aggregates": []string{"mean", "count"}, "backfill": nil})
	r.expect(want, s)
	assert.WithinDuration(t, time.Now(), made.Get("covered_since").Time(), 2*time.Hour)

	// What is new gets its history, and what the target holds stays.
	all := slices.Concat(recent, older, oldest, []point{{"m", nil, "v", 99.0, recent[0].at.Add(time.Minute)}})
	grow := func(more results) {
		t.Helper()
		maps.Copy(more, want)
		want = more
		r.expect(want, s)
	}
	edit(values{"backfill": "forever", "measurements": []string{"m"}})
	grow(rolledUp(all, time.Hour, "mean", "count"))
	edit(values{"aggregates": []string{"mean", "max"}})
	grow(rolledUp(all, time.Hour, "max"))
	other := []point{{"n", nil, "v", 1.5, older[0].at}}
	s.write(lineProtocol(other))
	edit(values{"measurements": []string{"m", "n"}})
	grow(rolledUp(other, time.Hour, "mean", "max"))
	fields := []values{{"source": "v", "aggregate": "min", "target": "least"}}
	edit(values{"aggregates": nil, "fields": fields})
	grow(listedFields(slices.Concat(all, other), time.Hour, fields))

	redefined := acctest.With(config, values{"fields": []values{{"source": "v", "aggregate": "sum", "target": "least"}}})
	assert.ErrorContains(t, r.provider.Apply(r.kind, made.State, redefined).Err, `holds the field "least" of "m" from another rollup`)
	if r.stampsAtEnd {
		assert.ErrorContains(t, r.provider.Plan(r.kind, made.State, acctest.With(config, values{"stamp_at": "end"})).Err, "`stamp_at` cannot change")
	}
	r.refreshed(made, config, "")
	r.destroy(made)
	r.expect(want, s)
}

func testNewLength(t *testing.T, r rig) {
	r.needsPlugins()
	s, start := r.stores(), windowsBack(5*time.Minute, 12)[0]
	var points []point
	for minute := range 30 {
		points = append(points, point{"m", nil, "v", 1.0, start.Add(time.Duration(minute) * time.Minute)})
	}
	older := point{"m", nil, "v", 1.0, start.Add(-day + 2*time.Minute)}
	s.write(lineProtocol(append(points, older)))
	config := r.config(s, values{"every": "1m", "aggregates": []string{"sum"}, "backfill": "2h"})
	made := r.create(config)
	assert.ErrorContains(t, r.provider.Plan(r.kind, made.State, acctest.With(config, values{"every": "86399s"})).Err, "seldom start together")

	config = acctest.With(config, values{"every": "5m", "backfill": "forever"})
	made = r.provider.Apply(r.kind, made.State, config).OK(t)
	assert.Contains(t, made.Warnings, "windows of two lengths")
	want := rolledUp(points, time.Minute, "sum")
	maps.Copy(want, rolledUp([]point{older}, 5*time.Minute, "sum"))
	r.expect(want, s)
	made = r.refreshed(made, config, "")

	// A replacement knows of the old length, and a downsampling that has no predecessor sees it.
	run := r.provider.Run()
	run.Delete(r.kind, made.State).OK(t)
	r.destroy(run.Create(r.kind, config).OK(t))
	assert.ErrorContains(t, r.provider.Create(r.kind, config).Err, "in windows of another length")
	r.expect(want, s)
}

func testRetentions(_ *testing.T, r rig) {
	r.run("too short", func(t *testing.T, r rig) {
		s := r.newStores(r.Server, 3*time.Hour, forever)
		config := r.config(s, values{"every": "2h", "lateness": "90m"})
		assert.Contains(t, r.provider.Plan(r.kind, nil, config).OK(t).Warnings, "will be refused")
		assert.ErrorContains(t, r.provider.Create(r.kind, config).Err, "`"+r.source+"` keeps points for only 3h")
		swapped := acctest.With(config, values{r.source: config[r.target], r.target: config[r.source]})
		assert.ErrorContains(t, r.provider.Create(r.kind, swapped).Err, "`"+r.target+"` keeps points for only 3h")
		assert.ErrorContains(t, r.provider.Create(r.kind, acctest.With(config, values{r.target: "00000000000000aa"})).Err, "`"+r.target+"` names")
		assert.False(t, r.listed(config))

		made := r.create(acctest.With(config, values{"every": "1h", "lateness": "10m"}))
		defer r.destroy(made)
		s.setSourceRetention(time.Hour)
		assert.Contains(t, r.provider.Read(r.kind, made.State).OK(t).Warnings, "keeps points for only 1h")
	})
	for name, kept := range map[string][2]time.Duration{"the source expires": {day, forever}, "the target expires": {forever, day}} {
		r.run(name, func(t *testing.T, r rig) {
			r.needsPlugins()
			s, points := r.newStores(r.Server, forever, kept[1]), hourly(3, 22)
			// The source's retention has passed into the first of these hours. Older ones would be overdue at some times of day.
			s.write(lineProtocol(slices.Concat(points, hourly(24, 25))))
			s.setSourceRetention(kept[0])
			made := r.create(r.config(s, values{"backfill": "forever"}))
			defer r.destroy(made)
			r.expect(rolledUp(points, time.Hour, "mean"), s)
			if kept[1] == forever {
				assert.Empty(t, made.Warnings)
			} else {
				assert.Contains(t, made.Warnings, "`"+r.target+"` keeps points for only 1d")
			}
		})
	}
	r.run("the target keeps all that the source has", func(t *testing.T, r rig) {
		r.needsPlugins()
		s, points := r.newStores(r.Server, forever, day), hourly(3, 22)
		s.write(lineProtocol(points))
		made := r.create(r.config(s, values{"backfill": "forever"}))
		defer r.destroy(made)
		r.expect(rolledUp(points, time.Hour, "mean"), s)
		assert.Empty(t, made.Warnings)
	})
}

func testFailedBackfill(t *testing.T, r rig) {
	r.needsPlugins()
	s, points := r.stores(), hourly(5, 100, 2000, 3000)
	s.write(lineProtocol(points))
	failAtSecondStep := func() {
		r.proxy.Inject(testserver.When(r.isStep, testserver.From(2, testserver.Answer(http.StatusBadRequest, "out of order"))))
	}
	config := r.config(s, values{"backfill": "10d"})
	failAtSecondStep()
	assert.ErrorContains(t, r.provider.Create(r.kind, config).Err, "stopped at "+points[0].at.UTC().Format(time.RFC3339))
	assert.False(t, r.listed(config))
	r.proxy.Reset()
	made := r.create(config)
	r.expect(rolledUp(points[:4], time.Hour, "mean"), s)

	config["backfill"] = "forever"
	failAtSecondStep()
	failed := r.provider.Apply(r.kind, made.State, config)
	require.ErrorContains(t, failed.Err, "out of order")
	r.proxy.Reset()
	halfway := r.provider.Read(r.kind, failed.Held()).OK(t)
	assert.Equal(t, "10d", halfway.Get("backfill").Str)
	assert.True(t, halfway.Get("covered_since").Time().Equal(points[4].at))
	r.proxy.Reset()
	made = r.provider.Apply(r.kind, halfway.State, config).OK(t)
	defer r.destroy(made)
	assert.Len(t, slices.DeleteFunc(r.proxy.Seen(), func(request *testserver.Request) bool { return !r.isStep(request) }), 1, "it goes on where it stopped")
	r.expect(rolledUp(points, time.Hour, "mean"), s)
}
