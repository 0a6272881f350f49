package downsampling_test

import (
	"cmp"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/acctest"
)

// TestHistories plays seeded histories, each on a server of its own. In the end the target must be the rollup of the
// points that arrived in time. DOWNSAMPLING_SEEDS picks the seeds, such as 0-99, and DOWNSAMPLING_AT_ONCE how many run together.
func TestHistories(t *testing.T) {
	t.Parallel()
	first, last, atOnce := 0, 1, 4
	if seeds := os.Getenv("DOWNSAMPLING_SEEDS"); seeds != "" {
		from, to, isRange := strings.Cut(seeds, "-")
		first, last = number(t, from), number(t, from)
		if isRange {
			last = number(t, to)
		}
	}
	if count := os.Getenv("DOWNSAMPLING_AT_ONCE"); count != "" {
		atOnce = number(t, count)
	}
	var all sync.WaitGroup
	room := make(chan struct{}, atOnce)
	for _, g := range []generation{influxDB1("1"), influxDB2, influxDB3} {
		for seed := first; seed <= last; seed++ {
			all.Go(func() {
				t.Run(fmt.Sprintf("%s/seed %d", g.name, seed), func(t *testing.T) {
					room <- struct{}{}
					t.Cleanup(func() { <-room })
					play(newRig(t, g, g.start(t)), uint64(seed))
				})
			})
		}
	}
	all.Wait()
}

func number(t *testing.T, text string) int {
	value, err := strconv.Atoi(text)
	require.NoError(t, err)
	return value
}

// A history is one downsampling's life, with all that was written meanwhile.
type history struct {
	rig
	random *rand.Rand
	stores stores
	config values
	made   acctest.Result

	every, lateness time.Duration
	aggregates      []string
	measurements    []string
	fields          []values
	// earlier is the length of the windows from one time to another, after an edit.
	earlier     time.Duration
	from, until time.Time

	points []point
	// unsure are the points that the server took too late to be bound to count them.
	unsure []point
	steps  []string
}

func play(r rig, seed uint64) {
	r.needsPlugins()
	h := &history{rig: r, random: rand.New(rand.NewPCG(seed, 23)), stores: r.stores()}
	defer func() {
		if r.t.Failed() {
			r.t.Logf("the history:\n%s", strings.Join(h.steps, "\n"))
		}
	}()
	h.begin()
	// Every history has an outage or a pause, and ends with the server left to itself.
	steps := []func(){h.restart, h.pause, h.edit, h.edit, h.changeLength, h.replace, h.changeRetention, h.restart, h.idle}
	h.random.Shuffle(len(steps), func(i, j int) { steps[i], steps[j] = steps[j], steps[i] })
	for _, step := range append(steps[:4], []func(){h.restart, h.pause}[h.random.IntN(2)]) {
		h.idle()
		step()
	}
	h.idle()
	h.check()
}

func (h *history) note(format string, arguments ...any) {
	h.steps = append(h.steps, time.Now().UTC().Format("15:04:05.000 ")+fmt.Sprintf(format, arguments...))
}

func (h *history) begin() {
	h.every, h.lateness = time.Duration(1+h.random.IntN(3))*time.Second, time.Duration(3+h.random.IntN(3))*time.Second
	h.config = h.rig.config(h.stores, values{"every": seconds(h.every), "lateness": seconds(h.lateness), "backfill": "forever"})
	switch h.random.IntN(4) {
	case 0:
		h.aggregates, h.config["keep_field_names"] = []string{"sum"}, true
	case 1:
		h.fields = []values{field("float", "sum", "total"), field("integer", "count", "n")}
	default:
		h.aggregates = []string{"count", "sum"}
	}
	if h.random.IntN(2) == 0 {
		h.measurements = []string{"a"}
	}
	if h.stampsAtEnd && h.random.IntN(2) == 0 {
		h.config["stamp_at"] = "end"
	}
	// The first points have every field, since InfluxDB 1 must list some.
	for _, measurement := range []string{"a", "b"} {
		at := time.Now().Add(-20 * time.Minute)
		h.points = append(h.points, point{measurement, nil, "float", 0.5, at}, point{measurement, nil, "integer", int64(1), at}, point{measurement, nil, "text", "on", at})
	}
	h.points = append(h.points, h.draw(time.Now().Add(-time.Minute), time.Now())...)
	h.stores.write(lineProtocol(h.points))
	h.apply("create", nil)
}

