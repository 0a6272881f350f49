package v1

import (
	"context"
	"errors"
	"math"
	"time"

	"github.com/hashicorp/terraform-plugin-framework-validators/int64validator"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/int64default"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/attrs"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/blueprint"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/crud"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/duration"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx/influxv1"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/lookup"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/report"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/rules"
)

const policyIDForm = "database/name"

type policyModel struct {
	writeLimits
	ID            types.String `tfsdk:"id"`
	Database      types.String `tfsdk:"database"`
	Name          types.String `tfsdk:"name"`
	Retention     types.String `tfsdk:"retention"`
	ShardDuration types.String `tfsdk:"shard_duration"`
	Replication   types.Int64  `tfsdk:"replication"`
	Default       types.Bool   `tfsdk:"default"`
}

func (m *policyModel) fromAPI(database string, p influxv1.Policy) {
	m.ID = types.StringValue(crud.JoinID(database, p.Name))
	m.Database, m.Name = types.StringValue(database), types.StringValue(p.Name)
	m.Retention = attrs.RetentionValue(m.Retention, p.Retention.Duration)
	m.ShardDuration = attrs.DurationValue(m.ShardDuration, p.ShardDuration.Duration)
	m.Replication, m.Default = types.Int64Value(p.Replication), types.BoolValue(p.Default)
	m.writeLimits = m.readFrom(p)
}

func policySchema() schema.Schema {
	return schema.Schema{
		MarkdownDescription: "A part of an InfluxDB 1 database that keeps its points for a set time. Deleting or " +
			"replacing it is refused while it holds a point, or has a subscription that the same run does not " +
			"delete, unless you set `force_destroy` first. If you delete the default policy, `autogen` becomes the " +
			"default, and is created if it is missing.\n\nThe server creates the policy `autogen` with each " +
			"database. You can declare that one without an import if the same run creates the database, or if it is " +
			"empty and unchanged." + importBy(
			policyIDForm,
		),
		Attributes: map[string]schema.Attribute{
			"id":       compositeID(policyIDForm),
			"database": attrs.Required("The name of the database that holds the policy.", isStorageName),
			"name": attrs.Required(
				"The policy's name, unique in its database. At most 255 bytes, without a slash or a backslash.",
				isStorageName,
			),
			"retention": attrs.Retention(attrs.Defaulted("forever",
				"How long points are kept, such as `7d` or `forever`. At least `1h`."+attrs.RetentionLeftOut), time.Hour),
			"shard_duration": attrs.Duration(
				attrs.Reported(
					"The span of time that each shard group covers, such as `1d`. At least `1h`, and at most the retention. "+
						"When left out it stays as it is until the retention changes, and then becomes the server's default for "+
						"that retention.",
				),
				time.Hour,
			),
			"replication": schema.Int64Attribute{
				Optional:   true,
				Computed:   true,
				Default:    int64default.StaticInt64(1),
				Validators: []validator.Int64{int64validator.Between(1, math.MaxInt32)},
				MarkdownDescription: "How many nodes of an Enterprise cluster hold each point. " +
					"A single server stores the number and keeps one copy. Defaults to 1.",
			},
			"future_write_limit": futureWriteLimitAttribute(),
			"past_write_limit":   pastWriteLimitAttribute(),
			"default": schema.BoolAttribute{
				Optional: true,
				Computed: true,
				MarkdownDescription: "Whether writes and queries that name no policy use this one. " +
					"Set it on at most one policy of a database. " +
					"A policy stops being the default only when another becomes it. When left out, " +
					"the database's default is not changed.",
			},
		},
	}
}

