package v3

import (
	"context"
	"fmt"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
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

type pluginFileModel struct {
	ID      types.String `tfsdk:"id"`
	Path    types.String `tfsdk:"path"`
	Content types.String `tfsdk:"content"`
}

var isPluginPath = attrs.Check(func(text string) error {
	if !influxv3.IsRelativePath(text) {
		return fmt.Errorf(
			`%q is not a plain path inside the plugin folder: write it like "alerts/high_load.py", without a leading /, a . or .. part, a backslash or a colon`,
			text,
		)
	}
	return nil
})

func pluginFileSchema() schema.Schema {
	return schema.Schema{
		MarkdownDescription: "A Python file in the plugin folder of InfluxDB 3 Core or Enterprise, 3.6 or later, " +
			"for triggers to run. The server must be started with `--plugin-dir`.\n\n" +
			"The server cannot show or delete files, and reports only the size of those that a trigger uses. " +
			"So creating refuses to overwrite a file in use but cannot see any other, " +
			"drift shows only as a changed size, and deleting this resource leaves the file. " +
			"An edit to a plugin of one file counts from its next run, but one within a plugin folder only after the " +
			"server restarts.\n\nImport by path. The file stays as it is until `content` is set.",
		Attributes: map[string]schema.Attribute{
			"id": attrs.Computed("The same as the path."),
			"path": attrs.Required(
				"The file's path within the plugin folder, such as `alerts/high_load.py`. Missing folders are made.",
				isPluginPath,
			),
			"content": attrs.File(
				attrs.Optional("The file's text, which the server does not check. Required, except for an imported file."),
			),
		},
	}
}

func pluginFile() crud.Kind {
	return define(crud.Spec[client, pluginFileModel]{
		Name:   "v3_plugin_file",
		Schema: pluginFileSchema,
		Key:    []string{"path"},
		Attrs: crud.Attrs{
			"path": {Replace: true},
		},
		Needs: crud.Needs{Server: atLeast(6)},
		Plan:  planPluginFile,
		Create: func(ctx context.Context, c client, m *pluginFileModel) error {
			m.ID = m.Path
			if inUse, err := c.PluginFiles(ctx, m.Path.ValueString()); err != nil {
				return err
			} else if len(inUse) > 0 || crud.Claimed(ctx, "v3_plugin_file", m.ID.ValueString(), rules.Keeps) {
				return influx.ErrTaken
			}
			return c.UploadPlugin(ctx, m.Path.ValueString(), m.Content.ValueString())
		},
		Read: func(ctx context.Context, c client, m *pluginFileModel, why crud.Reason) error {
			inUse, err := c.PluginFiles(ctx, m.ID.ValueString())
			switch {
			case len(inUse) > 0 && inUse[0].Size != int64(len(m.Content.ValueString())):
				m.Content = types.StringNull()
			case len(inUse) == 0 && why == crud.Probe && err == nil:
				return influx.ErrNotFound
			case len(inUse) == 0 && why == crud.Import && err == nil:
				report.Warn(ctx, "existence-unverified", "The plugin file may not exist",
					"No trigger uses %s, so the server does not tell whether it is there.", m.ID)
			}
			m.Path = m.ID
			return err
		},
		Update: func(ctx context.Context, c client, _ pluginFileModel, m *pluginFileModel) error {
			if m.Content.IsNull() {
				return nil
			}
			return c.UploadPlugin(ctx, m.Path.ValueString(), m.Content.ValueString())
		},
		Delete: func(ctx context.Context, _ client, m pluginFileModel) error {
			report.Warn(ctx, "left-in-place", "Plugin file left in place",
				"The server cannot delete files, so %s was only removed from state.", m.Path)
			return nil
		},
		Import: func(_ context.Context, _ client, text string) (string, error) {
			return text, report.Malformed(isPluginPath(text))
		},
		List: func(ctx context.Context, c client, l *crud.Listing[pluginFileModel]) error {
			files, err := c.PluginFiles(ctx, l.Filter("path"))
			for _, file := range files {
				item := l.Add(file.Path)
				item.Model.ID, item.Model.Path = types.StringValue(file.Path), types.StringValue(file.Path)
				if strings.HasPrefix(file.Path, ownFolder) {
					item.Skip = downsampling.PartOfOne
				}
			}
			return err
		},
		GenerateConfig: crud.Noting[client, pluginFileModel](
			"has no `content` in the code, as the server never shows it; a new server needs it",
		),
		Lookup: lookup.Spec{
			Plural: "v3_plugin_files", Required: []string{"path"}, Omit: []string{"content"},
			One: "Finds a plugin file of InfluxDB 3 Core or Enterprise. The server knows only of those that a trigger uses.",
			All: "Lists the plugin files that the triggers of InfluxDB 3 Core or Enterprise use. The server lists no others.",
		},
	})
}

func planPluginFile(ctx context.Context, c client, change *crud.Change[pluginFileModel]) error {
	isNew, plan := change.Creating || change.Replacing(), change.Plan
	switch {
	case isNew && change.Config.Content.IsNull():
		return report.Invalid("content", "is missing: give the file's text, or import a file that is on the server already")
	case isNew && strings.HasPrefix(plan.Path.ValueString()+"/", ".venv/"):
		return report.Invalid(
			"path",
			"lies in .venv, the server's Python environment, without which it cannot start: choose another folder",
		)
	case isNew || !plan.Content.IsNull() && !plan.Content.Equal(change.Prior.Content):
		warnOfLoadedFolder(ctx, c, change)
	}
	return nil
}