func (h *history) apply(what string, state values) {
	h.config["aggregates"], h.config["fields"], h.config["measurements"] = nil, nil, nil
	if h.fields != nil {
		h.config["fields"] = h.fields
	} else {
		h.config["aggregates"] = h.aggregates
	}
	if h.measurements != nil {
		h.config["measurements"] = h.measurements
	}
	h.note("%s %v", what, h.config)
	h.made = h.provider.Apply(h.kind, state, h.config).OK(h.t)
	h.note("done %s", h.made.Warnings)
}

func (h *history) draw(from, until time.Time) (points []point) {
	for range 12 {
		p := point{measurement: []string{"a", "b"}[h.random.IntN(2)], tags: []map[string]string{nil, {"host": "x"}}[h.random.IntN(2)]}
		p.at = from.Add(time.Duration(h.random.Float64() * float64(until.Sub(from))))
		switch value := h.random.IntN(1000); h.random.IntN(3) {
		case 0:
			p.field, p.value = "float", float64(value)/4
		case 1:
			p.field, p.value = "integer", int64(value)
		default:
			p.field, p.value = "text", strconv.Itoa(value)
		}
		points = append(points, p)
	}
	return points
}

// send writes points, which must arrive within the lateness of their window's end, or of a restart.
func (h *history) send(points []point, restarted time.Time) {
	h.stores.write(lineProtocol(points))
	for _, p := range points {
		end := windowOf(p.at, h.everyAt(p.at)).Add(h.everyAt(p.at))
		if time.Since(end) >= h.lateness && time.Since(restarted) >= h.lateness {
			h.unsure = append(h.unsure, p)
		}
	}
	h.points = append(h.points, points...)
}

// idle writes points on time and late, for a second or two.
func (h *history) idle() {
	for range 2 + h.random.IntN(3) {
		h.send(h.draw(time.Now().Add(time.Second/2-h.lateness), time.Now()), time.Time{})
		time.Sleep(time.Second / 2)
	}
}

func (h *history) restart() {
	outage := time.Duration(h.random.Int64N(int64(2*h.lateness + 2*h.every)))
	h.note("stop for %s", outage)
	h.Stop()
	stopped := time.Now()
	time.Sleep(outage)
	h.Start()
	started := time.Now().Add(-time.Second / 2)
	time.Sleep(time.Duration(h.random.Int64N(int64(h.lateness - 2*time.Second))))
	h.note("started at %s; buffered points", started.UTC().Format(time.TimeOnly))
	// Some were late already when the server stopped.
	h.send(h.draw(stopped.Add(time.Second-h.lateness), time.Now()), started)
}

func (h *history) pause() {
	h.note("pause")
	resume := h.stores.pause(h.made)
	for range 2 + h.random.IntN(4) {
		h.idle()
	}
	if resume != nil && h.random.IntN(2) == 0 {
		h.note("resume by hand")
		resume()
		return
	}
	h.apply("refresh and update", h.provider.Read(h.kind, h.made.State).OK(h.t).State)
}

func (h *history) edit() {
	unused := slices.DeleteFunc(slices.Clone(allAggregates), func(name string) bool {
		return slices.Contains(h.aggregates, name) || slices.ContainsFunc(h.fields, func(f values) bool { return f["target"] == name })
	})
	aggregate := unused[h.random.IntN(len(unused))]
	switch {
	case h.measurements != nil && h.random.IntN(2) == 0:
		h.measurements = [][]string{nil, {"a", "b"}}[h.random.IntN(2)]
	case h.fields != nil:
		h.fields = append(h.fields, field([]string{"float", "integer", "text"}[h.random.IntN(3)], aggregate, aggregate))
	case h.config["keep_field_names"] == nil:
		h.aggregates = append(h.aggregates, aggregate)
	default:
		h.config["lateness"] = seconds(h.lateness + time.Second)
	}
	h.apply("edit", h.made.State)
}

