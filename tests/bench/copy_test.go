package bench

import (
	"bufio"
	"flag"
	"fmt"
	"math/rand/v2"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/testserver"
	"github.com/seriesops/pulumi-influxdb/terraform/tests/terraformtest"
)

var (
	copyShapes = flag.String("shapes", "", "the data of the parts Copy and CopyScale, as MILLIONS:FIELDS:SERIES,...")
	copier     = flag.String("copier", "", "the `path` of another build of influxdb-copy")
)

// A shape is so many million random floats, a week of them.
type shape struct{ millions, fields, series int }

func shapesOr(b *testing.B, usual ...shape) (shapes []shape) {
	if *copyShapes == "" {
		return usual
	}
	for text := range strings.SplitSeq(*copyShapes, ",") {
		var s shape
		_, err := fmt.Sscanf(text, "%d:%d:%d", &s.millions, &s.fields, &s.series)
		require.NoError(b, err)
		shapes = append(shapes, s)
	}
	return shapes
}

func (s shape) values() int { return s.millions * 1_000_000 }

func (s shape) String() string {
	return fmt.Sprintf("%d million | %d | %d", s.millions, s.fields, s.series)
}

// BenchmarkCopy moves a bucket to another InfluxDB 2. By hand that is the server's own export, and one writer with the
// influx CLI's batches. Each round has a new target.
func BenchmarkCopy(b *testing.B) {
	rows := []string{"Values | Fields | Series | Copy and proof | By hand | Ratio | Verify | Own CPU | Peak"}
	for _, s := range shapesOr(b, shape{5, 10, 100}, shape{5, 1, 100}) {
		source := filledSource(b, s)
		var copies, verifies, byHand []usage
		for range roundsOr(3) {
			byHand = append(byHand, exportAndWrite(b, source, s))
			copied, verified := copyAndVerify(b, source, s)
			copies, verifies = append(copies, copied), append(verifies, verified)
		}
		source.Stop()
		ours, theirs := summary(copies), summary(byHand)
		rows = append(rows, fmt.Sprintf("%s | %.1f s | %.1f s | %.2f | %.1f s | %.1f s | %.0f MiB", s,
			ours.seconds, theirs.seconds, ours.seconds/theirs.seconds, summary(verifies).seconds, ours.cpuSeconds, ours.peakMiB))
	}
	printTable(rows...)
}

// BenchmarkCopyScale is the same copy with more values, and more series.
func BenchmarkCopyScale(b *testing.B) {
	rows := []string{"Values | Fields | Series | Copy and proof | For a million | Verify | Peak"}
	for _, s := range shapesOr(b, shape{5, 10, 100}, shape{50, 10, 100}, shape{5, 10, 100_000}, shape{50, 10, 100_000}) {
		source := filledSource(b, s)
		copied, verified := copyAndVerify(b, source, s)
		source.Stop()
		rows = append(rows, fmt.Sprintf("%s | %.1f s | %.2f s | %.1f s | %.0f MiB", s,
			copied.seconds, copied.seconds/float64(s.millions), verified.seconds, max(copied.peakMiB, verified.peakMiB)))
	}
	printTable(rows...)
}

const (
	// monday starts a shard.
	monday     = 1_767_571_200 * int64(time.Second)
	batchLines = 5000
)

func writeTo(server *testserver.Server, lines []byte) {
	server.Call(http.MethodPost, "/api/v2/write?orgID="+server.OrgID+"&bucket="+server.BucketID, string(lines))
}

func filledSource(b *testing.B, s shape) *testserver.Server {
	server := testserver.InfluxDB2(b)
	server.Patient = true
	random := rand.New(rand.NewPCG(1, 1))
	count := s.values() / s.fields
	step := int64(7*24*time.Hour) / int64(count/s.series+1)
	var lines []byte
	for i := range count {
		lines = fmt.Appendf(lines, "m,host=h%d,site=s%d", i%s.series, i%s.series%10)
		for field := range s.fields {
			lines = fmt.Appendf(lines, "%cf%d=", " ,"[min(field, 1)], field)
			lines = strconv.AppendFloat(lines, float64(random.IntN(100_000))/100, 'f', -1, 64)
		}
		lines = fmt.Appendf(lines, " %d\n", monday+int64(i/s.series)*step)
		if (i+1)%batchLines == 0 || i == count-1 {
			writeTo(server, lines)
			lines = lines[:0]
		}
	}
	awaitIdle(server)
	return server
}

// awaitIdle lets the server finish compacting, which would take a core from what is measured next.
func awaitIdle(server *testserver.Server) {
	for before := -1.0; ; time.Sleep(2 * time.Second) {
		now, _, _ := readProcess(strconv.Itoa(server.PID()))
		if now-before < 0.1 {
			return
		}
		before = now
	}
}

func exportAndWrite(b *testing.B, source *testserver.Server, s shape) usage {
	target := testserver.InfluxDB2(b)
	defer target.Stop()
	export := filepath.Join(b.TempDir(), "export.lp")
	defer os.Remove(export)
	return timed(func() {
		output, err := exec.Command(testserver.Tool(b, "influxd2"), "inspect", "export-lp",
			"--engine-path", source.EngineDir, "--bucket-id", source.BucketID, "--output-path", export).CombinedOutput()
		require.NoError(b, err, "%s", output)
		file, err := os.Open(export)
		require.NoError(b, err)
		defer file.Close()
		var batch []byte
		count := 0
		for lines := bufio.NewScanner(file); lines.Scan(); {
			batch = append(append(batch, lines.Bytes()...), '\n')
			count++
			if count%batchLines == 0 {
				writeTo(target, batch)
				batch = batch[:0]
			}
		}
		require.Equal(b, s.values(), count)
	})
}

func copyAndVerify(b *testing.B, source *testserver.Server, s shape) (copied, verified usage) {
	target := testserver.InfluxDB2(b)
	defer target.Stop()
	program := *copier
	if program == "" {
		program = terraformtest.Program(b, "influxdb-copy")
	}
	watched := watch(b, "influxdb-copy", program)
	run := func(options ...string) usage {
		command := exec.Command(watched.launcher, append(options, "--format", "json", "home/first", "home/first")...)
		command.Env = []string{
			"INFLUXDB_FROM_URL=" + source.URL, "INFLUXDB_FROM_TOKEN=" + source.Token,
			"INFLUXDB_TO_URL=" + target.URL, "INFLUXDB_TO_TOKEN=" + target.Token,
		}
		return watched.measure(func() {
			output, err := command.CombinedOutput()
			require.NoError(b, err, "%s", output)
			require.Contains(b, string(output), fmt.Sprintf(`"values": %d,`, s.values()))
		})
	}
	copied = run()
	awaitIdle(target)
	return copied, run("--verify")
}
