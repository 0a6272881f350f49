package influxv3

import (
	"context"
	"encoding/json"
	"net/http"
	"slices"
	"strings"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx"
)

// PluginFile is all that the server tells of a file, and only while a trigger uses it.
type PluginFile struct {
	// Path is relative to the plugin folder.
	Path string
	Size int64
}

type pluginRow struct {
	Trigger  string `json:"plugin_name"`
	FileName string `json:"file_name"`
	FullPath string `json:"file_path"`
	Size     int64  `json:"size_bytes"`
}

// PluginFiles lists the file in use at that path, or all in use if it is empty.
func (c *Client) PluginFiles(ctx context.Context, path string) ([]PluginFile, error) {
	sql, parameters := "SELECT * FROM system.plugin_files", map[string]string{}
	if path != "" {
		sql, parameters["a"] = sql+" WHERE ends_with(file_path, $a)", path
	}
	rows, err := query[pluginRow](ctx, c, InternalDatabase, sql, parameters)
	if err != nil || len(rows) == 0 {
		return nil, err
	}
	folder, err := c.pluginFolder(ctx, rows)
	var files []PluginFile
	for _, row := range rows {
		if relative, inside := strings.CutPrefix(row.FullPath, folder); folder != "" && inside && (path == "" || relative == path) {
			files = append(files, PluginFile{relative, row.Size})
		}
	}
	slices.SortFunc(files, func(a, b PluginFile) int { return strings.Compare(a.Path, b.Path) })
	return slices.Compact(files), err
}

// pluginFolder works the folder out from a file's full path and the relative one in its trigger. It is empty if none
// of the triggers is in a live database.
func (c *Client) pluginFolder(ctx context.Context, rows []pluginRow) (string, error) {
	if known := c.pluginDir.Load(); known != nil {
		return *known, nil
	}
	triggers, err := c.AllTriggers(ctx)
	shortest := ""
	for _, trigger := range triggers {
		// Databases can share a trigger's name, so a.py may be held against sub/a.py. That only ever gives a longer folder.
		if folder := folderOf(trigger, rows); folder != "" && (shortest == "" || len(folder) < len(shortest)) {
			shortest = folder
		}
	}
	if shortest != "" {
		c.pluginDir.Store(&shortest)
	}
	return shortest, err
}

func folderOf(trigger Trigger, rows []pluginRow) (shortest string) {
	for _, row := range rows {
		if row.Trigger != trigger.Name {
			continue
		}
		for _, relative := range []string{trigger.PluginFile, strings.TrimSuffix(trigger.PluginFile, "/") + "/" + row.FileName} {
			if folder, fits := strings.CutSuffix(row.FullPath, "/"+relative); fits && (shortest == "" || len(folder) < len(shortest)) {
				shortest = folder + "/"
			}
		}
	}
	return shortest
}

// UploadPlugin writes a file, over any that is there.
func (c *Client) UploadPlugin(ctx context.Context, path, content string) error {
	body := map[string]string{"plugin_name": path, "content": content}
	return c.send(ctx, influx.Request{Method: http.MethodPost, Path: "/api/v3/plugins/files", JSON: body, Repeatable: true})
}

// RequestSizeFor is that of a request which has a file's text, with room for what goes with it.
func RequestSizeFor(content string) int64 {
	const room = 1024
	encoded, _ := json.Marshal(content) // A string always encodes.
	return int64(len(encoded)) + room
}

// IsRelativePath tells whether a path stays inside the plugin folder. Before 3.8.2 the server does not check.
func IsRelativePath(path string) bool {
	for segment := range strings.SplitSeq(path, "/") {
		if segment == "" || segment == "." || segment == ".." || strings.ContainsAny(segment, "\\:\x00") {
			return false
		}
	}
	return true
}
