package v3

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework-validators/mapvalidator"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/booldefault"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/attrs"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/crud"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/downsampling"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx/influxv3"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/lookup"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/report"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/rules"
)

const triggerKind = "v3_trigger"

type triggerModel struct {
	ID            types.String `tfsdk:"id"`
	Database      types.String `tfsdk:"database"`
	Name          types.String `tfsdk:"name"`
	PluginFile    types.String `tfsdk:"plugin_file"`
	Specification types.String `tfsdk:"specification"`
	Arguments     types.Map    `tfsdk:"arguments"`
	Disabled      types.Bool   `tfsdk:"disabled"`
	RunAsync      types.Bool   `tfsdk:"run_async"`
	ErrorBehavior types.String `tfsdk:"error_behavior"`
	Nodes         types.Set    `tfsdk:"nodes"`
}

var (
	isErrorBehavior   = attrs.OneOf("log", "retry", "disable")
	sameSpecification = attrs.SameWhen(func(stored, configured string) bool {
		a, errA := influxv3.ParseSpecification(stored)
		b, errB := influxv3.ParseSpecification(configured)
		return errA == nil && errB == nil && a == b
	})
)

// lacksArguments recognises an imported trigger, which alone has no run_async, whose program has not given arguments.
func (m *triggerModel) lacksArguments() bool { return m.RunAsync.IsNull() && m.Arguments.IsNull() }

func (m *triggerModel) toAPI() influxv3.Trigger {
	return influxv3.Trigger{
		Database:      m.Database.ValueString(),
		Name:          m.Name.ValueString(),
		PluginFile:    m.PluginFile.ValueString(),
		Specification: m.Specification.ValueString(),
		Arguments: attrs.Entries(
			m.Arguments,
		),
		Disabled:      m.Disabled.ValueBool(),
		RunAsync:      m.RunAsync.ValueBool(),
		ErrorBehavior: m.ErrorBehavior.ValueString(),
		Nodes:         attrs.Strings(m.Nodes),
	}
}

func (m *triggerModel) fromAPI(t influxv3.Trigger) {
	m.ID, m.Database, m.Name = types.StringValue(
		crud.JoinID(t.Database, t.Name),
	), types.StringValue(
		t.Database,
	), types.StringValue(
		t.Name,
	)
	m.PluginFile, m.Specification = types.StringValue(
		t.PluginFile,
	), sameSpecification.Value(
		m.Specification,
		t.Specification,
	)
	m.Disabled = types.BoolValue(t.Disabled)
	// Arguments often hold credentials, which an import would put into state and into the program that it generates.
	if !m.lacksArguments() {
		m.Arguments = mapLike(m.Arguments, t.Arguments)
	}
	if isErrorBehavior.Check(t.ErrorBehavior) == nil {
		m.ErrorBehavior = types.StringValue(t.ErrorBehavior)
	}
}

