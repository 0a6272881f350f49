package review

import (
	"fmt"
	"slices"
	"strings"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/dialect"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/rules"
)

// RenameWithoutAlias: a new resource takes the place of one that the plan deletes, and nothing says that they are one.
const RenameWithoutAlias rules.Code = "rename-without-alias"

// foldRenames gives each resource that was renamed in the program one finding, in place of all that follow from it.
func (r *review) foldRenames(items []*item) {
	olds := r.pairRenames(items)
	if len(olds) == 0 {
		return
	}
	causes := map[*item][]Finding{}
	renamedAs := map[place]*item{}
	for renamed, old := range olds {
		renamedAs[old.at(old.live.Object)] = renamed
		causes[renamed] = slices.Concat(
			renamed.takeFindings(func(f Finding) bool { return f.Code == rules.KeyTaken }),
			old.takeFindings(Finding.Harms),
		)
	}
	for _, it := range items {
		if renamed := it.follows(renamedAs); renamed != nil {
			causes[renamed] = append(causes[renamed], it.takeFindings(Finding.Harms)...)
		}
	}
	for renamed, old := range olds {
		renamed.findings = append(renamed.findings, r.renameFinding(old, renamed, causes[renamed]))
	}
}

func (it *item) takeFindings(wanted func(Finding) bool) []Finding {
	taken := slices.DeleteFunc(slices.Clone(it.findings), func(f Finding) bool { return !wanted(f) })
	it.findings = slices.DeleteFunc(it.findings, wanted)
	return taken
}

// follows finds the rename for whose new ID a resource is replaced, or is nil.
func (it *item) follows(renamedAs map[place]*item) *item {
	if it.Action != rules.Replace {
		return nil
	}
	for _, link := range it.live.Links {
		renamed := renamedAs[it.at(link.Target)]
		if renamed != nil && !it.proposal.Config[link.Attribute].IsFullyKnown() {
			return renamed
		}
	}
	return nil
}

var outcomes = map[Kind]string{
	WillBeRefused:    "a deletion will be refused",
	DeletesPoints:    "points will be deleted for good",
	BreaksCredential: "clients will lose their access",
	BreaksDependents: "what uses the object will stop working",
}

func (r *review) renameFinding(old, renamed *item, causes []Finding) Finding {
	finding := Finding{Kind: LooksLikeARename, Code: RenameWithoutAlias, Resource: renamed.Resource}
	var outcome []string
	for _, cause := range causes {
		words := outcomes[cause.Kind]
		switch {
		case cause.Code == rules.KeyTaken && renamed.refusal != nil:
			words = "the create will be refused, as the object already exists"
		case cause.Code == rules.KeyTaken:
			words = "the create may be refused, as it is in a race with the deletion"
		}
		// A deletion that is refused stops the run before any race for the key.
		if cause.Kind == WillBeRefused && (finding.Code == RenameWithoutAlias || finding.Code == rules.KeyTaken) {
			finding.Code = cause.Code
		}
		if !slices.Contains(outcome, words) {
			outcome = append(outcome, words)
		}
		if !slices.Contains(finding.Causes, cause.Kind) {
			finding.Causes = append(finding.Causes, cause.Kind)
		}
		// A refused create ends Pulumi's run before its deletions, so what those would cost does not follow.
		if cause.Code == rules.KeyTaken && renamed.refusal != nil {
			break
		}
	}
	finding.Message = fmt.Sprintf("The plan creates this resource, and deletes %q, which looks the same.\n",
		old.Resource)
	if len(outcome) > 0 {
		finding.Message += "As a result, " + strings.Join(outcome, "; ") + ".\n"
	}
	finding.Message += "If you renamed the resource, " + dialect.RemediesOf(r.plan.Engine).Rename + ":"
	finding.Paste = fmt.Sprintf("aliases: [%q]", old.Resource)
	if dialect.IsTerraform(r.plan.Engine) {
		finding.Paste = fmt.Sprintf("moved {\n  from = %s\n  to   = %s\n}", old.Resource, renamed.Resource)
	}
	return finding
}
