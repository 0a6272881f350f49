package v3

import (
	"context"
	"slices"
	"strings"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/attrs"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/crud"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx/influxv3"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/report"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/rules"
)

// A request trigger's path belongs to the whole server, which hands it to the trigger that started last.

func pathTaken(path, holder string) error {
	return report.Refuse(rules.KeyTaken, "specification",
		"has the path %q, which the trigger %s has too, and the server has one set of paths for all databases: "+
			"choose another, or first delete that trigger in a run of its own", path, holder)
}

func refusePathOf(others []influxv3.Trigger, m triggerModel) error {
	path, _ := influxv3.RequestPath(m.Specification.ValueString())
	for _, other := range others {
		itself := other.Database == m.Database.ValueString() && other.Name == m.Name.ValueString()
		if served, serves := influxv3.RequestPath(other.Specification); serves && served == path && !itself {
			return pathTaken(path, other.String())
		}
	}
	return nil
}

func planPath(ctx context.Context, c client, change *crud.Change[triggerModel]) error {
	plan := change.Plan
	path, serves := influxv3.RequestPath(plan.Specification.ValueString())
	before, served := influxv3.RequestPath(change.Prior.Specification.ValueString())
	if served && (before == path || plan.Specification.IsUnknown()) {
		change.DeleteFirst()
	}
	switch {
	case !serves:
		return nil
	case strings.ContainsFunc(path, func(r rune) bool { return r <= ' ' || r > '~' || r == '?' || r == '#' }):
		return report.Invalid(
			"specification",
			"has the path %q, which no request can match, as the server compares it with the URL as sent: "+
				"remove or percent-encode each space, ?, # and character outside ASCII",
			path,
		)
	case strings.HasPrefix(path, "/"):
		report.Warn(
			ctx,
			"path-starts-with-slash",
			"The path starts with a slash",
			"The trigger %s will answer only at /api/v3/engine/%s, with two slashes. Remove the leading slash from "+
				"the path in `specification`.",
			plan.Name,
			path,
		)
	}
	if !attrs.Known(plan.Database, plan.Name) {
		return nil
	}
	if rival := crud.Reserve(ctx, rules.Object{Kind: "request path", ID: path}, plan.toAPI().String()); rival != "" {
		return pathTaken(path, rival)
	}
	return refusePathOf(slices.DeleteFunc(triggersIfUp(ctx, c, change.Connected), func(t influxv3.Trigger) bool {
		id := crud.JoinID(t.Database, t.Name)
		return id == change.Prior.ID.ValueString() || crud.Claimed(ctx, triggerKind, id, rules.Replaces, rules.Removes)
	}), plan)
}

// startTrigger makes or enables a trigger. A disabled one keeps its path from new triggers, but not from one that has
// it already.
func startTrigger(ctx context.Context, c client, m triggerModel, isNew bool, start func() error) error {
	if err := checkPlugin(ctx, c, m.toAPI()); err != nil {
		return err
	}
	if _, serves := influxv3.RequestPath(m.Specification.ValueString()); serves {
		defer c.LockPaths()()
		others, err := c.AllTriggers(ctx)
		if err != nil {
			return err
		}
		if err := refusePathOf(slices.DeleteFunc(others, func(t influxv3.Trigger) bool {
			return t.Disabled && !isNew
		}), m); err != nil {
			return err
		}
	}
	return start()
}

// stopTrigger disables or deletes a trigger, and sees to it that its path no longer answers.
func stopTrigger(ctx context.Context, c client, t influxv3.Trigger, stop func() error) error {
	path, serves := influxv3.RequestPath(t.Specification)
	server, err := c.Server(ctx)
	if err != nil {
		return err
	} else if !serves || server.Minor >= stopsTriggersSince {
		return stop()
	}
	defer c.LockPaths()()
	t, err = c.Trigger(ctx, t.Database, t.Name)
	if err != nil {
		return err
	}
	if err := stop(); err != nil {
		return err
	}
	const summary, lasting = "A stopped trigger may still answer", "%s may go on serving /api/v3/engine/%s " +
		"until it restarts"
	if !t.Disabled {
		if err := c.ReleasePath(ctx, t); err != nil {
			report.Warn(ctx, "path-still-served", summary,
				lasting+": %s.", server, path, err)
		}
	} else if path != t.Name {
		// Releasing the path would run, for a moment, a plugin that is switched off.
		report.Warn(ctx, "path-still-served", summary,
			lasting+", if the trigger %s was disabled by hand, as its name differs from its path.", server, path, t)
	}
	return nil
}

// stopsTriggersSince is the first minor version that stops a request trigger by its path, and a deleted database's
// triggers at all.
const stopsTriggersSince = 10

// stopTriggersOf precedes a database's deletion. They would otherwise serve its namesake, and start again with the
// server.
func stopTriggersOf(ctx context.Context, c client, database string) error {
	if server, err := c.Server(ctx); err != nil || server.Minor >= stopsTriggersSince {
		return err
	}
	triggers, err := c.Triggers(ctx, database, "")
	for _, t := range triggers {
		if err == nil && !t.Disabled {
			err = stopTrigger(ctx, c, t, func() error { return c.SetTriggerDisabled(ctx, database, t.Name, true) })
		}
	}
	return err
}
