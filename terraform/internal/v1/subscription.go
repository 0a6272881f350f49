package v1

import (
	"context"
	"net/url"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/attrs"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/blueprint"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/crud"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx/influxv1"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/lookup"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/report"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/rules"
)

const subscriptionIDForm = "database/policy/name"

type subscriptionModel struct {
	ID              types.String `tfsdk:"id"`
	Database        types.String `tfsdk:"database"`
	RetentionPolicy types.String `tfsdk:"retention_policy"`
	Name            types.String `tfsdk:"name"`
	Mode            types.String `tfsdk:"mode"`
	Destinations    types.List   `tfsdk:"destinations"`
}

func (m *subscriptionModel) fromAPI(s influxv1.Subscription) {
	m.ID = types.StringValue(crud.JoinID(s.Database, s.Policy, s.Name))
	m.Database, m.RetentionPolicy, m.Name = types.StringValue(
		s.Database,
	), types.StringValue(
		s.Policy,
	), types.StringValue(
		s.Name,
	)
	m.Mode = sameKeyword(influxv1.ParseMode).Value(m.Mode, s.Mode)
	// Pulumi would write imported credentials into the program that it generates.
	unmanaged := !attrs.Given(m.Destinations) && slices.ContainsFunc(s.Destinations, mayHoldCredentials)
	if !unmanaged && !sameDestinations(m.Destinations, s.Destinations) {
		m.Destinations = attrs.StringList(s.Destinations)
	}
}

func mayHoldCredentials(destination string) bool {
	address, err := url.Parse(destination)
	return err != nil || address.User != nil || address.RawQuery != "" || len(address.Path) > len("/")
}

func sameDestinations(list types.List, others []string) bool {
	return attrs.Known(list) &&
		slices.Equal(slices.Sorted(slices.Values(attrs.Strings(list))), slices.Sorted(slices.Values(others)))
}

func subscriptionSchema() schema.Schema {
	return schema.Schema{
		MarkdownDescription: "Makes InfluxDB 1 copy each write of a retention policy to other servers, " +
			"such as Kapacitor. The server cannot change one, " +
			"so every change deletes it and creates it again, and writes in between are not copied." + importBy(
			subscriptionIDForm,
		) +
			" Destinations with a password, a path or a query string are not imported, " +
			"and stay unmanaged until the program sets them.",
		Attributes: map[string]schema.Attribute{
			"id":       compositeID(subscriptionIDForm),
			"database": attrs.Required("The name of the database whose writes are copied.", isStorageName),
			"retention_policy": attrs.Required(
				"The name of the retention policy whose writes are copied, such as `autogen`.",
				isStorageName,
			),
			"name": attrs.Required("The subscription's name, unique in its retention policy.", isName),
			"mode": keyword(
				attrs.Defaulted(
					"ALL",
					"Either `ALL` to send each write to every destination, or `ANY` to send it to one of them in turn. "+
						"Letter case does not matter. Defaults to `ALL`.",
				),
				influxv1.Modes,
				influxv1.ParseMode,
			),
			"destinations": schema.ListAttribute{
				Optional:    true,
				Computed:    true,
				Sensitive:   true,
				ElementType: types.StringType,
				MarkdownDescription: "Where the writes go: `http`, `https` or `udp` URLs with a port, " +
					"which may hold a user and password. " +
					"Required to create a subscription; leaving it out later keeps the present ones. Their order does not matter. " +
					"Changing them replaces the resource.",
			},
		},
	}
}

