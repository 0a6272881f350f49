package influxv2

import (
	"context"
	"errors"
	"time"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx/scan"
)

// eachStretch cuts a slice's time until one query reads each stretch whole. Flux stops at the shard in which a field's
// type changes, without a word. If that happens within one of today's shards, older and shorter ones are there. The
// slice is then doubted, and read by the hour, since a stretch that only touches the shards around one looks empty.
func (s *Scanner) eachStretch(
	ctx context.Context, slice scan.Slice, doubted bool, visit func(scan.Slice, map[string]tableEnd) error,
) error {
	cut := func(seam int64, doubted bool) error {
		before, after := slice.Time.Cut(seam)
		if err := s.eachStretch(ctx, slice.During(before), doubted, visit); err != nil {
			return err
		}
		return s.eachStretch(ctx, slice.During(after), doubted, visit)
	}
	hour, spansHours := slice.Time.Seam(time.Hour)
	second, startsWithin := s.secondShard(slice.Time)
	switch {
	case slice.Time.Width() == 0:
		return visit(slice, nil)
	case startsWithin:
		return cut(second, doubted)
	case doubted && spansHours:
		return cut(hour, true)
	case slice.Time.Last%int64(time.Minute) == 0:
		// The ends leave out the last nanosecond, at which a shard may start.
		return cut(slice.Time.Last, doubted)
	}
	ends, whole, err := s.tableEnds(ctx, slice)
	if err != nil {
		return err
	}
	if whole {
		return visit(slice, ends)
	}
	if seam, found := slice.Time.Seam(s.bucket.UsualShard()); found {
		return cut(seam, false)
	}
	if spansHours {
		return cut(hour, true)
	}
	if seam, found := slice.Time.Seam(time.Minute); found {
		return cut(seam, true)
	}
	return errors.New("a field has several types in shards that overlap, which Flux cannot tell apart")
}

// secondShard is where a range that starts within one shard reaches the next. The first may have no points in the range,
// and still decide the type that a query looks for.
func (s *Scanner) secondShard(span scan.Range) (start int64, found bool) {
	first := scan.Shard(span.First, s.bucket.UsualShard())
	return first.Last + 1, first.First < span.First && first.Last < span.Last
}

// A tableEnd is the time and the type of a table's last value.
type tableEnd struct {
	at        int64
	valueType scan.Type
}

// tableEnds has those that a query reaches, by the table's key. It reads whole if they are the same as from behind,
// which is how the storage engine answers a last() that follows the filter directly.
func (s *Scanner) tableEnds(ctx context.Context, slice scan.Slice) (ends map[string]tableEnd, whole bool, err error) {
	// A range also opens the shard that starts at its stop, and the look from behind would end there.
	slice.Time.Last--
	endsOf := func(script string) (map[string]tableEnd, error) {
		found := map[string]tableEnd{}
		return found, s.eachValue(ctx, script, func(table fluxTable, at int64, value scan.Value) {
			found[table.key()] = tableEnd{at, value.Type}
		})
	}
	behind, err := endsOf(s.from(slice) + " |> last()")
	if err != nil {
		return nil, false, err
	}
	ends, err = endsOf(s.from(slice) + withoutConstants + " |> last()")
	// Clients may have written between the two queries.
	recent := time.Now().Add(-time.Hour).UnixNano()
	for key, end := range ends {
		other, found := behind[key]
		isNewer := end.at > recent && (!found || end.at > other.at && end.valueType == other.valueType)
		if end != other && !isNewer {
			return nil, false, err
		}
		delete(behind, key)
	}
	return ends, len(behind) == 0, err
}