func triggerSchema() schema.Schema {
	isPlugin := attrs.Check(func(text string) error {
		return isPluginPath(strings.TrimSuffix(strings.TrimPrefix(text, "gh:"), "/"))
	})
	isSpecification := attrs.Check(func(text string) error {
		_, err := influxv3.ParseSpecification(text)
		return err
	})
	offByDefault := func(description string) schema.BoolAttribute {
		return schema.BoolAttribute{
			Optional:            true,
			Computed:            true,
			Default:             booldefault.StaticBool(false),
			MarkdownDescription: description + " Off by default.",
		}
	}
	return schema.Schema{
		MarkdownDescription: "A trigger of the processing engine in InfluxDB 3 Core or Enterprise, " +
			"which runs a Python plugin on writes, on a schedule or for HTTP requests.\n\n" +
			"Import by `database/name`." + escapes + " The server does not report `run_async`, " +
			"nor `error_behavior` before 3.10. " +
			"They stay unset until the program sets them, and a replacement gives them their defaults. " +
			"`arguments` often hold credentials, so they are not imported: they stay as they are on the server until the " +
			"program sets them.",
		Attributes: map[string]schema.Attribute{
			"id":       attrs.Computed("The database and the name, as `database/name`."),
			"database": ownerDatabase("trigger"),
			"name":     attrs.Required("The trigger's name, unique in its database.", attrs.NotBlank),
			"plugin_file": attrs.Required(
				"The plugin to run. It is the path of a file or package that is in the server's plugin folder already, "+
					"or `gh:` and a path in InfluxData's plugin repository, which the server downloads each time it starts. "+
					"If that fails, the trigger does not run, and before 3.9.4 the server does not start.",
				isPlugin,
			),
			"specification": sameSpecification.On(
				attrs.Required("When the plugin runs: `table:NAME` or `all_tables` on writes, `every:10s` or `cron:0 "+
					"0 * * * *` (seconds first) on a schedule, or `request:PATH` for calls of `/api/v3/engine/PATH`. "+
					"An interval is at least `1ms`, and no two triggers of a server may have one path. If "+
					"`table:NAME` names a table that does not exist, the provider creates it without columns.",
					isSpecification),
			),
			"arguments": schema.MapAttribute{
				Optional:    true,
				Sensitive:   true,
				ElementType: types.StringType,
				Validators:  []validator.Map{mapvalidator.NoNullValues()},
				MarkdownDescription: "Values that the plugin is given on each run. They are secret in state and " +
					"output, but whoever may query the database can read them. Changing them replaces the resource.",
			},
			"nodes":     nodesAttribute("The nodes of an Enterprise cluster that run the trigger."),
			"disabled":  offByDefault("Whether the trigger is stopped."),
			"run_async": offByDefault("Whether runs of the plugin may overlap."),
			"error_behavior": attrs.Defaulted(
				"log",
				"What follows a failure of the plugin: `log`, `retry` or `disable`. Defaults to `log`. Before 3.11 a "+
					"trigger that a failure stopped still shows as enabled; set `disabled` and clear it again to "+
					"restart it. From 3.11 a refresh finds it disabled, and the next update starts it.",
				isErrorBehavior,
			),
		},
	}
}

func trigger() crud.Kind {
	return define(crud.Spec[client, triggerModel]{
		Name:   triggerKind,
		Schema: triggerSchema,
		Key:    []string{"database", "name"},
		Attrs: crud.Attrs{
			"database": inDatabase,
			// Deleting that resource leaves the file in place.
			"plugin_file":    {Ref: rules.Ref{Kind: "v3_plugin_file", Unchecked: true, Optional: true}, Replace: true},
			"name":           {Replace: true},
			"specification":  {Replace: true},
			"run_async":      {Replace: true},
			"error_behavior": {Replace: true},
			"disabled":       {Is: crud.Switch},
			"nodes":          pinned,
		},
		Needs: crud.Needs{ToCreate: notOnCloud("processing engine")},
		Links: crud.Links[client, triggerModel]{
			Uses: crud.Uses[triggerModel]{Kinds: []string{"v3_table"}, Find: func(m triggerModel) []rules.Use {
				if table, watches := strings.CutPrefix(m.Specification.ValueString(), "table:"); watches {
					return []rules.Use{{Kind: "v3_table", Name: table, In: m.Database.ValueString()}}
				}
				return nil
			}},
		},
		Plan:   planTrigger,
		Create: createTrigger,
		Read:   readTrigger,
		Update: updateTrigger,
		Delete: func(ctx context.Context, c client, m triggerModel) error {
			t := m.toAPI()
			return stopTrigger(ctx, c, t, func() error { return c.DeleteTrigger(ctx, t) })
		},
		LastFailure: lastTriggerFailure,
		List: func(ctx context.Context, c client, l *crud.Listing[triggerModel]) error {
			return inDatabases(ctx, c, l.Filter("database"), func(database string) error {
				triggers, err := c.Triggers(ctx, database, l.Filter("name"))
				for _, t := range triggers {
					item := l.Add(t.Name)
					item.Model.fromAPI(t)
					if _, made := definitionIn(t); made {
						item.SkipAsPart(downsampling.PartOfOne)
					}
				}
				return err
			})
		},
		GenerateConfig: generateTrigger,
		Lookup: lookup.Spec{
			// Arguments often hold secrets, so a lookup leaves them out.
			Plural:   "v3_triggers",
			Required: []string{"database", "name"},
			Filters:  []string{"database"},
			Omit:     []string{"arguments", "run_async", "error_behavior", "nodes"},
			One:      "Finds a trigger of InfluxDB 3 Core or Enterprise, without its arguments.",
			All:      "Lists the triggers of InfluxDB 3 Core or Enterprise, without their arguments.",
		},
	})
}

