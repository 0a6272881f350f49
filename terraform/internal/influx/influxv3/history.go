package influxv3

import (
	"context"
	"fmt"
	"time"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/duration"
)

// History is how far back Core answers. It never merges its files, so both bounds are counts.
type History struct {
	// FileSpan is the time that one file of a table covers.
	FileSpan time.Duration
	// FileLimit is how many files one query may open.
	FileLimit int64
	// Snapshots is how many of its newest lists of files a start loads. The files of older ones stay, unseen.
	Snapshots int64
	// Told is false if the server does not show its flags, so that these are the defaults.
	Told bool

	// snapshotSize is how many files of the write-ahead log make a snapshot. snapshotEvery is the time that those take
	// while points never stop coming.
	snapshotSize  int64
	snapshotEvery time.Duration
	node          Node
}

const (
	// LongHistory stands for forever, which no flag covers.
	LongHistory = 10 * 365 * duration.Day
	// fewestSnapshots are loaded whatever the flags say.
	fewestSnapshots = 100
)

// History reads the flags of Core.
func (c *Client) History(ctx context.Context) (History, error) {
	nodes, err := c.Nodes(ctx)
	var node Node
	for _, listed := range nodes {
		if listed.Runs() {
			node = listed
		}
	}
	return historyOf(node), err
}

func historyOf(node Node) History {
	flags := node.Flags
	span := max(flags.duration("gen1-duration", 10*time.Minute), time.Minute)
	// The flag was renamed in 3.11.
	flushes := flags.number("wal-files-per-snapshot", flags.number("wal-snapshot-size", 600))
	return History{
		FileSpan:      span,
		FileLimit:     flags.number("query-file-limit", 432),
		Snapshots:     max(fewestSnapshots, int64(flags.duration("gen1-lookback-duration", month)/span)),
		snapshotSize:  flushes,
		snapshotEvery: max(times(float64(flushes), flags.duration("wal-flush-interval", time.Second)), time.Millisecond),
		Told:          flags != nil,
		node:          node,
	}
}

// fileEvery is the time between two files of a table that gets points at that interval. Each snapshot ends a file.
func (h History) fileEvery(interval time.Duration) time.Duration {
	return max(interval, min(h.FileSpan, h.snapshotEvery))
}

// OneQuery is the time that one query can read of a table that gets points at that interval.
func (h History) OneQuery(interval time.Duration) time.Duration {
	return times(float64(h.FileLimit), h.fileEvery(interval))
}

// FileLimitFor is the --query-file-limit with which OneQuery covers a time, of which both ends may cut a file.
func (h History) FileLimitFor(covered, interval time.Duration) int64 {
	return int64(covered/h.fileEvery(interval)) + 2
}

// Lookback is how much of its past the server has after a restart, if points never stop coming.
func (h History) Lookback() time.Duration { return times(float64(h.Snapshots), h.snapshotEvery) }

// LookbackFlag makes Lookback a LongHistory. The server divides its value by the FileSpan, to count snapshots.
func (h History) LookbackFlag() string {
	years := 10 * int64((h.FileSpan+h.snapshotEvery-1)/h.snapshotEvery)
	return fmt.Sprintf("--gen1-lookback-duration=%dy", years)
}

// FlagsToRaise are those, with round values, that the server lacks to answer for a LongHistory of any table.
func (h History) FlagsToRaise() (flags []string) {
	const round = 100_000
	if h.OneQuery(0) < LongHistory {
		limit := (h.FileLimitFor(LongHistory, 0) + round - 1) / round * round
		flags = append(flags, fmt.Sprintf("--query-file-limit=%d", limit))
	}
	if h.Lookback() < LongHistory {
		flags = append(flags, h.LookbackFlag())
	}
	return flags
}
