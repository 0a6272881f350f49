// Command gen-sdks writes the five SDKs from schema.json. Run it with `make build_sdks`.
package main

import (
	"flag"
	"fmt"
	"os"

	"github.com/seriesops/pulumi-influxdb/provider/internal/sdkgen"
)

func main() {
	root := flag.String("root", "..", "the repository's root folder")
	flag.Parse()
	if err := sdkgen.Write(*root); err != nil {
		fmt.Fprintln(os.Stderr, "gen-sdks:", err)
		os.Exit(1)
	}
}
