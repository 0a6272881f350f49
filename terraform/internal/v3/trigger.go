package v3

import (
	"context"
	"maps"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework-validators/mapvalidator"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/booldefault"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/attrs"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/crud"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/crud/lookup"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/crud/report"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx/influxv3"
)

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
}

var (
	isErrorBehavior   = attrs.OneOf("log", "retry", "disable")
	sameSpecification = attrs.SameWhen(func(stored, configured string) bool {
		a, errA := influxv3.ParseSpecification(stored)
		b, errB := influxv3.ParseSpecification(configured)
		return errA == nil && errB == nil && a == b
	})
)

func (m *triggerModel) fromAPI(database string, t influxv3.Trigger) {
	m.ID, m.Database, m.Name = types.StringValue(crud.JoinID(database, t.Name)), types.StringValue(database), types.StringValue(t.Name)
	m.PluginFile, m.Specification = types.StringValue(t.PluginFile), sameSpecification.Value(m.Specification, t.Specification)
	m.Arguments, m.Disabled = mapLike(m.Arguments, t.Arguments), types.BoolValue(t.Disabled)
	if isErrorBehavior(t.ErrorBehavior) == nil {
		m.ErrorBehavior = types.StringValue(t.ErrorBehavior)
	}
}

func triggerSchema() schema.Schema {
	isPlugin := attrs.Check(func(text string) error { return isPluginPath(strings.TrimSuffix(strings.TrimPrefix(text, "gh:"), "/")) })
	isSpecification := attrs.Check(func(text string) error {
		_, err := influxv3.ParseSpecification(text)
		return err
	})
	offByDefault := func(description string) schema.BoolAttribute {
		return schema.BoolAttribute{Optional: true, Computed: true, Default: booldefault.StaticBool(false), MarkdownDescription: description + " Off by default."}
	}
	return schema.Schema{
		MarkdownDescription: "A trigger of the processing engine in InfluxDB 3 Core or Enterprise, which runs a Python plugin on writes, on a schedule or for HTTP requests.\n\n" +
			"Import by `database/name`." + escapes + " The server does not report `run_async`, nor `error_behavior` before 3.10. " +
			"They stay unset until the program sets them, and a replacement gives them their defaults.",
		Attributes: map[string]schema.Attribute{
			"id":       attrs.Computed("The database and the name, as `database/name`."),
			"database": ownerDatabase("trigger"),
			"name":     attrs.Required("The trigger's name, unique in its database.", attrs.NotBlank),
			"plugin_file": attrs.Required("The plugin to run. It is the path of a file or package that is in the server's plugin folder already, "+
				"or `gh:` and a path in InfluxData's plugin repository, which the server downloads.", isPlugin),
			"specification": sameSpecification.On(attrs.Required("When the plugin runs: `table:NAME` or `all_tables` on writes, `every:10s` or `cron:0 0 * * * *` "+
				"(seconds first) on a schedule, or `request:PATH` for calls of `/api/v3/engine/PATH`.", isSpecification)),
			"arguments": schema.MapAttribute{
				Optional: true, ElementType: types.StringType, Validators: []validator.Map{mapvalidator.NoNullValues()},
				MarkdownDescription: "Values that the plugin is given on each run. Whoever may query the database can read them. Changing them replaces the resource.",
			},
			"disabled":  offByDefault("Whether the trigger is stopped."),
			"run_async": offByDefault("Whether runs of the plugin may overlap."),
			"error_behavior": attrs.Defaulted("log", "What follows a failure of the plugin: `log`, `retry` or `disable`. Defaults to `log`. "+
				"A trigger that a failure stopped still shows as enabled; set `disabled` and clear it again to restart it.", isErrorBehavior),
		},
	}
}

