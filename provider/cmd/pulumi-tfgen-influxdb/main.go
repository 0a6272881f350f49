// Command pulumi-tfgen-influxdb writes the package's Pulumi schema. Run it with `make tfgen`.
package main

import (
	"context"
	"flag"
	"fmt"
	"os"

	"github.com/seriesops/pulumi-influxdb/provider/internal/schemagen"
)

func main() {
	root := flag.String("root", ".", "the repository, which holds the examples and the notes")
	out := flag.String("out", "provider/cmd/pulumi-resource-influxdb/schema.json", "the file to write")
	flag.Parse()

	if err := run(*root, *out); err != nil {
		fmt.Fprintln(os.Stderr, "error:", err)
		os.Exit(1)
	}
}

func run(root, out string) error {
	schema, err := schemagen.Generate(context.Background(), root, os.Stderr)
	if err != nil {
		return err
	}
	return os.WriteFile(out, schema, 0o644)
}
