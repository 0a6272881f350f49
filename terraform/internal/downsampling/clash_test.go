package downsampling_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

func testClashes(t *testing.T, r rig) {
	s, run := r.stores(), r.provider.Run()
	first := r.config(s, values{"measurements": []string{"a", "b"}})
	run.Plan(r.kind, nil, first).OK(t)
	run.Plan(r.kind, nil, first).OK(t)
	run.Plan(r.kind, nil, r.config(s, values{"measurements": []string{"c"}})).OK(t)
	run.Plan(r.kind, nil, r.config(s, values{"aggregates": []string{"max"}})).OK(t)
	run.Plan(r.kind, nil, r.config(s, values{"fields": []values{field("v", "min", "least")}})).OK(t)
	for _, more := range []values{
		{"every": "2h"}, {"every": "1d", "name": first["name"]}, {"fields": []values{field("w", "sum", "max_v")}}, {"fields": []values{field("w", "sum", "least")}},
	} {
		assert.ErrorContains(t, run.Plan(r.kind, nil, r.config(s, more)).Err, "overwrite the other's points", "%v", more)
	}
	assert.ErrorContains(t, run.Plan(r.kind, nil, r.config(s.reversed(), nil)).Err, "writes back to this one's source")

	run = r.provider.Run()
	ids := []string{"00000000000000a1", "00000000000000a2", "00000000000000a3", "00000000000000a4"}
	between := func(from, to int) error {
		return run.Plan(r.kind, nil, r.config(s, values{"name": "same", r.source: ids[from], r.target: ids[to]})).Err
	}
	assert.NoError(t, between(0, 1))
	assert.NoError(t, between(2, 3))
	assert.NoError(t, between(0, 3))
	assert.NoError(t, between(3, 1))
	assert.ErrorContains(t, between(1, 2), "writes back to this one's source")
}

// testNeighbours has each downsampling in a run of its own, as other stacks would.
func testNeighbours(t *testing.T, r rig) {
	s := r.stores()
	defer r.destroy(r.create(r.config(s, nil)))
	assert.ErrorContains(t, r.provider.Plan(r.kind, nil, r.config(s, values{"every": "1d"})).Err, "overwrite the other's points")
	assert.ErrorContains(t, r.provider.Plan(r.kind, nil, r.config(s.reversed(), nil)).Err, "writes back to this one's source")

	r.needsPlugins()
	other := s.fed()
	at := func(site string) string {
		return lineProtocol([]point{{"m", map[string]string{"site": site}, "v", 1.5, time.Now().Add(-5 * time.Hour)}})
	}
	s.write(at("north"))
	other.write(at("south"))
	config := r.config(other, nil)
	r.destroy(r.create(config))
	other.write(at("north"))
	assert.ErrorContains(t, r.provider.Create(r.kind, config).Err, "with the same tags")
}
