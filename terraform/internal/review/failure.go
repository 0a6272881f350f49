package review

import (
	"context"
	"slices"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/rules"
)

// Unplanned is all that can be said of some resources of a failed plan.
const Unplanned = "The plan failed before it showed this resource's change."

// explainFailure looks for the refusal that a failed plan does not tell of, among the resources that it left out.
// It tries each as an update, and then as a replacement, which is refused whenever a deletion is.
func (r *review) explainFailure(ctx context.Context, supposed []*item) {
	for _, trial := range []struct {
		action rules.Action
		doing  string
	}{
		{rules.Update, "Updating it as configured"},
		{rules.Replace, "Deleting or replacing it"},
	} {
		for _, it := range supposed {
			it.Action, it.proposal.Action = trial.action, trial.action
			it.Forecast, it.spared = nil, false
		}
		r.look(ctx, supposed)
		for _, it := range filter(supposed, func(it *item) bool { return it.refusal != nil }) {
			it.findings = nil
			it.find(WillBeRefused, it.refusal.Code,
				"The plan failed before it showed the change of %s, and this may be why. %s is refused: %s",
				it.live.Subject, trial.doing, it.whyRefused(ctx))
		}
		supposed = filter(supposed, func(it *item) bool { return it.refusal == nil })
	}
	for _, it := range supposed {
		// What a supposed change would cost is no finding, but what kept it from being looked at is.
		it.findings = slices.DeleteFunc(it.findings, func(f Finding) bool { return f.Kind != NotChecked })
		if len(it.findings) == 0 {
			it.find(NotChecked, PlanFailed, "%s", Unplanned)
		}
	}
}
