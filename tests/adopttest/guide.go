package adopttest

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/dialect"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/testserver"
	"github.com/seriesops/pulumi-influxdb/terraform/tests/terraformtest"
)

// A Step is one item of the list in MIGRATION.md.
type Step struct {
	Title    string
	Commands []string
}

var stepPattern = regexp.MustCompile("(?m)^\\d+\\. \\*\\*(.+?)\\.\\*\\*.*\n(?:\n +```sh\n((?s:.*?))\n +```)?")

// Steps reads the project's guide.
func (p Project) Steps() (steps []Step) {
	for _, match := range stepPattern.FindAllStringSubmatch(p.Files["MIGRATION.md"], -1) {
		step := Step{Title: match[1]}
		for line := range strings.Lines(match[2]) {
			step.Commands = append(step.Commands, strings.TrimSpace(line))
		}
		steps = append(steps, step)
	}
	return steps
}

// A Shell is the one in which a user follows a guide.
type Shell struct {
	t      *testing.T
	folder string
	env    []string
	dots   *strings.Replacer
}

// NewShell starts with the folder and the environment of an engine's command. As after influxdb-adopt, the provider's
// variables name the old server.
func NewShell(t *testing.T, engine *exec.Cmd, old, next *testserver.Server) *Shell {
	s := &Shell{t: t, folder: engine.Dir}
	for _, entry := range engine.Env {
		if path, isPath := strings.CutPrefix(entry, "PATH="); isPath {
			commands := filepath.Dir(terraformtest.Program(t, "influxdb-copy"))
			entry = "PATH=" + commands + ":" + filepath.Dir(engine.Path) + ":" + path
		}
		if !strings.HasPrefix(entry, "PULUMI_STACK=") {
			s.env = append(s.env, entry)
		}
	}
	// The user says yes when asked.
	s.env = append(s.env, "PULUMI_SKIP_CONFIRMATIONS=true", "TF_CLI_ARGS_apply=-auto-approve")
	for name, value := range terraformtest.Environment(old) {
		s.env = append(s.env, name+"="+value)
	}
	var dots []string
	for name, value := range map[string]string{
		"FROM_URL": old.URL, "FROM_TOKEN": old.Token, "FROM_USERNAME": old.Username, "FROM_PASSWORD": old.Password,
		"TO_URL": next.URL, "TO_TOKEN": next.Token,
	} {
		dots = append(dots, name+"=...", name+"="+dialect.ShellWord(value))
	}
	s.dots = strings.NewReplacer(dots...)
	return s
}

// Run requires that each command succeeds, and returns what the last one printed. A prompt gets NewSecret.
func (s *Shell) Run(step Step) (printed string) {
	s.t.Helper()
	saved := filepath.Join(s.t.TempDir(), "environment")
	for _, line := range step.Commands {
		var stdout, stderr bytes.Buffer
		command := exec.Command("bash", "-euc", s.dots.Replace(line)+"\nenv -0 > \"$0\"", saved)
		command.Dir, command.Env = s.folder, s.env
		command.Stdin, command.Stdout, command.Stderr = strings.NewReader(NewSecret), &stdout, &stderr
		err := command.Run()
		require.NoError(s.t, err, "%s: %s\n%s%s", step.Title, line, &stdout, &stderr)
		env, err := os.ReadFile(saved)
		require.NoError(s.t, err)
		s.env, printed = strings.Split(strings.TrimSuffix(string(env), "\x00"), "\x00"), stdout.String()
	}
	return printed
}
