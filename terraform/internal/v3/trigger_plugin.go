package v3

import (
	"context"
	"errors"
	"path"
	"strings"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/attrs"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/crud"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx/influxv3"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/report"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/rules"
)

// PluginBroken: a plugin does not compile, imports what is missing, or lacks the function that its trigger calls.
const PluginBroken rules.Code = "plugin-broken"

func isDownloaded(plugin string) bool { return strings.HasPrefix(plugin, "gh:") }

// inspectionOf is the question whether a trigger's plugin can run. There is none for a trigger that runs nothing, nor
// for a plugin that is not in the server's folder.
func inspectionOf(t influxv3.Trigger) (question inspection, applies bool) {
	entry := influxv3.EntryPointOf(t.Specification)
	question = inspection{Path: path.Clean(t.PluginFile), Compile: true, Entries: []influxv3.EntryPoint{entry}}
	return question, !t.Disabled && !isDownloaded(t.PluginFile)
}

func refuseBrokenPlugin(found inspected) error {
	if found.Fault == "" {
		return nil
	}
	return report.Refuse(PluginBroken, "plugin_file", "names a plugin that this trigger cannot run: %s. %s",
		found.Fault, found.remedy())
}

// planPlugin judges the plugin as the run will leave it. If it cannot, the apply does.
func planPlugin(ctx context.Context, c client, change *crud.Change[triggerModel]) error {
	plan := change.Plan
	question, applies := inspectionOf(plan.toAPI())
	if !applies || !attrs.Known(plan.PluginFile, plan.Specification, plan.Disabled) {
		return nil
	}
	planned, known := plannedFiles(ctx, question.Path)
	server, up := serverIfUp(ctx, c, change)
	recent := atLeast(uploadsSince)(server) == nil
	if !known || !up || !recent {
		return nil
	}
	question.Planned = planned
	return refuseBrokenPlugin(question.foresee(ctx, c))
}

// checkPlugin comes before a trigger starts. A server that takes no uploads still gets its trigger.
func checkPlugin(ctx context.Context, c client, t influxv3.Trigger) error {
	question, applies := inspectionOf(t)
	if !applies {
		return nil
	}
	server, err := c.Server(ctx)
	if err != nil {
		return err
	}
	var found inspected
	able := atLeast(uploadsSince)(server) == nil && takesUploads(server) == nil
	if able {
		found, err = question.judge(ctx, c)
	}
	if !able || isNotOffered(err) || errors.Is(err, influxv3.ErrNoResult) || influxv3.CannotWrite(err) {
		report.Warn(ctx, "plugin-not-checked", "The plugin was not compiled",
			"The provider could not check %q on this server, so a mistake in it will show only when the trigger runs.",
			t.PluginFile)
		return nil
	}
	if err != nil {
		return err
	}
	return refuseBrokenPlugin(found)
}
