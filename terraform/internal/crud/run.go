package crud

import (
	"context"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/crud/caller"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/crud/promise"
)

// Claimed tells a Plan, Create or Update whether a resource of this run has made one of the claims on an object.
func Claimed(ctx context.Context, kind, id string, claims ...promise.Claim) bool {
	return scopeOf(ctx).ledger.Planned(promise.Object{Kind: kind, ID: id}, claims...)
}

// Reserve lets a Plan ask for a role that only one object can have, such as being a database's default. It returns the
// other holder that asked for it earlier in the run, or nothing.
func Reserve(ctx context.Context, role promise.Object, holder string) (rival string) {
	// What a refresh compares is the last run's program.
	if caller.Of(ctx).Comparing {
		return ""
	}
	if first, _ := scopeOf(ctx).ledger.Roles.LoadOrStore(role, holder); first != holder {
		return first.(string) // Stored just above.
	}
	return ""
}
