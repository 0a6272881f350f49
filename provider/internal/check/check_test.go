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
    {"address": "influxdb_novel.größe", "mode": "managed", "type": "influxdb_novel", "name": "größe", "change": {"actions": ["delete"]}}
  ]
}
`

func run(t *testing.T, input io.Reader, arguments ...string) (status int, stdout, stderr string) {
	var out, errs strings.Builder
	return Run(t.Context(), "1.2.3", arguments, input, &out, &errs), out.String(), errs.String()
}

func TestWhatIsNoPlanFailsWithItsCauseAndTheRightCommand(t *testing.T) {
	for input, cause := range map[string]string{
		"":                                    "empty",
		" \r\n":                               "empty",
		"{}":                                  "not a plan",
		"null":                                "not a plan",
		"[]":                                  "does not start with a JSON object",
		unknownType[:60]:                      "cut off",
		"warning: hunter2\n" + unknownType:    "2>&1",
		unknownType + unknownType:             "goes on after",
		"PK\x03\x04":                          "binary plan",
		"{\x00}\x00":                          "UTF-16",
		`{"version": 3, "deployment": {}}`:    "a state",
		`{"format_version": "1.0"}`:           "a state",
		`{"steps": "hunter2"}`:                `"Steps"`,
		"{\"steps\": [{\"op\": \"cre\nate\"}": "wrapped",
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
		Kind: "breaks-dependents", Resource: "a`b\n# \x1b[2J", Message: "Task \"[x](http://x) `@ada`\" and <b>\u202e use it.",
	}}}
	written := func(format string) string {
		var out strings.Builder
		require.NoError(t, formats[format](&out, verdicts))
		return out.String()
	}
	assert.Equal(t, "breaks-dependents: a`b\\n# \\x1b[2J\n  Task \"[x](http://x) `@ada`\" and <b>\\u202e use it.\n\nFindings: 1 harmful.\n", written("text"))
	assert.Equal(t, "### influxdb-check\n\nFindings: 1 harmful.\n\n- **breaks-dependents** `` a`b\\n# \\x1b[2J ``\n\n"+
		"  Task `` \"[x](http://x) `@ada`\" `` and \\<b\\>\\\\u202e use it.\n", written("markdown"))
	var parsed struct{ Findings []review.Finding }
	require.NoError(t, json.Unmarshal([]byte(written("json")), &parsed))
	assert.Equal(t, []review.Finding{verdicts[0].Finding}, parsed.Findings)
}
