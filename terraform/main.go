// Command terraform-provider-influxdb is the InfluxDB provider for Terraform and OpenTofu.
package main

import (
	"flag"
	"log"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/serve"
)

// version is set by the linker.
var version = "dev"

func main() {
	debug := flag.Bool(
		"debug",
		false,
		"run on its own, for a debugger, and print the TF_REATTACH_PROVIDERS value that attaches a CLI",
	)
	flag.Parse()
	if err := serve.Run(version, *debug); err != nil {
		log.Fatal(err)
	}
}
