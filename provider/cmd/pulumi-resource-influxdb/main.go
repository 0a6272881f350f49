// Command pulumi-resource-influxdb is the plugin that the Pulumi engine starts.
package main

import (
	"bytes"
	"context"
	_ "embed"
	"encoding/json"
	"fmt"
	"os"
	"runtime/debug"

	pf "github.com/pulumi/pulumi-terraform-bridge/v3/pkg/pf/tfbridge"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/plugin"

	"github.com/seriesops/pulumi-influxdb/provider"
)

// version is set by the linker, from the VERSION file.
var version = "0.0.0-dev"

//go:embed schema.json
var schema []byte

func main() {
	tuneGarbageCollector()
	info, _ := provider.Provider(version)
	provider.KeepNestedZeros(info)
	pf.Main(context.Background(), provider.Name, info, pf.ProviderMetadata{XGetSchema: versionedSchema})
}

// tuneGarbageCollector trades a little memory for CPU: each request leaves much garbage and little live data. The
// limit leaves room for the program's own pages within 200 MiB.
func tuneGarbageCollector() {
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(400)
	}
	if os.Getenv("GOMEMLIMIT") == "" {
		debug.SetMemoryLimit(128 << 20)
	}
}

// versionedSchema adds the version, which `pulumi package add` needs and the committed file leaves out.
func versionedSchema(context.Context, plugin.GetSchemaRequest) ([]byte, error) {
	var compact bytes.Buffer
	if err := json.Compact(&compact, schema); err != nil {
		return nil, fmt.Errorf("reading the embedded schema: %w", err)
	}
	return fmt.Appendf(nil, `{"version":%q,%s`, version, bytes.TrimPrefix(compact.Bytes(), []byte("{"))), nil
}
