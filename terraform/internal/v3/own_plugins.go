package v3

import (
	"crypto/sha256"
	_ "embed"
	"fmt"
	"strings"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx/influxv3"
)

const ownFolder = "managed-as-code/"

var (
	//go:embed plugins/downsampling.py
	downsamplingSource string
	//go:embed plugins/packages.py
	packagesSource string
)

// ownPlugin has its digest in its path, so that two versions of the provider never overwrite each other's.
func ownPlugin(name, source string) influxv3.Plugin {
	// A checkout may have changed the line ends.
	source = strings.ReplaceAll(source, "\r\n", "\n")
	return influxv3.Plugin{
		Path:   fmt.Sprintf("%s%s-%.4x.py", ownFolder, name, sha256.Sum256([]byte(source))),
		Source: source,
	}
}
