package check

import (
	"fmt"

	"github.com/seriesops/pulumi-influxdb/terraform/shim/review"
)

// plan is what an engine's JSON says.
type plan struct {
	review.Plan
	// logicalNames are the resources' short names.
	logicalNames map[string]string
	// failures are the findings that take no server: what the plan failed at, and what is not understood in it.
	failures []review.Finding
	// unlisted are the stored resources for which the plan has no step, and hidden is how many it does not show at all.
	unlisted []review.Change
	hidden   int
}

// addUnchanged is for --health, which is also about the resources that an engine has left out.
func (p *plan) addUnchanged() {
	p.Changes = append(p.Changes, p.unlisted...)
	p.listProviders()
	if p.hidden > 0 {
		p.notChecked(review.UnchangedHidden, "", fmt.Sprintf(
			"The preview leaves out %d unchanged resources, whose last runs may have failed. "+
				"Run it with `--show-sames`.", p.hidden))
	}
}

// listProviders adds those of the changes that the plan does not list yet.
func (p *plan) listProviders() {
	listed := map[*review.Provider]bool{nil: true}
	for _, provider := range p.Providers {
		listed[provider] = true
	}
	for _, change := range p.Changes {
		if !listed[change.Provider] {
			listed[change.Provider] = true
			p.Providers = append(p.Providers, change.Provider)
		}
	}
}

// notChecked keeps a resource from passing for harmless.
func (p *plan) notChecked(code review.Code, resource, message string) {
	finding := review.Finding{Kind: review.NotChecked, Code: code, Resource: resource, Message: message}
	p.failures = append(p.failures, finding)
}

// doubt reports a field whose value is not understood.
func (p *plan) doubt(resource, field, value string) {
	p.notChecked(review.UnknownStep, resource, fmt.Sprintf(
		"Its %s is %q, which this version of influxdb-check does not know. Pipe in the plan unedited, or upgrade.",
		field, value))
}

// unfinished reports a plan that failed. The advice is a sentence.
func (p *plan) unfinished(advice string) {
	p.notChecked(review.PlanFailed, "", "The plan failed before it was complete, so it may lack changes. "+advice)
}
