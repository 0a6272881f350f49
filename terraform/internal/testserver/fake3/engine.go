package fake3

import (
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"
)

const enginePath = "/api/v3/engine/"

// engine starts and stops triggers with the faults of its version. It runs no Python: a run succeeds if the plugin
// defines the function and raises nothing, a request is answered with the first text that it returns, and schedules
// never come.
type engine struct {
	paths map[string]*trigger
	// modules holds the code of each folder that has run, by its last name.
	modules map[string]string
	log     []object
	// stopsByPath is false before 3.10, which stops whatever serves the path that is spelled like a trigger's name.
	stopsByPath bool
	// crashed is set by an interval under a millisecond.
	crashed bool
}

func (t *trigger) setting(path string) gjson.Result { return gjson.Get(t.specification, path) }

func (e *engine) start(t *trigger) {
	if t.running = !e.crashed; e.crashed {
		return
	}
	if path := t.setting("request_path.path"); path.Exists() {
		e.paths[path.Str] = t
	}
	every := t.setting("every.duration")
	e.crashed = every.Exists() && every.Get("secs").Int() == 0 && every.Get("nanos").Int() < int64(time.Millisecond)
}

func (e *engine) stop(t *trigger) {
	t.running = false
	switch path := t.setting("request_path.path"); {
	case path.Exists() && e.stopsByPath:
		delete(e.paths, path.Str)
	case path.Exists():
		delete(e.paths, t.name)
	}
}

// run logs as the server does. An idle run is that of a table's trigger for a write to another, and raises nothing.
func (s *Server) run(t *trigger, function string, idle bool) (code string, ok bool) {
	const mostLines = 10_000
	note := func(level, text string) {
		at := time.Now().UTC().Format("2006-01-02T15:04:05.000000000")
		s.engine.log = append(s.engine.log, object{"event_time": at, "trigger_name": t.name, "log_level": level, "log_text": text})
		s.engine.log = s.engine.log[max(0, len(s.engine.log)-mostLines):]
	}
	kind, failed := "request", "error running request plugin: "
	if function == "process_writes" {
		kind, failed = "wal", "error executing against batch "
	}
	if kind == "wal" && s.since(9) {
		failed = "error executing wal plugin: "
	}
	note("INFO", "starting execution of "+kind+" plugin.")
	path := filepath.Join(s.pluginDir, t.plugin)
	content, _ := os.ReadFile(path) // A folder has none.
	code = string(content)
	if entry, err := os.ReadFile(filepath.Join(path, "__init__.py")); err == nil {
		if s.engine.modules[filepath.Base(path)] == "" {
			s.engine.modules[filepath.Base(path)] = string(entry)
		}
		code = s.engine.modules[filepath.Base(path)]
	}
	_, failure, fails := strings.Cut(code, "raise ")
	if !strings.Contains(code, "def "+function+"(") {
		failure, fails, idle = "the "+function+" function is not present in the plugin", true, false
	}
	switch {
	case !fails || idle:
		note("INFO", "finished execution in 0s")
		return code, true
	case kind == "request" || t.errorBehavior == "log":
		note("ERROR", failed+failure)
	case t.errorBehavior == "retry":
		// The server would go on for ever.
		note("INFO", "starting execution of wal plugin.")
	default:
		t.running, t.disabled = false, s.since(11)
	}
	return code, false
}

// wrote runs the triggers of a write to some tables. One whose table is missing dies, unless its runs may overlap.
func (s *Server) wrote(d *database, tables []string) {
	for _, t := range d.triggers {
		table := t.setting("single_table_wal_write.table_name")
		switch {
		case !t.running:
		case table.Exists() && d.table(table.Str) == nil:
			t.running = t.async
		case table.Exists() || t.specification == `"all_tables_wal_write"`:
			s.run(t, "process_writes", table.Exists() && !slices.Contains(tables, table.Str))
		}
	}
}

var returnedText = regexp.MustCompile(`return "(.*)"`)

func (s *Server) serveRequest(r request) reply {
	t := s.engine.paths[strings.TrimPrefix(r.URL.EscapedPath(), enginePath)]
	if t == nil {
		return reply{http.StatusNotFound, `{error: "not found"}`}
	}
	code, ok := s.run(t, "process_request", false)
	if text := returnedText.FindStringSubmatch(code); ok && text != nil {
		return reply{http.StatusOK, text[1]}
	}
	return reply{http.StatusInternalServerError, object{"error": "the plugin failed"}}
}
