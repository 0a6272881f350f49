package rules

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestAMessageIsPunctuatedAsOneText(t *testing.T) {
	for remedy, want := range map[string]string{
		"":                       "it boils.",
		"wait":                   "it boils: wait.",
		"Wait.":                  "it boils. Wait.",
		"Wait.\nOr blow":         "it boils.\nWait.\nOr blow.",
		"Cool it with:\ncool -f": "it boils.\nCool it with:\ncool -f",
	} {
		finding := Finding{Message: "it boils", Remedy: remedy}
		assert.Equal(t, want, WithFullStop(finding.Error()))
	}
}
