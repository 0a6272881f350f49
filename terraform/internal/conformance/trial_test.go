package conformance

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/acctest"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/testserver"
)

// trial is one object of a sweep, with a name of its own and whatever it needs.
type trial struct {
	rig
	t         *testing.T
	sweep     *sweep
	unfaulted *acctest.Direct
	name      string
	config    values
	needed    map[string]acctest.Result
}

func (s *sweep) newTrial(t *testing.T) *trial {
	server := s.servers(t)
	c := &trial{
		rig: newRig(t, server, s.settings), unfaulted: acctest.Connect(t, server.For(t), s.settings),
		t: t, sweep: s, name: unique(), needed: map[string]acctest.Result{},
	}
	c.config = acctest.With(c.parse(s.config), c.parse(s.more))
	return c
}

// restart is a new run of the provider, which remembers nothing.
func (c *trial) restart(fault testserver.Fault) {
	c.rig = newRig(c.t, c.Server, c.sweep.settings)
	c.proxy.Inject(fault)
}

func (c *trial) expand(template, name string) string {
	return os.Expand(template, func(variable string) string {
		kind, attribute, isReference := strings.Cut(variable, ".")
		if !isReference {
			return map[string]string{"name": name, "org": c.OrgID, "secret": secretValue}[variable]
		}
		if _, made := c.needed[kind]; !made {
			c.needed[kind] = c.unfaulted.Create(cmp.Or(samples[kind].kind, kind), c.parseAs(samples[kind].config, unique())).OK(c.t)
		}
		return c.needed[kind].Get(attribute).String()
	})
}

func (c *trial) parse(template string) values { return c.parseAs(template, c.name) }

func (c *trial) parseAs(template, name string) (config values) {
	require.NoError(c.t, json.Unmarshal([]byte("{"+c.expand(template, name)+"}"), &config))
	return config
}

func (c *trial) create() acctest.Result {
	made := c.provider.Create(c.sweep.kind, c.config)
	if made.Err != nil {
		assertNoSecret(c.t, made.Err.Error(), c.Token, c.Password, secretValue)
	}
	assertNoSecret(c.t, made.Warnings+made.ID(), c.Token, c.Password, secretValue)
	return made
}

// forced takes the data guard out of the way, so that the deletion itself meets the fault.
func (c *trial) forced(state values) values {
	if _, guarded := state["force_destroy"]; guarded {
		return acctest.With(state, values{"force_destroy": true})
	}
	return state
}

func (c *trial) marks() int {
	return strings.Count(c.sweep.listed(c), c.expand(cmp.Or(c.sweep.mark, "${name}"), c.name))
}

// objects asks the server how many there are. A part of one counts as -1.
func (c *trial) objects() int {
	marks := c.marks()
	if marks%c.sweep.marksEach != 0 {
		return -1
	}
	return marks / c.sweep.marksEach
}

// assertWhole checks that the server holds one object, that state names it, and that it lacks nothing.
func (c *trial) assertWhole(made acctest.Result) {
	c.t.Helper()
	require.NoError(c.t, made.Err, "after %s", c.proxy.Requests())
	assert.Equal(c.t, 1, c.objects(), "after %s", c.proxy.Requests())
	read := c.unfaulted.Read(c.sweep.kind, made.State).OK(c.t)
	require.NotNil(c.t, read.State)
	assert.False(c.t, c.unfaulted.Plan(c.sweep.kind, read.State, c.config).OK(c.t).Changes)
	if token, isToken := made.State["token"]; isToken && c.config["token"] == nil {
		assert.NotEmpty(c.t, token)
	}
}

func (c *trial) assertLeftOnlyWhatIsNamed(err error, mayLeave bool) {
	c.t.Helper()
	if c.objects() == 0 {
		return
	}
	assert.True(c.t, mayLeave, "something is left after %s: %v", c.proxy.Requests(), err)
	assert.Regexp(c.t, `is left behind|may exist|is set up`, err.Error())
}

// get lists by paths. One that answers 404 holds nothing.
func get(paths ...string) func(*trial) string {
	return func(c *trial) (text string) {
		for _, path := range paths {
			status, body := c.Send(http.MethodGet, c.expand(path, c.name), nil)
			if status != http.StatusNotFound {
				require.Equal(c.t, http.StatusOK, status, body)
				text += body
			}
		}
		return text
	}
}

func influxQL(statement string) func(*trial) string {
	return func(c *trial) string { return get("/query?q=" + url.QueryEscape(c.expand(statement, c.name)))(c) }
}

func sql(database, query string) func(*trial) string {
	return func(c *trial) string { return c.SQL(c.expand(database, c.name), query).Raw }
}

func pluginFiles(c *trial) string {
	files, err := os.ReadDir(c.PluginDir)
	require.NoError(c.t, err)
	return fmt.Sprint(files)
}

// operatorToken finds out by trying to make it, as nothing else answers without one.
func operatorToken(c *trial) string {
	status, _ := c.Send(http.MethodPost, "/api/v3/configure/token/admin", nil)
	return fmt.Sprint(status)
}

// An edition is called once for a sweep, and returns what gives each trial its server.
type edition func(t *testing.T, shared sharedServers) func(*testing.T) *testserver.Server

// sharedServers are too slow to start for each trial.
type sharedServers struct{ v1, v2 func() *testserver.Server }

func newSharedServers(t *testing.T) sharedServers {
	testserver.Tool(t, "influxd1")
	testserver.Tool(t, "influxd2")
	return sharedServers{
		v1: sync.OnceValue(func() *testserver.Server { return testserver.InfluxDB1(t) }),
		v2: sync.OnceValue(func() *testserver.Server { return testserver.InfluxDB2(t, testserver.HashedTokens) }),
	}
}

func influxDB1(_ *testing.T, shared sharedServers) func(*testing.T) *testserver.Server {
	return func(*testing.T) *testserver.Server { return shared.v1() }
}

// influxDB2 gives each sweep an organization, which keeps its listings within one page.
func influxDB2(t *testing.T, shared sharedServers) func(*testing.T) *testserver.Server {
	s := shared.v2().For(t)
	s.OrgID = s.CreateOrg(unique())
	return func(*testing.T) *testserver.Server { return s }
}

func fresh(start func(testing.TB, ...testserver.Option) *testserver.Server, options ...testserver.Option) edition {
	return func(*testing.T, sharedServers) func(*testing.T) *testserver.Server {
		return func(t *testing.T) *testserver.Server { return start(t, options...) }
	}
}
