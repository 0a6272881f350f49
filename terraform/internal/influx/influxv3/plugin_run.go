package influxv3

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx"
)

// Plugin is a file that the provider brings itself.
type Plugin struct{ Path, Source string }

// PluginIsIntact goes by the size, which is all that the server tells, and only of a file that a trigger uses.
func (c *Client) PluginIsIntact(ctx context.Context, p Plugin) (bool, error) {
	const sql = "SELECT * FROM system.plugin_files WHERE ends_with(file_path, $a)"
	rows, err := query[pluginRow](ctx, c, InternalDatabase, sql, map[string]string{"a": p.Path})
	return len(rows) > 0 && rows[0].Size == int64(len(p.Source)), err
}

// ProvidePlugin leaves a file in use alone, since a trigger could read it half written.
func (c *Client) ProvidePlugin(ctx context.Context, p Plugin) error {
	defer c.turns.Take("plugin " + p.Path)()
	if intact, err := c.PluginIsIntact(ctx, p); err != nil || intact {
		return err
	}
	return c.UploadPlugin(ctx, p.Path, p.Source)
}

// RunPlugin runs a scheduled plugin at once, and returns by database the lines that it would write. The plugin logs its
// result as JSON after the prefix.
func (c *Client) RunPlugin(ctx context.Context, p Plugin, database string, arguments map[string]string, prefix string, result any) (map[string][]string, error) {
	// An upload of the same file would empty it for a moment.
	defer c.turns.Take("plugin " + p.Path)()
	body := map[string]any{"filename": p.Path, "database": database, "input_arguments": arguments}
	reply, err := c.do(ctx, influx.Request{Method: http.MethodPost, Path: "/api/v3/plugin_test/schedule", JSON: body, Repeatable: true})
	if err != nil {
		return nil, err
	}
	var run struct {
		Log    []string            `json:"log_lines"`
		Writes map[string][]string `json:"database_writes"`
	}
	if err := reply.Decode(&run); err != nil {
		return nil, err
	}
	for _, line := range run.Log {
		if _, text, found := strings.Cut(line, prefix); found {
			return run.Writes, json.Unmarshal([]byte(text), result)
		}
	}
	return nil, fmt.Errorf("the plugin %q gave no result, so it may have been edited: delete it from the server's plugin folder", p.Path)
}

// IsMissingPlugin recognises the server's ways of saying that a file is not in its plugin folder.
func IsMissingPlugin(err error) bool {
	// Before 3.6 the server passes on the system's own error.
	return err != nil && (strings.Contains(err.Error(), "Plugin not found") || strings.Contains(err.Error(), "(os error 2)") || strings.Contains(err.Error(), "canonicalize plugin path"))
}

// InstallPackages learns nothing of the outcome: the server discards the installer's output and status.
func (c *Client) InstallPackages(ctx context.Context, requirements []string) error {
	return c.send(ctx, influx.Request{Method: http.MethodPost, Path: configure + "plugin_environment/install_packages", JSON: map[string]any{"packages": requirements}, Repeatable: true})
}
