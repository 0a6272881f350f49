package transfer

import (
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx/scan"
)

const (
	// usualSliceValues is what a slice is meant to hold. A block has room for more, since points are seldom even.
	usualSliceValues = 500_000
	// seriesCost is the memory of a series, in values.
	seriesCost = 8
	// fewestRows of each series make a slice of time worth its cost, for InfluxDB 1 and 2 unpack each series' block of
	// up to 1,000 values however few of them a query takes.
	fewestRows = 250
	// mostCursors bounds the memory of those servers, which hold such a block for each field of each series at once.
	mostCursors = 20_000
)

// divide cuts a surveyed slice into ones of about that size. They cover all of it, wherever the survey saw nothing.
func divide(slice scan.Slice, found *survey, size int64) (all []scan.Slice) {
	for _, part := range joinEmpty(found.parts) {
		count := (part.Values()+part.Series*seriesCost)/size + 1
		groups := []scan.Slice{slice.During(part.Time)}
		if wanted := seriesGroups(part, count); wanted > 1 {
			groups = divideSeries(groups[0], found.sample, wanted)
		}
		times := (count + int64(len(groups)) - 1) / int64(len(groups))
		for _, time := range divideTime(part.Time, part.Span(), times) {
			for _, group := range groups {
				group.Time, group.Rows = time, rowsOf(part)/times
				all = append(all, group)
			}
		}
	}
	return all
}

// joinEmpty gives the time of each empty part to a neighbour.
func joinEmpty(parts []scan.Part) (joined []scan.Part) {
	for _, part := range parts {
		last := len(joined) - 1
		if last < 0 || len(part.Fields) > 0 && len(joined[last].Fields) > 0 {
			joined = append(joined, part)
			continue
		}
		time := joined[last].Time.With(part.Time)
		if len(part.Fields) > 0 {
			joined[last] = part
		}
		joined[last].Time = time
	}
	return joined
}

// seriesGroups is into how many the series should go, so that the rest of the count can be made up by time.
func seriesGroups(part scan.Part, count int64) int64 {
	times := max(1, rowsOf(part)/fewestRows)
	return max((count+times-1)/times, part.Series*int64(len(part.Fields))/mostCursors)
}

// rowsOf is how many each series has.
func rowsOf(part scan.Part) (rows int64) {
	for _, field := range part.Fields {
		rows = max(rows, field.Values/max(1, part.Series))
	}
	return rows
}

// divideTime cuts evenly within the span. The outer ranges reach to the ends of the whole.
func divideTime(whole, span scan.Range, count int64) (ranges []scan.Range) {
	if count == 1 || span.Empty() {
		return []scan.Range{whole}
	}
	// A span may be an estimate. If it is one moment, the others are parted from that.
	cuts := []int64{span.First, span.First + 1}
	if span.Width() > 0 {
		cuts = nil
		step := max(1, span.Width()/uint64(count))
		for offset := step; offset <= span.Width() && int64(len(cuts)) < count-1; offset += step {
			cuts = append(cuts, span.First+int64(offset))
		}
	}
	for _, cut := range cuts {
		if cut > whole.First && cut <= whole.Last {
			before, after := whole.Cut(cut)
			ranges, whole = append(ranges, before), after
		}
	}
	return append(ranges, whole)
}

// divideSeries cuts by the tag that has the most values in the sample. It gives fewer slices if no tag has enough.
func divideSeries(slice scan.Slice, sample [][]scan.Tag, count int64) (groups []scan.Slice) {
	key, values := richestTag(sample)
	rest := scan.TagRange{Key: key}
	others := slices.DeleteFunc(slices.Clone(slice.Tags), func(r scan.TagRange) bool { return r.Key == key })
	if at := slices.IndexFunc(slice.Tags, func(r scan.TagRange) bool { return r.Key == key }); at >= 0 {
		rest = slice.Tags[at]
	}
	within := func(r scan.TagRange) scan.Slice {
		return scan.Slice{Measurement: slice.Measurement, Time: slice.Time, Tags: append(slices.Clone(others), r)}
	}
	// A cut at the lowest value would have nothing before it.
	second := slices.IndexFunc(values, func(value string) bool { return value != values[0] })
	for i := int64(1); i < count && second > 0; i++ {
		cut := values[max(int64(second), i*int64(len(values))/count)]
		if cut > rest.From && (rest.Until == "" || cut < rest.Until) {
			groups = append(groups, within(scan.TagRange{Key: key, From: rest.From, Until: cut}))
			rest.From = cut
		}
	}
	if len(groups) == 0 {
		return []scan.Slice{slice}
	}
	return append(groups, within(rest))
}

// richestTag has the tag's value in each series of the sample, sorted. Only what any query can spell is a bound.
func richestTag(sample [][]scan.Tag) (richest string, sorted []string) {
	values := map[string][]string{}
	for _, tags := range sample {
		for _, tag := range tags {
			if plainStart(tag.Key) == tag.Key {
				values[tag.Key] = append(values[tag.Key], plainStart(tag.Value))
			}
		}
	}
	most := 1
	for _, key := range slices.Sorted(maps.Keys(values)) {
		all := slices.Concat(values[key], make([]string, len(sample)-len(values[key])))
		slices.Sort(all)
		if distinct := len(slices.Compact(slices.Clone(all))); distinct > most {
			most, richest, sorted = distinct, key, all
		}
	}
	return richest, sorted
}

// plainStart is a text up to its first unusual character, and no longer than a pattern can nest.
func plainStart(text string) string {
	const longest = 100
	count := 0
	end := strings.IndexFunc(text, func(r rune) bool {
		count++
		return !unicode.IsPrint(r) || r == unicode.ReplacementChar || count > longest
	})
	if end < 0 {
		return text
	}
	return text[:end]
}
