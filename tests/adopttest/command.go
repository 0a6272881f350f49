// Package adopttest fills servers by hand, runs influxdb-adopt on them, and proves the projects that it writes.
package adopttest

import (
	"bytes"
	"io/fs"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/testserver"
	"github.com/seriesops/pulumi-influxdb/terraform/tests/terraformtest"
)

// An Outcome is how the command ended.
type Outcome struct {
	Stdout, Stderr string
	Status         int
}

// Run also checks that the command prints no secret.
func Run(t *testing.T, s *testserver.Server, arguments ...string) Outcome {
	t.Helper()
	command := exec.Command(terraformtest.Program(t, "influxdb-adopt"), arguments...)
	command.Env = []string{"HOME=" + t.TempDir()}
	for name, value := range terraformtest.Environment(s) {
		command.Env = append(command.Env, name+"="+value)
	}
	var stdout, stderr bytes.Buffer
	command.Stdout, command.Stderr = &stdout, &stderr
	_ = command.Run()
	for _, secret := range []string{HandMade, s.Token, s.Password} {
		if secret != "" {
			assert.NotContains(t, stdout.String()+stderr.String(), secret)
		}
	}
	return Outcome{stdout.String(), stderr.String(), command.ProcessState.ExitCode()}
}

// Complete requires the status 0.
func (o Outcome) Complete(t *testing.T) Outcome {
	t.Helper()
	require.Zero(t, o.Status, o.Stderr)
	return o
}

// Names is a JSON list of the import file's logical names.
func (o Outcome) Names() string { return gjson.Get(o.Stdout, "resources.#.name").Raw }

// CountByType counts the import file's entries.
func (o Outcome) CountByType() map[string]int {
	counts := map[string]int{}
	for _, token := range gjson.Get(o.Stdout, "resources.#.type").Array() {
		counts[token.Str[strings.LastIndex(token.Str, ":")+1:]]++
	}
	return counts
}

// A Project is a folder that the command wrote.
type Project struct {
	Outcome
	Dir string
	// Files has each file's text by its path.
	Files map[string]string
}

// Generate runs the command with --language, and checks that no file holds a secret or the server's address.
func Generate(t *testing.T, s *testserver.Server, language string, arguments ...string) Project {
	t.Helper()
	p := Project{Dir: filepath.Join(t.TempDir(), "new project"), Files: map[string]string{}}
	p.Outcome = Run(t, s, append(arguments, "--language", language, "--out", p.Dir)...).Complete(t)
	folder := os.DirFS(p.Dir)
	require.NoError(t, fs.WalkDir(folder, ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		text, err := fs.ReadFile(folder, path)
		p.Files[path] = string(text)
		for _, hidden := range []string{HandMade, s.Token, s.Password, strings.TrimPrefix(s.URL, "http://")} {
			if hidden != "" {
				assert.NotContains(t, string(text), hidden, path)
			}
		}
		return err
	}))
	return p
}

var settingCommand = regexp.MustCompile(`(?:config set (?:--secret )?|TF_VAR_)(\w+)`)

// ProjectName is what Generate's folder makes of it.
const ProjectName = "new-project"

// Settings gives a valid value to each setting that the closing message names.
func (p Project) Settings() map[string]string {
	settings := map[string]string{}
	for _, match := range settingCommand.FindAllStringSubmatch(p.Stderr, -1) {
		settings[match[1]] = NewSecret
		if strings.HasSuffix(strings.ToLower(match[1]), "url") {
			settings[match[1]] = "http://127.0.0.1:1"
		}
	}
	return settings
}

// NewSecret serves as a password, a token, a webhook and a subscription's destination alike.
const NewSecret = "http://127.0.0.1:1/new-secret"

// Writes leaves out the POSTs with which each generation only reads.
func Writes(proxy *testserver.Proxy) (sent []string) {
	readers := []string{"/api/v3/query_sql", "/api/v2/query/ast", "/api/v2/query/analyze", "/api/v2/templates/export"}
	// Only a run of the provider's own plugin can tell what a plugin's file holds.
	readers = append(readers, "/api/v3/plugin_test/schedule")
	for _, request := range proxy.Seen() {
		form, _ := url.ParseQuery(string(request.Content))
		statement := form.Get("q")
		selects := strings.HasPrefix(statement, "SHOW ") ||
			strings.HasPrefix(statement, "SELECT ") && !strings.Contains(statement, " INTO ")
		reads := slices.Contains(readers, request.URL.Path) || request.URL.Path == "/query" && selects
		if request.Method != http.MethodGet && !reads {
			sent = append(sent, request.Method+" "+request.URL.Path)
		}
	}
	return sent
}
