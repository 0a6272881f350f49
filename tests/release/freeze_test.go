package release

import (
	"encoding/json"
	"flag"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/testserver"
)

var freeze = flag.String("freeze", "", "record this checkout's state and interface in the folder of testdata that has this name")

func TestFreeze(t *testing.T) {
	if *freeze == "" {
		t.Skip("`make freeze` runs this")
	}
	release := folder("testdata").in(*freeze)
	require.DirExists(t, string(release), "copy the last release's programs there, and add the new kinds to them")
	recorded := map[folder]string{}
	for _, e := range engines {
		require.NoFileExists(t, string(release.in(e.file(interfaceFile))), "a release is frozen once")
		recorded[release.in(e.file(interfaceFile))] = strings.ReplaceAll(asJSON(t, e.offered(t)), `},"`, "},\n\"")
		for name, start := range stacks {
			stack, at := release.in(name), start(t)
			r := e.start(t, stack.read(t, e.programFile), at)
			r.apply()
			require.Empty(t, r.plan(), "%s under %s", name, e.name)
			recorded[stack.in(e.file(stateFile))] = e.compact(r.state())
			recorded[stack.in(e.file(variablesFile))] = asJSON(t, at.variables)
		}
	}
	for file, content := range recorded {
		require.NotContains(t, content, testserver.Root())
		require.NotContains(t, content, filepath.Dir(t.TempDir()))
		require.NoError(t, os.WriteFile(string(file), []byte(content+"\n"), 0o644))
	}
}

func asJSON(t *testing.T, value any) string {
	text, err := json.Marshal(value)
	require.NoError(t, err)
	return string(text)
}

// sourcePositions finds Pulumi's notes of where a resource was declared, which are paths of the recording machine.
var sourcePositions = regexp.MustCompile(`,"sourcePosition":"[^"]*"|,"stackTrace":\[[^\]]*\]`)

// compact puts each resource on one line.
func (e engine) compact(state string) string {
	state = sourcePositions.ReplaceAllString(gjson.Get(state, "@ugly").Raw, "")
	for _, resource := range gjson.Get(state, e.resources).Array() {
		state = strings.Replace(state, resource.Raw, "\n"+resource.Raw, 1)
	}
	return state
}
