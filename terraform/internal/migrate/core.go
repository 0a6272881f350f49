package migrate

import (
	"fmt"
	"strings"
	"time"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/duration"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx/influxv3"
)

const (
	coreDatabases = 5
	coreTables    = 2000
	coreColumns   = 500
)

// againstCore has a sentence for each thing that Core cannot do for the set-up, and then one with the way out.
func (s *setup) againstCore() (reasons []string) {
	reasons = append(s.historyBeyondCore(), s.schemaBeyondCore()...)
	var limited []string
	for _, l := range s.logins {
		if !l.admin {
			limited = append(limited, l.what)
		}
	}
	if len(limited) > 0 {
		reasons = append(reasons, "Core has only admin tokens. Whoever used "+some(limited)+
			" will be able to read, write and delete every database, and to create tokens.")
	}
	if len(reasons) == 0 {
		return nil
	}
	instead := s.insteadOfCore("`--edition enterprise`", "`--to 2`")
	return append(reasons, "To move to a server without these limits, run `influxdb-adopt` again with "+instead+".")
}

// historyBeyondCore goes by the points that are there, and by those that a retention will keep.
func (s *setup) historyBeyondCore() (reasons []string) {
	core := influxv3.DefaultHistory()
	var files int64
	var longest time.Duration
	var ahead string
	for _, kept := range s.stores {
		history, fact := kept.history()
		interval := s.intervalOf(kept)
		if kept.retention == duration.Forever {
			ahead = " These values are enough for one more year of points."
		}
		var bounds []string
		if reach := core.OneQuery(interval); history > reach {
			bounds = append(bounds, "a query reads at most "+inDays(reach.Truncate(duration.Day))+" of them")
			files = max(files, core.FileLimitFor(history, interval))
		}
		if history > core.Lookback() {
			loaded := inDays(core.Lookback().Truncate(duration.Day))
			bounds = append(bounds, "a restart loads only what was written in about "+loaded)
			longest = max(longest, history)
		}
		if len(bounds) > 0 {
			reasons = append(reasons, sentence("%s %s. With Core's default flags %s.", kept, fact, strings.Join(bounds, ", and ")))
		}
	}
	var flags []string
	if files > 0 {
		flags = append(flags, fmt.Sprintf("--query-file-limit=%d", files))
	}
	if longest > 0 {
		flags = append(flags, "--gen1-lookback-duration="+inDays(longest))
	}
	if len(flags) == 0 {
		return nil
	}
	return append(reasons, "Core can read that far back only if it is started with at least "+code(strings.Join(flags, " "))+
		", which takes more time and memory."+ahead)
}

// history is how far back the store's points go or will, and a clause that says so.
func (s *store) history() (length time.Duration, fact string) {
	const foreseen = 365 * duration.Day
	if s.retention != duration.Forever {
		return s.retention, "keeps points for " + duration.Format(s.retention)
	}
	var span influx.Span
	fields, _ := s.contents()
	for _, f := range fields {
		span = span.With(f.Oldest)
	}
	if span.Empty() {
		return foreseen, "keeps points forever"
	}
	since := span.First.UTC().Format(time.DateOnly)
	return time.Since(span.First) + foreseen, "keeps points forever, and has them since " + since
}

// intervalOf is the shortest window of the rollups that write to a store, or zero if there is none.
func (s *setup) intervalOf(target *store) (shortest time.Duration) {
	for _, r := range s.into(target) {
		if shortest == 0 || r.Every < shortest {
			shortest = r.Every
		}
	}
	return shortest
}

// inDays rounds up.
func inDays(length time.Duration) string {
	return fmt.Sprintf("%dd", (length+duration.Day-1)/duration.Day)
}

func (s *setup) schemaBeyondCore() (reasons []string) {
	tables := 0
	for _, kept := range s.stores {
		fields, _ := kept.contents()
		widths := map[string]int{}
		for _, f := range fields {
			widths[f.Measurement]++
			if widths[f.Measurement] == coreColumns { // The time is a column too.
				reasons = append(reasons, fmt.Sprintf("The measurement %s in %s needs more than Core's %d columns.",
					code(f.Measurement), kept, coreColumns))
			}
		}
		tables += len(widths)
	}
	if tables > coreTables {
		reasons = append(reasons, fmt.Sprintf("The measurements need %d tables, and Core allows %d.",
			tables, coreTables))
	}
	return reasons
}
