// Command influxdb-adopt lists what a running InfluxDB holds, and writes the file that imports it into Pulumi,
// Terraform or OpenTofu. It only reads.
package main

import (
	"context"
	"os"
	"os/signal"
	"runtime/debug"

	"github.com/seriesops/pulumi-influxdb/provider/internal/adopt"
)

// version is set by the linker.
var version = "dev"

func main() {
	if os.Getenv("GOMEMLIMIT") == "" {
		debug.SetMemoryLimit(420 << 20)
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	status := adopt.Run(ctx, version, os.Args[1:], os.Stdout, os.Stderr)
	stop()
	os.Exit(status)
}
