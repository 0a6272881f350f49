package v3

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/attrs"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/crud"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/downsampling"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx/influxv3"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/lookup"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/rules"
)

type downsamplingModel struct {
	downsampling.Model
	downsampling.LastRun
	SourceDatabase types.String `tfsdk:"source_database"`
	TargetDatabase types.String `tfsdk:"target_database"`
	Node           types.String `tfsdk:"node"`
}

func downsamplingJob(c client, m *downsamplingModel) downsampling.Job {
	return downsampling.Job{
		Server: m.server(c), Model: &m.Model, Traits: downsampling.Traits{WritesOnce: true},
		Source: downsampling.End{Attribute: "source_database", Value: m.SourceDatabase},
		Target: downsampling.End{Attribute: "target_database", Value: m.TargetDatabase},
	}
}

func (m *downsamplingModel) identify(database, name string) {
	m.ID, m.SourceDatabase, m.Name = types.StringValue(
		crud.JoinID(database, name),
	), types.StringValue(
		database,
	), types.StringValue(
		name,
	)
}

// show reads what the trigger's row does not tell, and returns how the trigger differs from its Definition.
func (s downsamplingServer) show(
	ctx context.Context,
	t influxv3.Trigger,
	d downsampling.Definition,
) (drifts []string, err error) {
	s.model.identify(t.Database, t.Name)
	s.model.TargetDatabase = types.StringValue(d.Target)
	s.model.Node = attrs.OrNull(t.Arguments[nodeArgument])
	s.model.LastRun, err = s.lastRun(ctx, t)
	if err != nil {
		return nil, err
	}
	return s.drifts(ctx, t, d)
}

func downsamplingSchema() schema.Schema {
	return schema.Schema{
		MarkdownDescription: "Rolls the points of one database of InfluxDB 3 Core or Enterprise, 3.6 or later, " +
			"up into another, window by window. " + downsampling.Result +
			" It runs as a trigger, with a plugin that the provider uploads and that needs no package. " +
			"The server must be started with `--plugin-dir`." +
			"\n\nImport by `source_database/name`." + escapes,
		Attributes: downsampling.Attributes(downsampling.WithLastRun(map[string]schema.Attribute{
			"id":              attrs.Computed("The source database and the name, as `source_database/name`."),
			"source_database": attrs.Required("The name of the database that holds the raw points.", isDatabaseName),
			"target_database": attrs.Required("The name of the database that the results are written to.",
				isDatabaseName),
			"node": attrs.Optional("The `--node-id` of the one node of an Enterprise cluster that runs it. "+
				"Left out, the provider chooses one that runs plugins and queries.", attrs.NotBlank),
		})),
	}
}

func downsamplingKind() crud.Kind {
	spec := downsampling.Spec(crud.Spec[client, downsamplingModel]{
		Name:   "v3_downsampling",
		Schema: downsamplingSchema,
		Key:    []string{"source_database", "name"},
		Attrs: crud.Attrs{
			"source_database": {Ref: rules.Ref{Kind: "v3_database", Within: true}, Replace: true},
			"target_database": {Ref: rules.Ref{Kind: "v3_database"}, Replace: true},
			"name":            {Replace: true},
			"node":            {Needs: needsCluster, Harmless: true},
			"last_run_at":     {Volatile: true},
			"last_run_status": {Volatile: true},
			"last_run_error":  {Volatile: true},
		},
		Needs:  crud.Needs{Server: atLeast(uploadsSince), ToCreate: takesUploads},
		Create: claimDownsampling,
		Read:   readDownsampling,
		List:   listDownsamplings,
		LastFailure: func(_ context.Context, _ client, m downsamplingModel) (string, error) {
			return m.Failure(), nil
		},
		Lookup: lookup.Spec{
			Plural: "v3_downsamplings", Required: []string{"source_database", "name"}, Filters: []string{"source_database"},
			One: "Finds a downsampling of InfluxDB 3 Core or Enterprise by its source database and name.",
			All: "Lists the downsamplings of InfluxDB 3 Core or Enterprise.",
		},
	}, downsamplingJob)
	shared := spec.Plan
	spec.Plan = func(ctx context.Context, c client, change *crud.Change[downsamplingModel]) error {
		if err := planDownsampling(ctx, c, change); err != nil {
			return err
		}
		return shared(ctx, c, change)
	}
	return define(spec)
}

func readDownsampling(ctx context.Context, c client, m *downsamplingModel, why crud.Reason) error {
	id, err := crud.SplitID(m.ID.ValueString(), "source_database/name")
	if err != nil {
		return err
	}
	t, err := c.Trigger(ctx, id[0], id[1])
	if err != nil {
		return err
	}
	d, found := definitionIn(t)
	if !found {
		return m.ShowRewritten("trigger", "influxdb_v3_trigger")
	}
	s := m.server(c)
	drifts, err := s.show(ctx, t, d)
	if err != nil || why != crud.Refresh {
		m.Show(d, drifts)
		return err
	}
	m.WarnIfFailing(ctx)
	job := downsamplingJob(c, m)
	job.Server = s
	return job.Refresh(ctx, d, drifts)
}

func listDownsamplings(ctx context.Context, c client, l *crud.Listing[downsamplingModel]) error {
	return inDatabases(ctx, c, l.Filter("source_database"), func(database string) error {
		triggers, err := c.Triggers(ctx, database, l.Filter("name"))
		for _, t := range triggers {
			d, found := definitionIn(t)
			if !found {
				continue
			}
			m := &l.Add(t.Name).Model
			drifts, err := m.server(c).show(ctx, t, d)
			if err != nil {
				return err
			}
			m.Show(d, drifts)
		}
		return err
	})
}