func readTrigger(ctx context.Context, c client, m *triggerModel, why crud.Reason) error {
	id, err := crud.SplitID(m.ID.ValueString(), "database/name")
	if err != nil {
		return err
	}
	t, err := c.Trigger(ctx, id[0], id[1])
	m.fromAPI(t)
	if err != nil || why != crud.Refresh {
		return err
	}
	return warnOfTrouble(ctx, c, *m, t)
}

func planTrigger(ctx context.Context, c client, change *crud.Change[triggerModel]) error {
	config, prior, plan := change.Config, change.Prior, &change.Plan
	if change.Creating {
		return planNewTrigger(ctx, c, change)
	}
	if err := planArguments(ctx, c, change); err != nil {
		return err
	}
	if change.Replacing() {
		return planNewTrigger(ctx, c, change)
	}
	// An update sends neither, so state must not claim their defaults for an imported trigger.
	if config.RunAsync.IsNull() {
		plan.RunAsync = prior.RunAsync
	}
	if config.ErrorBehavior.IsNull() {
		plan.ErrorBehavior = prior.ErrorBehavior
	}
	if prior.Disabled.ValueBool() {
		return planPlugin(ctx, c, change)
	}
	return nil
}

// planArguments asks the server for those that an import left out, so that giving them is no replacement, and no
// replacement drops them unasked.
func planArguments(ctx context.Context, c client, change *crud.Change[triggerModel]) error {
	wanted, held := change.Plan.Arguments, attrs.Entries(change.Prior.Arguments)
	if change.Prior.lacksArguments() && change.Connected && (!wanted.IsNull() || change.Replacing()) {
		live, err := c.Trigger(ctx, change.Prior.Database.ValueString(), change.Prior.Name.ValueString())
		if err != nil && !errors.Is(err, influx.ErrNotFound) {
			return err
		}
		held = live.Arguments
		if wanted.IsNull() && len(held) > 0 {
			return report.Invalid(
				"arguments",
				"is not set, so the replacement would lose the imported trigger's %q: give them, or an empty map to drop them",
				slices.Sorted(maps.Keys(held)),
			)
		}
	}
	if !attrs.Known(wanted) || !maps.Equal(attrs.Entries(wanted), held) {
		change.Replace("arguments")
	}
	return nil
}

func createTrigger(ctx context.Context, c client, m *triggerModel) (err error) {
	t := m.toAPI()
	t.Specification, err = influxv3.ParseSpecification(t.Specification)
	if err != nil {
		return report.Invalid("specification", "is malformed: %w", err)
	}
	m.ID = types.StringValue(crud.JoinID(t.Database, t.Name))
	err = startTrigger(ctx, c, *m, true, func() error { return c.CreateTrigger(ctx, t.Database, t) })
	if influxv3.IsMissingPlugin(err) {
		return report.Refuse(rules.MissingReference, "plugin_file",
			"names %s, which is not in the server's plugin folder: upload it first, as an "+
				"`influxdb_v3_plugin_file`", m.PluginFile)
	}
	if err != nil {
		return err
	}
	return crud.HalfMade(provideTable(ctx, c, t))
}

func updateTrigger(ctx context.Context, c client, prior triggerModel, m *triggerModel) error {
	t := m.toAPI()
	send := func() error { return c.SetTriggerDisabled(ctx, t.Database, t.Name, t.Disabled) }
	switch {
	case m.Disabled.Equal(prior.Disabled):
		return nil
	case t.Disabled:
		return stopTrigger(ctx, c, t, send)
	}
	if err := startTrigger(ctx, c, *m, false, send); err != nil {
		return err
	}
	// A refresh would take the trigger for one that runs.
	if err := provideTable(ctx, c, t); err != nil {
		return errors.Join(err, c.SetTriggerDisabled(ctx, t.Database, t.Name, true))
	}
	return nil
}
