package influxv2

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/flux"
)

// This file reads what the server notes of past runs in an organization's system buckets, _tasks and _monitoring.

// FailedRun is zero where there is none.
type FailedRun struct {
	// At is the time that the run was scheduled for, which is also that of all that it writes.
	At    time.Time
	Cause string
}

// LastFailedRun finds the latest run of a task that began after a time, and failed.
func (c *Client) LastFailedRun(ctx context.Context, orgID, taskID string, since time.Time) (FailedRun, error) {
	rows, err := c.latest(ctx, orgID, "_tasks", since, fmt.Sprintf(
		`r._measurement == "runs" and r.taskID == %s and r.status == "failed" and `+
			`(r._field == "scheduledFor" or r._field == "logs")`, flux.String(taskID)))
	run := FailedRun{Cause: "the server does not say why"}
	for _, row := range rows {
		text := fmt.Sprint(row.Value)
		if row.Field == "scheduledFor" {
			run.At, _ = time.Parse(time.RFC3339, text) // The server wrote it so.
			continue
		}
		var log []struct{ Message string }
		_ = json.Unmarshal([]byte(text), &log) // Without the log, the failure still counts.
		if len(log) > 0 {
			run.Cause = log[len(log)-1].Message
		}
	}
	return run, err
}

// HasStatusAfter tells whether a check has written a status in a run after that of the time.
func (c *Client) HasStatusAfter(ctx context.Context, orgID, checkID string, run time.Time) (bool, error) {
	rows, err := c.latest(ctx, orgID, "_monitoring", run.Add(1), fmt.Sprintf(
		`r._measurement == "statuses" and r._check_id == %s and r._field == "_message"`, flux.String(checkID)))
	return len(rows) > 0, err
}

// Delivery is the latest run in which a rule had alerts to send. It is zero where there is none.
type Delivery struct {
	At time.Time
	// Rejection is the endpoint's answer, such as "the status 403", if it accepted none of them.
	Rejection string
}

// LastDelivery takes any 2xx for accepted, although the server notes an alert to a webhook as sent only after a 200.
func (c *Client) LastDelivery(ctx context.Context, orgID, ruleID string, since time.Time) (Delivery, error) {
	rows, err := c.latest(ctx, orgID, "_monitoring", since, fmt.Sprintf(
		`r._measurement == "notifications" and r._notification_rule_id == %s and `+
			`(r._field == "_status" or r._field == "_message")`, flux.String(ruleID)))
	if len(rows) == 0 {
		return Delivery{}, err
	}
	delivery := Delivery{At: time.Unix(0, rows[0].At).UTC(), Rejection: "another status than 200"}
	for _, row := range rows {
		answer, isAnswer := fmt.Sprint(row.Value), row.Field == "_status"
		switch {
		case row.Tags["_sent"] == "true" || isAnswer && strings.HasPrefix(answer, "2"):
			return Delivery{At: delivery.At}, nil
		case isAnswer:
			delivery.Rejection = "the status " + answer
		}
	}
	return delivery, nil
}

// latest returns those of the matching values that have the newest time.
func (c *Client) latest(ctx context.Context, orgID, bucket string, since time.Time, predicate string) ([]Row, error) {
	rows, err := c.Query(ctx, orgID, fmt.Sprintf(
		`from(bucket: %s) |> range(start: time(v: %d), stop: 2262-01-01) |> filter(fn: (r) => %s) |> last()`,
		flux.String(bucket), max(since.Unix(), 0)*int64(time.Second)+int64(since.Nanosecond()), predicate))
	if err != nil {
		// Without its cause, nothing takes a 404 to be about the check or the rule.
		return nil, fmt.Errorf("reading the bucket %s: %s", bucket, err.Error())
	}
	var newest []Row
	for _, row := range rows {
		switch {
		case len(newest) == 0 || row.At > newest[0].At:
			newest = []Row{row}
		case row.At == newest[0].At:
			newest = append(newest, row)
		}
	}
	return newest, nil
}
