package influxv2

import "github.com/seriesops/pulumi-influxdb/terraform/internal/influx/scan"

// A tableFeed gives each value to a sink once, although the same time may be read again in halves.
type tableFeed struct {
	into scan.Sink
	// given has the time of the last value that the sink has got.
	given map[progress]*int64

	field      string
	last       *int64
	metStrings bool
}

// progress is kept for each table, and apart for its empty strings, which another query reads.
type progress struct {
	table string
	empty bool
}

func (f *tableFeed) opener(empty bool) func(fluxTable) error {
	return func(table fluxTable) error {
		key := progress{table.key(), empty}
		if f.given[key] == nil {
			f.given[key] = new(scan.Never.Last)
		}
		f.field, f.last = table.field, f.given[key]
		return f.into.Series(table.tags)
	}
}

func (f *tableFeed) give(at int64, value scan.Value) error {
	if at <= *f.last {
		return nil
	}
	*f.last = at
	return f.into.Value(f.field, at, value)
}

func (f *tableFeed) allButStrings() tableSink {
	return tableSink{table: f.opener(false), row: func(at int64, value scan.Value) error {
		if value.Type == scan.String {
			f.metStrings = true
			return nil
		}
		return f.give(at, value)
	}}
}

func (f *tableFeed) onlyStrings(empty bool) tableSink {
	return tableSink{table: f.opener(empty), row: func(at int64, value scan.Value) error {
		if value.Type != scan.String {
			return nil
		}
		return f.give(at, scan.StringValue(unescaping.Replace(value.Text)))
	}}
}

func (f *tableFeed) fellShortOf(ends map[string]int64) bool {
	reaches := func(key progress, end int64) bool { return f.given[key] != nil && *f.given[key] >= end }
	for table, end := range ends {
		if !reaches(progress{table, false}, end) && !reaches(progress{table, true}, end) {
			return true
		}
	}
	return false
}
