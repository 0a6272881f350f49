package workspace

import (
	"context"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/crud"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/downsampling"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/flux"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx/influxv2"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/lookup"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/report"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/rules"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/v2/v2kind"
)

func task() crud.Kind {
	return v2kind.Define(crud.Spec[*influxv2.Client, taskModel]{
		Name:   "task",
		Schema: taskSchema,
		Attrs: crud.Attrs{
			"org_id": v2kind.InOrg,
			"org":    {Volatile: true, DerivedFrom: []string{"org_id.name"}},
			"labels": {
				Volatile:    true,
				DerivedFrom: []string{"label_ids", "label_ids.name", "label_ids.properties"},
			},
			"latest_completed": {Volatile: true},
			"last_run_status":  {Volatile: true},
			"last_run_error":   {Volatile: true, DerivedFrom: []string{"flux"}},
			"updated_at":       {Volatile: true},
			"name":             {DerivedFrom: []string{"flux"}},
			"every":            {DerivedFrom: []string{"flux"}},
			"cron":             {DerivedFrom: []string{"flux"}},
			"offset":           {DerivedFrom: []string{"flux"}},
		},
		Links: crud.Links[*influxv2.Client, taskModel]{
			Uses: v2kind.RunsAsOwner(v2kind.RunsFlux(func(m taskModel) (string, []string) {
				return m.OrgID.ValueString(), []string{m.Flux.ValueString()}
			}), "script"),
		},
		Labels:   crud.Labels[*influxv2.Client]{Labeller: v2kind.Labelled((*influxv2.Client).Tasks).Labeller, Echoed: true},
		Needs:    crud.Needs{ToList: []string{"tasks"}},
		FastPath: true,
		Plan:     planTask,
		Create:   createTask,
		Read: func(ctx context.Context, c *influxv2.Client, m *taskModel, why crud.Reason) error {
			t, err := c.Tasks().Get(ctx, m.ID.ValueString())
			t.LastRun = c.ExplainRun(ctx, t.ID, t.LastRun)
			m.fromAPI(t)
			m.WarnIfFailing(ctx, why, "task", m.Name, m.ID, m.Status)
			return err
		},
		Update: func(ctx context.Context, c *influxv2.Client, _ taskModel, m *taskModel) error {
			t, err := c.Tasks().Patch(ctx, m.ID.ValueString(), m.body())
			m.fromAPI(t)
			return err
		},
		Delete: func(ctx context.Context, c *influxv2.Client, m taskModel) error {
			return c.Tasks().Delete(ctx, m.ID.ValueString())
		},
		LastFailure: func(_ context.Context, _ *influxv2.Client, m taskModel) (string, error) {
			return m.Failure(m.Status), nil
		},
		Import: refuseAlertingTask,
		List:   listTasks,
		Lookup: lookup.Spec{
			Plural: "tasks", Required: []string{"id"},
			One: "Reads a task of InfluxDB 2 by its ID.",
			All: "Lists the tasks of InfluxDB 2 in all organizations, without those behind checks and notification rules.",
		},
	})
}

func listTasks(ctx context.Context, c *influxv2.Client, l *crud.Listing[taskModel]) error {
	tasks, err := c.ListTasks(ctx, l.Filter("org_id"))
	for _, t := range tasks {
		item := l.Add(t.Name)
		item.Model.fromAPI(t)
		switch _, downsamples := recordIn(t.Flux); {
		case t.ScriptID != "":
			item.Skip = "task that runs a stored script"
			item.Uses = append(v2kind.UsesOfOwner(t.OrgID, t.OwnerID), rules.Use{Kind: "script", ID: t.ScriptID})
		case downsamples:
			item.SkipAsPart(downsampling.PartOfOne)
		default:
			item.Uses = v2kind.UsesOfOwner(t.OrgID, t.OwnerID)
		}
	}
	return err
}

func createTask(ctx context.Context, c *influxv2.Client, m *taskModel) error {
	body := m.body()
	option, err := readTaskOption(body.Flux)
	if err != nil {
		return err
	}
	var t influxv2.Task
	if body.Status == "active" {
		t, err = c.CreateTask(ctx, body)
	} else {
		t, err = c.CreateDormantTask(ctx, body, option["name"])
	}
	m.fromAPI(t)
	if err != nil {
		return err
	}
	if t.Status != body.Status {
		t, err = c.Tasks().Patch(ctx, t.ID, body)
		if err != nil {
			return crud.HalfMade(err)
		}
		m.fromAPI(t)
	}
	v2kind.WarnIfRunsCannotWrite(ctx, c, "task", t.OwnerID, t.OrgID)
	return nil
}

func readTaskOption(script string) (flux.TaskOption, error) {
	option, err := flux.ReadTaskOption(script)
	if err == nil {
		err = option.Check()
	}
	if err != nil {
		return nil, report.Invalid("flux", "%w", err)
	}
	return option, nil
}

func planTask(ctx context.Context, c *influxv2.Client, change *crud.Change[taskModel]) error {
	plan := &change.Plan
	if plan.Flux.Equal(change.Prior.Flux) {
		return nil
	}
	unknown := types.StringUnknown()
	plan.Name, plan.Every, plan.Cron, plan.Offset = unknown, unknown, unknown, unknown
	if plan.Flux.IsUnknown() {
		return nil
	}
	if change.Connected {
		const mostShown = 5
		if faults := c.FluxSyntaxErrors(ctx, plan.Flux.ValueString()); len(faults) > 0 {
			return report.Invalid(
				"flux",
				"does not parse, so correct it at %s",
				strings.Join(faults[:min(len(faults), mostShown)], "; "),
			)
		}
	}
	option, err := readTaskOption(plan.Flux.ValueString())
	if ignored := option.Ignored(); len(ignored) > 0 {
		report.Warn(ctx, "input-has-no-effect", "The server ignores part of a task's option",
			"`flux` gives the task %q, which does nothing unless the script itself reads it. "+
				"The server knows name, every, cron, offset, concurrency and retry.", ignored)
	}
	return err
}

// refuseAlertingTask protects checks and rules, which can be neither read nor deleted once their task is gone.
func refuseAlertingTask(ctx context.Context, c *influxv2.Client, id string) (string, error) {
	t, err := c.Tasks().Get(ctx, id)
	if err != nil {
		return "", err
	}
	if t.ScriptID != "" {
		return "", report.Fail(rules.NotManageable,
			"the task runs a stored script of InfluxDB Cloud, which `flux` cannot express: leave it unmanaged, "+
				"or make a new task of the script's text")
	}
	owned, err := c.IsAlertingTask(ctx, t)
	if err == nil && owned {
		err = report.Fail(rules.NotManageable,
			"the task belongs to a check or a notification rule: import that instead")
	}
	return id, err
}
