package access

import (
	"context"
	"errors"
	"net/http"
	"strings"
	"sync/atomic"

	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"golang.org/x/sync/errgroup"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/attrs"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/crud"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx/influxv2"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/report"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/rules"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/v2/v2kind"
)

// membership is what the members of organizations and of buckets share. Its ID joins the parent's and the user's.
type membership struct {
	ID     types.String `tfsdk:"id"`
	OrgID  types.String `tfsdk:"org_id"`
	UserID types.String `tfsdk:"user_id"`
	Role   types.String `tfsdk:"role"`
}

var isRole = attrs.OneOf(influxv2.RoleMember, influxv2.RoleOwner)

func membershipAttributes(parent, roles string) map[string]schema.Attribute {
	return map[string]schema.Attribute{
		"id":      attrs.Computed("The IDs of the " + parent + " and of the user, joined by a slash."),
		"user_id": attrs.Required("The ID of the user.", v2kind.IsID),
		"role": attrs.Defaulted(influxv2.RoleMember, "Either `member` or `owner`. "+roles+" Defaults to `member`. "+
			"It changes in place, and a failed change restores the former role.", isRole),
	}
}

func (m *membership) set(parentID, userID, role string) {
	m.ID, m.UserID, m.Role = types.StringValue(
		crud.JoinID(parentID, userID),
	), types.StringValue(
		userID,
	), types.StringValue(
		role,
	)
}

func (m *membership) add(ctx context.Context, members func(string) influxv2.Members, parentID string) error {
	m.set(parentID, m.UserID.ValueString(), m.Role.ValueString())
	return members(parentID).Add(ctx, m.UserID.ValueString(), m.Role.ValueString())
}

func (m *membership) read(
	ctx context.Context,
	members func(string) influxv2.Members,
	form string,
) (parentID string, err error) {
	parentID, userID, _ := strings.Cut(m.ID.ValueString(), "/")
	if !influxv2.IsID(parentID) || !influxv2.IsID(userID) {
		return "", report.Fail(rules.InvalidInput,
			"%s does not have the form %s, where each ID is 16 hexadecimal digits", m.ID, form)
	}
	role, err := members(parentID).Role(ctx, userID, m.Role.ValueString())
	m.set(parentID, userID, role)
	return parentID, err
}

// memberParent is an organization or a bucket.
type memberParent struct{ id, name, orgID string }

// listMembers asks about several parents at once, because each takes two requests and a server can have thousands.
func listMembers[M any](
	ctx context.Context,
	l *crud.Listing[M],
	parents []memberParent,
	members func(string) influxv2.Members,
	fill func(*M, memberParent, influxv2.Member),
) error {
	const mostAtOnce = 8
	found, refused := make([][]influxv2.Member, len(parents)), atomic.Bool{}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(mostAtOnce)
	for i, parent := range parents {
		group.Go(func() (err error) {
			found[i], err = members(parent.id).List(ctx)
			if errors.Is(err, influx.ErrNotFound) {
				return nil
			}
			if _, unreadable := influx.HasStatus(err, http.StatusUnauthorized, http.StatusNotFound); unreadable {
				refused.Store(true)
				return nil
			}
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	if refused.Load() {
		l.Incomplete("The provider's credentials may not list every member")
	}
	for i, parent := range parents {
		for _, member := range found[i] {
			fill(&l.Add(parent.name+" "+member.UserName).Model, parent, member)
		}
	}
	return nil
}

func (m *membership) fromListing(parent memberParent, member influxv2.Member) {
	m.set(parent.id, member.UserID, member.Role)
	m.OrgID = types.StringValue(parent.orgID)
}
