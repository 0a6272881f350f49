package rules

import (
	"cmp"
	"context"
	"errors"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx"
)

// OrgDeleted: an object has outlasted its organization, whose name the provider's `org` gives.
const OrgDeleted Code = "organization-deleted"

// unlessOrgDeleted puts other advice in the place of a finding that offers the older organization, if that is gone.
// The server leaves a deleted organization's tasks, tokens and more behind, so no refresh takes them out of state.
func unlessOrgDeleted(ctx context.Context, step *Step, older, newer string, finding Finding) ([]Finding, error) {
	_, err := step.Server.Find(ctx, Object{Kind: orgKind, ID: older})
	if !errors.Is(err, influx.ErrNotFound) {
		return found(finding)
	}
	org := step.DefaultOrg
	return found(Blame(OrgDeleted, org.Attribute,
		"%s, but the organization %s, in which this program has made objects, was deleted", LeftOut(org.Setting), older).
		withRemedy("Refresh, and then run once with the provider's `org` in the configuration set to %s. "+
			"That replaces what the server has left behind, such as tasks and tokens",
			cmp.Or(newer, "the ID of the organization that takes its place")))
}
