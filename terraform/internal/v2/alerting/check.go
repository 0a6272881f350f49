package alerting

import (
	"context"
	"fmt"
	"net/http"

	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/attrs"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/crud"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx/influxv2"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/lookup"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/report"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/rules"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/v2/v2kind"
)

const defaultStatusMessage = "Check ${r._check_name} is ${r._level}"

type checkModel struct {
	monitorModel
	Query                 types.String `tfsdk:"query"`
	StatusMessageTemplate types.String `tfsdk:"status_message_template"`
	Thresholds            types.List   `tfsdk:"thresholds"`
	Deadman               types.Object `tfsdk:"deadman"`
}

func (m *checkModel) body() influxv2.CheckBody {
	body := influxv2.CheckBody{
		Monitor:               m.monitor("threshold"),
		StatusMessageTemplate: m.StatusMessageTemplate.ValueString(),
		Tags:                  m.tags(""),
	}
	body.Query.Text = m.Query.ValueString()
	m.writeCondition(&body)
	return body
}

func (m *checkModel) fromAPI(c influxv2.Check) {
	m.fromMonitor(c.ID, c.TaskID, c.Monitor, c.Tags, c.Labels)
	m.LastRun = v2kind.LastRunOf(c.LastRun)
	m.Query, m.StatusMessageTemplate = types.StringValue(c.Query.Text), types.StringValue(c.StatusMessageTemplate)
	m.readCondition(c.CheckBody)
}

func checkSchema() schema.Schema {
	return schema.Schema{
		MarkdownDescription: "A check of InfluxDB 2: a query that runs on a schedule and gives each series a level, " +
			"by `thresholds` or as a `deadman`. It writes these statuses to the `_monitoring` bucket, " +
			"where an `influxdb_notification_rule` finds them.\n\n" +
			"Before a check starts to run, or changes what it computes, the server tries it without writing " +
			"anything, and one that fails is refused. Its bucket may be empty, but must exist by then.\n\n" +
			"The API's `allValues` and `reportZero` are not offered, because the server stores them but never acts " +
			"on them. An update keeps them, and the settings of the web UI's query builder unless `query` changes. " +
			"Custom checks are not offered either, because the server rewrites their script: " +
			"use an `influxdb_task` for those.\n\n" +
			"A check that runs less often than a rule with a `previous_level` makes that rule look further back, " +
			"if this provider has made the rule.\n\n" +
			"Import by ID.",
		Attributes: monitorAttributes("check", map[string]schema.Attribute{
			"name": attrs.Required(
				"The check's name, unique in its organization. It may not contain `${`.",
				attrs.NotBlank,
				staysText,
			),
			"query": attrs.File(
				attrs.Required(
					"The Flux pipeline that selects the points. With `thresholds` it must filter on exactly one `_field`. "+
						"When it runs, the server replaces its time range and the period of any window with the check's own.",
					attrs.NotBlank,
					isCheckQuery,
				),
			),
			"status_message_template": attrs.Defaulted(
				defaultStatusMessage,
				"The message of each status, where `${r.name}` stands for a tag, the value of the field of that name, "+
					"or a column such as `_level`. There is no `_value`. Defaults to `"+defaultStatusMessage+"`.",
				isTemplate,
			),
			"tags": tagsAttribute(
				"Tags added to each status, by which rules can select it. Keys are letters, "+
					"digits and `_`; values may not contain `${`.",
				isIdentifier,
			),
			"thresholds": thresholdsAttribute(),
			"deadman":    deadmanAttribute(),
		}),
	}
}

