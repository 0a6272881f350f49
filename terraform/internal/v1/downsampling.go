package v1

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/attrs"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/crud"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/downsampling"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx/influxv1"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/lookup"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/rules"
)

const downsamplingIDForm = "database/name"

type downsamplingModel struct {
	downsampling.Model
	Database     types.String `tfsdk:"database"`
	SourcePolicy types.String `tfsdk:"source_policy"`
	TargetPolicy types.String `tfsdk:"target_policy"`
}

func (m *downsamplingModel) server(c *influxv1.Client) downsamplingServer {
	return downsamplingServer{
		downsamplingPoints{c, m.Database.ValueString(), map[string]sourceFields{}},
		m.Name.ValueString(),
	}
}

func downsamplingJob(c *influxv1.Client, m *downsamplingModel) downsampling.Job {
	return downsampling.Job{
		Server: m.server(c), Model: &m.Model,
		Traits: downsampling.Traits{RunsAtWindowEnds: true, StampsOnlyAtStart: true},
		Within: downsampling.End{Attribute: "database", Value: m.Database},
		Source: downsampling.End{Attribute: "source_policy", Value: m.SourcePolicy},
		Target: downsampling.End{Attribute: "target_policy", Value: m.TargetPolicy},
	}
}

func (m *downsamplingModel) identify(database, name string) {
	m.ID, m.Database, m.Name = types.StringValue(
		crud.JoinID(database, name),
	), types.StringValue(
		database,
	), types.StringValue(
		name,
	)
}

func (m *downsamplingModel) showStores(d downsampling.Definition) {
	m.SourcePolicy, m.TargetPolicy = types.StringValue(d.Source), types.StringValue(d.Target)
}

func downsamplingSchema() schema.Schema {
	return schema.Schema{
		MarkdownDescription: "Rolls the points of one retention policy of InfluxDB 1 up into another, " +
			"window by window. " + downsampling.Result +
			" It runs as continuous queries." + importBy(
			downsamplingIDForm,
		),
		Attributes: downsampling.Attributes(map[string]schema.Attribute{
			"id":            compositeID(downsamplingIDForm),
			"database":      attrs.Required("The name of the database that holds both policies.", isStorageName),
			"source_policy": attrs.Required("The name of the retention policy that holds the raw points.", isStorageName),
			"target_policy": attrs.Required("The name of the retention policy that the results are written to.",
				isStorageName),
		}, isName),
	}
}

func downsamplingKind() crud.Kind {
	policy := crud.Attr{Ref: rules.Ref{Kind: "v1_retention_policy", Under: []string{"database"}}, Replace: true}
	spec := downsampling.Spec(crud.Spec[*influxv1.Client, downsamplingModel]{
		Name:   "v1_downsampling",
		Schema: downsamplingSchema,
		Key:    []string{"database", "name"},
		Attrs: crud.Attrs{
			"database":      inDatabase,
			"source_policy": policy,
			"target_policy": policy,
			"name":          {Replace: true},
		},
		Create:      claimDownsampling,
		Read:        readDownsampling,
		List:        listDownsamplings,
		LastFailure: lastDownsamplingFailure,
		Lookup: lookup.Spec{
			Plural: "v1_downsamplings", Required: []string{"database", "name"}, Filters: []string{"database"},
			One: "Finds a downsampling of InfluxDB 1 by its database and name.",
			All: "Lists the downsamplings of InfluxDB 1.",
		},
	}, downsamplingJob)
	planShared := spec.Plan
	spec.Plan = func(ctx context.Context, c *influxv1.Client, change *crud.Change[downsamplingModel]) error {
		if err := planShared(ctx, c, change); err != nil {
			return err
		}
		return planDownsamplingReach(ctx, c, change)
	}
	return crud.Define(generation, spec)
}

// claimDownsampling comes before the backfill, which must not write for a downsampling that cannot be made.
func claimDownsampling(ctx context.Context, c *influxv1.Client, m *downsamplingModel) error {
	m.identify(m.Database.ValueString(), m.Name.ValueString())
	held, err := m.server(c).held(ctx)
	if len(held) > 0 {
		return influx.ErrTaken
	}
	return err
}

func readDownsampling(ctx context.Context, c *influxv1.Client, m *downsamplingModel, why crud.Reason) error {
	names, err := crud.SplitID(m.ID.ValueString(), downsamplingIDForm)
	if err != nil {
		return err
	}
	m.identify(names[0], names[1])
	s := m.server(c)
	held, err := s.held(ctx)
	if err != nil {
		return err
	}
	if len(held) == 0 {
		return influx.ErrNotFound
	}
	d, found := definitionIn(held)
	if !found {
		return m.ShowRewritten("continuous query", "influxdb_v1_continuous_query")
	}
	m.showStores(d)
	drifts := s.drifts(d, held)
	if why != crud.Refresh {
		m.Show(d, drifts)
		return nil
	}
	unserved, err := s.unserved(ctx, d)
	if err != nil {
		return err
	}
	job := downsamplingJob(c, m)
	job.Server = s
	return job.Refresh(ctx, d, append(drifts, unserved...))
}

func listDownsamplings(ctx context.Context, c *influxv1.Client, l *crud.Listing[downsamplingModel]) error {
	queries, err := c.ContinuousQueries(ctx)
	keys, byKey := byDownsampling(queries)
	for _, key := range keys {
		if d, found := definitionIn(byKey[key]); found {
			m := &l.Add(key[1]).Model
			m.identify(key[0], key[1])
			m.showStores(d)
			m.Show(d, m.server(c).drifts(d, byKey[key]))
		}
	}
	return err
}
