package serve

import (
	"context"
	"fmt"
	"os"
	"runtime"
	"strings"

	"github.com/hashicorp/terraform-plugin-log/tflog"
)

// showProgress writes to the log, and to the terminal that the CLI runs in. The protocol has no message for a
// resource's progress, and the CLIs send all that a provider prints to their log.
func showProgress(ctx context.Context, subject, line string) {
	text := strings.ReplaceAll(subject, "`", "") + ": " + line
	tflog.Info(ctx, text)
	terminal, err := os.OpenFile(terminalPath(), os.O_WRONLY, 0)
	if err != nil {
		return // A pipeline has none.
	}
	defer terminal.Close()
	fmt.Fprintln(terminal, text)
}

func terminalPath() string {
	if runtime.GOOS == "windows" {
		return "CONOUT$"
	}
	return "/dev/tty"
}