var keptWindows = regexp.MustCompile(`The windows (?:up|from (\S+)) to (\S+) are already rolled up`)

func (h *history) changeLength() {
	h.earlier, h.every = h.every, h.every%(3*time.Second)+time.Second
	h.config["every"] = seconds(h.every)
	h.apply("change every", h.made.State)
	told := keptWindows.FindStringSubmatch(h.made.Warnings)
	require.NotNil(h.t, told, h.made.Warnings)
	// The epoch starts a window of any length, and is before all points of a history.
	told[1] = cmp.Or(told[1], "1970-01-01T00:00:00Z")
	for i, end := range []*time.Time{&h.from, &h.until} {
		var err error
		*end, err = time.Parse(time.RFC3339, told[i+1])
		require.NoError(h.t, err)
		require.True(h.t, windowOf(*end, h.earlier).Equal(*end) && windowOf(*end, h.every).Equal(*end), "%s is within a window", *end)
	}
}

func (h *history) everyAt(moment time.Time) time.Duration {
	if !moment.Before(h.from) && moment.Before(h.until) {
		return h.earlier
	}
	return h.every
}

// replace deletes first, as Terraform does, or creates first under another name, as Pulumi does.
func (h *history) replace() {
	old, run := h.made, h.provider.Run()
	if h.random.IntN(2) == 0 {
		h.note("replace, deleting first")
		run.Delete(h.kind, old.State).OK(h.t)
		h.made = run.Create(h.kind, h.config).OK(h.t)
		return
	}
	h.note("replace, creating first")
	h.config["name"] = unique()
	h.made = run.Create(h.kind, h.config).OK(h.t)
	run.Delete(h.kind, old.State).OK(h.t)
}

func (h *history) changeRetention() {
	retention := []string{"2h", "30d"}[h.random.IntN(2)]
	h.note("retention %s", retention)
	result := h.setRetention(h.provider, h.stores, retention)
	require.NoError(h.t, result.Err)
	require.NotContains(h.t, result.Warnings, "old retention")
}

func (h *history) rolledUp(points []point) results {
	want := results{}
	for _, every := range slices.Compact([]time.Duration{h.every, h.earlier}) {
		own := slices.DeleteFunc(slices.Clone(points), func(p point) bool {
			return h.everyAt(p.at) != every || h.measurements != nil && !slices.Contains(h.measurements, p.measurement)
		})
		var more results
		switch {
		case h.fields != nil:
			more = listedFields(own, every, h.fields)
		case h.config["keep_field_names"] != nil:
			more = underOwnNames(own, every, h.aggregates[0])
		default:
			more = rolledUp(own, every, h.aggregates...)
		}
		if h.config["stamp_at"] != nil {
			more = more.stampedAtEnd(every)
		}
		maps.Copy(want, more)
	}
	return want
}

// check runs nothing until the target is right. A refresh must then agree.
func (h *history) check() {
	want, unsure := h.rolledUp(h.points), h.rolledUp(h.unsure)
	require.Less(h.t, 4*len(unsure), len(want), "the machine is too slow for this test")
	sure := func(all results) results {
		maps.DeleteFunc(all, func(at cell, _ any) bool { return unsure[at] != nil })
		return all
	}
	want = sure(want)
	deadline := time.Now().Add(2 * time.Minute)
	for len(h.differences(want, sure(h.stores.results()))) > 0 && time.Now().Before(deadline) {
		time.Sleep(2 * time.Second)
	}
	require.Empty(h.t, h.differences(want, sure(h.stores.results())))
	if len(unsure) == 0 {
		h.refreshed(h.made, h.config, "")
	}
}
