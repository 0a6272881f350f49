package transfer_test

import (
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/acctest"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/testserver"
)

const agentConfig = `# Größe: keep this comment
[agent]
  metric_batch_size = ${BATCH}
  metric_buffer_limit = ${BATCH}000
  debug = ${DEBUG:-false}
  quiet = $QUIET
${MORE_SETTINGS}

[global_tags]
  ${FIRST_KEY} = "a\n${VALUE}"
  ${OTHER_KEY} = 'costs $5'

[[outputs.influxdb_v2]]
  urls = [${URLS}]
  token = "${INFLUX_TOKEN}"
  bucket = "signals"

[[outputs.influxdb_v2]]
  bucket = "${BUCKET}"
`

func TestTelegrafConfigLifecycle(t *testing.T) {
	t.Parallel()
	s := testserver.InfluxDB2(t)
	const fields = "[name,description,config,labels.#.name]"
	life := acctest.LifecycleAt(s, telegraf, telegrafs, acctest.Stage{
		Config: fmt.Sprintf(`name = "gateways"
			description = "For all"
			config = "[agent]\r\nsize = $${SIZE} # note\r\n"
			label_ids = [%q]`, s.CreateLabel(s.OrgID, "plant")),
		Check: holds(s, telegrafs, fields, `["gateways","For all","[agent]\r\nsize = ${SIZE} # note\r\n",["plant"]]`),
	}, acctest.Stage{
		Config: "name = \"edge\"\nconfig = \"[[inputs.cpu]]\"",
		Check:  holds(s, telegrafs, fields, `["edge","[[inputs.cpu]]",[]]`),
	})
	life.Unreadable = []string{"config"}
	life.Run(t, s)
}

func TestTelegrafConfigIsASavedFile(t *testing.T) {
	t.Parallel()
	s := testserver.InfluxDB2(t)
	p := acctest.Connect(t, s)
	config := func(text any) values { return values{"org_id": s.OrgID, "name": "agent", "config": text} }
	load := func(url string) string {
		request, err := http.NewRequest(http.MethodGet, url, nil)
		require.NoError(t, err)
		request.Header = http.Header{"Authorization": {"Token " + s.CreateToken(s.OrgID, "read:telegrafs")}, "Accept": {"application/toml"}}
		response, err := http.DefaultClient.Do(request)
		require.NoError(t, err)
		defer response.Body.Close()
		text, err := io.ReadAll(response.Body)
		require.NoError(t, err)
		return string(text)
	}
	crlf := strings.ReplaceAll(agentConfig, "\n", "\r\n")

	t.Run("an agent loads it as written, and other line ends are no change", func(t *testing.T) {
		for saved, want := range map[string]string{agentConfig: agentConfig, crlf: crlf, "\ufeff" + crlf: crlf} {
			made := p.Create(telegraf, config(saved)).OK(t)
			assert.Equal(t, want, load(made.Get("url").Str))
			assert.JSONEq(t, `["signals"]`, s.Get(telegrafs+made.ID()).Get("metadata.buckets").Raw)
			for _, same := range []string{saved, agentConfig, "\ufeff" + crlf} {
				assert.False(t, p.Plan(telegraf, p.Read(telegraf, made.State).OK(t).State, config(same)).OK(t).Changes)
			}
			assert.True(t, p.Plan(telegraf, made.State, config(saved+"# more")).OK(t).Changes)
		}
	})
	t.Run("a mistake gets its position, and no text", func(t *testing.T) {
		for want, text := range map[string]any{
			"line 2, column 9:":              "\ufeff[agent]\r\ntoken = hunter2\r\n",
			"line 1, column 26":              `"é" = [${A}, ${LONGER} , hunter2]`,
			"line 3, column 2:":              "[inputs.cpu]\n${MORE}\n[inputs.cpu]",
			"line 2, column 1:":              "[agent]\n= hunter2",
			"line 1, column 2:":              "a\x00=\x001\x00",
			"`config` is empty":              "\ufeff\r\n",
			"`config` is needed":             nil,
			"above the limit of 16 MiB":      strings.Repeat("#", 16<<20+1),
			"is not valid TOML at line 1, c": `token = "hunter2`,
		} {
			err := p.Plan(telegraf, nil, config(text)).Err
			assert.ErrorContains(t, err, want)
			assert.NotContains(t, fmt.Sprint(err), "hunter")
		}
	})
	t.Run("the largest file is stored", func(t *testing.T) {
		text := strings.Repeat("#"+strings.Repeat("x", 1022)+"\n", 16<<10)
		made := p.Create(telegraf, config(text)).OK(t)
		assert.Len(t, load(made.Get("url").Str), 16<<20)
		p.Delete(telegraf, made.State).OK(t)
	})
	t.Run("imported text stays on the server until the program sets it, and then an edit shows", func(t *testing.T) {
		byHand := values{"orgID": s.OrgID, "name": "agent", "config": "private", "metadata": values{"buckets": []string{}}}
		imported := p.Import(telegraf, s.Call(http.MethodPost, "/api/v2/telegrafs", byHand).Get("id").Str).OK(t)
		assert.False(t, p.Plan(telegraf, imported.Held(), config("private")).OK(t).Changes)
		assert.False(t, p.Plan(telegraf, imported.Held(), config(nil)).OK(t).Changes)
		renamed := p.Apply(telegraf, imported.Held(), with(config(nil), values{"name": "renamed"})).OK(t)
		assert.Equal(t, "private", load(renamed.Get("url").Str))

		managed := p.Apply(telegraf, renamed.State, config(agentConfig)).OK(t)
		assert.Equal(t, agentConfig, load(managed.Get("url").Str))
		s.Call(http.MethodPut, telegrafs+imported.ID(), with(byHand, values{"config": "edited"}))
		assert.Equal(t, "edited", p.Read(telegraf, managed.State).OK(t).Get("config").Str)
	})
}
