package review

import (
	"cmp"
	"context"
	"fmt"
	"strconv"
	"strings"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/dialect"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/report"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/rules"
)

var kindOfHarm = map[rules.Harm]Kind{
	rules.DeletesPoints:    DeletesPoints,
	rules.ExpiresPoints:    ExpiresPoints,
	rules.BreaksCredential: BreaksCredential,
	rules.Failing:          Failing,
}

// judge presents what the rules find. A refusal stays in the item, to be explained once all are known.
func (r *review) judge(ctx context.Context, it *item) {
	ctx = it.calling(ctx)
	if it.Failure != nil {
		it.presentFailure()
	}
	if it.refusal != nil {
		return
	}
	for finding := range rules.Check(ctx, rules.Review, it.Step, it.server.run) {
		it.present(finding)
		if it.refusal != nil || it.spared {
			break
		}
	}
	if !it.spared {
		it.deleted, _ = it.Step.DeletedStores(ctx) // A rule has reported any failure, unless the step is refused.
	}
}

func (it *item) present(finding rules.Finding) {
	switch {
	case finding.Severity == rules.Skip:
		it.spared = true
	case finding.Harm == rules.MayBeRefused:
		it.find(WillBeRefused, finding.Code, "%s may be refused, as %s.", it.doing(), &finding)
	case finding.Harm != rules.NoHarm:
		it.find(kindOfHarm[finding.Harm], finding.Code, "%s.", &finding)
	case finding.Severity == rules.Unknown || finding.Unverified:
		it.doubt(finding.Question, &finding)
	case finding.Severity == rules.Refuse:
		it.refusal = &finding
	}
}

// presentFailure takes the kind's refusal of an input for the cause of a plan's failure. In a plan that the engine has
// finished, the kind has accepted the real values, so it can only be due to those that are hidden.
func (it *item) presentFailure() {
	if report.IsInvalid(it.Failure) && it.Supposed {
		it.refusal = new(rules.FindingOf(it.Failure))
		return
	}
	it.doubt(whatItDoes, it.Failure)
}

var verbs = map[rules.Action]string{
	rules.Create:  "Creating",
	rules.Update:  "Updating",
	rules.Replace: "Replacing",
	rules.Delete:  "Deleting",
}

// doing names the change, to start a sentence.
func (it *item) doing() string {
	return verbs[it.Action] + " " + cmp.Or(it.live.Subject, it.planned.Subject)
}

// whyRefused says which points the guard has found, where the apply only says that there are some.
func (it *item) whyRefused(ctx context.Context) string {
	refusal := *it.refusal
	points, _ := rules.DescribePoints(ctx, refusal.Stores) // The refusal's own message is true too.
	refusal.Message = cmp.Or(points, refusal.Message)
	return rules.WithFullStop(refusal.Error())
}

func (r *review) explainRefusal(ctx context.Context, it *item) {
	// A rename can fail the plan of its new resource, so that only the deletion shows.
	if missed := r.plan.Missed[it.Type]; missed != "" && it.Action == rules.Delete {
		it.refusal.Remedy = fmt.Sprintf(
			"The plan failed before it showed the new resource %q. If that is this one renamed, %s. "+
				"Otherwise the plan's own error has the remedy",
			missed,
			dialect.RemediesOf(r.plan.Engine).Rename,
		)
	}
	it.find(WillBeRefused, it.refusal.Code, "%s will be refused: %s%s",
		it.doing(), it.whyRefused(ctx), r.goneBefore(it))
}

// goneBefore names the deletions that come first, because their objects depend on the refused one. That happens only
// where Terraform applies a plan which was made before the cause arose.
func (r *review) goneBefore(refused *item) string {
	if !refused.deletes() {
		return ""
	}
	if r.plan.Unusable {
		return "\nNothing is deleted, as this plan cannot be applied."
	}
	if !dialect.IsTerraform(r.plan.Engine) {
		return "\nUntil you resolve this, the provider holds back the plan's other deletions too."
	}
	queue, reached := []*item{refused}, map[*item]bool{refused: true}
	var gone []string
	for i := 0; i < len(queue) && len(gone) <= mostNamed; i++ {
		for _, dependent := range r.namers[queue[i].at(queue[i].live.Object)] {
			if len(gone) > mostNamed {
				break
			}
			if reached[dependent] {
				continue
			}
			queue, reached[dependent] = append(queue, dependent), true
			if dependent.refusal == nil {
				gone = append(gone, strconv.Quote(dependent.Resource))
			}
		}
	}
	if len(gone) == 0 {
		return "\nBefore this is refused, the apply may delete other resources, though none that refers to it."
	}
	if len(gone) > mostNamed {
		gone[mostNamed] = "more that refer to it"
	}
	return "\nBefore this is refused, the apply deletes " + strings.Join(gone, ", ") + ", and perhaps others."
}

// mostNamed keeps the output in proportion to the plan where many refused objects share many dependents.
const mostNamed = 50
