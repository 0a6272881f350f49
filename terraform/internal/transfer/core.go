package transfer

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/duration"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx/influxv3"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx/scan"
)

// This file has what only InfluxDB 3 needs.

// checkLimits adds the obstacles of a target that has no room for the tables or their columns.
func checkLimits(ctx context.Context, pairs []*pair) error {
	target := pairs[0].target.three
	if target == nil {
		return nil
	}
	limits, err := target.client.Limits(ctx)
	if isForbidden(err) {
		return nil
	}
	if err != nil {
		return Target.blame(err)
	}
	for _, p := range pairs {
		var added int64
		for _, m := range p.measurements {
			if m.values > 0 && !p.held[m.name] {
				added++
			}
			m.checkColumns(limits)
		}
		limits.TablesInUse += added
		if added > 0 && limits.TablesInUse > limits.Tables {
			p.Obstacles = append(p.Obstacles, Obstacle{
				Problem: fmt.Sprintf("with its %d new tables the target would have %d, and allows %d in all "+
					"databases together",
					added, limits.TablesInUse, limits.Tables),
				Remedy: "use Enterprise, where --num-table-limit raises that, or leave some out with --skip-measurement",
			})
		}
	}
	return nil
}

func (m *measurement) checkColumns(limits influxv3.Limits) {
	const remedy = "use Enterprise, where --num-total-columns-per-table-limit raises that; " + skipMeasurement
	if columns := m.tags + m.fields + 1; columns > limits.Columns {
		problem := fmt.Sprintf("its table would have %d columns, counting the time, and the target allows %d",
			columns, limits.Columns)
		m.obstacles = append(m.obstacles, Obstacle{m.name, problem, remedy})
	}
	if m.tags > limits.Tags {
		problem := fmt.Sprintf("its table would have %d tags, and the target allows %d", m.tags, limits.Tags)
		m.obstacles = append(m.obstacles, Obstacle{m.name, problem, "use InfluxDB 3.10 or later; " + skipMeasurement})
	}
}

// historyNote says if Core will not answer for all that it is given. It is empty otherwise.
func historyNote(ctx context.Context, p *pair) string {
	target := p.target.three
	if target == nil || !target.isCore {
		return ""
	}
	history, err := target.client.History(ctx)
	if err != nil {
		return ""
	}
	var bounds, tooLong []string
	hasPoints := false
	for _, m := range p.measurements {
		hasPoints = hasPoints || m.values > 0
		if m.values > 0 && min(int64(m.span.Width()/uint64(history.FileSpan))+1, m.mostRows) > history.FileLimit {
			tooLong = append(tooLong, m.name)
		}
	}
	if len(tooLong) > 0 {
		bounds = append(bounds, fmt.Sprintf("will refuse a query over all of %s, since one may cover about %s",
			someOf(tooLong), duration.Roughly(history.OneQuery(0))))
	}
	if hasPoints && history.Lookback() < p.target.longestKept() {
		bounds = append(bounds, fmt.Sprintf("may no longer show these points if it restarts more than about %s after the copy",
			duration.Roughly(history.Lookback())))
	}
	if len(bounds) == 0 {
		return ""
	}
	return fmt.Sprintf("InfluxDB 3 Core %s. Start it with %s, or use Enterprise.",
		strings.Join(bounds, ", and "), strings.Join(history.FlagsToRaise(), " "))
}

// checkLoaded returns an error if the store may hold points that no query shows. A server that looks back as far as the
// store keeps is believed, since nothing more can be asked of its owner.
func (s *store) checkLoaded(ctx context.Context) error {
	if s.three == nil {
		return nil
	}
	doubt := s.three.client.CheckLoaded(ctx)
	if doubt == nil {
		return nil
	}
	history, err := s.three.client.History(ctx)
	if err == nil && history.Lookback() >= s.longestKept() {
		return nil
	}
	return fmt.Errorf("it may hold more points than it shows: %w", doubt)
}

// longestKept stands in for a retention of forever.
func (s *store) longestKept() time.Duration {
	if duration.Shortens(s.retention, influxv3.LongHistory) {
		return influxv3.LongHistory
	}
	return s.retention
}

// files changes when a server that blinks has moved some of a slice into files. For any other it is zero.
func (s *store) files(ctx context.Context, slice scan.Slice) (int64, error) {
	if s.three == nil || !s.three.blinks {
		return 0, nil
	}
	return s.three.Files(ctx, slice)
}

// awaitCalm waits until a server that blinks has written no file of these measurements for a while. It tells whether
// they have any, since a server without has not blinked.
func (s *store) awaitCalm(ctx context.Context, measurements []*measurement) (hasFiles bool, err error) {
	const (
		calm      = time.Second
		mostWaits = 600
	)
	var before int64
	for range mostWaits {
		var now int64
		for _, m := range measurements {
			files, err := s.files(ctx, scan.Slice{Measurement: m.name, Time: scan.Always})
			if err != nil {
				return false, err
			}
			now += files
		}
		if now == before {
			return now > 0, nil
		}
		before = now
		if err := influx.Sleep(ctx, calm); err != nil {
			return false, err
		}
	}
	return true, fmt.Errorf("it has not stopped writing files for %s, and before 3.11.2 a query may miss points meanwhile",
		duration.Format(mostWaits*calm))
}
