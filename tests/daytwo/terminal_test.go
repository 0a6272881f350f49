//go:build unix

package daytwo

import (
	"io"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/creack/pty"
	"github.com/stretchr/testify/require"
)

// patience is for what should take a moment, on a busy machine.
const patience = time.Minute

// A terminalRun is a command in a terminal of its own, which sends Ctrl-C as a user's does.
type terminalRun struct {
	t        *testing.T
	terminal *os.File
	// ended is closed when err is set.
	ended  chan struct{}
	err    error
	mutex  sync.Mutex
	screen strings.Builder
}

// interactive lets Pulumi redraw its table in place.
func interactive(command *exec.Cmd) *exec.Cmd {
	command.Args = slices.DeleteFunc(command.Args, func(argument string) bool { return argument == "--non-interactive" })
	command.Env = append(command.Env, "TERM=xterm")
	return command
}

func startOnTerminal(t *testing.T, command *exec.Cmd) *terminalRun {
	terminal, err := pty.StartWithSize(command, &pty.Winsize{Rows: 50, Cols: 250})
	require.NoError(t, err)
	run := &terminalRun{t: t, terminal: terminal, ended: make(chan struct{})}
	go func() {
		_, _ = io.Copy(run, terminal) // Linux ends a terminal's output with an error.
		run.err = command.Wait()
		close(run.ended)
	}()
	t.Cleanup(func() {
		_ = command.Process.Kill() // It has ended, unless the test failed.
		_ = terminal.Close()
	})
	return run
}

func (r *terminalRun) Write(text []byte) (int, error) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	return r.screen.Write(text)
}

// String is all that the command has shown so far.
func (r *terminalRun) String() string {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	return r.screen.String()
}

func (r *terminalRun) pressCtrlC() {
	_, err := r.terminal.WriteString("\x03")
	require.NoError(r.t, err)
}

func (r *terminalRun) await(event <-chan struct{}) {
	r.t.Helper()
	select {
	case <-event:
	case <-r.ended:
		r.t.Fatalf("the run ended early: %v\n%s", r.err, r)
	}
}

func (r *terminalRun) awaitText(pattern *regexp.Regexp) {
	r.t.Helper()
	shown := func() bool { return pattern.MatchString(r.String()) }
	require.Eventually(r.t, shown, patience, 50*time.Millisecond, "no %s in:\n%s", pattern, r)
}

// awaitFailure returns all that the command has shown.
func (r *terminalRun) awaitFailure() string {
	r.t.Helper()
	select {
	case <-r.ended:
	case <-time.After(patience):
		r.t.Fatalf("the run goes on:\n%s", r)
	}
	r.t.Log(r)
	require.Error(r.t, r.err)
	return r.String()
}
