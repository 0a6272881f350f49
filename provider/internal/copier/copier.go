// Package copier is the command influxdb-copy: it reads the options, has the points transferred, and reports.
package copier

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"time"

	"github.com/seriesops/pulumi-influxdb/provider/internal/cli"
	"github.com/seriesops/pulumi-influxdb/terraform/shim/transfer"
)

const (
	exitEqual = iota
	exitFailed
	exitUsage
	exitNotCompared
	exitDiffers
)

// Run takes the command's arguments and returns its exit status.
func Run(
	ctx context.Context, version string, arguments []string, getenv func(string) string, stdout, stderr io.Writer,
) int {
	fail := func(status int, err error) int {
		fmt.Fprintf(stderr, "error: %s\n", cli.Printable(reword(err)))
		if status == exitUsage {
			fmt.Fprintln(stderr, "Run influxdb-copy --help for the options.")
		}
		return status
	}
	options, err := parseOptions(arguments, getenv)
	switch {
	case errors.Is(err, flag.ErrHelp):
		fmt.Fprint(stdout, usage)
		return exitEqual
	case err != nil:
		return fail(exitUsage, err)
	case options.showVersion:
		fmt.Fprintln(stdout, version)
		return exitEqual
	}
	options.request.UserAgent = "influxdb-copy/" + version
	began := time.Now()
	results, err := runShowingProgress(ctx, options.request, stderr)
	_, badRequest := errors.AsType[*transfer.RequestError](err)
	switch {
	case ctx.Err() != nil:
		return fail(exitFailed, errors.New("interrupted before everything was verified: run the same command again "+
			"to continue"))
	case badRequest:
		return fail(exitUsage, err)
	case err != nil:
		return fail(exitFailed, err)
	}
	end := ending{results: results, request: options.request, took: time.Since(began)}
	if err := options.write(stdout, end); err != nil {
		return fail(exitFailed, err)
	}
	return outcomes[end.outcome()].status
}

// An ending is what a run has to report.
type ending struct {
	results []transfer.Result
	request transfer.Request
	took    time.Duration
}

func (e ending) outcome() (worst transfer.Outcome) {
	for _, result := range e.results {
		worst = max(worst, result.Outcome())
	}
	return worst
}

var outcomes = map[transfer.Outcome]struct {
	name   string
	status int
}{
	transfer.Equal:       {"equal", exitEqual},
	transfer.NotCompared: {"not-compared", exitNotCompared},
	transfer.Differs:     {"differs", exitDiffers},
	transfer.CannotHold:  {"cannot-hold", exitDiffers},
}
