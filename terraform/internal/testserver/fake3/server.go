// Package fake3 imitates the management API of InfluxDB 3 Core 3.6, for machines without the real server. A test holds
// it to recorded exchanges. Its Enterprise mode follows the API specification alone.
package fake3

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync"
)

// Server is an http.Handler that starts without any token or database.
type Server struct {
	version    string
	enterprise bool
	pluginDir  string

	mutex      sync.Mutex
	routes     map[string]func(request) reply
	databases  []*database
	tokens     []*token
	tokensMade int
	engine     engine
}

// New keeps plugin files in pluginDir. The version only changes what the ping says.
func New(version string, enterprise bool, pluginDir string) *Server {
	s := &Server{version: version, enterprise: enterprise, pluginDir: pluginDir, databases: []*database{{name: internalDatabase}}}
	s.engine = engine{paths: map[string]*trigger{}, modules: map[string]string{}}
	s.routes = map[string]func(request) reply{
		"GET /ping":              s.ping,
		"GET /health":            func(request) reply { return reply{http.StatusOK, "OK"} },
		"POST /api/v3/query_sql": s.query,
		"POST /api/v3/write_lp":  s.write,

		"GET /api/v3/configure/database":                     s.listDatabases,
		"POST /api/v3/configure/database":                    s.createDatabase,
		"PUT /api/v3/configure/database":                     s.updateDatabase,
		"DELETE /api/v3/configure/database":                  s.deleteDatabase,
		"POST /api/v3/configure/database/retention_period":   s.setDatabaseRetention,
		"DELETE /api/v3/configure/database/retention_period": s.setDatabaseRetention,
		"POST /api/v3/configure/table":                       s.createTable,
		"DELETE /api/v3/configure/table":                     s.deleteTable,

		"POST /api/v3/configure/last_cache":       s.createLastCache,
		"DELETE /api/v3/configure/last_cache":     s.deleteLastCache,
		"POST /api/v3/configure/distinct_cache":   s.createDistinctCache,
		"DELETE /api/v3/configure/distinct_cache": s.deleteDistinctCache,

		"POST /api/v3/plugin_test/schedule":                          s.runPlugin,
		"POST /api/v3/configure/plugin_environment/install_packages": s.installPackages,
		"POST /api/v3/plugins/files":                                 s.uploadPlugin,
		"POST /api/v3/configure/processing_engine_trigger":           s.createTrigger,
		"DELETE /api/v3/configure/processing_engine_trigger":         s.deleteTrigger,
		"POST /api/v3/configure/processing_engine_trigger/enable":    s.switchTrigger,
		"POST /api/v3/configure/processing_engine_trigger/disable":   s.switchTrigger,

		"POST " + bootstrapPath:                         s.bootstrap,
		"POST /api/v3/configure/token/admin/regenerate": s.regenerate,
		"POST /api/v3/configure/token/named_admin":      s.createAdminToken,
		"DELETE /api/v3/configure/token":                s.deleteToken,
	}
	if enterprise {
		s.routes["POST /api/v3/enterprise/configure/token"] = s.createResourceToken
		s.routes["POST /api/v3/enterprise/configure/table/retention_period"] = s.setTableRetention
		s.routes["DELETE /api/v3/enterprise/configure/table/retention_period"] = s.setTableRetention
	}
	return s
}

type object = map[string]any

// reply has a body of plain text if that is a string, and of JSON otherwise.
type reply struct {
	status int
	body   any
}

var (
	done      = reply{http.StatusOK, ""}
	noContent = reply{http.StatusNoContent, ""}
	missing   = reply{http.StatusNotFound, "the requested resource was not found"}
	duplicate = reply{http.StatusConflict, "attempted to create a resource that already exists"}
)

// refuse ends the request from any depth; answer recovers the reply.
func refuse(status int, format string, arguments ...any) {
	panic(reply{status, fmt.Sprintf(format, arguments...)})
}

func refuseInJSON(status int, format string, arguments ...any) {
	panic(reply{status, object{"error": fmt.Sprintf(format, arguments...)}})
}

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	s.mutex.Lock()
	defer s.mutex.Unlock()
	answer := s.answer(request{r, string(body)})
	if r.URL.Path == "/ping" && answer.status == http.StatusOK {
		w.Header().Set("X-Influxdb-Version", s.version)
		w.Header().Set("X-Influxdb-Build", map[bool]string{false: "Core", true: "Enterprise"}[s.enterprise])
	}
	w.WriteHeader(answer.status)
	if text, plain := answer.body.(string); plain {
		_, _ = io.WriteString(w, text)
	} else {
		_ = json.NewEncoder(w).Encode(answer.body)
	}
}

func (s *Server) answer(r request) (answer reply) {
	defer func() {
		switch refusal := recover().(type) {
		case nil:
		case reply:
			answer = refusal
		default:
			panic(refusal)
		}
	}()
	if r.URL.Path != bootstrapPath {
		_, secret, _ := strings.Cut(r.Header.Get("Authorization"), " ")
		s.authorize(secret, r)
	}
	if strings.HasPrefix(r.URL.Path, enginePath) {
		return s.serveRequest(r)
	}
	if route := s.routes[r.Method+" "+r.URL.Path]; route != nil {
		stalled := s.engine.crashed && r.Method != http.MethodGet && strings.Contains(r.URL.Path, "/configure/")
		if answer = route(r); stalled && answer.status < http.StatusMultipleChoices {
			return reply{http.StatusInternalServerError, "channel closed"}
		}
		return answer
	}
	return reply{http.StatusNotFound, "not found"}
}

func (s *Server) ping(request) reply {
	return reply{http.StatusOK, object{"version": s.version, "revision": "fake", "process_id": "fake"}}
}

// find returns nil if nothing matches.
func find[T any](items []*T, matches func(*T) bool) *T {
	for _, item := range items {
		if matches(item) {
			return item
		}
	}
	return nil
}

// present answers 404 for nil.
func present[T any](item *T) *T {
	if item == nil {
		panic(missing)
	}
	return item
}
