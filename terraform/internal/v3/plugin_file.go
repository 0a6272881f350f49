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
		MarkdownDescription: "A Python file in the plugin folder of InfluxDB 3 Core or Enterprise, 3.6 or later, for " +
			"triggers to run. The server must be started with `--plugin-dir`.\n\n" +
			"An edit to a plugin of one file takes effect at its next run. The server cannot delete files, so " +
			"deleting this resource leaves the file.\n\nImport by path. The file stays as it is until " +
			"`content` is set.",
		Attributes: map[string]schema.Attribute{
			"id": attrs.Computed("The same as the path."),
			"path": attrs.Required(
				"The file's path within the plugin folder, such as `alerts/high_load.py`. Missing folders are made.",
				isPluginPath,
			),
			"content": attrs.File(
				attrs.Optional("The file's text. Required, except for an imported file."),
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
		Needs:  crud.Needs{Server: atLeast(uploadsSince), ToCreate: takesUploads},
		Links:  crud.Links[client, pluginFileModel]{TakesOver: isReleased, Precheck: precheckPluginFile},
		Plan:   planPluginFile,
		Create: createPluginFile,
		Read:   readPluginFile,
		Update: updatePluginFile,
		Delete: releasePluginFile,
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

// createPluginFile writes over a file only if a deleted resource has left it, or if that changes nothing.
func createPluginFile(ctx context.Context, c client, m *pluginFileModel) error {
	m.ID = m.Path
	file, content := m.Path.ValueString(), m.Content.ValueString()
	if crud.Claimed(ctx, "v3_plugin_file", file, rules.Keeps) {
		return influx.ErrTaken
	}
	users, err := usersOf(ctx, c, file)
	if err != nil {
		return err
	}
	found, err := m.inspection(users).judge(ctx, c)
	if err != nil {
		return err
	}
	if found.isAnothers() && (found.Digest != digestOf(content) || len(users) > 0) {
		return influx.ErrTaken
	}
	if err := refuseBrokenContent(found, users); err != nil {
		return err
	}
	if err := c.UploadPlugin(ctx, file, content); err != nil || found.Released == "" {
		return err
	}
	return c.UploadPlugin(ctx, releaseOf(file), "")
}

func readPluginFile(ctx context.Context, c client, m *pluginFileModel, why crud.Reason) error {
	m.Path = m.ID
	found, err := inspection{Path: m.ID.ValueString()}.read(ctx, c)
	switch {
	case err != nil:
		return err
	case !found.Seen:
		return readPluginSize(ctx, c, m, why)
	case found.Digest == "":
		return influx.ErrNotFound
	case found.Digest != digestOf(m.Content.ValueString()):
		m.Content = types.StringNull()
	}
	return nil
}

// readPluginSize is for a server without the inspector, which tells only the size of a file that a trigger uses.
func readPluginSize(ctx context.Context, c client, m *pluginFileModel, why crud.Reason) error {
	inUse, err := c.PluginFiles(ctx, m.ID.ValueString())
	switch {
	case err != nil:
	case len(inUse) > 0 && inUse[0].Size != int64(len(m.Content.ValueString())):
		m.Content = types.StringNull()
	case len(inUse) == 0 && why == crud.Probe:
		return influx.ErrNotFound
	case len(inUse) == 0 && why == crud.Import:
		report.Warn(ctx, "existence-unverified", "The plugin file may not exist",
			"No trigger uses %s, so the server does not tell whether it is there.", m.ID)
	}
	return err
}

func updatePluginFile(ctx context.Context, c client, _ pluginFileModel, m *pluginFileModel) error {
	if m.Content.IsNull() {
		return nil
	}
	users, err := usersOf(ctx, c, m.Path.ValueString())
	if err != nil {
		return err
	}
	found, err := m.inspection(users).judge(ctx, c)
	if err != nil {
		return err
	}
	if err := refuseBrokenContent(found, users); err != nil {
		return err
	}
	return c.UploadPlugin(ctx, m.Path.ValueString(), m.Content.ValueString())
}

// releasePluginFile leaves the file, with a note that lets a later resource write over this text of it.
func releasePluginFile(ctx context.Context, c client, m pluginFileModel) error {
	report.Warn(ctx, "left-in-place", "Plugin file left in place",
		"The server cannot delete files, so %s was only removed from state. The file does nothing unless a trigger "+
			"uses it, and you can delete it from the server's plugin folder.", m.Path)
	if m.Content.IsNull() {
		return nil
	}
	err := c.UploadPlugin(ctx, releaseOf(m.Path.ValueString()), digestOf(m.Content.ValueString()))
	if isNotOffered(err) || influxv3.CannotWrite(err) {
		return nil
	}
	return err
}
