package sdkgen

import (
	"bytes"
	"path"
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// expectOwnNames finds the names in the schema's text, so that it does not share an oversight with pagesOf.
func expectOwnNames(t *testing.T, src sources, generated files) {
	camelCase := map[string]bool{"dependsOn": true, "retainOnDelete": true}
	for _, key := range regexp.MustCompile(`"([a-z]+[A-Z]\w*)": \{`).FindAllSubmatch(src.schema, -1) {
		camelCase[string(key[1])] = true
	}
	for _, value := range regexp.MustCompile(`"value": "(\w+)"`).FindAllSubmatch(src.schema, -1) {
		delete(camelCase, string(value[1]))
	}
	require.True(t, camelCase["forceDestroy"])

	// Go's tags stand between backticks too, so only the comments count there.
	goCode := regexp.MustCompile(`(?m)^\s*[^/\s].*$`)
	example := regexp.MustCompile("(?s)```.*?```")
	span, word := regexp.MustCompile("`[^`\n]+`"), regexp.MustCompile(`\w+`)
	for name, content := range generated {
		switch path.Ext(name) {
		case ".go":
			content = goCode.ReplaceAll(content, nil)
		case ".py", ".pyi", ".cs":
		default:
			continue
		}
		for _, code := range span.FindAll(example.ReplaceAll(content, nil), -1) {
			for _, w := range word.FindAll(code, -1) {
				assert.False(t, camelCase[string(w)], "%s says %s", name, code)
			}
		}
	}
}

func expectPassages(t *testing.T, generated files) {
	const java = "java/src/main/java/com/seriesops/influxdb/"
	for name, passages := range map[string][]string{
		"python/pulumi_influxdb/v3/database.py":   {"`force_destroy`"},
		"python/pulumi_influxdb/provider.py":      {"`client_key`"},
		"python/pulumi_influxdb/_inputs.py":       {"`org_id`", "`notificationRules`"},
		"python/pulumi_influxdb/get_bucket.py":    {"returned by get_bucket."},
		"python/pulumi_influxdb/check.py":         {"`stale_time`", "`depends_on`", "`${r.host}`"},
		"python/pulumi_influxdb/downsampling.py":  {"`keep_field_names`", "`fields`"},
		"go/influxdb/downsampling.go":             {"`KeepFieldNames`", "`Fields`", "`max`"},
		"go/influxdb/v3/table.go":                 {"`v3.Database`"},
		"go/influxdb/getBucket.go":                {"returned by LookupBucket."},
		"dotnet/V3/Token.cs":                      {"`TokenValue`", "`InfluxDB.V3.RotatingToken`"},
		"dotnet/NotificationRule.cs":              {"`PreviousLevel`", "| `10m` | Up to `10m` |"},
		"nodejs/check.ts":                         {"`staleTime`", "`${r.host}`"},
		java + "Check.java":                       {"`staleTime`", "`${r.host}`"},
		"python/pulumi_influxdb/authorization.py": {"write_bucket_ids=[", `"type": "telegrafs"`},
	} {
		for _, passage := range passages {
			assert.True(t, bytes.Contains(generated[name], []byte(passage)), "%s lacks %s", name, passage)
		}
	}
}

func expectNoMarkup(t *testing.T, generated files) {
	for name, content := range generated {
		for _, markup := range []string{"{{%", "pulumi-lang-", "{{if ", "{{template "} {
			assert.False(t, bytes.Contains(content, []byte(markup)), "%s shows %s", name, markup)
		}
	}
}
