package manual

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/dialect"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/testserver"
)

// typed is the answer to every prompt for a value.
const typed = "typed-at-the-prompt"

// shellLoop runs each file that it is given, and answers with the status of its last failure and the current folder.
const shellLoop = `
trap 'failure=$?' ERR
while read -r commands <&3; do
  failure=0
  source "$commands" >"$commands.out" 2>&1 <"$0"
  echo "$failure $PWD"
done 3<&0`

// A shell lasts as a reader's terminal does, with its variables, its folder and its background jobs.
type shell struct {
	t       *testing.T
	folder  string
	script  string
	input   io.Writer
	answers *bufio.Reader
}

func newShell(t *testing.T, folder string, env []string) *shell {
	scratch := t.TempDir()
	keyboard := filepath.Join(scratch, "keyboard")
	require.NoError(t, os.WriteFile(keyboard, []byte(typed), 0o600))

	command := exec.CommandContext(t.Context(), testserver.Program(t, "bash"), "-c", shellLoop, keyboard)
	command.Dir, command.Env = folder, env
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	command.Cancel = func() error { return syscall.Kill(-command.Process.Pid, syscall.SIGKILL) }
	input, err := command.StdinPipe()
	require.NoError(t, err)
	answers, err := command.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, command.Start())
	t.Cleanup(func() { _ = command.Wait() })
	return &shell{t, folder, filepath.Join(scratch, "commands"), input, bufio.NewReader(answers)}
}

func (s *shell) run(commands string) (output string, status int) {
	s.t.Helper()
	require.NoError(s.t, os.WriteFile(s.script, []byte(commands), 0o600))
	_, err := fmt.Fprintln(s.input, s.script)
	require.NoError(s.t, err)
	answer, err := s.answers.ReadString('\n')
	require.NoError(s.t, err, "the shell has ended in:\n%s", commands)

	failure, folder, _ := strings.Cut(strings.TrimSpace(answer), " ")
	s.folder = folder
	status, err = strconv.Atoi(failure)
	require.NoError(s.t, err)
	printed, err := os.ReadFile(s.script + ".out")
	require.NoError(s.t, err)
	return string(printed), status
}

// do is run for commands that must succeed.
func (s *shell) do(commands string) string {
	s.t.Helper()
	output, status := s.run(commands)
	require.Zero(s.t, status, "%s\n%s", commands, output)
	return output
}

func (s *shell) export(variables map[string]string) {
	s.t.Helper()
	for name, value := range variables {
		s.do("export " + name + "=" + dialect.ShellWord(value))
	}
}

func (s *shell) write(file, content string) {
	s.t.Helper()
	require.NoError(s.t, os.WriteFile(filepath.Join(s.folder, file), []byte(content), 0o600))
}

func (s *shell) read(file string) string {
	s.t.Helper()
	content, err := os.ReadFile(filepath.Join(s.folder, file))
	require.NoError(s.t, err)
	return string(content)
}
