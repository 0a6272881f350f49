package fake3

import (
	"encoding/json"
	"net/http"
	"os"
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"
)

func (s *Server) packageFile(name string) string {
	return filepath.Join(s.pluginDir, ".venv", filepath.Base(name))
}

// installPackages has an index with every package, in the version that is pinned or else in 1.0. Like the real server,
// it says nothing of a failure.
func (s *Server) installPackages(r request) reply {
	for _, requirement := range r.json().required("packages").Array() {
		name, version, pinned := strings.Cut(requirement.Str, "==")
		if !pinned {
			version = "1.0"
		}
		_ = os.MkdirAll(filepath.Dir(s.packageFile(name)), 0o700)
		_ = os.WriteFile(s.packageFile(name), []byte(version), 0o600)
	}
	return done
}

// runPlugin runs no Python. It answers as the provider's own plugins do, the one for downsampling as if
// it found no points.
func (s *Server) runPlugin(r request) reply {
	body := r.json()
	if s.pluginDir == "" {
		refuse(http.StatusInternalServerError, "Plugin error: Node not configured with plugin directory")
	}
	if _, err := os.Stat(filepath.Join(s.pluginDir, body.text("filename"))); err != nil {
		refuse(http.StatusInternalServerError, "Plugin error: reading plugin file: Plugin not found: %s", body.text("filename"))
	}
	line := "Downsampling of " + present(s.database(body.text("database"))).name + `: {"failures": []}`
	if names := body.Get("input_arguments.names"); names.Exists() {
		found := object{}
		for _, name := range gjson.Parse(names.Str).Array() {
			if version, err := os.ReadFile(s.packageFile(name.Str)); err == nil {
				found[name.Str] = object{"version": string(version)}
			}
		}
		text, _ := json.Marshal(found)
		line = "Packages: " + string(text)
	}
	if job := gjson.Parse(body.Get("input_arguments.job").Str); job.Get("release").Exists() {
		text, _ := json.Marshal(s.inspect(job, body.Get("input_arguments").Map()))
		line = "File: " + string(text)
	}
	return reply{http.StatusOK, object{"log_lines": []string{"INFO: " + line}, "database_writes": object{}, "errors": []string{}}}
}
