package bench

import (
	"bufio"
	"fmt"
	"net"
	"os/exec"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/seriesops/pulumi-influxdb/terraform/tests/pulumitest"
)

// BenchmarkStart times the plugin from its launch until it prints its port, which is what the engine waits for.
func BenchmarkStart(b *testing.B) {
	engine, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(b, err)
	defer engine.Close()
	var milliseconds []float64
	for range roundsOr(21) {
		plugin := exec.Command(pulumitest.Plugin(b), engine.Addr().String())
		output, err := plugin.StdoutPipe()
		require.NoError(b, err)
		began := time.Now()
		require.NoError(b, plugin.Start())
		port, _ := bufio.NewReader(output).ReadString('\n')
		milliseconds = append(milliseconds, time.Since(began).Seconds()*1000)
		_ = plugin.Process.Kill()
		_ = plugin.Wait()
		require.Regexp(b, `^\d+\n$`, port)
	}
	slices.Sort(milliseconds)
	printTable("Plugin start | Slowest", fmt.Sprintf("%.0f ms | %.0f ms", median(milliseconds), slices.Max(milliseconds)))
}
