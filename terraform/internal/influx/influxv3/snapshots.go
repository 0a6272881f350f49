package influxv3

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx"
)

// Core learns of its files at its start, from its newest snapshots. From 3.8.2 each start also gathers those that it
// has loaded into checkpoints, whatever its flags, and later starts load no snapshot that is older than a checkpoint.
// So a snapshot that one start has left out stays out, even with a longer lookback.
const (
	checkpointsSince  = 8
	removeCheckpoints = "move the folder snapshot-checkpoints out of its object store"
)

// checkLoaded returns an error if Core's last start may have left out some of its snapshots.
func (c *Client) checkLoaded(ctx context.Context, counters metrics) error {
	server, err := c.Server(ctx)
	if err != nil || server.Build == "Enterprise" || counters.startedEmpty() {
		return err
	}
	history, err := c.History(ctx)
	if err != nil {
		return err
	}
	if history.node.Flags.On("checkpoint-interval") {
		return errors.New("with --checkpoint-interval a restart can hide points that were stored " +
			"shortly before the previous one. To show them, stop the server, " + removeCheckpoints +
			", and start it without that flag")
	}
	stored, err := c.mostSnapshots(ctx, history, counters)
	if err != nil || stored <= fewestSnapshots {
		return err
	}
	hasCheckpoints := server.Minor >= checkpointsSince
	if stored <= history.Snapshots && !hasCheckpoints {
		return nil
	}
	oldest, err := c.oldestSnapshots(ctx)
	if err != nil || history.beginsWith(oldest) {
		return err
	}
	// Without any file, nothing suggests that an earlier start had less than the default.
	if len(oldest) == 0 && stored <= min(history.Snapshots, historyOf(Node{}).Snapshots) {
		return nil
	}
	steps := "stop the server"
	if hasCheckpoints {
		steps += ", " + removeCheckpoints + ","
	}
	return fmt.Errorf("InfluxDB 3 Core loads only its newest files when it starts, so this server may be hiding "+
		"older points. To show them, %s and start it with %s", steps, history.LookbackFlag())
}

// mostSnapshots is an upper bound of those that the server had at its start.
func (c *Client) mostSnapshots(ctx context.Context, history History, counters metrics) (int64, error) {
	most := int64(math.MaxInt64)
	// A start reads all snapshots of its lookback, even those that a checkpoint has.
	if read, told := counters.objectsRead(); told && read < history.Snapshots {
		most = read
	}
	operator, err := c.Token(ctx, OperatorName)
	if errors.Is(err, influx.ErrNotFound) {
		return most, nil
	}
	started := history.node.Since.Time
	if started.IsZero() {
		started = time.Now()
	}
	// A server that is short of memory takes snapshots more often.
	byAge := 2 * int64(started.Sub(operator.CreatedAt.Time)/history.snapshotEvery)
	return min(most, byAge), err
}

// oldestSnapshots are the two oldest of which the server has loaded a file. Each is given as the number of the last
// file of the write-ahead log that it covers, after which its files are named.
func (c *Client) oldestSnapshots(ctx context.Context) (numbers []int64, err error) {
	const sql = "SELECT DISTINCT regexp_replace(path, '^.*/', '') AS name FROM system.parquet_files ORDER BY name LIMIT 2"
	databases, err := c.Databases(ctx, "")
	for _, d := range databases {
		files, err := query[struct{ Name string }](ctx, c, d.Name, sql, nil)
		if err != nil && !errors.Is(err, influx.ErrNotFound) {
			return nil, err
		}
		for _, file := range files {
			number := int64(math.MaxInt64)
			_, _ = fmt.Sscanf(file.Name, "%d", &number) // A name of another form proves nothing.
			numbers = append(numbers, number)
		}
	}
	slices.Sort(numbers)
	numbers = slices.Compact(numbers)
	return numbers[:min(len(numbers), 2)], err
}

// beginsWith tells whether the oldest loaded snapshot is the first that the server ever took, as no other fits before
// it. A start leaves out only the oldest, so it then has them all.
func (h History) beginsWith(oldest []int64) bool {
	if len(oldest) == 0 {
		return false
	}
	spacing := h.snapshotSize
	if len(oldest) > 1 {
		spacing = min(oldest[1]-oldest[0], 3*h.snapshotSize)
	}
	// The server waits for half as much again before its first.
	return oldest[0] <= spacing+spacing/2
}
