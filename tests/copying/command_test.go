// Package copying runs influxdb-copy as its users do. The package transfer has the tests of exactness and of faults.
package copying

import (
	"bytes"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/testserver"
	"github.com/seriesops/pulumi-influxdb/terraform/tests/terraformtest"
)

type command struct {
	*exec.Cmd
	stdout, stderr bytes.Buffer
}

func newCommand(t *testing.T, env []string, arguments ...string) *command {
	c := &command{Cmd: exec.Command(terraformtest.Program(t, "influxdb-copy"), arguments...)}
	c.Env, c.Stdout, c.Stderr = env, &c.stdout, &c.stderr
	return c
}

// exits runs the command, and returns all that it has printed.
func (c *command) exits(t *testing.T, status int) string {
	t.Helper()
	_ = c.Run()
	output := c.stdout.String() + c.stderr.String()
	require.Equal(t, status, c.ProcessState.ExitCode(), output)
	return output
}

func TestAMoveFromOneToTwo(t *testing.T) {
	old, next := testserver.InfluxDB1(t, "INFLUXDB_HTTP_MAX_ROW_LIMIT=2"), testserver.InfluxDB2(t)
	old.InfluxQL(`CREATE DATABASE plant WITH NAME raw`, `CREATE RETENTION POLICY "a year" ON plant DURATION 0s REPLICATION 1`,
		`CREATE USER reader WITH PASSWORD 'Reader-password-1'`, `GRANT READ ON plant TO reader`)
	next.CreateBucket(next.OrgID, "plant/a year")
	const monday, lines = 1_767_571_200, 50_000
	var million []byte
	for i := range lines {
		million = fmt.Appendf(million, "power,line=%d ", i%10)
		for field := range 20 {
			million = strconv.AppendInt(fmt.Appendf(million, "f%d=", field), int64(i%7), 10)
			million = append(million, ',')
		}
		million = fmt.Appendf(million[:len(million)-1], " %d\n", monday+i)
	}
	old.Call(http.MethodPost, "/write?db=plant&rp=raw&precision=s", string(million))
	old.Call(http.MethodPost, "/write?db=plant&rp=a+year&precision=s", "power mean=1 1\npower mean=2 2\npower mean=3 3")

	proxy := testserver.NewProxy(t, next)
	elsewhere := testserver.Listen(t, "")
	env := []string{
		"INFLUXDB_URL=" + elsewhere.URL, "INFLUXDB_TOKEN=" + next.Token, "INFLUX_HOST=" + elsewhere.URL,
		"INFLUXDB_FROM_URL=" + old.URL, "INFLUXDB_FROM_USERNAME=reader", "INFLUXDB_FROM_PASSWORD=Reader-password-1",
		"INFLUXDB_TO_URL=" + proxy.Front.URL, "INFLUXDB_TO_TOKEN=" + next.Token,
	}
	run := func(status int, arguments ...string) string {
		t.Helper()
		return newCommand(t, env, arguments...).exits(t, status)
	}
	pairs := filepath.Join(t.TempDir(), "copy.map")
	require.NoError(t, os.WriteFile(pairs, []byte("plant/raw home/first\n'plant/a year' 'home/plant/a year'\n"), 0o600))

	require.Contains(t, run(1, "--map", pairs, "plant/daily", "home/first"), `"plant/daily"`)
	require.Contains(t, run(1, "plant/raw", "home/missing"), `the target: "home/missing"`)
	require.Contains(t, newCommand(t, env[:3], "plant/raw", "home/first").exits(t, 2), "set --from-url or INFLUXDB_FROM_URL")
	withoutToken := newCommand(t, env[:7], "plant/raw", "home/first").exits(t, 1)
	require.Contains(t, withoutToken, "--to-token (or INFLUXDB_TO_TOKEN)")
	require.Zero(t, proxy.Count("POST /api/v2/write"))

	bounded := run(0, "plant/a year", "home/plant%2Fa year", "--start", "1970-01-01T00:00:02Z", "--stop=1970-01-01T00:00:03Z")
	require.Regexp(t, `year +1 +1 +1 +0 +equal`, bounded)

	killed := newCommand(t, env, "--map", pairs)
	proxy.Inject(testserver.On("POST /api/v2/write", testserver.Nth(5, func(w http.ResponseWriter, r *testserver.Request) {
		_ = killed.Process.Kill()
		testserver.DropRequest(w, r)
	})))
	killed.exits(t, -1)
	proxy.Reset()
	resumed := gjson.Parse(run(0, "--map", pairs, "--format", "json"))
	require.Equal(t, "equal", resumed.Get("result").Str)
	require.EqualValues(t, 1_000_000, resumed.Get("pairs.0.values").Int())
	require.Less(t, resumed.Get("pairs.0.written").Int(), int64(1_000_000))
	require.EqualValues(t, 2, resumed.Get("pairs.1.written").Int())

	// The two values change places, so that no count and no sum does.
	next.Call(http.MethodPost, "/api/v2/write?precision=s&org=home&bucket=first",
		fmt.Sprintf("power,line=1 f7=4 %d\npower,line=1 f7=1 %d", monday+1, monday+11))
	require.Equal(t, strings.TrimLeft(`
SOURCE        TARGET             POINTS  VALUES     WRITTEN  SKIPPED  RESULT
plant/raw     home/first         50,000  1,000,000  0        0        differs
plant/a year  home/plant/a year  3       3          0        0        equal

plant/raw, measurement "power": 2 values different in the target, from 2026-01-05T00:00:01Z to 2026-01-05T00:00:11Z.
  The first in the source is: power,line=1 f7=1 1767571201000000000
  The target has: 4

NOT EQUAL. Keep the source. With --overwrite the source's values replace those that differ.
`, "\n"), run(4, "--verify", "--map", pairs))

	proxy.Inject(testserver.On("POST /query", testserver.From(2, testserver.Answer(http.StatusInternalServerError, "broken"))))
	require.Contains(t, run(3, "--verify", "plant/a year", "home/plant/a year"), "NOT VERIFIED")
	require.Empty(t, elsewhere.Calls())
}
