package copier

import (
	"fmt"
	"regexp"
	"strings"
	"time"

	"github.com/seriesops/pulumi-influxdb/terraform/shim/transfer"
)

// wordsWithHold are those of a map's line: SOURCE TARGET DURATION MEASUREMENTS FIELDS.
const wordsWithHold = 5

// holdOf reads such a line. Its error continues a sentence about the line.
func holdOf(words []string, cutover time.Time) (hold transfer.Hold, err error) {
	before, err := transfer.ParseDuration(words[2])
	if err != nil {
		return hold, fmt.Errorf("has five words, so its third says how long before --cutover to skip, but %w", err)
	}
	hold = transfer.Hold{Pair: transfer.Pair{Source: words[0], Target: words[1]}, From: cutover.Add(-before)}
	hold.Measurements, err = namesOf(words[3])
	if err != nil {
		return hold, err
	}
	hold.Fields, err = namesOf(words[4])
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
