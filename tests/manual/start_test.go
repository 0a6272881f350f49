package manual

import (
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/dialect"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/testserver"
)

func followReadme(t *testing.T, r *reader) {
	assert.Equal(t, readFile(t, "examples/demo/__main__.py"), r.take("import pulumi"))
	r.take("make demo") // .ci/run has both.
	r.take("program  ──")

	s := r.connect()
	const program = "resources:\n  signals: {type: 'influxdb:Bucket', properties: {name: signals, retention: %s}}\n"
	r.save(block{"yaml", fmt.Sprintf(program, "7d")})
	r.do("pulumi up --skip-preview")
	s.fill("signals", 7)
	r.save(block{"yaml", fmt.Sprintf(program, "1d")})
	r.followTo(4, "influxdb-check")

	r.follow("influxdb-adopt --to 3")
	assert.Contains(t, r.read("new-server/MIGRATION.md"), "influxdb-copy")
}

// enterClone leaves the reader with the tools, but without anything that the clone has built on PATH.
func (r *reader) enterClone(tools ...string) {
	folders := []string{"$PATH"}
	for _, tool := range append(tools, "pulumi", "yaml-host") {
		folders = append([]string{dialect.ShellWord(filepath.Dir(testserver.Tool(r.t, tool)))}, folders...)
	}
	r.do("unset PULUMI_STACK; cd " + dialect.ShellWord(testserver.Root()))
	r.export(map[string]string{"PATH": os.Getenv("PATH")})
	r.do("PATH=" + strings.Join(folders, ":"))
}

func followGettingStarted(t *testing.T, r *reader) {
	address := testserver.FreeAddress(t)
	r.put("127.0.0.1:18086", address)
	r.enterClone("influxd2")
	r.follow("make install")
	r.do("influxdb-adopt --version; influxdb-check --version; influxdb-copy --version")
	r.follow("influxd --http-bind-address")
	assert.NotContains(t, r.follow("pulumi up"), "using pulumi-resource-influxdb")
	token := r.output("token")
	r.follow("curl")
	r.follow("pulumi up")

	s := server{(&testserver.Server{T: t, URL: "http://" + address}).As("tour-operator-token")}
	s.OrgID = s.bucket("signals").Get("orgID").Str
	assert.Equal(t, 30*day, s.retention("signals"))
	assert.Equal(t, 1, s.points("signals"))
	assert.True(t, s.acceptsWrite(token, "signals"))
	r.follow("kill")
}

func followInfluxDB3(t *testing.T, r *reader) {
	r.startAfresh()
	var s *testserver.Server
	if _, err := exec.LookPath("influxdb3"); err == nil {
		address := testserver.FreeAddress(t)
		r.put("127.0.0.1:18181", address)
		r.export(map[string]string{"INFLUXDB3_TELEMETRY_DISABLE_UPLOAD": "true"})
		r.follow("mkdir")
		token := regexp.MustCompile(`apiv3_[\w-]+`).FindString(r.follow("influxdb3 serve"))
		s = (&testserver.Server{T: t, URL: "http://" + address}).As(token)
		if !s.TakesPluginUploads() {
			t.Skip("the page needs InfluxDB 3.6")
		}
	} else {
		s = testserver.InfluxDB3(t, append(testserver.LongHistory(), testserver.PluginUploads)...)
		r.put("http://127.0.0.1:18181", s.URL)
		r.follow("mkdir")
		r.take("--query-file-limit 600000 --gen1-lookback-duration 10y")
	}
	r.put("apiv3_...", s.Token)
	r.follow("export INFLUXDB_TOKEN")
	r.follow("pulumi up")
	r.follow("curl")
	assert.Len(t, s.SQL("signals", `SELECT * FROM "temperature"`).Array(), 1)
	assert.Len(t, s.SQL("signals", "SELECT trigger_name FROM system.processing_engine_triggers").Array(), 1)
}

func followInfluxDB1(t *testing.T, r *reader) {
	s := testserver.InfluxDB1(t)
	r.startAfresh()
	r.put("http://localhost:8086", s.URL)
	r.put("...", s.Password)
	r.follow("mkdir")
	r.follow("pulumi up")
	r.follow("curl")
	assert.Equal(t, []string{"71.5"}, s.Rows("SELECT celsius FROM signals.week.temperature", "celsius"))
	r.follow("pulumi destroy")
	assert.Empty(t, s.Rows("SHOW DATABASES", "name"))
}

func followTerraform(t *testing.T, r *reader) {
	s := newServer(t)
	r.put("http://localhost:8086", s.URL)
	r.put("...", s.Token)
	r.enterClone("tofu")
	r.follow("make install_terraform")
	r.do(`PATH="$PWD/bin:$PATH"; mkdir ~/config; cd ~/config`)
	r.follow("tofu apply")
	assert.Equal(t, 7*day, s.retention("signals"))
	r.follow("influxdb-check")

	r.save(r.next())
	r.do("TF_VAR_password=" + typed + " tofu apply")
	status, _ := s.AsUser("operator", typed).Send(http.MethodPost, "/api/v2/signin", nil)
	assert.Equal(t, http.StatusNoContent, status)
	assert.NotContains(t, r.read("terraform.tfstate"), typed)
}

// followConfiguration leaves out what installs a published package, and the SDKs' fragments.
func followConfiguration(t *testing.T, r *reader) {
	for !strings.Contains(r.unread[0].text, "pulumi config set") {
		assert.Regexp(t, "seriesops|SeriesOps|pulumi_influxdb", r.next().text)
	}
	home, edge := newServer(t), newServer(t)
	r.put("http://localhost:8086", home.URL)
	r.put("influxdb:token", "influxdb:token -- "+home.Token)
	r.follow("pulumi config set")

	for r.unread[0].language != "yaml" {
		r.take(`"edge"`)
	}
	r.write("configs", "[edge]\nurl = \""+edge.URL+"\"\ntoken = \""+edge.Token+"\"\n")
	r.do(`export INFLUX_CONFIGS_PATH="$PWD/configs"`)
	r.save(block{"yaml", r.take("profile: edge") + "  signals: {type: 'influxdb:Bucket', properties: {name: signals}}\n"})
	r.do("pulumi up --skip-preview")
	assert.True(t, home.bucket("signals").Exists())
	assert.Regexp(t, `"plant-[0-9a-f]{7}"`, edge.Get("/api/v2/orgs").Get("orgs.#.name").Raw)
}
