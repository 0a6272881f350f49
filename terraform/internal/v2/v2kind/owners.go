package v2kind

import (
	"context"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/crud"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx/influxv2"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/rules"
)

// ownership stands in for the kind of a right, which is no object of its own. Messages show it.
const ownership = "ownership of an organization"

func ownershipOf(orgID, userID string) rules.Object {
	return rules.Object{Kind: ownership, ID: crud.JoinID(orgID, userID)}
}

// RightsOfRole is the Confers of a membership. Whoever owns the whole server needs none.
func RightsOfRole(ctx context.Context, c *influxv2.Client, orgID, userID, role string) []rules.Object {
	if role != influxv2.RoleOwner || orgID == "" || userID == "" || c.OwnsServer(ctx, userID) {
		return nil
	}
	return []rules.Object{ownershipOf(orgID, userID)}
}

// RunsAsOwner completes the Uses of a kind whose objects run as tasks. Its List gives each item UsesOfOwner.
func RunsAsOwner[M any](uses crud.Uses[M], moreKinds ...string) crud.Uses[M] {
	uses.Kinds = append(append(uses.Kinds, "user", ownership), moreKinds...)
	return uses
}

// UsesOfOwner is what a task's runs rest on. They have the rights of its user's role, and only an owner may write.
func UsesOfOwner(orgID, userID string) []rules.Use {
	return []rules.Use{{Kind: "user", ID: userID}, {Kind: ownership, ID: ownershipOf(orgID, userID).ID}}
}
