// Package sdks installs what `make packages` builds into projects outside the checkout, as a user would, and runs
// examples/quickstart in each language against a real server. It also runs the other examples in Python, and tries the
// release's tools.
package sdks

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/testserver"
	"github.com/seriesops/pulumi-influxdb/terraform/tests/pulumitest"
)

// A project is made from one language's quickstart, and has a server of its own.
type project struct {
	*pulumitest.Stack
	t      *testing.T
	server *testserver.Server
	// hasEnums is set by addEnums.
	hasEnums bool
}

// newProject installs the plugin from its archive, so the program works only if its SDK asks for that version.
func newProject(t *testing.T, language string, hosts ...string) *project {
	t.Helper()
	p := emptyProject(t, hosts...)
	p.installPlugin(builtPlugin(t))
	p.generate(language)
	return p
}

// emptyProject has a stack, but no file and no plugin.
func emptyProject(t *testing.T, hosts ...string) *project {
	t.Helper()
	server := testserver.InfluxDB2(t)
	// The harness's own PATH would offer the plugin in bin/.
	path := os.Getenv("PATH")
	for _, host := range hosts {
		path = filepath.Dir(host) + string(os.PathListSeparator) + path
	}
	stack := pulumitest.New(t, "name: "+projectName, pulumitest.On(server), pulumitest.Env("PATH", path))
	require.NoError(t, os.Remove(filepath.Join(stack.Dir, "Pulumi.yaml")))
	return &project{Stack: stack, t: t, server: server}
}

func (p *project) installPlugin(archive string) {
	p.t.Helper()
	p.Run("plugin", "install", "resource", "influxdb", version(p.t), "--file", archive)
}

// exec runs a program in the project's folder.
func (p *project) exec(program string, args ...string) string {
	p.t.Helper()
	return run(p.t, p.Dir, program, args...)
}

// proveWith is prove for a language whose own host is not at hand.
func (p *project) proveWith(launch launcher) {
	p.t.Helper()
	p.prove(startHost(p.t, p.Dir, launch))
}

// prove runs the quickstart, asks the server what it made, and previews again.
func (p *project) prove(args ...string) {
	t := p.t
	t.Helper()
	changes := map[string]string{"IoT": "create", "signals": "create", "sensors": "create"}
	up := p.Up(args...)
	if p.hasEnums {
		changes["enums"], changes["paused"] = "create", "create"
		p.assertEnumsArrived()
	}
	up.ExpectChanges(changes)

	outputs := p.Outputs()
	orgID, bucketID, token := outputs.Get("orgId").String(), outputs.Get("bucketId").String(), outputs.Get("token").String()
	org, bucket := p.server.Get("/api/v2/orgs/"+orgID), p.server.Get("/api/v2/buckets/"+bucketID)
	assert.Equal(t, "IoT", org.Get("name").String())
	assert.Equal(t, "IoT organization", org.Get("description").String())
	assert.Equal(t, "signals", bucket.Get("name").String())
	assert.Equal(t, orgID, bucket.Get("orgID").String())
	assert.EqualValues(t, 604800, bucket.Get("retentionRules.0.everySeconds").Int())
	p.server.As(token).WritePoint(orgID, bucketID, time.Now())
	assert.Equal(t, 1, p.server.CountPoints(orgID, bucketID))
	assert.NotContains(t, p.RawState(), token, "the token must be stored encrypted")

	p.ExpectNoChanges(args...)
}

var packageLocks sync.Map

// builtPackage brings one of `make packages` up to date, and returns the file of dist/ that matches the pattern.
func builtPackage(t *testing.T, name, pattern string) string {
	t.Helper()
	pulumitest.Plugin(t)
	lock, _ := packageLocks.LoadOrStore(name, &sync.Mutex{})
	lock.(*sync.Mutex).Lock()
	defer lock.(*sync.Mutex).Unlock()
	run(t, testserver.Root(), "make", "package_"+name)
	return onlyMatch(t, testserver.Root(), "dist", pattern)
}

func builtPlugin(t *testing.T) string {
	t.Helper()
	return builtPackage(t, "plugin", "pulumi-resource-influxdb-v"+version(t)+"-*.tar.gz")
}

func onlyMatch(t *testing.T, pattern ...string) string {
	t.Helper()
	matches, err := filepath.Glob(filepath.Join(pattern...))
	require.NoError(t, err)
	require.Len(t, matches, 1, "files that match %s", filepath.Join(pattern...))
	return matches[0]
}

func version(t *testing.T) string {
	t.Helper()
	return strings.TrimSpace(readFile(t, testserver.Root(), "VERSION"))
}

func readFile(t *testing.T, path ...string) string {
	t.Helper()
	content, err := os.ReadFile(filepath.Join(path...))
	require.NoError(t, err)
	return string(content)
}

// run ends the test if the program fails, and returns its output. `env NAME=VALUE PROGRAM` sets variables.
func run(t *testing.T, folder, program string, args ...string) string {
	t.Helper()
	output, err := tryRun(t, folder, program, args...)
	require.NoError(t, err, "%s %q\n%s", program, args, output)
	return output
}

func tryRun(t *testing.T, folder, program string, args ...string) (string, error) {
	command := exec.CommandContext(t.Context(), program, args...)
	command.Dir = folder
	command.Env = append(command.Environ(), "MAKEFLAGS=")
	output, err := command.CombinedOutput()
	return string(output), err
}

// cloneWorkingTree returns a new repository whose one commit holds the given paths as they are now, edits included.
func cloneWorkingTree(t *testing.T, pathspecs ...string) string {
	t.Helper()
	testserver.Program(t, "git")
	clone := t.TempDir()
	run(t, clone, "git", "init", "--quiet")
	gitDir := "--git-dir=" + filepath.Join(clone, ".git")
	run(t, testserver.Root(), "git", append([]string{gitDir, "--work-tree=.", "add", "--"}, pathspecs...)...)
	run(t, clone, "git", "-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "commit.gpgSign=false",
		"commit", "--quiet", "--no-verify", "--message=Working tree")
	run(t, clone, "git", "checkout", "--", ".")
	return clone
}
