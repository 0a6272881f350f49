package workspace

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/crud"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/downsampling"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/flux"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx/influxv2"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/report"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/rules"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/v2/v2kind"
)

// downsamplingServer implements downsampling.Server. It shows the task in the model as it changes it.
type downsamplingServer struct {
	downsamplingPoints
	model *downsamplingModel
}

func (m *downsamplingModel) body(d downsampling.Definition) influxv2.TaskBody {
	script := scriptOf(d, m.OrgID.ValueString())
	script.Name = m.Name.ValueString()
	return influxv2.TaskBody{OrgID: script.OrgID, Flux: script.write("task"), Status: "active"}
}

func (m *downsamplingModel) drifts(t influxv2.Task, d downsampling.Definition) (drifts []string) {
	wanted := m.body(d)
	if t.Flux != wanted.Flux {
		drifts = append(drifts, "the task's script differs")
	}
	if t.Description != wanted.Description {
		drifts = append(drifts, "the task has a description")
	}
	if t.Status != wanted.Status {
		drifts = append(drifts, "the task is "+t.Status)
	}
	return drifts
}

func (m *downsamplingModel) showTask(ctx context.Context, c *influxv2.Client, t influxv2.Task) {
	m.ID, m.OrgID, m.Name = types.StringValue(t.ID), types.StringValue(t.OrgID), types.StringValue(t.Name)
	run := c.ExplainRun(ctx, t.ID, t.LastRun)
	// The server puts the place in the script before the task's own words.
	if _, words, own := strings.Cut(run.LastRunError, leftOutPrefix); own {
		run.LastRunError = leftOutPrefix + words
	}
	// Before the first run, the server gives the time of creation.
	if run.LastRunStatus == "" {
		t.LatestCompleted = ""
	}
	m.LastRun = downsampling.LastRunOf(t.LatestCompleted, run.LastRunStatus, run.LastRunError)
}

func (s downsamplingServer) Check(ctx context.Context, d downsampling.Definition) error {
	if s.client.RunsNoTasks(ctx) {
		return report.Refuse(rules.SwitchedOff, "org_id",
			"is on a server that runs no tasks, so nothing would be rolled up: restart it without --no-tasks")
	}
	owner, err := s.owner(ctx)
	if err != nil {
		return err
	}
	if s.client.RunsCannotWrite(ctx, owner, s.orgID) {
		return s.errNoOwner(ctx, owner)
	}
	unreadable, err := s.unreadable(ctx, d)
	if len(unreadable) > 0 {
		return report.Refuse(rules.PointsUnreadable, "source_bucket_id",
			"cannot be rolled up whole, since %s: list the other measurements in `measurements`, or delete "+
				"those points", downsampling.Some(describeUnreadable(unreadable)))
	}
	return err
}

// owner is the user whose rights the runs have, or empty if the credentials do not tell before the task is made.
func (s downsamplingServer) owner(ctx context.Context) (string, error) {
	if s.model.ID.ValueString() == "" {
		return s.client.OwnUserID(ctx)
	}
	t, err := s.client.Tasks().Get(ctx, s.model.ID.ValueString())
	return t.OwnerID, err
}

func (s downsamplingServer) errNoOwner(ctx context.Context, userID string) error {
	return report.Refuse(rules.UserNotOwner, "org_id",
		"names an organization that %s does not own. A downsampling runs as a task, which has the rights of that "+
			"user's role, not those of the token, so it could not write: use an owner's credentials, "+
			"or first make the user an owner with an `influxdb_organization_member` whose `role` is \"owner\"",
		v2kind.DescribeUser(ctx, s.client, userID))
}

func (downsamplingServer) Prepare(context.Context) error { return nil }

func (s downsamplingServer) Started(ctx context.Context) time.Time { return s.client.Started(ctx) }

func (s downsamplingServer) Installed(ctx context.Context) (downsampling.Definition, bool, error) {
	t, err := s.client.Tasks().Get(ctx, s.model.ID.ValueString())
	d, recorded := recordIn(t.Flux)
	return d, recorded, err
}

func (s downsamplingServer) Provisional(ctx context.Context, d downsampling.Definition) (time.Time, error) {
	if d.Outdated() {
		return time.Now().Add(-d.Lookback()), nil
	}
	rows, err := s.client.Query(
		ctx,
		s.orgID,
		fmt.Sprintf(
			`from(bucket: %q) |> range(start: %s, stop: 2201-01-01) |> filter(fn: (r) => r._measurement == %q and r.key == %s)`,
			progressBucket,
			progressAt.Format(time.RFC3339),
			progressMeasurement,
			flux.String(d.Key),
		),
	)
	progress := map[string]int64{}
	for _, row := range rows {
		progress[row.Field], _ = row.Value.(int64)
	}
	if progress["made"] != d.Made.UnixNano() {
		return d.Since, err
	}
	return time.Unix(0, progress["final"]), err
}

func (s downsamplingServer) Neighbours(ctx context.Context) (neighbours []downsampling.Neighbour, err error) {
	tasks, err := s.client.ListTasks(ctx, s.orgID)
	for _, t := range tasks {
		if d, found := recordIn(t.Flux); found {
			neighbours = append(neighbours, downsampling.Neighbour{ID: t.ID, Name: t.Name, Definition: d})
		}
	}
	return neighbours, err
}

func (s downsamplingServer) withShards(d downsampling.Definition) downsampling.Definition {
	d.Schema, _ = json.Marshal(
		shardLengths{s.stores[d.Source].Shard, s.stores[d.Target].Shard},
	) // Plain data always encodes.
	return d
}

func (s downsamplingServer) Install(ctx context.Context, d downsampling.Definition) error {
	body := s.model.body(s.withShards(d))
	if id := s.model.ID.ValueString(); id != "" {
		t, err := s.client.Tasks().Patch(ctx, id, body)
		if err == nil {
			s.model.showTask(ctx, s.client, t)
		}
		return err
	}
	t, err := s.client.CreateTask(ctx, body)
	if err != nil {
		return err
	}
	s.model.showTask(ctx, s.client, t)
	if s.client.RunsCannotWrite(ctx, t.OwnerID, t.OrgID) {
		return crud.HalfMade(s.errNoOwner(ctx, t.OwnerID))
	}
	return nil
}

func (s downsamplingServer) Refit(ctx context.Context, d downsampling.Definition) error {
	t, err := s.client.Tasks().Get(ctx, s.model.ID.ValueString())
	if err != nil {
		return err
	}
	body := s.model.body(s.withShards(d))
	body.Status, body.Description = t.Status, t.Description
	_, err = s.client.Tasks().Patch(ctx, t.ID, body)
	return err
}

func (s downsamplingServer) Remove(ctx context.Context, d downsampling.Definition) error {
	err := s.client.Tasks().Delete(ctx, s.model.ID.ValueString())
	if err == nil && d.Key != "" {
		// The point is of no use to anyone, and no harm if the credentials may not delete it.
		_ = s.client.DeletePoints(
			ctx,
			s.orgID,
			progressBucket,
			progressAt,
			fmt.Sprintf("_measurement=%q AND key=%q", progressMeasurement, d.Key),
		)
	}
	return err
}
