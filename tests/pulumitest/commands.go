package pulumitest

import (
	"bytes"
	"context"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"
)

const commandTimeout = 10 * time.Minute

// pathNotice is what the CLI says each time that it starts a plugin which was not installed.
var pathNotice = regexp.MustCompile(`warning: using \S+ from \$PATH at .*\n`)

// Up runs `pulumi up`, without a preview.
func (s *Stack) Up(args ...string) *Result {
	s.t.Helper()
	return s.TryUp(args...).mustSucceed()
}

// TryUp is Up for a run that may fail.
func (s *Stack) TryUp(args ...string) *Result {
	s.t.Helper()
	return s.operate([]string{"up", "--yes", "--skip-preview"}, args)
}

// Preview runs `pulumi preview`.
func (s *Stack) Preview(args ...string) *Result {
	s.t.Helper()
	return s.TryPreview(args...).mustSucceed()
}

// TryPreview is Preview for a run that may fail.
func (s *Stack) TryPreview(args ...string) *Result {
	s.t.Helper()
	return s.operate([]string{"preview"}, args)
}

// ExpectNoChanges fails the test unless a preview is empty. With "--refresh" it also finds drift.
func (s *Stack) ExpectNoChanges(args ...string) {
	s.t.Helper()
	s.Preview(args...).ExpectChanges(nil)
}

// Refresh runs `pulumi refresh`. With "--expect-no-changes", drift fails the test.
func (s *Stack) Refresh(args ...string) *Result {
	s.t.Helper()
	return s.TryRefresh(args...).mustSucceed()
}

// TryRefresh is Refresh for a run that may fail.
func (s *Stack) TryRefresh(args ...string) *Result {
	s.t.Helper()
	return s.operate([]string{"refresh", "--yes", "--skip-preview"}, args)
}

// Destroy runs `pulumi destroy`.
func (s *Stack) Destroy(args ...string) *Result {
	s.t.Helper()
	return s.TryDestroy(args...).mustSucceed()
}

// TryDestroy is Destroy for a run that may fail.
func (s *Stack) TryDestroy(args ...string) *Result {
	s.t.Helper()
	return s.operate([]string{"destroy", "--yes", "--skip-preview"}, args)
}

// An Import is one entry of a file for `pulumi import --file`.
type Import struct {
	Type string `json:"type"` // The full token, such as influxdb:index/bucket:Bucket.
	Name string `json:"name"`
	ID   string `json:"id"`
}

// Import runs `pulumi import`, unprotected, and returns the generated YAML program, ready for SetProgram.
func (s *Stack) Import(resources ...Import) string {
	s.t.Helper()
	s.TryImport(resources...).mustSucceed()
	return s.read(s.generatedFile())
}

// TryImport is Import for a run that may fail.
func (s *Stack) TryImport(resources ...Import) *Result {
	s.t.Helper()
	content, err := json.Marshal(map[string][]Import{"resources": resources})
	s.check(err)
	return s.tryImportFile(string(content))
}

// ImportFile is Import for the text of a whole import file.
func (s *Stack) ImportFile(content string) string {
	s.t.Helper()
	s.tryImportFile(content).mustSucceed()
	return s.read(s.generatedFile())
}

func (s *Stack) tryImportFile(content string) *Result {
	s.t.Helper()
	file := filepath.Join(s.root, "import.json")
	s.write(file, content)
	return s.operate([]string{"import", "--yes", "--skip-preview", "--protect=false"}, []string{"--file", file, "--out", s.generatedFile()})
}

func (s *Stack) generatedFile() string { return filepath.Join(s.root, "generated.yaml") }

// Run runs any pulumi command and returns its standard output.
func (s *Stack) Run(args ...string) string {
	s.t.Helper()
	return s.TryRun(args...).mustSucceed().stdout
}

// TryRun is Run for a command that may fail. The result has no steps or diagnostics.
func (s *Stack) TryRun(args ...string) *Result {
	s.t.Helper()
	ctx, cancel := context.WithTimeout(s.t.Context(), commandTimeout)
	defer cancel()

	var stdout, stderr bytes.Buffer
	command := s.Command(ctx, args...)
	command.Stdout, command.Stderr = &stdout, &stderr
	err := command.Run()
	return &Result{
		Err:     err,
		Output:  pathNotice.ReplaceAllString(stdout.String()+stderr.String(), ""),
		t:       s.t,
		command: "pulumi " + strings.Join(args, " "),
		stdout:  stdout.String(),
	}
}

// Command is a pulumi command that has not started, for a test that must reach its process.
func (s *Stack) Command(ctx context.Context, args ...string) *exec.Cmd {
	command := exec.CommandContext(ctx, s.pulumi, append([]string{"--non-interactive", "--color=never"}, args...)...)
	command.Dir, command.WaitDelay = s.Dir, time.Minute
	for name, value := range s.env {
		if value != "" {
			command.Env = append(command.Env, name+"="+value)
		}
	}
	return command
}

// operate runs a command of the engine and reads the events that it logs.
func (s *Stack) operate(command, args []string) *Result {
	s.t.Helper()
	log := filepath.Join(s.root, "events.jsonl")
	s.check(os.WriteFile(log, nil, 0o600))
	result := s.TryRun(slices.Concat(command, []string{"--diff", "--event-log", log}, args)...)
	result.command = "pulumi " + strings.Join(append(command[:1], args...), " ")
	result.readEvents(s.read(log))
	return result
}
