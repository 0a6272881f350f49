package terraformtest

import (
	"bytes"
	"errors"
	"os/exec"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// Checked is what influxdb-check printed, and its exit status.
type Checked struct {
	Status         int
	Stdout, Stderr string
}

// Check gives influxdb-check a plan of either engine, and no environment but the one given.
func Check(t testing.TB, plan string, env map[string]string, arguments ...string) Checked {
	t.Helper()
	command := exec.Command(Program(t, "influxdb-check"), arguments...)
	var stdout, stderr bytes.Buffer
	command.Stdin, command.Stdout, command.Stderr, command.Env = strings.NewReader(plan), &stdout, &stderr, []string{"HOME=" + t.TempDir()}
	for name, value := range env {
		command.Env = append(command.Env, name+"="+value)
	}
	if err := command.Run(); err != nil {
		_, ran := errors.AsType[*exec.ExitError](err)
		require.True(t, ran, err)
	}
	return Checked{command.ProcessState.ExitCode(), stdout.String(), stderr.String()}
}
