// Command influxdb-copy copies points between servers of InfluxDB 1, 2 and 3, and proves that they arrived.
package main

import (
	"context"
	"os"
	"os/signal"
	"runtime/debug"

	"github.com/seriesops/pulumi-influxdb/provider/internal/copier"
)

// version is set by the linker.
var version = "dev"

// memoryLimit has the collector work harder before the process passes the 256 MiB that the manual promises.
const memoryLimit = 200 << 20

func main() {
	debug.SetMemoryLimit(memoryLimit)
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	status := copier.Run(ctx, version, os.Args[1:], os.Getenv, os.Stdout, os.Stderr)
	stop()
	os.Exit(status)
}
