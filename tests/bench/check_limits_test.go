package bench

import (
	"fmt"
	"net/http"
	"os/exec"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/testserver"
	"github.com/seriesops/pulumi-influxdb/terraform/tests/terraformtest"
)

// runCheck returns the cost, the exit status, and all that was printed.
func runCheck(check watcher, plan string, env []string, arguments ...string) (usage, int, string) {
	command := exec.Command(check.launcher, arguments...)
	command.Stdin, command.Env = strings.NewReader(plan), append([]string{"LANG=C"}, env...)
	var output []byte
	cost := check.measure(func() { output, _ = command.CombinedOutput() }) // The status tells.
	return cost, command.ProcessState.ExitCode(), string(output)
}

func costRow(name string, cost usage) string {
	return fmt.Sprintf("%s | %.2f s | %.2f s | %.0f MiB", name, cost.seconds, cost.cpuSeconds, cost.peakMiB)
}

// BenchmarkCheckBrokenPlans has the command refuse what is within its limit of size.
func BenchmarkCheckBrokenPlans(b *testing.B) {
	const (
		steps   = `{"steps":[`
		changes = `{"format_version":"1.2","resource_changes":[`
		step    = `{"op":"same","urn":"a","oldState":{"inputs":{"a":"%0300d"}}},`
	)
	check := watch(b, "influxdb-check", terraformtest.Program(b, "influxdb-check"))
	rows := []string{"Input | Wall time | CPU | Peak"}
	for _, c := range []struct {
		name                 string
		mebibytes            int
		start, repeated, end string
	}{
		{"empty steps", 3, steps, "{},", "{}]}"},
		{"empty steps", 120, steps, "{},", "{}]}"},
		{"empty changes", 120, changes, "{},", "{}]}"},
		{"steps, the last one broken", 120, steps, fmt.Sprintf(step, 0), "1]}"},
		{"steps, cut off", 120, steps, fmt.Sprintf(step, 0), ""},
		{"zeros in one input", 120, steps + `{"op":"same","urn":"a","oldState":{"inputs":{"a":[`, "0,", "0]}}}]}"},
		{"keys at the top", 120, "{", `"a":0,`, `"a":0}`},
		{"one address", 120, changes + `{"address":"`, "a", `"}]}`},
	} {
		plan := c.start + strings.Repeat(c.repeated, c.mebibytes<<20/len(c.repeated)) + c.end
		cost, status, output := runCheck(check, plan, nil)
		require.Equal(b, 1, status, "%s: %.1000s", c.name, output)
		rows = append(rows, costRow(fmt.Sprintf("%d MiB of %s", c.mebibytes, c.name), cost))
	}
	printTable(rows...)
}

// BenchmarkCheckFormats reviews Terraform plans that delete a bucket, and none, some or all of its tokens.
func BenchmarkCheckFormats(b *testing.B) {
	const tokens = 10_000
	const deletion = `{"address":"influxdb_%s.r%s","mode":"managed","type":"influxdb_%[1]s",` +
		`"provider_name":"registry.terraform.io/seriesops/influxdb","change":{"actions":["delete"],` +
		`"before":{"id":%[2]q,"org_id":%q,%s},"before_sensitive":{"token":true}}}`
	check := watch(b, "influxdb-check", terraformtest.Program(b, "influxdb-check"))
	server := testserver.InfluxDB2(b)
	deletions := []string{fmt.Sprintf(deletion, "bucket", server.BucketID, server.OrgID, `"name":"first"`)}
	for i := range tokens {
		resource := map[string]any{"type": "buckets", "id": server.BucketID, "orgID": server.OrgID}
		token := server.Call(http.MethodPost, "/api/v2/authorizations", map[string]any{
			"orgID": server.OrgID, "description": fmt.Sprint("sensor ", i),
			"permissions": []any{map[string]any{"action": "write", "resource": resource}},
		})
		state := fmt.Sprintf(`"token":%s,"write_bucket_ids":[%q]`, token.Get("token").Raw, server.BucketID)
		deletions = append(deletions, fmt.Sprintf(deletion, "authorization", token.Get("id").Str, server.OrgID, state))
	}
	env := []string{"INFLUXDB_URL=" + server.URL, "INFLUXDB_TOKEN=" + server.Token}
	rows := []string{"The plan deletes | Wall time | CPU | Peak"}
	for _, c := range []struct {
		name      string
		deletions []string
	}{
		{"A bucket that 10,000 tokens use", deletions[:1]},
		{"A quarter of the tokens too", deletions[:1+tokens/4]},
		{"All the tokens too", deletions},
	} {
		plan := `{"format_version":"1.2","resource_changes":[` + strings.Join(c.deletions, ",") + "]}"
		for _, format := range []string{"text", "markdown", "json"} {
			cost, _, output := runCheck(check, plan, env, "--format", format)
			named := strings.Count(output, "lets them write") + strings.Count(output, "which can write")
			require.Equal(b, tokens, named, "%.1000s", output)
			rows = append(rows, costRow(c.name+", as "+format, cost))
		}
	}
	printTable(rows...)
}
