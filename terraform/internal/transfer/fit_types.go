package transfer

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx/scan"
)

// A contest is a time in which two types of a field would meet in one of the target's shards or columns.
type contest struct {
	time scan.Range
	// loser is the source's values that cannot have the field's name then.
	loser  scan.FieldCount
	winner scan.FieldCount
	// isHeld tells that the winner is in the target already.
	isHeld bool
}

// fitTypes has the fate of each type of a field. It decides for each shard, and for what the target has first, so that
// a later run decides alike, whatever has come since and whichever time it covers.
func (f *fitting) fitTypes(name string, counts []scan.FieldCount) map[scan.Type]fate {
	fates := map[scan.Type]fate{}
	for _, count := range counts {
		fates[count.Type] = fate{typedName: typedName{name, count.Type}}
	}
	contests := f.contests(counts, f.heldTypes(name))
	for _, c := range contests {
		lost := fates[c.loser.Type]
		if f.MixedTypes == Split && lost.aside == "" {
			lost.aside = f.newName(name, c.loser.Type.String())
		}
		if !slices.Contains(lost.asideDuring, c.time) {
			lost.asideDuring = append(lost.asideDuring, c.time)
		}
		fates[c.loser.Type] = lost
	}
	if len(contests) > 0 && f.MixedTypes == "" {
		f.refuseTypes(name, contests)
	}
	return fates
}

func (f *fitting) heldTypes(name string) []scan.FieldCount {
	if f.target.shard != 0 {
		return f.heldSpans[name]
	}
	var held []scan.FieldCount
	for _, heldType := range f.held.Fields[name] {
		held = append(held, scan.FieldCount{Type: heldType})
	}
	return held
}

// contests go to the type that the target has, or else to the newest, which clients write. Counts are in order of time.
func (f *fitting) contests(counts, held []scan.FieldCount) (all []contest) {
	for _, count := range counts {
		seen := map[scan.Range]bool{}
		for _, rival := range slices.Concat(held, counts) {
			if rival.Type == count.Type {
				continue
			}
			c := contest{time: f.shardsOf(count).Within(f.shardsOf(rival)), loser: count}
			if c.time.Empty() || seen[c.time] {
				continue
			}
			seen[c.time] = true
			c.winner, c.isHeld = f.lastDuring(held, c.time)
			if !c.isHeld {
				c.winner, _ = f.lastDuring(counts, c.time)
			}
			if c.winner.Type != count.Type {
				all = append(all, c)
			}
		}
	}
	return all
}

func (f *fitting) lastDuring(counts []scan.FieldCount, time scan.Range) (last scan.FieldCount, found bool) {
	for _, count := range slices.Backward(counts) {
		if !f.shardsOf(count).Within(time).Empty() {
			return count, true
		}
	}
	return last, false
}

func (f *fitting) shardsOf(count scan.FieldCount) scan.Range {
	if f.target.shard == 0 {
		return scan.Always
	}
	return scan.Shard(count.Span.First, f.target.shard).With(scan.Shard(count.Span.Last, f.target.shard))
}

func (f *fitting) refuseTypes(name string, contests []contest) {
	asides := map[string]bool{}
	for _, c := range contests {
		asides[fmt.Sprintf("its %s values as %q", c.loser.Type, name+"_"+c.loser.Type.String())] = true
	}
	where, there := "a column of the target has one type", ""
	if f.target.shard != 0 {
		where, there = "one shard of the target would get both", " in such shards"
	}
	remedy := fmt.Sprintf("--mixed-types split copies %s%s, and --mixed-types skip leaves those out",
		strings.Join(slices.Sorted(maps.Keys(asides)), " and "), there)
	first := contests[0]
	if first.isHeld {
		f.refuse(remedy, "the field %q is %s, but %s in the target", name, describe(first.loser), first.winner.Type)
		return
	}
	f.refuse(remedy, "the field %q is %s, and %s; %s", name, describe(first.loser), describe(first.winner), where)
}

func describe(count scan.FieldCount) string {
	return fmt.Sprintf("%s from %s", count.Type, moment(count.Span.First))
}
