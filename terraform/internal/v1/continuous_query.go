package v1

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/attrs"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/blueprint"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/crud"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/downsampling"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/duration"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx/influxv1"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/lookup"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/report"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/rules"
)

const continuousQueryIDForm = "database/name"

type continuousQueryModel struct {
	ID            types.String `tfsdk:"id"`
	Database      types.String `tfsdk:"database"`
	Name          types.String `tfsdk:"name"`
	Query         types.String `tfsdk:"query"`
	StoredQuery   types.String `tfsdk:"stored_query"`
	ResampleEvery types.String `tfsdk:"resample_every"`
	ResampleFor   types.String `tfsdk:"resample_for"`
}

// fromAPI keeps the program's text for as long as the server's rewriting of it stays the same.
func (m *continuousQueryModel) fromAPI(q influxv1.ContinuousQuery) {
	m.ID = types.StringValue(crud.JoinID(q.Database, q.Name))
	m.Database, m.Name = types.StringValue(q.Database), types.StringValue(q.Name)
	if stored := types.StringValue(q.Query); !stored.Equal(m.StoredQuery) {
		m.Query, m.StoredQuery = stored, stored
	}
	m.ResampleEvery, m.ResampleFor = durationOrNull(
		m.ResampleEvery,
		q.ResampleEvery,
	), durationOrNull(
		m.ResampleFor,
		q.ResampleFor,
	)
}

func durationOrNull(current types.String, actual time.Duration) types.String {
	if actual == 0 {
		return types.StringNull()
	}
	return attrs.DurationValue(current, actual)
}

func continuousQuerySchema() schema.Schema {
	return schema.Schema{
		MarkdownDescription: "A query that InfluxDB 1 runs on a schedule to write summaries of recent points. " +
			"The server cannot change one, " +
			"so every change deletes it and creates it again; the points that it wrote stay." + importBy(
			continuousQueryIDForm,
		),
		Attributes: map[string]schema.Attribute{
			"id":       compositeID(continuousQueryIDForm),
			"database": attrs.Required("The name of the database that the query runs in.", isStorageName),
			"name":     attrs.Required("The query's name, unique in its database.", isName),
			"query": attrs.File(
				attrs.SameWhen(influxv1.SameSelect).
					On(attrs.Required("One InfluxQL `SELECT` with a function, `INTO` and `GROUP BY time()`. A " +
						"measurement that names no retention policy is bound to the one that is the default at " +
						"creation. Writing the same query in another way, such as with other spacing, is not a " +
						"change.")),
			),
			"stored_query": attrs.Computed(
				"The query as the server rewrote it, with the database and retention policy of every measurement.",
			),
			"resample_every": attrs.Duration(attrs.Optional("How often the query runs, such as `30m`. "+
				"When left out, once for each `GROUP BY time()` interval."), time.Second),
			"resample_for": attrs.Duration(
				attrs.Optional("How far back each run looks, such as `2h`, so that late points count. "+
					"At least the `GROUP BY time()` interval and `resample_every`. When left out, the longer of those two."),
				time.Second,
			),
		},
	}
}

func continuousQuery() crud.Kind {
	return crud.Define(generation, crud.Spec[*influxv1.Client, continuousQueryModel]{
		Name:   "v1_continuous_query",
		Schema: continuousQuerySchema,
		Key:    []string{"database", "name"},
		Attrs: crud.Attrs{
			"database":       inDatabase,
			"name":           {Replace: true},
			"query":          {Replace: true},
			"resample_every": {Replace: true},
			"resample_for":   {Replace: true},
			"stored_query":   {DerivedFrom: []string{"database", "query"}},
		},
		Links: crud.Links[*influxv1.Client, continuousQueryModel]{
			Dependent:    true,
			Nested:       policiesOfQuery,
			NestedIn:     "query",
			MinRetention: queryTolerates,
		},
		Plan:   planContinuousQuery,
		Create: createContinuousQuery,
		Read: func(ctx context.Context, c *influxv1.Client, m *continuousQueryModel, _ crud.Reason) error {
			names, err := crud.SplitID(m.ID.ValueString(), continuousQueryIDForm)
			if err != nil {
				return err
			}
			q, err := c.ContinuousQuery(ctx, names[0], names[1], influxv1.Recent)
			m.fromAPI(q)
			return err
		},
		Delete: func(ctx context.Context, c *influxv1.Client, m continuousQueryModel) error {
			return c.DropContinuousQuery(ctx, m.Database.ValueString(), m.Name.ValueString())
		},
		List: func(ctx context.Context, c *influxv1.Client, l *crud.Listing[continuousQueryModel]) error {
			queries, err := c.ContinuousQueries(ctx)
			parts := partsOfDownsamplings(queries)
			for _, q := range queries {
				item := l.Add(q.Name)
				item.Model.fromAPI(q)
				if parts[[2]string{q.Database, q.Name}] {
					item.SkipAsPart(downsampling.PartOfOne)
				}
			}
			return err
		},
		GenerateConfig: func(_ context.Context, _ *influxv1.Client, _ continuousQueryModel, r *blueprint.Resource) error {
			r.Inputs["query"] = blueprint.File{Text: r.Inputs.Text("query") + "\n", Extension: "influxql"}
			return nil
		},
		Lookup: lookup.Spec{
			Plural:   "v1_continuous_queries",
			Required: []string{"database", "name"},
			Filters:  []string{"database"},
			Omit:     []string{"stored_query"},
			One:      "Finds a continuous query of InfluxDB 1 by its database and name. Its text is as the server rewrote it.",
			All:      "Lists the continuous queries of InfluxDB 1. Their texts are as the server rewrote them.",
		},
	})
}

