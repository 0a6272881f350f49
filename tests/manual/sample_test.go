package manual

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

// varying is what differs from run to run: IDs, times, how long something took, and the stack in a URN.
var varying = regexp.MustCompile(`\b[0-9a-f]{16}\b|\d{4}-\d\d-\d\dT[\d:.]+Z|took [\d.]+m?s|urn:pulumi:\w+`)

func normalized(text string) string {
	return varying.ReplaceAllString(strings.Join(strings.Fields(text), " "), "<varies>")
}

// missingLines are those of the sample that the output lacks.
func missingLines(sample, output string) (missing []string) {
	output = normalized(output)
	for line := range strings.Lines(sample) {
		pattern := strings.ReplaceAll(regexp.QuoteMeta(normalized(line)), "…", ".*")
		if !regexp.MustCompile(`(^| )`+pattern+`( |$)`).MatchString(output) && pattern != "" {
			missing = append(missing, strings.TrimSpace(line))
		}
	}
	return missing
}

var warningCode = regexp.MustCompile(`[Ww]arning:.*?(\[[a-z]+(?:-[a-z]+)+\])`)

// unshownWarnings are the codes of the output's warnings that the sample lacks.
func unshownWarnings(sample, output string) (codes []string) {
	for _, warning := range warningCode.FindAllStringSubmatch(output, -1) {
		if code := warning[1]; !strings.Contains(sample, code) && !slices.Contains(codes, code) {
			codes = append(codes, code)
		}
	}
	return codes
}

func TestASampleMustBeWhatIsPrinted(t *testing.T) {
	t.Parallel()
	const output = "error: bucket 0123456789abcdef has\tpoints since 2026-01-01T00:00:00Z.\n  + 12 created\n"
	const sample = "+ 12 created\n\nerror: … fedcba9876543210 has\npoints since 2027-02-03T04:05:06Z.\n"
	assert.Empty(t, missingLines(sample, output))
	for _, wrong := range []string{"2 created", "+ 1", "error: bucket has points", "warning: …"} {
		assert.Equal(t, []string{wrong}, missingLines(wrong, output))
	}
	const warnings = "warning: [name-changes] One.\nWarning: [table-made] Two.\n"
	assert.Equal(t, []string{"[table-made]"}, unshownWarnings("warning: [name-changes] …", warnings))
}
