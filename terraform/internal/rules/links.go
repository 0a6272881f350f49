package rules

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx"
)

const (
	// MissingReference: an input names an object that neither the server nor the run has.
	MissingReference Code = "missing-reference"
	// OtherOrg: an input names an object of another organization.
	OtherOrg Code = "other-organization"
)

// RefreshIfDeleted is the remedy for an object that state has, and the server may not.
const RefreshIfDeleted = "if it was deleted by hand, refresh to have it made again"

// serverGivesID picks the servers that accept an ID which they never gave. The others refuse an unknown name
// themselves.
func serverGivesID(step *Step) bool { return step.Kind.ServerGivesID }

// linksExist refuses a new link to an object that neither exists nor is planned.
func linksExist(ctx context.Context, step *Step, run *Run) ([]Finding, error) {
	if !step.Due && run.isBootstrapping() {
		return nil, nil
	}
	links, unknown := step.Plan.Links(run)
	settled := map[Object]bool{}
	if step.Action == Update {
		for _, link := range step.Prior.Links {
			settled[link.Target] = true
		}
	}
	var findings []Finding
	for _, link := range links {
		if link.Unchecked || settled[link.Target] || !step.Due && run.isComing(link.Target) {
			continue
		}
		settled[link.Target] = true
		other, err := step.Server.Find(ctx, link.Target)
		switch {
		case errors.Is(err, influx.ErrNotFound):
			findings = append(findings, missing(step, run, link))
		case err != nil:
			// Credentials may be allowed to name an object that they may not read.
			unknown = cmp.Or(unknown, Inconclusive(err))
		case other.Org != "" && step.Plan.profile.Org != "" && other.Org != step.Plan.profile.Org:
			findings = append(findings, ofOtherOrg(link, step.Plan.profile.Org, other.Org))
		}
	}
	return findings, unknown
}

func missing(step *Step, run *Run, link Link) Finding {
	doubt := func(why string) Finding {
		return FindingOf(Inconclusive(fmt.Errorf("%q does not exist yet, and %s", link.Target.ID, why)))
	}
	switch {
	case step.Due:
	case run.comesElsewhere(link.Target):
		return doubt("the plan makes it through another address, which may be the same server's")
	case run.makesUnnamed(link.Kind):
		return doubt("the plan makes an object whose name it does not show")
	}
	return Blame(MissingReference, link.Attribute, "names %q, which does not exist on this server", link.Target.ID).
		withRemedy("correct it, or create that `%s` first and make this resource depend on it; %s",
			TypePrefix+link.Kind, RefreshIfDeleted)
}

// ofOtherOrg exists because the server takes any ID, whoever owns the object.
func ofOtherOrg(link Link, own, other string) Finding {
	finding := Blame(OtherOrg, link.Attribute, "names the `%s` %s, whose `org_id` is %s and not this resource's %s",
		TypePrefix+link.Kind, link.Target.ID, other, own)
	if link.SameOrg {
		finding.Message += ", so it cannot work"
		return finding.withRemedy("correct one of the two")
	}
	finding.Severity, finding.Title = Warn, "An object of another organization"
	return finding.withRemedy("Unless you intend that, correct one of the two")
}