func check() crud.Kind {
	return v2kind.Define(crud.Spec[*influxv2.Client, checkModel]{
		Name:   "check",
		Schema: checkSchema,
		Key:    []string{"org_id", "name"},
		Attrs: crud.Attrs{
			"org_id":                  v2kind.InOrg,
			"thresholds":              {Form: crud.Exclusive},
			"deadman":                 {Form: crud.Exclusive},
			"status_message_template": {KeepZero: true},
			"thresholds.value":        {KeepZero: true},
			"thresholds.min":          {KeepZero: true},
			"thresholds.max":          {KeepZero: true},
			"thresholds.within":       {KeepZero: true},
			"last_run_status":         {Volatile: true},
			"last_run_error":          {Volatile: true, DerivedFrom: []string{"query", "status_message_template"}},
		},
		Links: crud.Links[*influxv2.Client, checkModel]{
			Uses: v2kind.RunsAsOwner(v2kind.RunsFlux(func(m checkModel) (string, []string) {
				return m.OrgID.ValueString(), []string{m.Query.ValueString()}
			})),
		},
		Labels: v2kind.Labelled((*influxv2.Client).Checks),
		Needs:  crud.Needs{ToList: []string{"checks"}},
		Validate: func(_ context.Context, config checkModel) error {
			if err := config.validateSchedule(); err != nil {
				return err
			}
			return config.validateCondition()
		},
		Plan: planCheck,
		Create: func(ctx context.Context, c *influxv2.Client, m *checkModel) error {
			if err := finishTrial(ctx, c, *m); err != nil {
				return err
			}
			made, err := c.CreateCheck(ctx, m.body())
			if err != nil {
				return err
			}
			made, err = finishMonitor(ctx, c.Checks(), &m.monitorModel, made.ID, made, m.body())
			if err != nil {
				return err
			}
			m.fromAPI(made)
			v2kind.WarnIfRunsCannotWrite(ctx, c, "check", made.OwnerID, made.OrgID)
			widenRules(ctx, c, made)
			return nil
		},
		Read: func(ctx context.Context, c *influxv2.Client, m *checkModel, why crud.Reason) error {
			found, err := c.Checks().Get(ctx, m.ID.ValueString())
			err = c.GoneWithOrg(ctx, m.OrgID.ValueString(), err)
			found.LastRun = c.ExplainRun(ctx, found.TaskID, found.LastRun)
			m.fromAPI(found)
			m.WarnIfFailing(ctx, why, "check", m.Name, m.ID, m.Status)
			if err != nil || why != crud.Refresh {
				return influxv2.ExplainLostTask(err)
			}
			edits, err := scriptDrifts(ctx, c.Checks(), m.monitorModel)
			m.Drifts = attrs.StringList(edits)
			return err
		},
		Update: updateCheck,
		Delete: func(ctx context.Context, c *influxv2.Client, m checkModel) error {
			err := c.Checks().Delete(ctx, m.ID.ValueString())
			return influxv2.ExplainLostTask(c.GoneWithOrg(ctx, m.OrgID.ValueString(), err))
		},
		LastFailure: func(ctx context.Context, c *influxv2.Client, m checkModel) (string, error) {
			if failure := m.Failure(m.Status); failure != "" {
				return failure, nil
			}
			return HiddenFailureOfCheck(ctx, c, m.ID.ValueString())
		},
		Import: func(ctx context.Context, c *influxv2.Client, id string) (string, error) {
			if found, _ := c.Checks().Get(ctx, id); found.Type == "custom" { // The read that follows reports any failure.
				return "", report.Fail(rules.NotManageable,
					"it is a custom check, whose script the server rewrites: write it as an `influxdb_task` "+
						"instead")
			}
			return id, nil
		},
		List: func(ctx context.Context, c *influxv2.Client, l *crud.Listing[checkModel]) error {
			all, err := c.Checks().ListByOrg(ctx, l.Filter("org_id"))
			for _, found := range all {
				item := l.Add(found.Name)
				item.Model.fromAPI(found)
				item.Uses = v2kind.UsesOfOwner(found.OrgID, found.OwnerID)
				item.Skip = item.Model.inexpressible(found.Tags)
				if found.Type == "custom" {
					item.Skip = "custom check"
				}
			}
			return err
		},
		Lookup: lookup.Spec{
			Plural:   "checks",
			Optional: []string{"id", "name", "org_id"},
			Filters:  []string{"org_id"},
			Omit:     []string{"drifts"},
			One: "Finds a check of InfluxDB 2 by its ID or name. A name that several organizations use is an error " +
				"unless `org_id` is given.",
			All: "Lists the checks of InfluxDB 2.",
		},
	})
}

func updateCheck(ctx context.Context, c *influxv2.Client, prior checkModel, m *checkModel) error {
	if err := finishTrial(ctx, c, *m); err != nil {
		return err
	}
	id := m.ID.ValueString()
	current, err := c.Checks().Get(ctx, id)
	if err != nil {
		return influxv2.ExplainLostTask(err)
	}
	updated, err := c.Checks().Put(ctx, id, m.body().Keeping(current.CheckBody))
	if _, refused := influx.HasStatus(err, http.StatusBadRequest, http.StatusInternalServerError); refused {
		// The server stores a check before it compiles it. A refresh would then show the new one while the old one runs.
		if _, undoErr := c.Checks().Put(context.WithoutCancel(ctx), id, current.CheckBody); undoErr != nil {
			return fmt.Errorf(
				"%w; the server may now show the new check but run the old one, and restoring that failed: %s",
				err,
				undoErr.Error(),
			)
		}
		return fmt.Errorf("%w; the check stays as it was, so correct `query` or `status_message_template` and try again", err)
	}
	if err != nil {
		return influxv2.ExplainLostTask(err)
	}
	m.fromAPI(updated)
	if m.retimes(prior.monitorModel) || !m.Name.Equal(prior.Name) {
		widenRules(ctx, c, updated)
	}
	return nil
}
