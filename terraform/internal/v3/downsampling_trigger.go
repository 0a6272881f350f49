package v3

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/crud"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/downsampling"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/duration"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx/influxv3"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/report"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/rules"
)

// recordArgument is the trigger's argument that holds the Definition.
const recordArgument = "definition"

// downsamplingServer implements downsampling.Server.
type downsamplingServer struct {
	*downsamplingPoints
	model *downsamplingModel
}

func (m *downsamplingModel) server(c client) downsamplingServer {
	points := &downsamplingPoints{
		client:     c,
		sources:    map[string]influxv3.Columns{},
		retentions: map[string]map[string]time.Duration{},
	}
	return downsamplingServer{points, m}
}

// trigger is what the server should run in place of the installed one, which is the zero value if there is none.
func (s downsamplingServer) trigger(
	ctx context.Context,
	d downsampling.Definition,
	installed influxv3.Trigger,
) (influxv3.Trigger, error) {
	kept, err := s.kept(ctx, d)
	if err != nil {
		return influxv3.Trigger{}, err
	}
	node, err := s.placement(ctx, installed)
	// The interval is from a second to a minute.
	specification, _ := influxv3.ParseSpecification(fmt.Sprintf("every:%.0fs", intervalOf(d).Seconds()))
	t := influxv3.Trigger{
		Database:      d.Source,
		Name:          s.model.Name.ValueString(),
		PluginFile:    downsamplingPlugin().Path,
		Specification: specification,
		Arguments:     pluginArguments(pluginScheduleOf(d, kept)),
	}
	t.Arguments[recordArgument] = d.Record()
	if node != "" {
		t.Arguments[runsOnArgument] = node
	}
	if !s.model.Node.IsNull() {
		t.Arguments[nodeArgument] = node
	}
	t.Nodes = pinOf(t)
	return t, err
}

func definitionIn(t influxv3.Trigger) (downsampling.Definition, bool) {
	d, found := downsampling.ParseRecord(t.Arguments[recordArgument])
	return d, found && d.Source == t.Database
}

func (s downsamplingServer) drifts(
	ctx context.Context,
	t influxv3.Trigger,
	d downsampling.Definition,
) (drifts []string, err error) {
	wanted, err := s.trigger(ctx, d, t)
	switch {
	case err != nil:
		return nil, err
	case !slices.Equal(pinOf(t), wanted.Nodes):
		drifts = append(drifts, "the cluster's nodes have changed, so it runs on none or on several")
	case t.Specification != wanted.Specification || !maps.Equal(t.Arguments, wanted.Arguments):
		drifts = append(drifts, "the trigger's schedule or arguments differ")
	}
	if t.Disabled {
		drifts = append(drifts, "the trigger is disabled")
	}
	if t.PluginFile != wanted.PluginFile {
		return append(drifts, "the trigger runs another plugin, or another version of it"), nil
	}
	s.provided, err = isIntact(ctx, s.client, downsamplingPlugin())
	if !s.provided {
		drifts = append(drifts, "the plugin file was edited or deleted")
	}
	return drifts, err
}

func (s downsamplingServer) lastRun(ctx context.Context, t influxv3.Trigger) (downsampling.LastRun, error) {
	line, err := s.lastLine(ctx, t)
	var outcome pluginOutcome
	text, own := strings.CutPrefix(line.Text, outcomePrefix(t.Database))
	switch {
	case !own && line.Text != "":
		return downsampling.LastRunOf(line.Time(), "failed", line.Text), err
	case json.Unmarshal([]byte(text), &outcome) != nil:
		return downsampling.LastRunOf("", "", ""), err
	case len(outcome.Failures) > 0:
		return downsampling.LastRunOf(line.Time(), "failed", influxv3.WithRemedy(downsampling.Some(outcome.Failures))), err
	}
	return downsampling.LastRunOf(line.Time(), "success", ""), err
}

// lastLine is the plugin's own, which names its database, or the server's about a run that it has failed, before or
// after that line. The server's counts only if it cannot be a namesake's.
func (s downsamplingServer) lastLine(ctx context.Context, t influxv3.Trigger) (influxv3.LogLine, error) {
	own := outcomePrefix(t.Database)
	line, err := s.client.LastLogged(ctx, t, append([]string{own}, influxv3.FailurePrefixes(t)...)...)
	if err != nil || line.Text == "" || strings.HasPrefix(line.Text, own) {
		return line, err
	}
	namesakes, err := s.client.Namesakes(ctx, t)
	if err != nil || !slices.ContainsFunc(namesakes, isLike(t)) {
		return line, err
	}
	return s.client.LastLogged(ctx, t, own)
}

