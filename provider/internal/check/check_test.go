package check

import (
	"encoding/json"
	"io"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"github.com/seriesops/pulumi-influxdb/terraform/shim/review"
)

// These tests need no server. Those with real plans and real servers are in tests/daytwo and tests/model.

// unknownType is a plan whose one finding takes no request.
const unknownType = `{
  "format_version": "1.2",
  "resource_changes": [
    {"address": "influxdb_novel.größe", "mode": "managed", "type": "influxdb_novel", "name": "größe",
     "provider_name": "registry.terraform.io/seriesops/influxdb", "change": {"actions": ["delete"]}}
  ]
}
`

func run(t *testing.T, input io.Reader, arguments ...string) (status int, stdout, stderr string) {
	var out, errs strings.Builder
	return Run(t.Context(), "1.2.3", arguments, input, &out, &errs), out.String(), errs.String()
}

func TestWhatIsNoPlanFailsWithItsCauseAndTheRightCommand(t *testing.T) {
	for input, cause := range map[string]string{
		"":                                 "empty",
		" \r\n":                            "empty",
		"{}":                               "not a plan",
		"null":                             "does not start with a JSON object",
		"[]":                               "does not start with a JSON object",
		unknownType[:60]:                   "cut off",
		"warning: hunter2\n" + unknownType: "2>&1",
		unknownType + unknownType:          "goes on after",
		"PK\x03\x04":                       "binary plan",
		"{\x00}\x00":                       "UTF-16",
		`{"version": 3, "deployment": {}}`: "a state",
		`{"format_version": "1.0"}`:        "a state",
		`{"steps": [{}]}`:                  `"op" is not as Pulumi, Terraform or OpenTofu writes it: it is missing`,
		`{"steps": [null]}`:                "null",
		`{"steps": [{"op": "", "urn": "hunter2"}]}`:           "empty",
		`{"duration": 1e999}`:                                 "out of range",
		`{"config": {"hunter2": 1}, "duration": 1}`:           `"config"`,
		`{"format_version": "2.0", "resource_changes": []}`:   "newer",
		`{"format_version": "1.2", "resource_changes": [{}]}`: `"address"`,
		`{"duration": tru`:                                    "cut off",
		`{"steps": "hunter2"}`:                                `"Steps"`,
		"{\"steps\": [{\"op\": \"cre\nate\"}":                 "wrapped",
	} {
		status, stdout, stderr := run(t, strings.NewReader(input))
		assert.Equal(t, exitFailed, status, input)
		assert.Empty(t, stdout)
		assert.Contains(t, strings.ToLower(stderr), strings.ToLower(cause), input)
		assert.Contains(t, stderr, "pulumi preview --json")
		assert.NotContains(t, stderr, "hunter2")
	}
}

func TestAPreviewThatFailedBeforeItsFirstStepIsNotClean(t *testing.T) {
	status, stdout, _ := run(t, strings.NewReader(`{"diagnostics": [{"severity": "warning", "message": "using a plugin from $PATH"}]}`))
	assert.Equal(t, exitWarned, status)
	assert.Contains(t, stdout, "The plan failed")
}

