package influxv2

import "github.com/seriesops/pulumi-influxdb/terraform/internal/influx/scan"

// A tableFeed gives the values of tables to a sink.
type tableFeed struct {
	into scan.Sink
	// due are the ends that have yet to come, by the table's key.
	due        map[string]tableEnd
	metStrings bool
}

// sink takes either the strings, which come escaped, or all other values.
func (f *tableFeed) sink(takesStrings bool) tableSink {
	var field, key string
	var end tableEnd
	open := func(table fluxTable) error {
		field, key = table.field, table.key()
		end = f.due[key]
		return f.into.Series(table.tags)
	}
	give := func(at int64, value scan.Value) error {
		f.metStrings = f.metStrings || value.Type == scan.String
		if takesStrings != (value.Type == scan.String) {
			return nil
		}
		if takesStrings {
			value.Text = unescaping.Replace(value.Text)
		}
		if at == end.at {
			delete(f.due, key)
		}
		return f.into.Value(field, at, value)
	}
	return tableSink{table: open, row: give}
}
