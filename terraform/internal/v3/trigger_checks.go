package v3

import (
	"context"
	"path"
	"strings"
	"time"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/attrs"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/crud"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx/influxv3"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/report"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/rules"
)

// The server accepts many triggers that never run, and says so at most in its log. These checks say it in the run.

// planNewTrigger judges only what is about to be made, so that whatever a server holds can be imported.
func planNewTrigger(ctx context.Context, c client, change *crud.Change[triggerModel]) error {
	plan := change.Plan
	if influxv3.NeverComes(plan.Specification.ValueString(), time.Now()) {
		return report.Invalid(
			"specification",
			"matches no day in the future, so the trigger would never run: correct it. A day must fit both the day "+
				"of the month and the day of the week",
		)
	}
	if plan.ErrorBehavior.ValueString() == "retry" {
		report.Warn(ctx, "retries-never-pause", "Retries never pause",
			"With `error_behavior` set to retry, the server repeats a failing run of %s hundreds of times a second, "+
				"and cannot disable or delete the trigger until the plugin is fixed. Consider \"log\" instead.",
			plan.Name)
	}
	if err := planModuleName(ctx, c, change); err != nil {
		return err
	}
	if err := planPath(ctx, c, change); err != nil {
		return err
	}
	if err := planTriggerNodes(ctx, c, change); err != nil {
		return err
	}
	return planPlugin(ctx, c, change)
}

// planTriggerNodes refuses a trigger that no node would run, and warns of a schedule that several would.
func planTriggerNodes(ctx context.Context, c client, change *crud.Change[triggerModel]) error {
	plan, nodes := change.Plan, nodesIfUp(ctx, c, change)
	use := engineUse{downloads: isDownloaded(plan.PluginFile.ValueString())}
	if attrs.Known(plan.Specification) {
		use.trigger = influxv3.EntryPointOf(plan.Specification.ValueString()).Kind
	}
	if change.Replacing() {
		warnOfLostPin(ctx, nodes, change.Prior.Nodes, plan.Nodes)
	}
	if engines := enginesOf(nodes); use.trigger == "schedule" && plan.Nodes.IsNull() && len(engines) > 1 {
		report.Warn(ctx, "runs-on-every-node", "The schedule runs on every node",
			"Each of %q will run %s, so its work is done several times. To have it done once, name one node in "+
				"`nodes`.",
			namesOf(engines), plan.Name)
	}
	if err := checkPins(nodes, "nodes", attrs.Strings(plan.Nodes), true); err != nil {
		return err
	}
	return checkEngine(ctx, nodes, use)
}

// moduleOf is the name under which Python imports a plugin that is a folder.
func moduleOf(plugin string) (name string, isFolder bool) {
	return path.Base(plugin), plugin != "" && !isDownloaded(plugin) && !strings.HasSuffix(plugin, ".py")
}

func planModuleName(ctx context.Context, c client, change *crud.Change[triggerModel]) error {
	plugin := change.Plan.PluginFile.ValueString()
	module, isFolder := moduleOf(plugin)
	if !isFolder {
		return nil
	}
	if strings.Contains(module, ".") {
		report.Warn(ctx, "trigger-may-not-run", "The trigger may never run",
			"If `plugin_file` %q is a folder, Python cannot import it, as its name has a dot. Rename it.", plugin)
	}
	for _, other := range triggersIfUp(ctx, c, change.Connected) {
		if name, isFolder := moduleOf(
			other.PluginFile,
		); isFolder && name == module &&
			path.Clean(other.PluginFile) != path.Clean(plugin) {
			return report.Refuse(rules.ResourcesConflict, "plugin_file",
				"is %q, and the trigger %s uses %q. The server loads one plugin folder of each name, so one of the two "+
					"would run the other's code: give the folder another name", plugin, other, other.PluginFile)
		}
	}
	return nil
}

// triggersIfUp is for previews, which may come before the server or its credentials exist.
func triggersIfUp(ctx context.Context, c client, connected bool) []influxv3.Trigger {
	if !connected {
		return nil
	}
	if server, _ := c.ServerIfUp(ctx); server.Build == "" {
		return nil
	}
	triggers, _ := c.AllTriggers(ctx)
	return triggers
}

// warnOfTrouble tells what a refresh finds wrong with a trigger, none of which a plan could mend.
func warnOfTrouble(ctx context.Context, c client, m triggerModel, live influxv3.Trigger) error {
	if influxv3.CrashesServer(live.Specification) {
		report.Warn(
			ctx,
			"trigger-crashes-server",
			"A trigger crashes the server",
			"%s runs %s. With an interval under 1ms enabled, the server cannot start again. "+
				"Replace or delete the trigger before any restart.",
			live,
			live.Specification,
		)
	}
	if live.Disabled {
		return nil
	}
	live = m.completed(live)
	warnOfMissingTable(ctx, c, live)
	warnOfFailedDownload(ctx, c, live)
	failure, err := failureInLog(ctx, c, live)
	if failure != "" {
		report.Warn(ctx, rules.LastRunFailed, "A trigger is failing",
			"The last run of the trigger %s failed: %s", live, failure)
	}
	if err != nil && rules.FindingOf(err).Severity == rules.Unknown {
		report.Warn(ctx, "trigger-may-not-run", "A trigger may be failing", "The trigger %s may be failing: %s.", live, err)
		return nil
	}
	return err
}

// warnOfFailedDownload is for a plugin that the server fetches at each start. From 3.9.4 it starts without a trigger
// whose plugin it cannot get, and says so only in its own log. Only an interval tells when a run was due.
func warnOfFailedDownload(ctx context.Context, c client, t influxv3.Trigger) {
	interval, scheduled := influxv3.Interval(t.Specification)
	if !isDownloaded(t.PluginFile) || !scheduled {
		return
	}
	line, err := c.LastLogged(ctx, t, "")
	if err != nil {
		return
	}
	started := c.Started(ctx)
	if !started.IsZero() && time.Since(started) > 2*interval && line.At().Before(started) {
		report.Warn(ctx, "trigger-may-not-run", "The trigger may not be running",
			"%s has logged no run since the server started at %s. Unless it is newer than its interval, the server "+
				"failed to download %q then. Set `disabled` for one run to start it again, or upload the plugin as an "+
				"`influxdb_v3_plugin_file`.", t, started.UTC().Format(time.RFC3339), t.PluginFile)
	}
}

// warnOfLoadedFolder is for a change of a file, which the server reads again only if it is a plugin by itself.
func warnOfLoadedFolder(ctx context.Context, c client, change *crud.Change[pluginFileModel]) {
	file := change.Plan.Path.ValueString()
	if !strings.Contains(file, "/") || !attrs.Given(change.Plan.Path) {
		return
	}
	for _, t := range triggersIfUp(ctx, c, change.Connected) {
		if folder := path.Clean(t.PluginFile); strings.HasPrefix(file, folder+"/") {
			report.Warn(ctx, "restart-needed", "The change needs a restart",
				"%q is part of the plugin folder %q, which the trigger %s uses. The server loads a folder once, so "+
					"the old code runs until the server restarts. To avoid restarts, give the folder a new name with "+
					"each change.", file, folder, t)
			return
		}
	}
}