func TestWhatIsNotUnderstoodIsNotClean(t *testing.T) {
	const preview = `{"steps": [{"op": "delete", "urn": "urn:pulumi:s::p::influxdb:index/bucket:Bucket::raw", "oldState": {
	  "type": "influxdb:index/bucket:Bucket", "provider": "urn:pulumi:s::p::pulumi:providers:influxdb::default::1"}}]}`
	for _, edit := range []struct{ plan, from, to, says string }{
		{unknownType, `"delete"`, `"DELETE"`, "`actions` is \"DELETE\""},
		{unknownType, `"managed"`, `" managed"`, "`mode` is \" managed\""},
		{unknownType, `seriesops/`, `other/`, "registry.terraform.io/other/influxdb"},
		{unknownType, `"type": "influxdb_`, `"type": "INFLUXDB_`, "does not know its type"},
		{preview, `"delete"`, `"delete."`, "`op` is \"delete.\""},
		{preview, `"delete"`, `"update"`, "without a `newState`"},
		{preview, `"delete"`, `"import-replacement"`, "sequence of steps"},
		{preview, `"type": "influxdb:`, `"type": "ｉnfluxdb:`, "`type` is"},
		{preview, `providers:influxdb`, `providers:other`, "`provider` is"},
		{`{"duration": 1, "diagnostics": [{"severity": "error"}]}`, `error`, `Error`, "may lack changes"},
		{`{"duration": 1, "diagnostics": [{"severity": "info#err", "message": "printed"}]}`, `printed`, `\u001b[31mError\u001b[0m: not assignable`, "may lack changes"},
		{`{"steps": [], "changeSummary": {"delete": 1}}`, `steps`, `stages`, "may lack changes"},
	} {
		status, stdout, _ := run(t, strings.NewReader(strings.Replace(edit.plan, edit.from, edit.to, 1)))
		assert.Equal(t, exitWarned, status, edit.to)
		assert.Contains(t, stdout, edit.says)
		assert.Regexp(t, `\n  \[(unknown-step|plan-failed)\] `, stdout)
	}
}

func TestAnErroredPlanIsCompletedFromItsStateAndConfiguration(t *testing.T) {
	const ours = `"mode": "managed", "type": "influxdb_bucket", "provider_name": "registry.terraform.io/seriesops/influxdb"`
	p, err := readPlan(strings.NewReader(`{"format_version": "1.2", "errored": true, "planned_values": {},
	  "prior_state": {"values": {"root_module": {"resources": [{"address": "influxdb_bucket.gone", ` + ours + `}], "child_modules": [{"resources": [
	    {"address": "module.m[0].influxdb_bucket.kept", ` + ours + `, "values": {"name": "old", "org_id": "1", "force_destroy": true}}]}]}}},
	  "configuration": {"root_module": {"resources": [{"address": "influxdb_bucket.new", ` + ours + `}], "module_calls": {"m": {"module": {"resources": [
	    {"address": "influxdb_bucket.kept", "expressions": {"name": {"constant_value": "new"}, "org_id": {"references": ["var.org"]}}}]}}}}}}`))
	require.NoError(t, err)
	require.Len(t, p.Changes, 2)
	assert.Equal(t, []any{review.Delete, false}, []any{p.Changes[0].Action, p.Changes[0].Supposed})
	assert.Equal(t, []any{review.Values{"name": "new", "org_id": "1"}, true}, []any{p.Changes[1].After, p.Changes[1].Supposed})
	require.Len(t, p.failures, 2)
	assert.Equal(t, []string{"influxdb_bucket.new", review.Unplanned}, []string{p.failures[0].Resource, p.failures[0].Message})
	assert.Contains(t, p.failures[1].Message, "may lack changes")
}

func TestAConfigurationTellsOnlyItsConstants(t *testing.T) {
	p, err := readPlan(strings.NewReader(`{"format_version": "1.2", "variables": {"gateway": {"value": "http://gateway"}},
	  "resource_changes": [{"address": "influxdb_bucket.raw[0]", "mode": "managed", "type": "influxdb_bucket",
	    "provider_name": "registry.terraform.io/seriesops/influxdb", "change": {"actions": ["create"]}}],
	  "configuration": {
	    "provider_config": {"influxdb": {"full_name": "registry.terraform.io/seriesops/influxdb",
	      "expressions": {"url": {"references": ["var.gateway"]}, "token": {}, "org": {"constant_value": "iot"}}}},
	    "root_module": {"resources": [{"address": "influxdb_bucket.raw",
	      "expressions": {"name": {}, "description": {"constant_value": null}}}]}}}`))
	require.NoError(t, err)
	change := p.Changes[0]
	assert.Equal(t, review.Values{"url": review.Unknown{}, "token": review.Unknown{}, "org": "iot"}, change.Provider.Settings)
	assert.False(t, change.Omitted("name"))
	assert.True(t, change.Omitted("description"))
	assert.True(t, change.Omitted("retention"))
}

