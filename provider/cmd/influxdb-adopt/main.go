// Command influxdb-adopt lists what a running InfluxDB holds, and writes the file that imports it into Pulumi,
// Terraform or OpenTofu. It only reads.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime/debug"

	"github.com/seriesops/pulumi-influxdb/terraform/inventory"
)

// version is set by the linker.
var version = "dev"

const (
	exitComplete = iota
	exitFailed
	exitUsage
	exitIncomplete
)

func main() {
	if os.Getenv("GOMEMLIMIT") == "" {
		debug.SetMemoryLimit(150 << 20)
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	code := run(ctx, os.Args[1:], os.Stdout, os.Stderr)
	stop()
	os.Exit(code)
}

func run(ctx context.Context, arguments []string, stdout, stderr io.Writer) int {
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
