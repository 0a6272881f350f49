// Command influxdb-check says what a plan of Pulumi, Terraform or OpenTofu will cost on the live server. It only reads.
package main

import (
	"context"
	"os"
	"os/signal"

	"github.com/seriesops/pulumi-influxdb/provider/internal/check"
)

// version is set by the linker.
var version = "dev"

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	context.AfterFunc(ctx, stop) // A second interrupt ends a wait for input too.
	status := check.Run(ctx, version, os.Args[1:], os.Stdin, os.Stdout, os.Stderr)
	stop()
	os.Exit(status)
}