func TestAShapeThatNoEngineWritesIsRefusedUndecoded(t *testing.T) {
	for cause, value := range map[string]string{
		"too many values":   "[" + strings.Repeat("0,", 2*freeValues) + "0]",
		"too many entries":  "[" + strings.Repeat(`"a longer text",`, mostEntries) + "0]",
		"nested too deeply": strings.Repeat("[", mostDepth) + strings.Repeat("]", mostDepth),
	} {
		input := `{"steps": [{"op": "same", "urn": "a", "oldState": {"inputs": {"a": ` + value + `}}}]}`
		_, err := readPlan(strings.NewReader(input))
		assert.ErrorContains(t, err, cause)
	}
}

type blanks struct{}

func (blanks) Read(into []byte) (int, error) { return copy(into, strings.Repeat(" ", len(into))), nil }

func TestInputThatNeverEndsIsRefusedAtTheLimit(t *testing.T) {
	status, _, stderr := run(t, blanks{})
	assert.Equal(t, exitFailed, status)
	assert.Contains(t, stderr, "limit of 128 MiB")
}

func TestAPlanAsPeopleSaveItGivesTheSameResult(t *testing.T) {
	status, wanted, _ := run(t, strings.NewReader(unknownType))
	require.Equal(t, exitWarned, status)
	require.Contains(t, wanted, "not-checked: influxdb_novel.größe")

	windows := strings.ReplaceAll(unknownType, "\n", "\r\n")
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(windows)
	require.NoError(t, err)
	for name, saved := range map[string]string{"CRLF": windows, "a byte-order mark": "\ufeff" + windows, "PowerShell's redirection": utf16} {
		_, got, stderr := run(t, strings.NewReader(saved))
		assert.Equal(t, wanted, got, "%s: %s", name, stderr)
	}
}

func TestBadOptionsAreRefusedBeforeAnyInputIsRead(t *testing.T) {
	for _, arguments := range [][]string{{"--format", "xml"}, {"--allow", ""}, {"--nonsense"}, {"plan.json"}} {
		status, _, stderr := run(t, nil, arguments...)
		assert.Equal(t, exitUsage, status, arguments)
		assert.Contains(t, stderr, "--help")
	}
}

func TestTheStatusIsThatOfTheWorstFindingThatIsNotAllowed(t *testing.T) {
	findings := []review.Finding{{Kind: "looks-like-a-rename", Resource: "a"}, {Kind: "deletes-points", Resource: "b"}}
	assert.Equal(t, exitHarm, statusOf(judge(findings, map[string]bool{"a": true})))
	assert.Equal(t, exitWarned, statusOf(judge(findings, map[string]bool{"b": true})))
	both := map[string]bool{"a": true, "b": true}
	assert.Equal(t, exitClean, statusOf(judge(findings, both)))
	assert.Equal(t, exitWarned, statusOf(judge(append(findings, review.Finding{Kind: review.NotChecked, Resource: "b"}), both)))
}

func TestNamesStayText(t *testing.T) {
	verdicts := []verdict{{Finding: review.Finding{
		Kind: "breaks-dependents", Code: "a-code", Resource: "a`b\n# \x1b[2J",
		Message: "Task \"[x](http://x) `@ada`\" and <b>\u202e use it.",
	}}}
	written := func(format string) string {
		var out strings.Builder
		require.NoError(t, formats[format](&out, verdicts))
		return out.String()
	}
	assert.Equal(t, "breaks-dependents: a`b\\n# \\x1b[2J\n  [a-code] Task \"[x](http://x) `@ada`\" and <b>\\u202e use it.\n\nFindings: 1 harmful.\n", written("text"))
	assert.Equal(t, "### influxdb-check\n\nFindings: 1 harmful.\n\n- **breaks-dependents** `` a`b\\n# \\x1b[2J ``\n\n"+
		"  `[a-code]` Task `` \"[x](http://x) `@ada`\" `` and \\<b\\>\\\\u202e use it.\n", written("markdown"))
	var parsed struct{ Findings []review.Finding }
	require.NoError(t, json.Unmarshal([]byte(written("json")), &parsed))
	assert.Equal(t, []review.Finding{verdicts[0].Finding}, parsed.Findings)
}
