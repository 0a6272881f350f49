// Package host reaches the engine that has started this process. Neither plugin protocol tells a provider what else
// a stack holds, or with which options a run was started. The engine's own command line does.
package host

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/shirou/gopsutil/v4/process"
)

// Engine is a running Pulumi, Terraform or OpenTofu.
type Engine struct {
	// Args follow the program's name.
	Args       []string
	executable string
	folder     string
	pid        int
}

// Find returns the parent process if its program's name has one of the prefixes. It is nil under a debugger or a test.
func Find(prefixes ...string) *Engine {
	parent := &process.Process{Pid: int32(os.Getppid())}
	executable, err := parent.Exe()
	starts := func(prefix string) bool { return strings.HasPrefix(filepath.Base(executable), prefix) }
	if err != nil || !slices.ContainsFunc(prefixes, starts) {
		return nil
	}
	args, err := parent.CmdlineSlice()
	if err != nil || len(args) == 0 {
		return nil
	}
	folder, err := parent.Cwd()
	if err != nil {
		return nil
	}
	return &Engine{Args: args[1:], executable: executable, folder: folder, pid: int(parent.Pid)}
}

// Output runs another command of the engine, in its folder. The error leaves out what it printed: that may be secret.
func (e *Engine) Output(ctx context.Context, environment []string, args ...string) ([]byte, error) {
	command := exec.CommandContext(ctx, e.executable, args...)
	command.Dir = e.folder
	command.Env = append(os.Environ(), environment...)
	output, err := command.Output()
	if err != nil {
		return nil, fmt.Errorf("%s %s failed: %w", filepath.Base(e.executable), strings.Join(args, " "), err)
	}
	return output, nil
}
