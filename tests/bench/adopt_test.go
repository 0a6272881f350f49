package bench

import (
	"bytes"
	"cmp"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/testserver"
	"github.com/seriesops/pulumi-influxdb/terraform/tests/terraformtest"
)

// BenchmarkAdopt lists, and writes as code, a server of 10,000 objects: half buckets, whose members cost two requests each, and half tokens.
func BenchmarkAdopt(b *testing.B) {
	const objects = 10_000
	server := testserver.InfluxDB2(b)
	for i := range objects / 2 {
		bucket := server.CreateBucket(server.OrgID, fmt.Sprint("bucket ", i))
		server.Call(http.MethodPost, "/api/v2/authorizations", testserver.Object{
			"orgID": server.OrgID, "description": fmt.Sprint("writer ", i),
			"permissions": []testserver.Object{{"action": "write", "resource": testserver.Object{"type": "buckets", "orgID": server.OrgID, "id": bucket}}},
		})
	}
	adopt := watch(b, "influxdb-adopt", terraformtest.Program(b, "influxdb-adopt"))
	rows := []string{"Output | Wall time | CPU | Peak"}
	for _, language := range []string{"", "python", "typescript", "go", "csharp", "java", "yaml", "hcl"} {
		var samples []usage
		for range roundsOr(3) {
			command, folder := exec.Command(adopt.launcher), b.TempDir()
			command.Env = []string{"INFLUXDB_URL=" + server.URL, "INFLUXDB_TOKEN=" + server.Token}
			if language != "" {
				command.Args = append(command.Args, "--language", language, "--out", folder)
			}
			var imports []byte
			var err error
			samples = append(samples, adopt.measure(func() { imports, err = command.Output() }))
			require.NoError(b, err)
			require.Greater(b, importsIn(b, language, folder, imports), objects)
		}
		cost := summary(samples)
		rows = append(rows, fmt.Sprintf("%s | %.1f s | %.1f s | %.0f MiB", cmp.Or(language, "The import file alone"), cost.seconds, cost.cpuSeconds, cost.peakMiB))
	}
	printTable(rows...)
}

func importsIn(b *testing.B, language, folder string, printed []byte) int {
	var err error
	if language == "hcl" {
		printed, err = os.ReadFile(filepath.Join(folder, "imports.tf"))
		require.NoError(b, err)
		return bytes.Count(printed, []byte("import {"))
	}
	if language != "" {
		printed, err = os.ReadFile(filepath.Join(folder, "import.json"))
		require.NoError(b, err)
	}
	return int(gjson.GetBytes(printed, "resources.#").Int())
}
