// Package examples runs the examples whose proof needs more than a server and a stack.
package examples

import (
	"bytes"
	"encoding/json"
	"net/http"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hashicorp/go-version"
	"github.com/stretchr/testify/require"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/testserver"
)

// database is the one that the program makes.
const database = "plant"

// A pluginHost runs the trigger that a program has made.
type pluginHost interface {
	// write stores lines of line protocol, whose times are in nanoseconds.
	write(lines ...string)
	// run returns once a whole run of the plugin has followed all that happened before.
	run()
	// restart kills the server and starts it again.
	restart()
	// log has the plugin's errors.
	log() string
}

// serverAndHost uses a real Core for both if there is one that the plugin supports. Otherwise the program is
// applied on the fake, and a stand-in runs the file and the arguments that arrived there.
func serverAndHost(t *testing.T) (*testserver.Server, pluginHost) {
	server := testserver.InfluxDB3(t)
	running := version.Must(version.NewVersion(server.Get("/ping").Get("version").Str))
	if server.Process != nil && running.GreaterThanOrEqual(version.Must(version.NewVersion("3.8.2"))) {
		return server, &core{server: server}
	}
	return fakeAndStandIn(t)
}

func fakeAndStandIn(t *testing.T) (*testserver.Server, *standIn) {
	server := testserver.InfluxDB3(t, testserver.Fake("3.10.1"))
	return server, &standIn{t: t, server: server, file: filepath.Join(t.TempDir(), "database")}
}

type core struct {
	server     *testserver.Server
	earlierLog string
}

func (c *core) write(lines ...string) {
	const route = "/api/v3/write_lp?precision=nanosecond&db=" + database
	c.server.Call(http.MethodPost, route, strings.Join(lines, "\n"))
}

func (c *core) run() {
	finished := func() int64 {
		const query = "SELECT count(*) AS n FROM system.processing_engine_logs WHERE log_text LIKE $a"
		return c.server.SQL(database, query, "finished execution%").Get("0.n").Int()
	}
	// The next run to finish may have begun too early.
	before := finished()
	testserver.Await(c.server.T, "two runs of the trigger", func() bool { return finished() >= before+2 })
}

func (c *core) restart() {
	c.server.Stop()
	c.earlierLog = c.log()
	c.server.Start()
}

func (c *core) log() string { return c.earlierLog + c.server.Log() }

// standIn is testdata/stand_in.py.
type standIn struct {
	t      *testing.T
	server *testserver.Server
	file   string
	output string

	// These go to the next run.
	lines     []string
	restarted bool
	daysAhead int
}

func (s *standIn) write(lines ...string) { s.lines = append(s.lines, lines...) }
func (s *standIn) restart()              { s.restarted = true }
func (s *standIn) log() string           { return s.output }

func (s *standIn) run() {
	s.t.Helper()
	arguments := map[string]string{}
	for _, row := range s.server.SQL(database, "SELECT * FROM system.processing_engine_trigger_arguments").Array() {
		arguments[row.Get("argument_key").Str] = row.Get("argument_value").Str
	}
	plugin := s.server.SQL(database, "SELECT * FROM system.processing_engine_triggers").Get("0.plugin_filename").Str
	job, err := json.Marshal(testserver.Object{
		"file":      filepath.Join(s.server.PluginDir, plugin),
		"arguments": arguments,
		"lines":     s.lines,
		"restarted": s.restarted,
		"days":      s.daysAhead,
	})
	require.NoError(s.t, err)

	command := exec.CommandContext(s.t.Context(), testserver.Program(s.t, "python3"), "testdata/stand_in.py", s.file)
	command.Env = append(command.Environ(), "no_proxy=*")
	command.Stdin = bytes.NewReader(job)
	output, err := command.CombinedOutput()
	require.NoError(s.t, err, "%s", output)
	s.output += string(output)
	s.lines, s.restarted = nil, false
}
