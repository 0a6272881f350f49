package access

import (
	"cmp"
	"context"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/crud"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx/influxv2"
)

// report fills the outputs that the archived provider's lookups promise, so none of them is null.
func (m *userModel) report(orgID, role string) {
	m.Password, m.OrgID, m.OrgRole = types.StringValue(""), types.StringValue(orgID), types.StringValue(role)
}

func lookUpMembership(ctx context.Context, c *influxv2.Client, m *userModel) error {
	m.report("", "")
	orgs, err := c.OrganizationsOf(ctx, m.ID.ValueString())
	if err != nil || len(orgs) == 0 {
		return err
	}
	first := slices.MinFunc(orgs, func(a, b influxv2.Organization) int { return cmp.Compare(a.ID, b.ID) })
	role, err := c.OrganizationMembers(first.ID).Role(ctx, m.ID.ValueString(), influxv2.RoleMember)
	m.report(first.ID, role)
	return err
}

func listUsers(ctx context.Context, c *influxv2.Client, l *crud.Listing[userModel]) error {
	if server, _ := c.ServerIfUp(ctx); server.IsCloud() {
		l.Incomplete("InfluxDB Cloud does not list its users")
		return nil
	}
	users, err := c.Users().List(ctx, nil)
	if err != nil {
		return err
	}
	byID := map[string]*userModel{}
	for _, u := range users {
		byID[u.ID] = &l.Add(u.Name).Model
		byID[u.ID].fromAPI(u)
		byID[u.ID].report("", "")
	}
	if l.Why != crud.Lookup && l.Filter("org_id") == "" {
		return nil
	}
	orgIDs, err := c.OrgIDs(ctx, l.Filter("org_id"))
	if err != nil {
		return err
	}
	for _, orgID := range slices.Sorted(slices.Values(orgIDs)) {
		members, err := c.OrganizationMembers(orgID).List(ctx)
		if err != nil {
			return err
		}
		for _, member := range members {
			if m := byID[member.UserID]; m != nil && m.OrgID.ValueString() == "" {
				m.report(orgID, member.Role)
			}
		}
	}
	return nil
}
