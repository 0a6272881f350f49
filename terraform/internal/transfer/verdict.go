package transfer

import (
	"cmp"
	"fmt"
	"strconv"
	"time"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/duration"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx/lineprotocol"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx/scan"
)

// A verdict says what to do with each cell of a block that has been compared with the target.
type verdict struct {
	*matcher
	target    *store
	overwrite bool
	// oldestKept is the first time that the target's retention keeps.
	oldestKept int64
}

// oldestKept moves on with the clock. Where expired points are skipped it is a little early, so that one which expires
// on its way, or by the server's clock, is among them.
func oldestKept(retention time.Duration, skips bool) int64 {
	if retention == duration.Forever {
		return scan.Always.First
	}
	if skips {
		retention -= min(time.Minute, retention/100)
	}
	return scan.Nanoseconds(time.Now().Add(-retention))
}

// hindrance says why a cell cannot be written, if so, and whether the user has chosen to do without it.
func (v verdict) hindrance(c cell) (reason string, skipped bool) {
	b := v.block
	switch {
	case c.at < v.oldestKept:
		return "they are older than the target's retention; --expired skip leaves them out", b.layout.skipsExpired
	case c.valueType == scan.Unsigned && v.target.lacksUnsigned:
		return "they are too large for InfluxDB 1; --unwritable skip leaves them out", b.layout.skipsUnwritable
	case b.unwritableSeries[c.series], b.unwritableFields[uint32(c.field)],
		c.valueType == scan.String && !b.dialect.SpellsText(b.texts[c.bits]):
		return "the target's line protocol cannot express them; --unwritable skip leaves them out",
			b.layout.skipsUnwritable
	}
	return "", false
}

func (v verdict) wantsWritten(c cell) bool {
	if c.state == present || c.state == changed && !v.overwrite {
		return false
	}
	reason, _ := v.hindrance(c)
	return reason == ""
}

// eachLine gives the points that want writing, each with only the fields that do.
func (v verdict) eachLine(give func(line []byte) error) (values int64, err error) {
	b := v.block
	keys := make([]string, len(b.fields.names))
	for i, name := range b.fields.names {
		keys[i] = b.dialect.Key(name) + "="
	}
	var line []byte
	for i, c := range b.cells {
		if v.wantsWritten(c) {
			if len(line) == 0 {
				line = append(append(line, b.series.names[c.series]...), ' ')
			} else {
				line = append(line, ',')
			}
			line = lineprotocol.AppendValue(append(line, keys[c.field]...), b.value(c))
			values++
		}
		endsPoint := i == len(b.cells)-1 || !samePoint(c, b.cells[i+1])
		if endsPoint && len(line) > 0 {
			line = append(strconv.AppendInt(append(line, ' '), c.at, 10), '\n')
			if err := give(line); err != nil {
				return values, err
			}
			line = line[:0]
		}
	}
	return values, nil
}

// difference is all that the target lacks, but for what the user has chosen to do without.
func (v verdict) difference() (d Difference, skipped int64) {
	b := v.block
	var oldest *cell
	span := scan.Never
	for i, c := range b.cells {
		if c.state == present {
			continue
		}
		reason, isSkipped := v.hindrance(c)
		switch {
		case c.state == changed:
			d.Changed++
		case isSkipped:
			skipped++
			continue
		default:
			d.Missing++
			d.Reason = cmp.Or(d.Reason, reason)
		}
		span = span.With(scan.At(c.at))
		if oldest == nil || older(c, *oldest) {
			oldest = &b.cells[i]
		}
	}
	if oldest == nil {
		return d, skipped
	}
	d.Measurement, d.First, d.Last = b.measurement, time.Unix(0, span.First).UTC(), time.Unix(0, span.Last).UTC()
	d.Point = fmt.Sprintf("%s %s=%s %d",
		b.series.names[oldest.series], b.dialect.Key(b.fields.names[oldest.field]), literal(b.value(*oldest)), oldest.at)
	if oldest.state == changed {
		d.Found = literal(v.found)
	}
	return d, skipped
}

func literal(value scan.Value) string {
	const longest = 200
	if value.Type == scan.String && len(value.Text) > longest {
		value.Text = fmt.Sprintf("%.*s…", longest, value.Text)
	}
	return string(lineprotocol.AppendValue(nil, value))
}

func moment(at int64) string { return time.Unix(0, at).UTC().Format(time.RFC3339Nano) }
