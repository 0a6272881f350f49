package downsampling_test

import (
	"maps"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/acctest"
)

func testNames(_ *testing.T, r rig) {
	r.needsPlugins()
	fields := []values{
		field(`t,"(°C)=`, "mean", `warm, "${x}"`), field(`t,"(°C)=`, "mean", "again"), field("select", "mean", "from"), field("select", "max", "select"),
		field("state", "last", "state"), field("state", "max", "never"), field("Is Open", "min", "nor this"), field("mixed", "first", "mixed"), field("absent", "sum", "absent"),
	}
	for name, c := range map[string]struct {
		inputs values
		want   func([]point) results
	}{
		"kept":   {values{"keep_field_names": true}, func(points []point) results { return underOwnNames(points, time.Hour, "mean") }},
		"maxima": {values{"keep_field_names": true, "aggregates": []string{"max"}}, func(points []point) results { return underOwnNames(points, time.Hour, "max") }},
		"listed": {values{"fields": fields}, func(points []point) results { return listedFields(points, time.Hour, fields) }},
	} {
		r.run(name, func(t *testing.T, r rig) {
			s, points := r.stores(), r.randomPoints(rand.New(rand.NewPCG(3, 23)), windowsBack(time.Hour, 3, 4, 50), time.Hour, true)
			s.write(lineProtocol(points))
			config, want := r.config(s, acctest.With(c.inputs, values{"backfill": "forever"})), c.want(points)
			if r.stampsAtEnd && name != "maxima" {
				config["stamp_at"], want = "end", want.stampedAtEnd(time.Hour)
			}
			made := r.create(config)
			defer r.destroy(made)
			r.booleanExtremes = false
			r.expect(want, s)
			assert.Empty(t, r.refreshed(r.provider.Import(r.kind, made.ID()).OK(t), config, "").Warnings)
		})
	}
}

// testTakingOver has a target that another rollup has filled until some hours ago.
func testTakingOver(t *testing.T, r rig) {
	r.needsPlugins()
	s, before, after := r.stores(), hourly(6, 7, 8, 9, 10), hourly(3, 4, 5)
	s.write(lineProtocol(slices.Concat(before, after)))
	theirs, whole := underOwnNames(before, time.Hour, "mean"), underOwnNames(slices.Concat(before, after), time.Hour, "mean")
	config := r.config(s, values{"keep_field_names": true})
	refusal := func(more values) error { return r.provider.Plan(r.kind, nil, acctest.With(config, more)).Err }
	if r.stampsAtEnd {
		theirs, whole, config["stamp_at"] = theirs.stampedAtEnd(time.Hour), whole.stampedAtEnd(time.Hour), "end"
	}
	s.reversed().write(theirs.lines())
	if r.stampsAtEnd {
		assert.ErrorContains(t, refusal(values{"stamp_at": nil}), "To take that rollup over, set `stamp_at` to \"end\"")
	}
	assert.ErrorContains(t, refusal(values{"every": "1d"}), "which seems to be 1h")
	assert.ErrorContains(t, refusal(values{"every": "30m"}), "which seems to be 1h")
	assert.ErrorContains(t, refusal(values{"aggregates": []string{"sum"}, "backfill": "forever"}), "with other values")
	r.expect(theirs, s)

	made := r.create(config)
	defer r.destroy(made)
	r.expect(whole, s)
	r.refreshed(made, config, "")
}

func testHeldValues(_ *testing.T, r rig) {
	r.needsPlugins()
	s, start := r.stores(), windowsBack(day, 3)[0]
	var points []point
	for i := range 6 {
		points = append(points, point{"m", nil, "v", 1.0, start.Add(time.Duration(4*i) * time.Hour)})
	}
	s.write(lineProtocol(points))
	config := r.config(s, values{"every": "1d", "aggregates": []string{"sum"}, "backfill": "forever"})
	r.destroy(r.create(config))
	want := rolledUp(points, day, "sum")
	r.expect(want, s)

	// The source loses half of that day, and gains another series and a field with text in it.
	s.clear()
	more := []point{{"m", map[string]string{"host": `a, b\c`}, "v", 2.0, start}, {"m", nil, "note", "say \"so\",\nthen", start}, {"m", nil, "n", int64(1<<53 + 1), start}}
	s.write(lineProtocol(slices.Concat(points[3:], more)))
	config["aggregates"] = []string{"sum", "first"}
	made := r.create(config)
	defer r.destroy(made)
	maps.Copy(want, rolledUp(more, day, "sum"))
	maps.Copy(want, rolledUp(slices.Concat(points, more), day, "first"))
	r.expect(want, s)
	r.refreshed(made, config, "")
}