func subscription() crud.Kind {
	return crud.Define(generation, crud.Spec[*influxv1.Client, subscriptionModel]{
		Name:   "v1_subscription",
		Schema: subscriptionSchema,
		Key:    []string{"database", "retention_policy", "name"},
		Attrs: crud.Attrs{
			"database": inDatabase,
			"retention_policy": {
				Ref:     rules.Ref{Kind: "v1_retention_policy", Under: []string{"database"}, Within: true},
				Replace: true,
			},
			"name": {Replace: true},
			"mode": {Replace: true},
		},
		Links:    crud.Links[*influxv1.Client, subscriptionModel]{Dependent: true},
		Validate: validateDestinations,
		Plan:     planDestinations,
		Create: func(ctx context.Context, c *influxv1.Client, m *subscriptionModel) error {
			s := influxv1.Subscription{
				Database: m.Database.ValueString(), Policy: m.RetentionPolicy.ValueString(), Name: m.Name.ValueString(),
				Mode: m.Mode.ValueString(), Destinations: attrs.Strings(m.Destinations),
			}
			m.fromAPI(s)
			return c.CreateSubscription(ctx, s)
		},
		Read: func(ctx context.Context, c *influxv1.Client, m *subscriptionModel, why crud.Reason) error {
			names, err := crud.SplitID(m.ID.ValueString(), subscriptionIDForm)
			if err != nil {
				return err
			}
			s, err := c.Subscription(ctx, names[0], names[1], names[2], influxv1.Recent)
			m.fromAPI(s)
			if err != nil || why != crud.Refresh {
				return err
			}
			failures, err := c.Undelivered(ctx, s)
			if failures > 0 {
				report.Warn(ctx, rules.LastRunFailed, "A subscription is failing",
					"%d copies of writes have failed for %q, at destinations that have accepted none since the server started. "+
						"Check `destinations`, and the server's log for the cause.", failures, s.Name)
			}
			return err
		},
		Delete: func(ctx context.Context, c *influxv1.Client, m subscriptionModel) error {
			return c.DropSubscription(ctx, m.Database.ValueString(), m.RetentionPolicy.ValueString(), m.Name.ValueString())
		},
		LastFailure: lastSubscriptionFailure,
		List: func(ctx context.Context, c *influxv1.Client, l *crud.Listing[subscriptionModel]) error {
			subscriptions, err := c.Subscriptions(ctx)
			for _, s := range subscriptions {
				item := l.Add(s.Name)
				item.Model.fromAPI(s)
				skipIfMonitoring(item, s.Database)
			}
			return err
		},
		GenerateConfig: func(_ context.Context, _ *influxv1.Client, m subscriptionModel, r *blueprint.Resource) error {
			if m.Destinations.IsNull() {
				r.GiveOnlyToNew(blueprint.Setting{Secret: true, List: true}, "destinations")
			}
			return nil
		},
		Lookup: lookup.Spec{
			Plural:   "v1_subscriptions",
			Required: []string{"database", "name"},
			Optional: []string{"retention_policy"},
			Filters:  []string{"database", "retention_policy"},
			One: "Finds a subscription of InfluxDB 1 by its database and name. Its destinations are secret, " +
				"and are not returned.",
			All: "Lists the subscriptions of InfluxDB 1. Their destinations are secret, and are not returned.",
		},
	})
}

// validateDestinations names a URL by its position, because it is secret.
func validateDestinations(_ context.Context, config subscriptionModel) error {
	if attrs.Given(config.Destinations) && len(config.Destinations.Elements()) == 0 {
		return report.Invalid("destinations", "is empty: give at least one URL")
	}
	for i, destination := range attrs.Strings(config.Destinations) {
		if config.Destinations.Elements()[i].IsUnknown() {
			continue
		}
		address, err := url.Parse(destination)
		if err != nil || address.Port() == "" || !slices.Contains([]string{"http", "https", "udp"}, address.Scheme) {
			return report.Invalid(
				"destinations",
				"has an entry that the server rejects, at index %d: write an http, https or udp URL with a port, "+
					"such as http://kapacitor:9092, and percent-encode a password within it",
				i,
			)
		}
	}
	return nil
}

func planDestinations(ctx context.Context, c *influxv1.Client, change *crud.Change[subscriptionModel]) error {
	prior, wanted := change.Prior, change.Config.Destinations
	if change.Connected && slices.ContainsFunc(attrs.Strings(wanted), c.IsOwnAddress) {
		const loop = "has the address of the server itself, which would copy each write to itself without end: " +
			"remove it"
		isNew := !prior.Destinations.IsNull() && !sameDestinations(wanted, attrs.Strings(prior.Destinations))
		if change.Creating || isNew {
			return report.Refuse(rules.WriteLoop, "destinations", loop)
		}
		report.Warn(ctx, rules.WriteLoop, "A subscription makes a loop", "`destinations` of %s %s.", change.Plan.Name, loop)
	}
	switch {
	case wanted.IsNull() || change.Creating:
		return change.NeedsToCreate("destinations")
	case sameDestinations(wanted, attrs.Strings(prior.Destinations)):
		change.Plan.Destinations = prior.Destinations
		return nil
	case prior.Destinations.IsNull() && change.Connected:
		// Supplying what an import left out must not interrupt the copying.
		s, err := c.Subscription(
			ctx,
			prior.Database.ValueString(),
			prior.RetentionPolicy.ValueString(),
			prior.Name.ValueString(),
			influxv1.Current,
		)
		if err == nil && sameDestinations(wanted, s.Destinations) {
			return nil
		}
	}
	change.Replace("destinations")
	return nil
}
