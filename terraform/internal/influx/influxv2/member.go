package influxv2

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"time"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx"
)

// The roles that a user can have in an organization or a bucket. A user has at most one in each.
const (
	RoleMember = "member"
	RoleOwner  = "owner"
)

// Member is a user with a role.
type Member struct {
	UserID   string `json:"id"`
	UserName string `json:"name"`
	Role     string `json:"role"`
}

// Members are the users of one organization or bucket.
type Members struct {
	client *Client
	path   string
	// readParent tells a missing organization or bucket from a forbidden one, which the paths below it do not.
	readParent func(context.Context) error
}

func (c Collection[T]) members(id string) Members {
	return Members{c.client, influx.Path(c.path, id), func(ctx context.Context) error {
		_, err := c.Get(ctx, id)
		return err
	}}
}

// OrganizationMembers makes no request.
func (c *Client) OrganizationMembers(orgID string) Members { return c.Organizations().members(orgID) }

// BucketMembers makes no request.
func (c *Client) BucketMembers(bucketID string) Members { return c.buckets().members(bucketID) }

func (m Members) pathOf(role string) string { return influx.Path(m.path, role+"s") }

func (m Members) explain(ctx context.Context, err error) error {
	if _, missing := notFound(err); missing {
		return cmp.Or(m.readParent(ctx), err)
	}
	return err
}

func (m Members) withRole(ctx context.Context, role string) ([]Member, error) {
	var reply struct{ Users []Member }
	err := m.client.call(ctx, influx.Request{Method: http.MethodGet, Path: m.pathOf(role)}, &reply)
	return reply.Users, m.explain(ctx, err)
}

func (m Members) has(ctx context.Context, userID, role string, freshness influx.Freshness) (bool, error) {
	listing := influx.Listing[Member]{Among: &m.client.listings, Name: m.pathOf(role), Ask: func(ctx context.Context) ([]Member, error) {
		return m.withRole(ctx, role)
	}}
	return listing.Has(ctx, freshness, func(member Member) bool { return member.UserID == userID })
}

// List returns the owners, then the plain members.
func (m Members) List(ctx context.Context) ([]Member, error) {
	owners, err := m.withRole(ctx, RoleOwner)
	if err != nil {
		return nil, err
	}
	members, err := m.withRole(ctx, RoleMember)
	return append(owners, members...), err
}

// Role shares one listing among all users who have the likely role. It returns influx.ErrNotFound if the user has none.
func (m Members) Role(ctx context.Context, userID, likely string) (string, error) {
	roles := []string{RoleMember, RoleOwner}
	if likely == RoleOwner {
		slices.Reverse(roles)
	}
	for _, role := range roles {
		if has, err := m.has(ctx, userID, role, influx.Recent); has || err != nil {
			return role, err
		}
	}
	// The listings are silently empty for credentials that may not read the parent.
	return "", cmp.Or(m.readParent(ctx), influx.ErrNotFound)
}

// Add returns influx.ErrTaken if the user has a role already. It looks first, because a membership has no age by which an
// older one could be told from ours after a lost reply.
func (m Members) Add(ctx context.Context, userID, role string) error {
	defer m.client.lock(m.path, userID)()
	if has, err := m.has(ctx, userID, role, influx.Current); has || err != nil {
		return cmp.Or(err, influx.ErrTaken)
	}
	err := m.grant(ctx, userID, role)
	if isConflict(err) {
		return influx.ErrTaken
	}
	return err
}

func (m Members) grant(ctx context.Context, userID, role string) error {
	request := influx.Request{Method: http.MethodPost, Path: m.pathOf(role), JSON: map[string]string{"id": userID}}
	return m.client.transport.CreateOnce(ctx,
		func(ctx context.Context) error { return m.client.call(ctx, request, nil) },
		func(time.Time) (bool, error) { return m.has(ctx, userID, role, influx.Current) })
}

// Remove ends either role, since the server ignores the one in the path.
func (m Members) Remove(ctx context.Context, userID string) error {
	return m.explain(ctx, m.client.call(ctx, influx.Request{Method: http.MethodDelete, Path: influx.Path(m.pathOf(RoleMember), userID)}, nil))
}

// Set gives the user the role, whichever they have now. The server grants a second role only once the first is removed,
// so the first is put back if the change fails.
func (m Members) Set(ctx context.Context, userID, role string) error {
	defer m.client.lock(m.path, userID)()
	former, err := m.Role(influx.Fresh(ctx), userID, role)
	switch {
	case errors.Is(err, influx.ErrNotFound):
		return m.grant(ctx, userID, role)
	case err != nil || former == role:
		return err
	}
	if err := m.client.refuseOwnSession(ctx, userID); err != nil {
		return err
	}
	ctx = context.WithoutCancel(ctx) // Stopping half-way would leave no role.
	err = m.Remove(ctx, userID)
	if err == nil {
		err = m.grant(ctx, userID, role)
	}
	if err == nil {
		return nil
	}
	if restoreErr := m.grant(ctx, userID, former); restoreErr != nil && !isConflict(restoreErr) {
		return fmt.Errorf("%w; the user may have no role now, so run again. Restoring the role %s failed: %s", err, former, restoreErr.Error())
	}
	return fmt.Errorf("%w; the user still has a role", err)
}

// ErrOwnRole exists because a session's permissions follow its user's roles at once, unlike a token's.
var ErrOwnRole = influx.Refuse(influx.WouldLockOut,
	"the provider is signed in as this user, and giving up the old role could cost it the right to grant the "+
		"new one: configure `token`, or sign in as another owner")

func (c *Client) refuseOwnSession(ctx context.Context, userID string) error {
	own, err := c.SignsInAs(ctx, userID)
	if own {
		return ErrOwnRole
	}
	return err
}
