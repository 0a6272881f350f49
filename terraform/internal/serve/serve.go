// Package serve offers the provider to Terraform and OpenTofu over the plugin protocol that they speak.
package serve

import (
	"context"
	"os"
	"os/signal"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/providerserver"
	"github.com/hashicorp/terraform-plugin-go/tfprotov5"
	"github.com/hashicorp/terraform-plugin-go/tfprotov5/tf5server"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6/tf6server"
	"github.com/hashicorp/terraform-plugin-mux/tf5muxserver"
	"github.com/mitchellh/go-ps"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/dialect"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/host"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/provider"
)

const address = "registry.terraform.io/seriesops/influxdb"

// Run serves until the CLI is done. With debug it prints how to attach a CLI, and serves until interrupted.
func Run(version string, debug bool) error {
	// The CLIs pass no interrupt on while `apply` refreshes and plans. A terminal sends its Ctrl-C to the provider too.
	run, release := signal.NotifyContext(context.Background(), os.Interrupt)
	defer release()
	host.SweepNotes()
	engine := dialect.Terraform{OpenTofu: startedByOpenTofu()}
	offered := strings.Split(os.Getenv("PLUGIN_PROTOCOL_VERSIONS"), ",")
	if slices.Contains(offered, "5") && !slices.Contains(offered, "6") {
		server, err := Protocol5(version, engine)
		if err != nil {
			return err
		}
		return tf5server.Serve(address, func() tfprotov5.ProviderServer { return attending5{coding5{server()}, run} })
	}
	var options []tf6server.ServeOpt
	if debug {
		options = append(options, tf6server.WithManagedDebug())
	}
	server := attending6{restating{provider.NewServer(version, engine)}, run}
	return tf6server.Serve(address, func() tfprotov6.ProviderServer { return server }, options...)
}

// Protocol5 serves InfluxDB 1 and 3 alone, because the resources of InfluxDB 2 need nested attributes.
func Protocol5(version string, engine dialect.Engine) (func() tfprotov5.ProviderServer, error) {
	mux, err := tf5muxserver.NewMuxServer(context.Background(),
		providerserver.NewProtocol5(provider.NewPart(version, engine, "influxdb_v1_")),
		providerserver.NewProtocol5(provider.NewPart(version, engine, "influxdb_v3_")),
	)
	if err != nil {
		return nil, err
	}
	return mux.ProviderServer, nil
}

// startedByOpenTofu looks at the parent process, because the protocol reports the CLI's version but not its name.
func startedByOpenTofu() bool {
	parent, err := ps.FindProcess(os.Getppid())
	return err == nil && parent != nil && strings.Contains(strings.ToLower(parent.Executable()), "tofu")
}
