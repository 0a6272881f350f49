package rules

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/settings"
)

const (
	// OrgMoves: the provider's `org` would move an object to another organization, which replaces it.
	OrgMoves Code = "organization-moves"
	// OrgRenamed: the name in the provider's `org` has passed to another organization, or to none.
	OrgRenamed Code = "organization-renamed"
)

// ErrNoSuchOrg is Server.OrgID's error for a name that the server does not know.
var ErrNoSuchOrg = errors.New("the provider's credentials find no organization of that name")

// DefaultOrg is how the provider's `org` stands in for an attribute that the program leaves out.
type DefaultOrg struct {
	Attribute string
	Setting   settings.Org
	// ByID tells that the setting is an ID, and not a name.
	ByID bool
	// Stored is the ID in state, and Planned the one that the setting gives. That is empty if the run is yet to make it.
	Stored, Planned string
	// Remembered tells that the same setting gave Stored, which a plan then takes on trust.
	Remembered bool
	// LookedUp tells that the server or the run has just resolved a name for a new object.
	LookedUp bool
	// Imported tells that the attribute came with an import.
	Imported bool
}

// LeftOut continues a sentence about the attribute.
func LeftOut(org settings.Org) string {
	return fmt.Sprintf("is left out, and %s is %q", cmp.Or(org.Origin, "the provider's `org`"), org.Text)
}

// orgCalled words an ID that a plan may not know yet.
func orgCalled(id string) string { return cmp.Or(id, "the ID of the one that this run makes") }

// orgStays lets only an ID in the configuration move an object. A variable differs from one shell to the next.
func orgStays(_ context.Context, step *Step, _ *Run) ([]Finding, error) {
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
		finding.Message += ", which takes a change of the configuration"
		return found(finding.withRemedy("Set `%s` or the provider's `org` to the organization that you mean", org.Attribute))
	case !org.ByID:
		// State cannot tell that the setting has changed in this run, since a run that only respells it stores nothing.
		finding.Message += ", and perhaps only the name has passed to another organization"
		return found(finding.withRemedy("To leave it where it is, give the provider's `org` that ID. "+
			"To move it, set `org` or `%s` to %s", org.Attribute, orgCalled(org.Planned)))
	}
	finding.Severity, finding.Title = Warn, "Moving "+step.Prior.Subject+" to another organization"
	finding.Message += ", and nothing that it holds comes along"
	return found(finding.withRemedy("To leave it where it is, set `%s`", org.Attribute))
}

// orgIsOne keeps new objects from following a name that has left the older ones. Either may be planned first.
func orgIsOne(_ context.Context, step *Step, run *Run) ([]Finding, error) {
	org := step.DefaultOrg
	if org == nil || !org.Remembered && !org.LookedUp {
		return nil, nil
	}
	older, newer, split := run.splitOrgs()
	if !split {
		return nil, nil
	}
	return found(Blame(OrgRenamed, org.Attribute,
		"%s, which stood for the organization %s when older objects were made, but for new ones would mean %s",
		LeftOut(org.Setting), older, orgCalled(newer)).
		withRemedy("Give that setting the ID of the one that you mean, or set `%s`; for the older one, %s",
			org.Attribute, RefreshIfDeleted))
}

// orgKeepsName asks what other plans take on trust: that the name which gave the object its organization still does.
func orgKeepsName(ctx context.Context, step *Step, _ *Run) ([]Finding, error) {
	org := step.DefaultOrg
	if org == nil || !org.Remembered {
		return nil, nil
	}
	id, err := step.Server.OrgID(ctx)
	if id == org.Stored || err != nil && !errors.Is(err, ErrNoSuchOrg) {
		return nil, err
	}
	return found(Blame(OrgRenamed, org.Attribute, "%s, which no longer names the object's organization", LeftOut(org.Setting)).
		withRemedy("give that setting the new name, or the ID %s", org.Stored))
}

// plannedOrgs are the IDs that the provider's `org` gave the objects which stay, and gives the new ones.
type plannedOrgs struct{ older, newer []string }

func (p *plannedOrgs) enter(org *DefaultOrg) {
	switch {
	case org == nil:
	case org.Remembered && !slices.Contains(p.older, org.Stored):
		p.older = append(p.older, org.Stored)
	case org.LookedUp && !slices.Contains(p.newer, org.Planned):
		p.newer = append(p.newer, org.Planned)
	}
}

func (r *Run) splitOrgs() (older, newer string, split bool) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	for _, older := range r.orgs.older {
		for _, newer := range r.orgs.newer {
			if older != newer {
				return older, newer, true
			}
		}
	}
	return "", "", false
}
