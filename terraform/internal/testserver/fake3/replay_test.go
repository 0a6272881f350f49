package fake3_test

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/testserver"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/testserver/fake3"
)

// notImitated are the exchanges about what the provider never does: replacing a plugin by its trigger's name,
// installing Python packages, and selecting a column by name that the version may lack.
var notImitated = []string{
	"plugin/put-by-trigger-name", "plugin/read-after-put", "plugin/put-by-file-name", "plugin/replace-folder", "plugin/read-replaced-folder",
	"plugin/install-unavailable-package", "plugin/install-missing-requirements", "query/column-added-in-3.10",
}

var (
	deletionSuffix = regexp.MustCompile(`-\d{8}T\d{6}`)
	// varying maps what differs between two runs of the real server, or is internal to it, to a fixed text.
	varying = []struct {
		pattern *regexp.Regexp
		fixed   string
	}{
		{deletionSuffix, "-DELETED"},
		{regexp.MustCompile(` at line \d+ column \d+`), ""},
		{regexp.MustCompile(`"20\d\d-\d\d-\d\dT\d\d:\d\d:\d\d(?:\.\d+)?(Z?)"`), `"TIME$1"`},
		{regexp.MustCompile(`"apiv3_\w+"`), `"SECRET"`},
		{regexp.MustCompile(`"[0-9a-f]{128}"`), `"HASH"`},
		{regexp.MustCompile(`"hash":"[0-9a-f]{9}"`), `"hash":"PREFIX"`},
		{regexp.MustCompile(`"(revision|process_id|last_modified)":[^,}]+`), `"$1":0`},
		{regexp.MustCompile(`"\w*column_ids":\[[\d,]*\],`), ""},
		{regexp.MustCompile(`^\{"catalog_batch".*`), "{}"},
	}
)

func steady(body string) string {
	for _, rule := range varying {
		body = rule.pattern.ReplaceAllString(body, rule.fixed)
	}
	return body
}

func TestFakeAnswersAsTheRecordedServerDid(t *testing.T) {
	recording, err := os.ReadFile(testserver.Shared(t, "recordings/influxdb3-core-3.6.0.jsonl"))
	require.NoError(t, err)
	pluginDir := t.TempDir()
	server := fake3.New("3.6.0", false, pluginDir)
	tokens := map[string]string{"wrong": "apiv3_never_issued"}
	suffix, replayed := "", 0

	for line := range strings.Lines(string(recording)) {
		exchange := gjson.Parse(line)
		name := exchange.Get("case").Str
		if slices.Contains(notImitated, name) {
			continue
		}
		path, body := deletionSuffix.ReplaceAllString(exchange.Get("request.path").Str, suffix), deletionSuffix.ReplaceAllString(exchange.Get("request.body").Str, suffix)
		request := httptest.NewRequest(exchange.Get("request.method").Str, path, strings.NewReader(body))
		if body != "" {
			request.Header.Set("Content-Type", "application/json")
		}
		if token := tokens[exchange.Get("request.auth").Str]; token != "" {
			request.Header.Set("Authorization", "Bearer "+token)
		}
		response := httptest.NewRecorder()
		server.ServeHTTP(response, request)
		got := strings.ReplaceAll(response.Body.String(), pluginDir, "/plugins")

		if gjson.Get(got, "name").Str == "_admin" {
			tokens["operator"] = gjson.Get(got, "token").Str
		} else if strings.HasSuffix(name, "/read-tombstone") {
			suffix = deletionSuffix.FindString(got)
		}
		assert.EqualValues(t, exchange.Get("response.status").Int(), response.Code, name)
		for _, header := range []string{"x-influxdb-build", "x-influxdb-version"} {
			assert.Equal(t, exchange.Get("response.headers."+header).Str, response.Header().Get(header), name)
		}
		if want := steady(exchange.Get("response.body").Str); json.Valid([]byte(want)) {
			assert.JSONEq(t, want, steady(got), name)
		} else if request.Method != http.MethodHead {
			assert.Equal(t, want, steady(got), name)
		}
		replayed++
	}
	assert.Equal(t, 298-len(notImitated), replayed)
}
