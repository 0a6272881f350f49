package rules

import (
	"testing"
	"time"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/duration"
)

// needsAWeek creates a consumer whose store must keep points for that long.
func needsAWeek(store Link, unseen ...Unseen) Step {
	consumer := named("rollup", "", "rollup").linking(store)
	consumer.MinRetention = func(store Link, retention time.Duration) error {
		if duration.Shortens(7*day, retention) {
			return Blame(RetentionTooShort, store.Attribute, "keeps too little").Err()
		}
		return nil
	}
	return creates(consumer, unseen...).of(Kind{Name: "rollup", ServerGivesID: true, Consumes: true})
}

func keepingRawFor(retention time.Duration) fakeServer {
	return fakeServer{retentions: map[Object]time.Duration{raw.Object: retention}}
}

func TestRetentionSuffices(t *testing.T) {
	stack := named("stack", "8", "stack")
	stack.DeletesWith = []Object{raw.Object}
	link := LinkTo("source", raw.Kind, raw.ID)
	ruleCases{
		"a kind that consumes nothing": {
			step:   creates(raw.linking(link)),
			server: keepingRawFor(day),
			silent: true,
		},
		"a long retention": {step: needsAWeek(link), server: keepingRawFor(30 * day)},
		"a short retention": {
			step:   needsAWeek(link),
			server: keepingRawFor(day),
			want:   "refuse retention-too-short",
		},
		"one that the run lengthens": {
			step:   needsAWeek(link),
			server: keepingRawFor(day),
			after:  []Step{updates(raw.keeping(day), raw)},
			silent: true,
		},
		"one that the run shortens": {
			step:  needsAWeek(link),
			after: []Step{updates(raw, raw.keeping(day))},
			want:  "refuse retention-too-short",
		},
		"one that the run sets in secret": {
			step:   needsAWeek(link),
			before: []Step{updates(raw, raw, secret(RetentionPart))},
			want:   "unknown value-unseen",
		},
		"one that a stack may lengthen": {
			step:   needsAWeek(link),
			server: keepingRawFor(day),
			before: []Step{updates(stack, stack)},
			want:   "unknown unanswered",
		},
		"one that cannot be read": {
			step:   needsAWeek(link),
			server: failing("Retention", errDown),
			want:   "unknown unanswered",
		},
		"a secret input": {
			step: needsAWeek(link, secret(ModelPart)),
			want: "unknown value-unseen",
		},
		"a new store among long ones": {
			step:   needsAWeek(link, unknownLink("bucket")),
			before: []Step{creates(bucket("", "long"))},
		},
		"a new store that may be the short one": {
			step:   needsAWeek(link, unknownLink("bucket")),
			before: []Step{creates(bucket("", "short").keeping(day)), creates(bucket("", "long"))},
			want:   "unknown value-unseen",
		},
	}.run(t, retentionSuffices)
}

func TestWarnOfShortRetention(t *testing.T) {
	step := needsAWeek(LinkTo("source", raw.Kind, raw.ID))
	ruleCases{
		"a long retention": {step: step, server: keepingRawFor(30 * day)},
		"a short retention": {
			step:   step,
			server: keepingRawFor(day),
			want:   "warn retention-too-short",
		},
		"a server that is away": {
			step:   step,
			server: failing("Identify", errDown),
			want:   "unknown unanswered",
		},
	}.run(t, warnOfShortRetention)
}