// planContinuousQuery checks only what is about to be created, so that whatever a server already holds can be imported.
func planContinuousQuery(ctx context.Context, c *influxv1.Client, change *crud.Change[continuousQueryModel]) error {
	prior, plan := change.Prior, &change.Plan
	if !change.Creating && !change.Replacing() || plan.Query.IsUnknown() {
		return nil
	}
	source, err := influxv1.ParseSelect(plan.Query.ValueString())
	if err != nil {
		return report.Invalid("query", "%w", err)
	}
	defaultPolicy := func(database string) string {
		var policies []influxv1.Policy
		if change.Connected && c.IsUp(ctx) {
			policies, _ = c.Policies(ctx, database) // The apply plans again.
		}
		if i := slices.IndexFunc(policies, func(p influxv1.Policy) bool { return p.Default }); i >= 0 {
			return policies[i].Name
		}
		return ""
	}
	if source.ReadsItsOutput(plan.Database.ValueString(), defaultPolicy) {
		return report.Refuse(rules.WriteLoop, "query",
			"writes a field that it also reads, so each run would count the results of earlier ones: "+
				"give INTO another measurement or retention policy, or give each result a name of its own with AS")
	}
	shortest := max(source.Interval, attrs.DurationOf(plan.ResampleEvery))
	if attrs.Given(plan.ResampleFor) && attrs.DurationOf(plan.ResampleFor) < shortest {
		return report.Invalid(
			"resample_for",
			"must cover the GROUP BY time() interval and `resample_every`: use at least %q",
			duration.Format(shortest),
		)
	}
	if !change.Connected {
		return nil
	}
	if err := refuseQueryReach(ctx, c, change, source); err != nil {
		return err
	}
	if name, found := c.UndefinedFunction(ctx, plan.Database.ValueString(), source); found {
		return report.Refuse(rules.Unsupported, "query",
			"calls %s(), which this server does not have, so every run would fail: correct the name", name)
	}
	if err := refuseRounding(ctx, c, source); err != nil || change.Creating || plan.Query.Equal(prior.Query) {
		return err
	}
	// After an import, state holds the server's rewriting and the program may hold the original. If asking fails,
	// replacing is still right.
	if same, _ := c.WouldStore(
		ctx,
		prior.Database.ValueString(),
		plan.Query.ValueString(),
		prior.StoredQuery.ValueString(),
	); same {
		plan.Query = prior.Query
	}
	return nil
}

// policiesOfQuery finds the retention policies and other databases that the text names, which the server insists on.
func policiesOfQuery(m continuousQueryModel) (references []rules.Link) {
	source, err := influxv1.ParseSelect(m.Query.ValueString())
	if err != nil || !attrs.Given(m.Database) {
		return nil
	}
	for _, measurement := range source.Measurements() {
		if database := cmp.Or(measurement.Database, m.Database.ValueString()); measurement.RetentionPolicy != "" {
			references = append(
				references,
				rules.LinkTo("query", "v1_retention_policy", crud.JoinID(database, measurement.RetentionPolicy)),
			)
		} else {
			references = append(references, rules.LinkTo("query", "v1_database", database))
		}
	}
	return references
}

func refuseRounding(ctx context.Context, c *influxv1.Client, source influxv1.Select) error {
	if number, found := source.FineNumber(); found && c.RoundsNumbers(ctx) {
		return report.Refuse(rules.Unsupported, "query",
			"has the number %s, which InfluxDB before 1.11 would round to three decimals: write it as a fraction, "+
				"such as (1.0 / 100000)", number)
	}
	return nil
}

func createContinuousQuery(ctx context.Context, c *influxv1.Client, m *continuousQueryModel) error {
	q := influxv1.ContinuousQuery{
		Database: m.Database.ValueString(), Name: m.Name.ValueString(), Query: m.Query.ValueString(),
		ResampleEvery: attrs.DurationOf(m.ResampleEvery), ResampleFor: attrs.DurationOf(m.ResampleFor),
	}
	m.ID = types.StringValue(crud.JoinID(q.Database, q.Name))
	// The server may not have been up for the plan.
	if source, err := influxv1.ParseSelect(q.Query); err == nil {
		if err := refuseRounding(ctx, c, source); err != nil {
			return err
		}
	}
	if err := c.CreateContinuousQuery(ctx, q); err != nil {
		return err
	}
	stored, err := c.ContinuousQuery(ctx, q.Database, q.Name, influxv1.Current)
	m.StoredQuery = types.StringValue(stored.Query)
	return crud.HalfMade(err)
}

// queryTolerates refuses a policy that drops points which a run still reads or writes.
func queryTolerates(m continuousQueryModel, store rules.Link, retention time.Duration) error {
	source, err := influxv1.ParseSelect(m.Query.ValueString())
	if err != nil || store.Attribute != "query" {
		return err
	}
	reach := max(source.Interval, attrs.DurationOf(m.ResampleEvery), attrs.DurationOf(m.ResampleFor))
	// INTO comes first, and what it takes is stamped with the start of the reach.
	isTarget := policiesOfQuery(m)[0].Target == store.Target
	if retention < reach || retention == reach && isTarget {
		return fmt.Errorf("each run looks back %s: keep points for longer than that", duration.Format(reach))
	}
	return nil
}
