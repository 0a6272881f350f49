// Package adopt is the command influxdb-adopt: it names what a server holds, and writes the file that imports it,
// or a whole project.
package adopt

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"

	"github.com/seriesops/pulumi-influxdb/terraform/shim/blueprint"
	"github.com/seriesops/pulumi-influxdb/terraform/shim/inventory"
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
	options.request.Progress = func(resourceType string) {
		fmt.Fprintf(stderr, "Listing %s\n", options.format.typeName(resourceType))
	}
	var found inventory.Inventory
	var closing closingMessage
	if options.language != "" {
		found, closing, err = writeProject(ctx, options, version, stderr)
	} else {
		found, err = writeImports(ctx, options, stdout)
	}
	if err != nil {
		fmt.Fprintf(stderr, "error: %s\n", options.format.reword(err.Error()))
		if errors.Is(err, blueprint.ErrNoWay) {
			return exitUsage
		}
		return exitFailed
	}
	if options.move.To == 0 {
		summarize(stderr, found, options.format)
	}
	complete := warnOfGaps(stderr, found, options.format)
	if options.language != "" {
		closing.write(stderr)
	}
	if !complete {
		return exitIncomplete
	}
	return exitComplete
}

// writeImports is the command without --language.
func writeImports(ctx context.Context, o options, out io.Writer) (inventory.Inventory, error) {
	found, err := inventory.Take(ctx, o.request)
	if err != nil {
		return found, err
	}
	return found, o.format.write(out, nameAll(found, o.format.join))
}
