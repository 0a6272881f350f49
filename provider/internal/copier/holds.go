package copier

import (
	"fmt"
	"regexp"
	"strings"
	"time"

	"github.com/seriesops/pulumi-influxdb/terraform/shim/transfer"
)

// wordsWithHold are those of a map's line: SOURCE TARGET EVERY BEFORE MEASUREMENTS FIELDS.
const wordsWithHold = 6

// holdOf reads such a line. Its error continues a sentence about the line.
func holdOf(words []string, cutover time.Time) (hold transfer.Hold, err error) {
	every, err := transfer.ParseDuration(words[2])
	if err != nil || every == 0 {
		return hold, fmt.Errorf("has six words, so its third must be the length of a rollup's windows, such as 1h, "+
			"but it is %q", words[2])
	}
	before, err := transfer.ParseDuration(words[3])
	if err != nil {
		return hold, fmt.Errorf("has six words, so its fourth says how long before --cutover to skip, but %w", err)
	}
	hold = transfer.Hold{Pair: transfer.Pair{Source: words[0], Target: words[1]}, From: cutover.Add(-before), Every: every}
	hold.Measurements, err = namesOf(words[4])
	if err != nil {
		return hold, err
	}
	hold.Fields, err = namesOf(words[5])
	return hold, err
}

func namesOf(word string) (transfer.Names, error) {
	expression, negated := strings.CutPrefix(word, "!")
	pattern, err := regexp.Compile(expression)
	if err != nil {
		return transfer.Names{}, fmt.Errorf("has a pattern that cannot be read: %w", err)
	}
	return transfer.Names{Pattern: pattern, Negated: negated}, nil
}
