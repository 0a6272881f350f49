package rules

import (
	"context"
)

// RetentionShortens: a retention gets shorter, and older points are deleted.
const RetentionShortens Code = "retention-shortens"

// announceShortening warns of each shorter retention, without asking whether there are such old points.
func announceShortening(ctx context.Context, step *Step, _ *Run) ([]Finding, error) {
	changes, err := step.Shortenings(ctx)
	var findings []Finding
	for _, change := range changes {
		findings = append(findings, Finding{
			Code:     RetentionShortens,
			Severity: Warn,
			Title:    "Shortening retention",
			Message:  change.Sentence() + ". Older points will be deleted for good",
			Remedy:   "To keep them, leave the retention as it was",
		})
	}
	return findings, err
}