func trigger() crud.Kind {
	return define(crud.Spec[client, triggerModel]{
		Name:    "v3_trigger",
		Schema:  triggerSchema,
		Key:     []string{"database", "name"},
		Refers:  []crud.Ref{inDatabase, {Attribute: "plugin_file", Kind: "v3_plugin_file", Unchecked: true}},
		Replace: []string{"database", "name", "plugin_file", "specification", "run_async", "error_behavior"},
		Plan:    planTrigger,
		Create:  createTrigger,
		Read: func(ctx context.Context, c client, m *triggerModel, _ crud.Reason) error {
			id, err := crud.SplitID(m.ID.ValueString(), "database/name")
			if err != nil {
				return err
			}
			t, err := c.Trigger(ctx, id[0], id[1])
			m.fromAPI(id[0], t)
			return err
		},
		Update: func(ctx context.Context, c client, _ triggerModel, m *triggerModel) error {
			return c.SetTriggerDisabled(ctx, m.Database.ValueString(), m.Name.ValueString(), m.Disabled.ValueBool())
		},
		Delete: deleteTrigger,
		List: func(ctx context.Context, c client, l *crud.Listing[triggerModel]) error {
			return inDatabases(ctx, c, l.Filter("database"), func(database string) error {
				triggers, err := c.Triggers(ctx, database, l.Filter("name"))
				for _, t := range triggers {
					l.Add(t.Name).Model.fromAPI(database, t)
				}
				return err
			})
		},
		Lookup: lookup.Spec{
			// Arguments often hold secrets, and a lookup's results cannot be marked as such.
			Plural: "v3_triggers", Required: []string{"database", "name"}, Filters: []string{"database"}, Omit: []string{"arguments", "run_async", "error_behavior"},
			One: "Finds a trigger of InfluxDB 3 Core or Enterprise, without its arguments.",
			All: "Lists the triggers of InfluxDB 3 Core or Enterprise, without their arguments.",
		},
	})
}

func planTrigger(_ context.Context, _ client, change *crud.Change[triggerModel]) error {
	config, prior, plan := change.Config, change.Prior, &change.Plan
	if !attrs.Known(plan.Arguments) || !maps.Equal(attrs.Entries(plan.Arguments), attrs.Entries(prior.Arguments)) {
		change.Replace("arguments")
	}
	if change.Creating || change.Replacing() {
		return nil
	}
	// An update sends neither, so state must not claim their defaults for an imported trigger.
	if config.RunAsync.IsNull() {
		plan.RunAsync = prior.RunAsync
	}
	if config.ErrorBehavior.IsNull() {
		plan.ErrorBehavior = prior.ErrorBehavior
	}
	return nil
}

func createTrigger(ctx context.Context, c client, m *triggerModel) error {
	specification, err := influxv3.ParseSpecification(m.Specification.ValueString())
	if err != nil {
		return report.Invalid("specification", "is malformed: %w", err)
	}
	m.ID = types.StringValue(crud.JoinID(m.Database.ValueString(), m.Name.ValueString()))
	err = c.CreateTrigger(ctx, m.Database.ValueString(), influxv3.Trigger{
		Name: m.Name.ValueString(), PluginFile: m.PluginFile.ValueString(), Specification: specification, Arguments: attrs.Entries(m.Arguments),
		Disabled: m.Disabled.ValueBool(), RunAsync: m.RunAsync.ValueBool(), ErrorBehavior: m.ErrorBehavior.ValueString(),
	})
	// Before 3.6 the server passes on the system's own error for a missing file.
	if err != nil && (strings.Contains(err.Error(), "Plugin not found") || strings.Contains(err.Error(), "(os error 2)")) {
		return report.Invalid("plugin_file", "names %s, which is not in the server's plugin folder: upload it first, as an `influxdb_v3_plugin_file`", m.PluginFile)
	}
	return err
}

func deleteTrigger(ctx context.Context, c client, m triggerModel) error {
	if err := c.DeleteTrigger(ctx, m.Database.ValueString(), m.Name.ValueString()); err != nil {
		return err
	}
	if path, serves := strings.CutPrefix(m.Specification.ValueString(), "request:"); serves && path != m.Name.ValueString() {
		if server, err := c.Server(ctx); err == nil && atLeast(10)(server) != nil {
			report.Warn(ctx, "A deleted trigger may still answer", "%s goes on serving the path %q until it restarts, as the trigger's name differs from that path.", server, path)
		}
	}
	return nil
}
