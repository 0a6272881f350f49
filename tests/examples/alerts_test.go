package examples

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/testserver"
	"github.com/seriesops/pulumi-influxdb/terraform/tests/pulumitest"
)

const alertsFolder = "examples/alerts-influxdb3"

// alerts is the example, applied.
type alerts struct {
	pluginHost
	t     *testing.T
	stack *pulumitest.Stack
	hook  *webhook
}

func newAlerts(t *testing.T, server *testserver.Server, host pluginHost) *alerts {
	hook := newWebhook(t)
	stack := pulumitest.FromFolder(t, alertsFolder,
		pulumitest.On(server), pulumitest.SecretConfig("webhookUrl", hook.url))
	return &alerts{pluginHost: host, t: t, stack: stack, hook: hook}
}

// up gives lines of the program other values, and applies it.
func (a *alerts) up(values map[string]string) *pulumitest.Result {
	a.t.Helper()
	content, err := os.ReadFile(filepath.Join(a.stack.Dir, "Pulumi.yaml"))
	require.NoError(a.t, err)
	program := string(content)
	for key, value := range values {
		line := regexp.MustCompile(` ` + key + `: .*`)
		require.Regexp(a.t, line, program)
		program = line.ReplaceAllLiteralString(program, fmt.Sprintf(" %s: %q", key, value))
	}
	a.stack.SetProgram(program)
	return a.stack.Up()
}

// expect has the plugin run, and returns what the webhook has taken, which must have exactly these texts.
func (a *alerts) expect(texts ...string) []gjson.Result {
	a.t.Helper()
	a.run()
	messages := a.hook.take()
	var got []string
	for _, message := range messages {
		got = append(got, message.Get("text").Str)
	}
	require.Equal(a.t, texts, got, a.log())
	return messages
}

// point is a line of line protocol with a time that lies the duration back.
func point(line string, age time.Duration) string {
	return fmt.Sprintf("%s %d", line, time.Now().Add(-age).UnixNano())
}

// No step waits for a series to fall silent. Its last point is old from the start, and the program shortens the limit.
func TestAlerts(t *testing.T) {
	t.Parallel()
	server, host := serverAndHost(t)
	a := newAlerts(t, server, host)
	up := a.up(map[string]string{"specification": "every:200ms", "silent_after": "2h"})
	assert.NotContains(t, up.Output, "warning")
	a.stack.ExpectNoChanges("--refresh")
	a.expect()

	t.Log("Each change of a series is one message.")
	a.write(
		point("ovens,oven=a celsius=71.5", 0),
		point("ovens,oven=b celsius=95.5", 0),
		point("ovens,oven=b celsius=20", -time.Hour),
		point("ovens,oven=c celsius=90", time.Hour),
		point("ovens,oven=c door=1", 0),
	)
	high := a.expect("HIGH: ovens oven=b: celsius is 95.5, above 90")[0]
	assert.JSONEq(t, `{
		"state": "high", "previous": "ok", "table": "ovens", "field": "celsius", "tags": {"oven": "b"}, "value": 95.5
	}`, high.Get("{state,previous,table,field,tags,value}").Raw)
	a.write(point("ovens,oven=b celsius=97", 0), point("ovens,oven=d,hall=2 celsius=60", 0))
	a.expect()
	a.write(point("ovens,oven=b celsius=80.5", 0))
	a.expect("RECOVERED: ovens oven=b: celsius is 80.5")

	t.Log("What the webhook does not take is sent later and in order, across a restart too.")
	a.hook.refuse(http.StatusServiceUnavailable, "")
	a.write(point("ovens,oven=a celsius=91.5", 0))
	a.expect()
	a.hook.refuse(http.StatusFound, "")
	a.write(point("ovens,oven=a celsius=70.5", 0))
	a.expect()
	a.hook.refuse(hangUp, "")
	a.restart()
	a.expect()
	a.hook.refuse(http.StatusBadRequest, "91.5")
	a.write(point("ovens,oven=b celsius=99.5", 0))
	a.expect("HIGH: ovens oven=b: celsius is 99.5, above 90")
	a.hook.refuse(0, "")
	a.expect("HIGH: ovens oven=a: celsius is 91.5, above 90", "RECOVERED: ovens oven=a: celsius is 70.5")
	assert.Contains(t, a.log(), "the webhook answered 503")
	assert.Contains(t, a.log(), "the webhook was not reached")

	t.Log("A series is silent only once its client has had time to connect again, and stays so until it writes.")
	a.up(map[string]string{"silent_after": "30m", "grace": "1h"})
	a.expect()
	a.up(map[string]string{"grace": "0s"})
	a.expect("SILENT: ovens oven=c has sent no celsius for 30m")
	a.restart()
	a.expect()
	a.write(point("ovens,oven=c celsius=65.5", 0))
	a.expect("RECOVERED: ovens oven=c is sending again, and celsius is 65.5")

	t.Log("Names and values stay text.")
	a.up(map[string]string{"table": `Kiln "1"; --`, "field": `it's "Hot"`, "state_table": `Kiln's "state", kept`})
	a.expect()
	assert.Contains(t, a.log(), "so nothing is watched")
	a.write(point(`Kiln\ "1";\ --,Bay\ "x"=<!here>\ \\n'ü" it's\ "Hot"=92.5`, 0))
	odd := a.expect(`HIGH: Kiln "1"; -- Bay "x"=&lt;!here&gt; \n'ü": it's "Hot" is 92.5, above 90`)[0]
	assert.Equal(t, map[string]any{`Bay "x"`: `<!here> \n'ü"`}, odd.Get("tags").Value())
	a.expect()

	for _, text := range []string{a.log(), up.Output, a.stack.RawState()} {
		assert.NotContains(t, text, secretPath)
	}
}

// Only the stand-in's clock can be moved. The program is applied as it is written.
func TestAlertsOutliveTheRetention(t *testing.T) {
	t.Parallel()
	const day = 24 * time.Hour
	server, host := fakeAndStandIn(t)
	a := newAlerts(t, server, host)
	a.up(nil)
	readme, err := os.ReadFile(filepath.Join(testserver.Root(), alertsFolder, "README.md"))
	require.NoError(t, err)
	expectAsShown := func(text string) {
		a.expect(text)
		assert.Contains(t, string(readme), "\n"+text+"\n")
	}

	a.write(point("ovens,oven=a celsius=95.5", 0))
	expectAsShown("HIGH: ovens oven=a: celsius is 95.5, above 90")
	a.write(point("ovens,oven=a celsius=71.5", 0))
	expectAsShown("RECOVERED: ovens oven=a: celsius is 71.5")
	host.daysAhead = 1
	expectAsShown("SILENT: ovens oven=a has sent no celsius for 5m")
	for _, host.daysAhead = range []int{3, 5, 7} {
		a.expect()
	}
	a.restart()
	a.write(point("ovens,oven=a celsius=70.5", -7*day))
	expectAsShown("RECOVERED: ovens oven=a is sending again, and celsius is 70.5")
}