// conflicts are the target's columns that have another type than the results of that name.
func (s downsamplingServer) conflicts(
	ctx context.Context,
	d downsampling.Definition,
) (held influxv3.Columns, findings []string, err error) {
	sources, err := s.sourceColumns(ctx, d)
	if err != nil {
		return nil, nil, err
	}
	targets, err := s.client.Columns(ctx, d.Target)
	held, outputs := influxv3.Columns{}, d.Outputs()
	for _, selection := range selections(d, sources, func(string, downsampling.Type) bool { return true }) {
		for _, field := range selection.Fields {
			kind := typeOf(selection.Columns[field])
			for _, output := range outputs(field, kind) {
				taken := targets[selection.Table][output.Target]
				if taken == "" || typeOf(taken) == kind.Aggregated(output.Aggregate) {
					continue
				}
				if held[selection.Table] == nil {
					held[selection.Table] = map[string]string{}
				}
				held[selection.Table][output.Target] = taken
				findings = append(
					findings,
					downsampling.Conflict(
						downsampling.Column{Measurement: selection.Table, Field: output.Target},
						typeOf(taken),
						kind.Aggregated(output.Aggregate),
					),
				)
			}
		}
	}
	return held, findings, err
}

// Check refuses a table whose own retention leaves no window whole until it is written.
func (s downsamplingServer) Check(ctx context.Context, d downsampling.Definition) error {
	kept, err := s.kept(ctx, d)
	for _, table := range slices.Sorted(maps.Keys(kept)) {
		if reach := d.Every + d.Lateness; kept[table] <= reach {
			return report.Refuse(rules.RetentionTooShort, "measurements",
				"includes the table %q, which keeps points for only %s, but a window is computed %s after its start: "+
					"give the table a longer retention, or list only the other tables in `measurements`",
				table, duration.Format(kept[table]), duration.Format(reach))
		}
	}
	return err
}

func (s downsamplingServer) Prepare(ctx context.Context) error {
	err := provide(ctx, s.client, downsamplingPlugin())
	s.provided = err == nil
	return err
}

func (s downsamplingServer) Started(ctx context.Context) time.Time { return s.client.Started(ctx) }

func (s downsamplingServer) own(ctx context.Context) (influxv3.Trigger, error) {
	return s.client.Trigger(ctx, s.model.SourceDatabase.ValueString(), s.model.Name.ValueString())
}

func (s downsamplingServer) Installed(ctx context.Context) (downsampling.Definition, bool, error) {
	t, err := s.own(ctx)
	d, recorded := definitionIn(t)
	return d, recorded, err
}

// Provisional is the present, since the trigger writes nothing ahead of its time.
func (downsamplingServer) Provisional(context.Context, downsampling.Definition) (time.Time, error) {
	return time.Now(), nil
}

func (s downsamplingServer) Neighbours(ctx context.Context) (neighbours []downsampling.Neighbour, err error) {
	err = inDatabases(ctx, s.client, "", func(database string) error {
		triggers, err := s.client.Triggers(ctx, database, "")
		for _, t := range triggers {
			if d, found := definitionIn(t); found {
				neighbours = append(
					neighbours,
					downsampling.Neighbour{ID: crud.JoinID(t.Database, t.Name), Name: t.Name, Definition: d},
				)
			}
		}
		return err
	})
	return neighbours, err
}

func (s downsamplingServer) Install(ctx context.Context, d downsampling.Definition) error {
	held, findings, err := s.conflicts(ctx, d)
	if err != nil {
		return err
	}
	downsampling.WarnOfLeftOut(ctx, findings)
	d.Schema, _ = json.Marshal(held) // Plain data always encodes.
	s.model.LastRun = downsampling.LastRunOf("", "", "")
	t, err := s.trigger(ctx, d, influxv3.Trigger{})
	if err != nil {
		return err
	}
	return s.client.ReplaceTrigger(ctx, t, pinOf)
}

func (s downsamplingServer) Refit(ctx context.Context, d downsampling.Definition) error {
	old, err := s.own(ctx)
	if err != nil {
		return err
	}
	t, err := s.trigger(ctx, d, old)
	if err != nil {
		return err
	}
	t.Disabled = old.Disabled
	if err := s.Prepare(ctx); err != nil {
		return err
	}
	return s.client.ReplaceTrigger(ctx, t, pinOf)
}

func (s downsamplingServer) Remove(ctx context.Context, _ downsampling.Definition) error {
	return s.client.DeleteTrigger(
		ctx,
		influxv3.Trigger{Database: s.model.SourceDatabase.ValueString(), Name: s.model.Name.ValueString()},
	)
}

// claimDownsampling comes before the backfill, which must not write for a downsampling that cannot be made.
func claimDownsampling(ctx context.Context, c client, m *downsamplingModel) error {
	m.identify(m.SourceDatabase.ValueString(), m.Name.ValueString())
	_, err := m.server(c).own(ctx)
	if err == nil {
		return influx.ErrTaken
	}
	if errors.Is(err, influx.ErrNotFound) {
		return nil
	}
	return err
}
