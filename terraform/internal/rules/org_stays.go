package rules

import (
	"context"
)

// OrgMoves: the provider's `org` would move an object to another organization, which replaces it.
const OrgMoves Code = "organization-moves"

// orgStays lets only an ID in the configuration move an object. A variable differs from one shell to the next.
func orgStays(ctx context.Context, step *Step, _ *Run) ([]Finding, error) {
	org := step.DefaultOrg
	if org == nil || org.Stored == "" || org.Stored == org.Planned {
		return nil, nil
	}
	finding := Blame(OrgMoves, org.Attribute, "%s, but the object belongs to the organization %s. Moving it replaces it",
		LeftOut(org.Setting), org.Stored)
	switch {
	case org.Imported:
		finding.Message += ", although it was imported"
		return found(finding.withRemedy("Set `%s` to the organization that you mean", org.Attribute))
	case org.Setting.Origin != "":
		finding.Message += ", which an environment variable or a profile is not allowed to cause"
		return found(finding.withRemedy("Set `%s` or the provider's `org` to the organization that you mean", org.Attribute))
	case !org.ByID:
		// State cannot tell that the setting has changed in this run, since a run that only respells it stores nothing.
		finding.Message += ", although perhaps another organization has only taken over that name"
		return unlessOrgDeleted(ctx, step, org.Stored, org.Planned, finding.withRemedy(
			"To leave it where it is, give the provider's `org` that ID. To move it, set `org` or `%s` to %s",
			org.Attribute, orgCalled(org.Planned)))
	}
	finding.Severity, finding.Title = Warn, "Moving "+step.Prior.Subject+" to another organization"
	finding.Message += ", and nothing in it is copied"
	return found(finding.withRemedy("To leave it where it is, set `%s`", org.Attribute))
}