func retentionPolicy() crud.Kind {
	return crud.Define(generation, crud.Spec[*influxv1.Client, policyModel]{
		Name:   "v1_retention_policy",
		Schema: policySchema,
		Key:    []string{"database", "name"},
		Attrs: crud.Attrs{
			"database": inDatabase,
			"name":     {Replace: true},
			// Another policy can take the role in the same run.
			"default":   {Volatile: true},
			"retention": {Is: crud.Retention},

			"future_write_limit": writeLimit,
			"past_write_limit":   writeLimit,
		},
		Links: crud.Links[*influxv1.Client, policyModel]{TakesOver: isUnusedFallback},
		Data: crud.Data[*influxv1.Client, policyModel]{
			What: "the policy",
			Stores: func(_ context.Context, c *influxv1.Client, m policyModel) ([]rules.Store, error) {
				return []rules.Store{policyStore(c, "the retention policy", m.Database.ValueString(), m.Name.ValueString())}, nil
			},
		},
		Plan:   planPolicy,
		Create: createPolicy,
		Read:   readPolicy,
		Update: updatePolicy,
		Delete: deletePolicy,
		List:   listPolicies,
		GenerateConfig: func(_ context.Context, _ *influxv1.Client, m policyModel, r *blueprint.Resource) error {
			if attrs.DurationOf(m.ShardDuration) == duration.DefaultShard(attrs.DurationOf(m.Retention)) {
				delete(r.Inputs, "shard_duration")
			}
			return nil
		},
		Lookup: lookup.Spec{
			Plural: "v1_retention_policies", Required: []string{"database", "name"}, Filters: []string{"database"},
			One: "Finds a retention policy of InfluxDB 1 by its database and name.",
			All: "Lists the retention policies of InfluxDB 1.",
		},
	})
}

func policyStore(c *influxv1.Client, what, database, name string) rules.Store {
	return rules.Store{
		Object: rules.Object{Kind: "v1_retention_policy", ID: crud.JoinID(database, name)}, What: what,
		HoldsPoints: func(ctx context.Context) (bool, error) { return c.PolicyHoldsPoints(ctx, database, name) },
		Span: func(ctx context.Context, before time.Time) (influx.Span, error) {
			return c.PolicySpan(ctx, database, name, before)
		},
	}
}

func planPolicy(ctx context.Context, c *influxv1.Client, change *crud.Change[policyModel]) error {
	prior, plan := change.Prior, &change.Plan
	retention, before := attrs.DurationOf(plan.Retention), attrs.DurationOf(prior.Retention)
	// The server would keep the old shard duration, and refuse a retention below it.
	switch {
	case !change.Config.ShardDuration.IsNull():
		if retention != duration.Forever && attrs.DurationOf(plan.ShardDuration) > retention {
			return report.Invalid(
				"shard_duration",
				"is longer than the retention of %s: shorten it, or leave it out",
				duration.Format(retention),
			)
		}
	case plan.Retention.IsUnknown():
		plan.ShardDuration = types.StringUnknown()
	case change.Creating || retention != before:
		plan.ShardDuration = attrs.DurationValue(plan.ShardDuration, duration.DefaultShard(retention))
	}
	if err := planPastLimit(ctx, c, change); err != nil {
		return err
	}
	return planDefault(ctx, c, change)
}

func createPolicy(ctx context.Context, c *influxv1.Client, m *policyModel) error {
	database, name, declined := m.Database.ValueString(), m.Name.ValueString(), m.Default.Equal(types.BoolValue(false))
	m.ID = types.StringValue(crud.JoinID(database, name))
	settings := influxv1.PolicySettings{
		Retention: new(attrs.DurationOf(m.Retention)), ShardDuration: attrs.DurationOf(m.ShardDuration),
		Replication: m.Replication.ValueInt64(), MakeDefault: m.Default.ValueBool(),
	}
	settings.FutureWriteLimit, settings.PastWriteLimit = m.changedFrom(writeLimits{})
	err := c.CreatePolicy(ctx, database, name, settings)
	if errors.Is(err, influx.ErrTaken) && name == influxv1.FallbackPolicy &&
		!crud.Claimed(ctx, "v1_retention_policy", m.ID.ValueString(), rules.Keeps) {
		return takeOverFallback(ctx, c, m, settings)
	}
	if err != nil {
		return err
	}
	// A database remembers the name of a default that was dropped, so only the server can say what this policy is.
	err = readPolicy(ctx, c, m, crud.Refresh)
	if err == nil && declined && m.Default.ValueBool() {
		err = errStillDefault
	}
	return crud.HalfMade(err)
}

func isUnusedFallback(ctx context.Context, c *influxv1.Client, m policyModel) (bool, error) {
	if m.Name.ValueString() != influxv1.FallbackPolicy {
		return false, nil
	}
	p, err := c.Policy(ctx, m.Database.ValueString(), influxv1.FallbackPolicy, influxv1.Current)
	if err != nil {
		return false, err
	}
	return c.IsUnusedFallback(ctx, m.Database.ValueString(), p)
}

