package influxv3

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx"
)

// Plugin is a file that the provider brings itself.
type Plugin struct{ Path, Source string }

// PluginHasItsSize is all that the server itself tells of a file's content, and only while a trigger uses it.
func (c *Client) PluginHasItsSize(ctx context.Context, p Plugin) (bool, error) {
	const sql = "SELECT * FROM system.plugin_files WHERE ends_with(file_path, $a)"
	rows, err := query[pluginRow](ctx, c, InternalDatabase, sql, map[string]string{"a": p.Path})
	return len(rows) > 0 && rows[0].Size == int64(len(p.Source)), err
}

// ProvidePlugin leaves an intact file alone, since a trigger could read it half written. Intact may be nil for a file
// that no trigger uses.
func (c *Client) ProvidePlugin(ctx context.Context, p Plugin, intact func() (bool, error)) error {
	defer c.turns.Take("plugin " + p.Path)()
	if intact != nil {
		if is, err := intact(); err != nil || is {
			return err
		}
	}
	return c.UploadPlugin(ctx, p.Path, p.Source)
}

// ErrNoResult tells that a plugin of the provider's has ended without its answer, as after an edit by hand.
var ErrNoResult = errors.New("gave no result")

// RunPlugin runs a scheduled plugin at once, and returns by database the lines that it would write. The plugin logs its
// result as JSON after the prefix.
func (c *Client) RunPlugin(
	ctx context.Context, p Plugin, database string, arguments map[string]string, prefix string, result any,
) (map[string][]string, error) {
	// An upload of the same file would empty it for a moment.
	defer c.turns.Take("plugin " + p.Path)()
	reply, err := c.do(ctx, influx.Request{
		Method:     http.MethodPost,
		Path:       "/api/v3/plugin_test/schedule",
		JSON:       map[string]any{"filename": p.Path, "database": database, "input_arguments": arguments},
		Repeatable: true,
	})
	if err != nil {
		return nil, err
	}
	var run struct {
		Log    []string            `json:"log_lines"`
		Writes map[string][]string `json:"database_writes"`
		// Errors has what the plugin raised, under status 200, and also what a write of its lines would meet.
		Errors []string `json:"errors"`
	}
	if err := reply.Decode(&run); err != nil {
		return nil, err
	}
	for _, line := range run.Log {
		if _, text, found := strings.Cut(line, prefix); found {
			return run.Writes, json.Unmarshal([]byte(text), result)
		}
	}
	if len(run.Errors) > 0 {
		return nil, fmt.Errorf("the plugin %q %w: %s", p.Path, ErrNoResult, WithRemedy(strings.Join(run.Errors, "; ")))
	}
	return nil, fmt.Errorf("the plugin %q %w, so it may have been edited: delete it from the server's plugin folder",
		p.Path, ErrNoResult)
}

// LockPackages keeps this client from installing packages, or from looking at them while it does.
func (c *Client) LockPackages() (unlock func()) { return c.turns.Take("packages") }

// InstallPackages learns nothing of the outcome: the server discards the installer's output and status.
func (c *Client) InstallPackages(ctx context.Context, requirements []string) error {
	return c.send(ctx, influx.Request{
		Method:     http.MethodPost,
		Path:       configure + "plugin_environment/install_packages",
		JSON:       map[string]any{"packages": requirements},
		Repeatable: true,
	})
}
