// Package adopt is the command influxdb-adopt: it names what a server holds, and writes the file that imports it.
package adopt

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"

	"github.com/seriesops/pulumi-influxdb/terraform/inventory"
)

const (
	exitComplete = iota
	exitFailed
	exitUsage
	exitIncomplete
)

// Run takes the command's arguments and returns its exit status.
func Run(ctx context.Context, version string, arguments []string, stdout, stderr io.Writer) int {
	options, err := parseOptions(arguments, stderr)
	switch {
	case errors.Is(err, flag.ErrHelp):
		return exitComplete
	case err != nil:
		fmt.Fprintf(stderr, "error: %v\nRun influxdb-adopt --help for the options.\n", err)
		return exitUsage
	case options.showVersion:
		fmt.Fprintln(stdout, version)
		return exitComplete
	}
	options.request.UserAgent = "influxdb-adopt/" + version
	options.request.Progress = func(resourceType string) { fmt.Fprintf(stderr, "Listing %s\n", options.format.typeName(resourceType)) }
	found, err := inventory.Take(ctx, options.request)
	if err == nil {
		err = options.format.write(stdout, nameAll(found, options.format.join))
	}
	if err != nil {
		fmt.Fprintf(stderr, "error: %s\n", options.format.reword(err.Error()))
		return exitFailed
	}
	if !summarize(stderr, found, options.format) {
		return exitIncomplete
	}
	return exitComplete
}