// takeOverFallback manages the policy that came with the database. The change is its last request, since no later
// failure could be undone by a deletion: that would take along subscriptions which were there before.
func takeOverFallback(ctx context.Context, c *influxv1.Client, m *policyModel, settings influxv1.PolicySettings) error {
	database := m.Database.ValueString()
	p, err := c.ClaimFallback(ctx, database)
	if err == nil && p.Default && m.Default.Equal(types.BoolValue(false)) {
		p.Default, err = false, awaitOtherDefault(crud.Interruptible(ctx), c, database, p.Name)
	}
	if err != nil {
		return err
	}
	m.Default = types.BoolValue(p.Default || settings.MakeDefault)
	return c.AlterPolicy(ctx, database, p.Name, settings)
}

func deletePolicy(ctx context.Context, c *influxv1.Client, m policyModel) error {
	database, name := m.Database.ValueString(), m.Name.ValueString()
	wasDefault, err := c.DropPolicy(ctx, database, name)
	if err != nil {
		return err
	}
	// Nobody will miss the default of a database that goes too.
	if crud.Claimed(ctx, "v1_database", database, rules.Removes) {
		wasDefault = false
	}
	if wasDefault && name == influxv1.FallbackPolicy {
		report.Warn(ctx, "default-policy-reset", "The default policy is reset",
			"The database %q needs a default retention policy, so it has a new, empty %s, which keeps points forever.",
			database, name)
		return nil
	} else if wasDefault {
		report.Warn(ctx, "default-policy-gone", "The default policy is gone",
			"As long as the database %q exists, its writes and queries that name no policy now use %s.",
			database, influxv1.FallbackPolicy)
	}
	if queries := queriesUsing(ctx, c, database, name); queries != "" {
		report.Warn(ctx, "queries-lose-policy", "Continuous queries lose their policy",
			"The continuous queries %s read or write the policy %q, and fail on every run while it is missing.",
			queries, name)
	}
	return nil
}

func readPolicy(ctx context.Context, c *influxv1.Client, m *policyModel, _ crud.Reason) error {
	names, err := crud.SplitID(m.ID.ValueString(), policyIDForm)
	if err != nil {
		return err
	}
	p, err := c.Policy(ctx, names[0], names[1], influxv1.Recent)
	if err == nil {
		m.fromAPI(names[0], p)
	}
	return err
}

// updatePolicy sends only what the program changed, so that it never undoes a longer retention that state has not seen.
func updatePolicy(ctx context.Context, c *influxv1.Client, prior policyModel, m *policyModel) error {
	database, name := m.Database.ValueString(), m.Name.ValueString()
	if prior.Default.ValueBool() && m.Default.Equal(types.BoolValue(false)) {
		if err := awaitOtherDefault(ctx, c, database, name); err != nil {
			return err
		}
	}
	settings := influxv1.PolicySettings{MakeDefault: m.Default.ValueBool()}
	if retention := attrs.DurationOf(m.Retention); retention != attrs.DurationOf(prior.Retention) {
		settings.Retention = &retention
	}
	if settings.Retention != nil || !m.ShardDuration.Equal(prior.ShardDuration) {
		settings.ShardDuration = attrs.DurationOf(m.ShardDuration)
	}
	if !m.Replication.Equal(prior.Replication) {
		settings.Replication = m.Replication.ValueInt64()
	}
	settings.FutureWriteLimit, settings.PastWriteLimit = m.changedFrom(prior.writeLimits)
	if err := c.AlterPolicy(ctx, database, name, settings); err != nil {
		return err
	}
	return readPolicy(ctx, c, m, crud.Refresh)
}

func listPolicies(ctx context.Context, c *influxv1.Client, l *crud.Listing[policyModel]) (err error) {
	databases := []string{l.Filter("database")}
	if databases[0] == "" {
		databases, err = databaseNames(ctx, c, l)
		if err != nil {
			return err
		}
	}
	policies, err := childrenOf(ctx, databases, c.Policies)
	for i, database := range databases {
		for _, p := range policies[i] {
			item := l.Add(database + " " + p.Name)
			item.Model.fromAPI(database, p)
			skipIfMonitoring(item, database)
		}
	}
	return err
}
