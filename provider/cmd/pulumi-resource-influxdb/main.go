// Command pulumi-resource-influxdb is the plugin that the Pulumi engine starts.
package main

import (
	"bytes"
	"cmp"
	"context"
	_ "embed"
	"fmt"
	"os"
	"runtime/debug"
	"slices"
	"strings"

	pf "github.com/pulumi/pulumi-terraform-bridge/v3/pkg/pf/tfbridge"
	host "github.com/pulumi/pulumi/pkg/v3/resource/provider"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/plugin"
	"github.com/pulumi/pulumi/sdk/v3/go/common/util/cmdutil"
	rpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

	"github.com/seriesops/pulumi-influxdb/provider"
	"github.com/seriesops/pulumi-influxdb/provider/internal/enums"
	_ "github.com/seriesops/pulumi-influxdb/provider/internal/gctune"
	"github.com/seriesops/pulumi-influxdb/provider/internal/middleware"
	"github.com/seriesops/pulumi-influxdb/provider/internal/peers"
	"github.com/seriesops/pulumi-influxdb/terraform/shim"
)

// version is set by the linker, from the VERSION file.
var version = "0.0.0-dev"

//go:embed schema.json
var schema []byte

func main() {
	quietenFramework()
	info, carrier := provider.Provider(version)
	provider.KeepNestedZeros(info)
	ctx, metadata := context.Background(), pf.ProviderMetadata{XGetSchema: versionedSchema}
	// The bridge answers these options itself, and serves nothing.
	questions := []string{"version", "get-provider-info", "help", "h"}
	if len(os.Args) > 1 && slices.Contains(questions, strings.TrimLeft(os.Args[1], "-")) {
		pf.Main(ctx, provider.Name, info, metadata)
		return
	}
	journal := peers.Open(shim.FindHost("pulumi"))
	err := host.Main(provider.Name, func(engine *host.HostClient) (rpc.ResourceProviderServer, error) {
		return middleware.Chain(ctx, middleware.Plugin{
			Info: info, Metadata: metadata, Carrier: carrier, Build: build(), Engine: engine, Journal: journal,
		})
	})
	journal.Close()
	if err != nil {
		cmdutil.ExitError(err.Error())
	}
}

// quietenFramework gives the framework's log the level of the bridge's. Without a level of its own, it prepares several
// lines for each attribute that it visits, only for the bridge to drop them.
func quietenFramework() {
	const level = "TF_LOG_SDK_FRAMEWORK"
	_ = os.Setenv(level, cmp.Or(os.Getenv(level), os.Getenv("TF_LOG"), "error")) // Only a malformed name fails.
}

// build adds the commit to the version, since builds from a clone share one version between two tags.
func build() string {
	if info, known := debug.ReadBuildInfo(); known {
		for _, setting := range info.Settings {
			if setting.Key == "vcs.revision" {
				return version + " " + setting.Value
			}
		}
	}
	return version
}

// versionedSchema adds the version, which `pulumi package add` needs and the committed file leaves out.
func versionedSchema(context.Context, plugin.GetSchemaRequest) ([]byte, error) {
	compact, err := enums.AsStrings(schema)
	if err != nil {
		return nil, fmt.Errorf("reading the embedded schema: %w", err)
	}
	return fmt.Appendf(nil, `{"version":%q,%s`, version, bytes.TrimPrefix(compact, []byte("{"))), nil
}
