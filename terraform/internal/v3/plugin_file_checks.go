package v3

import (
	"context"
	"path"
	"strings"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/attrs"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/crud"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx/influxv3"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/report"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/rules"
)

func planPluginFile(ctx context.Context, c client, change *crud.Change[pluginFileModel]) error {
	isNew, plan := change.Creating || change.Replacing(), change.Plan
	file := plan.Path.ValueString()
	switch {
	case isNew && change.Config.Content.IsNull():
		return report.Invalid("content", "is missing: give the file's text, or import a file that is on the server already")
	case isNew && strings.HasPrefix(file+"/", ".venv/"):
		return report.Invalid("path",
			"lies in .venv, the server's Python environment, without which it cannot start: choose another folder")
	case !isNew && (plan.Content.IsNull() || plan.Content.Equal(change.Prior.Content)):
		return nil
	}
	if _, up := serverIfUp(ctx, c, change); !up {
		return nil
	}
	crud.Note(ctx, plannedFile{path: file, content: plan.Content.ValueString(), known: attrs.Known(plan.Content)})
	use := engineUse{by: file, uploads: true, content: plan.Content.ValueString()}
	if err := planEngineUse(ctx, c, change, use); err != nil {
		return err
	}
	warnOfLoadedFolder(ctx, c, change)
	if !attrs.Known(plan.Path, plan.Content) {
		return nil
	}
	// The apply reports any failure to ask. A new file that a trigger uses is most likely another's, which it says too.
	var users []influxv3.Trigger
	if !isNew {
		users, _ = usersOf(ctx, c, file)
	}
	question := plan.inspection(users)
	if folder, isMain := strings.CutSuffix(file, "/__init__.py"); isMain {
		texts, known := plannedFiles(ctx, folder)
		if !known {
			return nil
		}
		question.Planned = texts
	}
	return refuseBrokenContent(question.foresee(ctx, c), users)
}

func isReleased(ctx context.Context, c client, m pluginFileModel) (bool, error) {
	found, err := inspection{Path: m.Path.ValueString()}.read(ctx, c)
	return found.Seen && !found.isAnothers(), err
}

// precheckPluginFile finds a file in the way that no trigger uses, and that no listing has therefore.
func precheckPluginFile(ctx context.Context, c client, m pluginFileModel) error {
	file := m.Path.ValueString()
	if !attrs.Known(m.Path, m.Content) || crud.Claimed(ctx, "v3_plugin_file", file, rules.Replaces, rules.Removes) {
		return nil
	}
	found, err := inspection{Path: file}.read(ctx, c)
	if err != nil || !found.isAnothers() || found.Digest == digestOf(m.Content.ValueString()) {
		return err
	}
	inUse, err := c.PluginFiles(ctx, file)
	if err != nil || len(inUse) > 0 {
		return err
	}
	return report.Refuse(rules.KeyTaken, "path",
		"is %q, but that is taken: the server has another file there. Choose another path, or import that file", file)
}

// usersOf are the enabled triggers that call a function of the file, apart from those that the run is known to end.
func usersOf(ctx context.Context, c client, file string) (users []influxv3.Trigger, err error) {
	inUse, err := c.PluginFiles(ctx, file)
	if err != nil || len(inUse) == 0 {
		return nil, err
	}
	triggers, err := c.AllTriggers(ctx)
	for _, t := range triggers {
		plugin := path.Clean(t.PluginFile)
		ends := crud.Claimed(ctx, triggerKind, crud.JoinID(t.Database, t.Name), rules.Replaces, rules.Removes)
		if (file == plugin || file == plugin+"/__init__.py") && !t.Disabled && !ends {
			users = append(users, t)
		}
	}
	return users, err
}

// inspection asks about the stored file, and compiles the model's text if that is Python.
func (m *pluginFileModel) inspection(users []influxv3.Trigger) inspection {
	file := m.Path.ValueString()
	question := inspection{Path: file, Compile: strings.HasSuffix(file, ".py") || len(users) > 0}
	if question.Compile {
		question.Planned = map[string]string{file: m.Content.ValueString()}
	}
	for _, t := range users {
		question.Entries = append(question.Entries, influxv3.EntryPointOf(t.Specification))
	}
	return question
}

func refuseBrokenContent(found inspected, users []influxv3.Trigger) error {
	switch {
	case found.Fault == "":
		return nil
	case len(users) == 0:
		return report.Refuse(PluginBroken, "content", "cannot run on the server's Python: %s. Fix the plugin",
			found.Fault)
	}
	return report.Refuse(PluginBroken, "content", "cannot run on the server's Python: %s. %s, as the trigger %s "+
		"uses the file. To drop a trigger's function, first disable, change or delete that trigger",
		found.Fault, found.remedy(), users[0])
}
