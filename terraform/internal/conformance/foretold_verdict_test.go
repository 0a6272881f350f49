package conformance

import (
	"fmt"
	"slices"
	"strings"

	"github.com/stretchr/testify/assert"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/review"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/rules"
)

// compare reviews the variants of a program's steps, applies the program, and fails for each review that was wrong.
func (st *stack) compare(p program, steps []step, variants []variant) outcome {
	st.t.Helper()
	if !st.reviewable(steps) {
		variants = nil
	}
	verdicts := make([]verdict, len(variants))
	for i, v := range variants {
		verdicts[i] = st.review(v.plan)
	}
	got := st.observe(p)
	for i, v := range variants {
		assert.Empty(st.t, st.errorsIn(verdicts[i], got, v.hides),
			"%s\nthe apply: %s\nthe check: %s", v.name, got, verdicts[i])
	}
	st.t.Logf("%d reviews compared with one apply", len(variants))
	return got
}

// A verdict is all that one review found.
type verdict []review.Finding

func (v verdict) String() string {
	var lines []string
	for _, f := range v {
		lines = append(lines, fmt.Sprintf("%s [%s] %s: %s", f.Kind, f.Code, f.Resource, f.Message))
	}
	return strings.Join(lines, "\n")
}

// says tells whether there is a finding of a kind, or a rename with that cause. An empty code stands for any.
func (v verdict) says(kind review.Kind, code rules.Code) bool {
	return slices.ContainsFunc(v, func(f review.Finding) bool {
		return (f.Kind == kind || slices.Contains(f.Causes, kind)) && (code == "" || f.Code == code)
	})
}

// cannotLook tells the doubt that no plan can settle, where the API cannot look for points.
func (st *stack) cannotLook(f review.Finding) bool {
	return st.isBlind() && f.Kind == review.NotChecked && strings.Contains(f.Message, "cannot query points")
}

// errorsIn lists where a verdict differs from what happened.
func (st *stack) errorsIn(v verdict, got outcome, hidden bool) (errors []string) {
	doubts := v.says(review.NotChecked, "")
	if !hidden && slices.DeleteFunc(slices.Clone(v), st.cannotLook).says(review.NotChecked, "") {
		errors = append(errors, "it has a doubt, although the plan hides nothing")
	}
	// Terraform deletes and creates side by side. The stack deletes first, which is the order that wins the race.
	race := st.isTerraform() && st.renaming && v.says(review.WillBeRefused, rules.KeyTaken) &&
		strings.Contains(v.String(), "in a race with the deletion")
	if !st.renaming && v.says(review.LooksLikeARename, "") {
		errors = append(errors, "it sees a rename where there is none")
	}
	for _, harm := range []struct {
		kind     review.Kind
		code     rules.Code
		happened bool
	}{
		{review.WillBeRefused, got.refusal, got.refusal != ""},
		{review.DeletesPoints, "", got.deletesPoints},
		{review.ExpiresPoints, "", got.expiresPoints},
		{review.BreaksCredential, "", got.breaksCredential},
		{review.BreaksDependents, "", false},
	} {
		said := v.says(harm.kind, harm.code)
		switch {
		case harm.happened && !said && !doubts:
			errors = append(errors, fmt.Sprintf("it misses %s %s", harm.kind, harm.code))
		case harm.happened || !said:
		case harm.kind == review.WillBeRefused && race:
		case got.refusal != "" && doubts:
			// It could not tell that the apply would stop short of this.
		default:
			errors = append(errors, fmt.Sprintf("it foretells %s, which did not happen", harm.kind))
		}
	}
	return errors
}
