package testserver

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/testserver/fake3"
)

const (
	// Enterprise makes InfluxDB3 the fake's Enterprise mode, since the real edition needs a licence.
	Enterprise Option = "enterprise"
	// PluginUploads skips the test on a Core before 3.6, which takes none. Tests of triggers use PutPlugin instead.
	PluginUploads Option = "plugin uploads"
	// NoEngine starts InfluxDB3 without a plugin folder.
	NoEngine Option = "no engine"
	// Cluster is Enterprise with the nodes "ingester", "querier" and "worker". All run plugins, and the last two queries.
	Cluster Option = "cluster"

	fakeOption = "fake "
	// fakeVersionVariable gives another version to the fake of every test that names none.
	fakeVersionVariable = "FAKE_INFLUXDB3"
)

// LongHistory are the flags with which Core answers for all that it keeps, so that no plan warns of its reach.
func LongHistory() []Option {
	return []Option{"--query-file-limit=600000", "--gen1-lookback-duration=10y"}
}

// Fake makes InfluxDB3 the fake of a version, such as "3.12.0", even where there is a real server.
func Fake(version string) Option { return Option(fakeOption + version) }

// fakeFor also tells whether only a fake has what the options ask for. It shows the flags among them.
func fakeFor(options []Option, pluginDir string) (fake *fake3.Server, needed bool) {
	version, flags := cmp.Or(os.Getenv(fakeVersionVariable), "3.6.0"), map[string]string{}
	for _, option := range options {
		if named, isVersion := strings.CutPrefix(string(option), fakeOption); isVersion {
			version, needed = named, true
		}
		if flag, isFlag := strings.CutPrefix(string(option), "--"); isFlag {
			name, value, _ := strings.Cut(flag, "=")
			flags[name] = cmp.Or(value, "true")
		}
	}
	enterprise := slices.Contains(options, Enterprise) || slices.Contains(options, Cluster)
	fake = fake3.New(version, enterprise, pluginDir)
	fake.Flags = flags
	if slices.Contains(options, Cluster) {
		fake.Nodes = map[string][]string{
			"ingester": {"ingest", "process"},
			"querier":  {"query", "process"},
			"worker":   {"query", "process"},
		}
	}
	return fake, needed || enterprise
}

// InfluxDB3 starts InfluxDB 3 Core with its operator token, unless it is NotSetUp. It is the real server if influxdb3
// is on PATH, and otherwise the fake, which has no Process. Core holds at most five databases.
func InfluxDB3(t testing.TB, options ...Option) *Server {
	t.Helper()
	s := &Server{T: t}
	if !slices.Contains(options, NoEngine) {
		s.PluginDir = plainTempDir(t)
	}
	fake, needsFake := fakeFor(options, s.PluginDir)
	if program, err := exec.LookPath("influxdb3"); err == nil && !needsFake {
		s.startInfluxDB3(program, options)
	} else {
		s.URL = serve(t, fake)
	}
	if slices.Contains(options, NotSetUp) {
		return s
	}
	s = s.Bootstrap3()
	if slices.Contains(options, PluginUploads) && !s.TakesPluginUploads() {
		t.Skip("InfluxDB 3 takes plugin uploads from 3.6 on")
	}
	return s
}

// plainTempDir is not named after the test, as t.TempDir is. Core hands the path of its plugin folder to bash
// unquoted, and exits if that holds a character such as a parenthesis.
func plainTempDir(t testing.TB) string {
	folder, err := os.MkdirTemp("", "plugins")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = os.RemoveAll(folder) })
	return folder
}

func (s *Server) startInfluxDB3(program string, options []Option) {
	address := FreeAddress(s.T)
	s.DataDir = s.T.TempDir()
	arguments := []string{"serve", "--node-id", "test", "--http-bind", address, "--object-store", "file", "--data-dir", s.DataDir}
	if s.PluginDir != "" {
		arguments = append(arguments, "--plugin-dir", s.PluginDir)
	}
	for _, option := range options {
		if strings.HasPrefix(string(option), "--") {
			arguments = append(arguments, string(option))
		}
	}
	s.URL = "http://" + address
	s.Process = NewProcess(s.T, s.URL+"/health", program, arguments, []string{
		"INFLUXDB3_TELEMETRY_DISABLE_UPLOAD=true",
		// Writes return sooner, and snapshots still come every ten minutes.
		"INFLUXDB3_WAL_FLUSH_INTERVAL=50ms",
		"INFLUXDB3_WAL_SNAPSHOT_SIZE=12000",
	})
	s.Start()
}

func serve(t testing.TB, fake http.Handler) (address string) {
	server := httptest.NewServer(fake)
	t.Cleanup(server.Close)
	return server.URL
}

// Bootstrap3 makes the operator token of InfluxDB 3, and returns the server as asked with it.
func (s *Server) Bootstrap3() *Server {
	s.T.Helper()
	return s.As(s.Call(http.MethodPost, "/api/v3/configure/token/admin", nil).Get("token").Str)
}

// TakesPluginUploads tells whether InfluxDB 3 is at 3.6 or later.
func (s *Server) TakesPluginUploads() bool {
	s.T.Helper()
	var minor int
	if _, err := fmt.Sscanf(s.Get("/ping").Get("version").Str, "3.%d", &minor); err != nil {
		s.T.Fatalf("reading the server's version: %v", err)
	}
	return minor >= 6
}

// PutPlugin writes a file straight into the plugin folder of InfluxDB 3, which works on every version.
func (s *Server) PutPlugin(path, content string) {
	s.T.Helper()
	file := filepath.Join(s.PluginDir, path)
	if err := errors.Join(os.MkdirAll(filepath.Dir(file), 0o700), os.WriteFile(file, []byte(content), 0o600)); err != nil {
		s.T.Fatal(err)
	}
}

// AppendToPlugin edits a file in the plugin folder of InfluxDB 3.
func (s *Server) AppendToPlugin(path, text string) {
	s.T.Helper()
	content, err := os.ReadFile(filepath.Join(s.PluginDir, path))
	if err != nil {
		s.T.Fatal(err)
	}
	s.PutPlugin(path, string(content)+text)
}

// Configure3 calls a route of InfluxDB 3 under /api/v3/configure/.
func (s *Server) Configure3(method, route string, body any) gjson.Result {
	s.T.Helper()
	return s.Call(method, "/api/v3/configure/"+route, body)
}

// SQL returns the rows of a query on InfluxDB 3. The values are bound to $a, $b and so on.
func (s *Server) SQL(database, query string, values ...string) gjson.Result {
	s.T.Helper()
	parameters := Object{}
	for i, value := range values {
		parameters[string(rune('a'+i))] = value
	}
	return s.Call(http.MethodPost, "/api/v3/query_sql", Object{"db": database, "q": query, "format": "json", "params": parameters})
}

// Write3 stores line protocol in InfluxDB 3, with times in seconds. It makes the database and the table if need be.
func (s *Server) Write3(database, lines string) {
	s.T.Helper()
	s.Call(http.MethodPost, "/api/v3/write_lp?precision=second&db="+url.QueryEscape(database), lines)
}

// CountRows counts the points in a table of InfluxDB 3.
func (s *Server) CountRows(database, table string) int {
	s.T.Helper()
	return int(s.SQL(database, `SELECT count(*) AS n FROM "`+strings.ReplaceAll(table, `"`, `""`)+`"`).Get("0.n").Int())
}
