package influxv2

import (
	"context"
	"net/http"
	"slices"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx"
)

// Access is what is known of the client's own credentials. The server answers a listing that they may not read with an
// empty one, so only this can tell whether a listing is whole.
type Access struct {
	// Operator credentials may do everything.
	Operator bool
	// UserID is empty if the credentials may not read their user. They see no token then either.
	UserID string
	// Own holds the client's token. No route names the token of a request, so where the server hides values it holds
	// every token that could be the one.
	Own []Authorization
}

// OwnAccess fails if the server refuses the credentials altogether.
func (c *Client) OwnAccess(ctx context.Context) (Access, error) {
	// Only an operator may read the server's configuration.
	err := c.call(ctx, influx.Request{Method: http.MethodGet, Path: "/api/v2/config", FirstBytes: 1}, nil)
	if _, refused := influx.HasStatus(err, http.StatusUnauthorized, http.StatusForbidden, http.StatusNotFound); err != nil && !refused {
		return Access{}, err
	}
	access := Access{Operator: err == nil}
	access.UserID, err = c.OwnUserID(ctx)
	if err != nil || access.UserID == "" || c.transport.Settings.Token == "" {
		return access, err
	}
	tokens, err := c.Authorizations().List(ctx, map[string][]string{"userID": {access.UserID}})
	if own := slices.IndexFunc(tokens, func(a Authorization) bool { return a.Token == c.transport.Settings.Token }); own >= 0 {
		access.Own = []Authorization{tokens[own]}
		return access, nil
	}
	for _, a := range tokens {
		if !a.HasToken() && a.Status == "active" && a.readsTokens() && a.isOperator() == access.Operator {
			access.Own = append(access.Own, a)
		}
	}
	return access, err
}

func (a Authorization) readsTokens() bool {
	return slices.ContainsFunc(a.Permissions, func(p Permission) bool { return p.Action == "read" && p.Resource.Type == "authorizations" })
}

func (a Authorization) isOperator() bool {
	for _, kind := range []string{"authorizations", "buckets", "orgs", "users", "tasks", "secrets", "sources"} {
		if !a.allows("read", kind, "") || !a.allows("write", kind, "") {
			return false
		}
	}
	return true
}

// allows tells whether the token covers every object of a type in one organization, or in all if the ID is empty.
func (a Authorization) allows(action, resourceType, orgID string) bool {
	return slices.ContainsFunc(a.Permissions, func(p Permission) bool {
		r := p.Resource
		if p.Action != action || r.Type != resourceType {
			return false
		}
		if r.ID != "" {
			return resourceType == "orgs" && r.ID == orgID
		}
		// Users belong to no organization, so a permission that names one covers none of them.
		return r.OrgID == "" || r.OrgID == orgID && resourceType != "users"
	})
}

// ReadsAll tells whether the credentials are sure to read every object of a type in one organization, or in all if the
// ID is empty.
func (a Access) ReadsAll(resourceType, orgID string) bool {
	lacking := func(token Authorization) bool { return !token.allows("read", resourceType, orgID) }
	return a.Operator || len(a.Own) > 0 && !slices.ContainsFunc(a.Own, lacking)
}
