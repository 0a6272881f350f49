// Package release holds today's binaries to what each release left with its users: their state, and the interface that
// their programs are written against.
//
// testdata/VERSION has that release's interface for both engines, and a folder for each of its stacks with a Pulumi
// program, the same for OpenTofu, the values of their variables, and the two states that the release's own binaries
// wrote. `make freeze` records them, and nothing edits them afterwards. Their secrets belonged to throwaway servers.
// A later commit that was released under the same version is in testdata/VERSION-COMMIT.
package release

import (
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/testserver"
)

// Each engine has its own of these files.
const (
	interfaceFile = "interface.json"
	stateFile     = "state.json"
	variablesFile = "variables.json"
)

// A folder is a release in testdata, or one of its stacks.
type folder string

func (f folder) in(name string) folder { return folder(filepath.Join(string(f), name)) }

func (f folder) name() string { return filepath.Base(string(f)) }

func (f folder) read(t *testing.T, name string) string {
	t.Helper()
	content, err := os.ReadFile(filepath.Join(string(f), name))
	require.NoError(t, err)
	return string(content)
}

func releases(t *testing.T) (all []folder) {
	t.Helper()
	entries, err := os.ReadDir("testdata")
	require.NoError(t, err)
	require.NotEmpty(t, entries)
	for _, entry := range entries {
		all = append(all, folder("testdata").in(entry.Name()))
	}
	return all
}

// forEachRelease runs a parallel subtest for each release under each engine.
func forEachRelease(t *testing.T, test func(t *testing.T, release folder, e engine)) {
	t.Parallel()
	for _, release := range releases(t) {
		for _, e := range engines {
			t.Run(release.name()+"/"+e.name, func(t *testing.T) {
				t.Parallel()
				test(t, release, e)
			})
		}
	}
}

// A site is where a program runs: the default provider's server, and the variables that name everything else.
type site struct {
	server    *testserver.Server
	variables map[string]string
}

var loopbackURL = regexp.MustCompile(`http://127\.0\.0\.1:\d+`)

// thaw returns a frozen state and its site, with one listener in the place of every server that they name.
func thaw(t *testing.T, stack folder, e engine, listener *testserver.Listener) (state string, at site) {
	t.Helper()
	at.server = &testserver.Server{URL: listener.URL, Token: "throwaway-token"}
	require.NoError(t, json.Unmarshal([]byte(stack.read(t, e.file(variablesFile))), &at.variables))
	state = rehome(t, stack.read(t, e.file(stateFile)), at.variables, listener.URL)
	for name, value := range at.variables {
		at.variables[name] = loopbackURL.ReplaceAllLiteralString(value, listener.URL)
	}
	return loopbackURL.ReplaceAllLiteralString(state, listener.URL), at
}
