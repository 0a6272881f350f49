package rules

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx"
)

// reportExpiredPoints says which points a shortening takes, and whether they were rolled up.
func reportExpiredPoints(ctx context.Context, step *Step, _ *Run) ([]Finding, error) {
	changes, unknown := step.Shortenings(ctx)
	var findings []Finding
	for _, change := range changes {
		lost, err := expiredBy(ctx, step, change)
		unknown = cmp.Or(unknown, err)
		if lost.Empty() {
			continue
		}
		sentences := []string{fmt.Sprintf("%s, which deletes the points %s", change.Sentence(), between(lost))}
		findings = append(findings, Finding{
			Code:     RetentionShortens,
			Severity: Warn,
			Harm:     ExpiresPoints,
			Message:  strings.Join(append(sentences, rolledUp(ctx, step, change)...), ". "),
		})
	}
	return findings, unknown
}

func expiredBy(ctx context.Context, step *Step, change RetentionChange) (lost influx.Span, err error) {
	stores := change.Stores
	if change.Store == step.Prior.Object {
		stores, err = step.ownStores(ctx)
	}
	for _, store := range stores {
		span, err := store.Span(ctx, time.Now().Add(-change.Wanted))
		if err != nil {
			return lost, err
		}
		if !span.Empty() {
			lost = lost.With(span.First, span.Last)
		}
	}
	return lost, err
}

// rolledUp has no sentence if the consumers could not be asked, which consumersAreDone reports.
func rolledUp(ctx context.Context, step *Step, change RetentionChange) []string {
	backlogs, err := step.backlogs(ctx, change)
	if err != nil {
		return nil
	}
	var sentences []string
	for _, backlog := range backlogs {
		if backlog.Note != "" {
			sentences = append(sentences, fmt.Sprintf("The %s %s", backlog.Consumer, backlog.Note))
		}
	}
	if len(sentences) == 0 {
		return []string{"No downsampling that these credentials can see has rolled them up"}
	}
	return sentences
}
