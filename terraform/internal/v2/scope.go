package v2

import (
	"context"
	"fmt"
	"slices"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/crud"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx/influxv2"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/lookup"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/v2/templates"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/v2/v2kind"
)

const (
	organizationType  = "influxdb_organization"
	authorizationType = "influxdb_authorization"
	memberType        = "influxdb_organization_member"
	userType          = "influxdb_user"
)

// Scope surveys a server for adoption. It knows what no single listing shows: what the credentials may read, which
// token is their own, and which objects belong to stacks.
type Scope struct {
	connection *crud.Connection
	client     *influxv2.Client
	access     influxv2.Access
	// orgID is empty for all organizations.
	orgID    string
	orgNames map[string]string
	// stacked holds types with IDs, since a stack or another object often has the ID of one that was made with it.
	stacked map[[2]string]bool
	// stacksUnread is why stacked may be short.
	stacksUnread error
}

// NewScope covers the organization with the given name or ID, or all if that is empty.
func NewScope(ctx context.Context, connection *crud.Connection, org string) (*Scope, error) {
	client, err := v2kind.Generation.Client(connection)
	if err != nil {
		return nil, err
	}
	s := &Scope{connection: connection, client: client, orgNames: map[string]string{}, stacked: map[[2]string]bool{}}
	s.access, err = client.OwnAccess(ctx)
	if err != nil {
		return nil, err
	}
	orgs, err := client.Organizations().List(ctx, nil)
	if err != nil {
		return nil, err
	}
	for _, o := range orgs {
		s.orgNames[o.ID] = o.Name
		if org == o.ID || org == o.Name && s.orgID == "" {
			s.orgID = o.ID
		}
	}
	if org != "" && s.orgID == "" {
		return nil, fmt.Errorf("no organization that the credentials may read has the name or ID %q: correct `org`", org)
	}
	s.stacksUnread = s.findStacked(ctx)
	return s, nil
}

func (s *Scope) findStacked(ctx context.Context) error {
	stacks, err := s.client.ListStacks(ctx, s.orgID)
	for _, stack := range stacks {
		for _, object := range stack.Current().Objects {
			s.stacked[[2]string{"influxdb_" + templates.ResourceOf(object), object.ID}] = true
		}
	}
	return err
}

// OwnUserID is empty if the credentials may not see their user.
func (s *Scope) OwnUserID() string { return s.access.UserID }

// OrgName is empty for an unknown ID.
func (s *Scope) OrgName(id string) string { return s.orgNames[id] }

// Narrows tells whether a kind's objects belong to organizations.
func (*Scope) Narrows(kind crud.Kind) bool {
	return kind.Has("org_id") && kind.TypeName() != userType || kind.Has("bucket_id") ||
		kind.TypeName() == organizationType
}

// Survey lists one kind within the scope.
func (s *Scope) Survey(ctx context.Context, kind crud.Kind, why crud.Reason) (lookup.Survey, error) {
	survey, err := s.narrowed(ctx, kind, kind.Reader(s.connection, why))
	for i, entry := range survey.Entries {
		if entry.Skip == "" {
			survey.Entries[i].Skip = s.skipReason(kind, entry)
		}
		if d := entry.Declaration; d != nil && kind.TypeName() == authorizationType &&
			d.Inputs.Text("user_id") == s.access.UserID {
			delete(d.Inputs, "user_id") // On any server, a token belongs to the user in use unless it names another.
		}
	}
	if gap := s.permissionGap(kind); gap != "" {
		survey.Gaps = []string{gap}
	}
	if s.stacksUnread != nil && len(survey.Entries) > 0 {
		survey.Gaps = append(survey.Gaps, "The template stacks could not be read, "+
			"so their objects may be listed as separate resources: "+s.stacksUnread.Error())
	}
	return survey, err
}

func (s *Scope) narrowed(ctx context.Context, kind crud.Kind, reader lookup.Reader) (lookup.Survey, error) {
	switch {
	case s.orgID == "" || !s.Narrows(kind):
		return lookup.Take(ctx, reader, nil)
	case kind.TypeName() == organizationType:
		return lookup.Take(ctx, reader, map[string]string{"id": s.orgID})
	case kind.Has("org_id"):
		return lookup.Take(ctx, reader, map[string]string{"org_id": s.orgID})
	}
	buckets, _, err := s.client.ListBuckets(ctx, s.orgID)
	if err != nil {
		return lookup.Survey{}, err
	}
	inOrg := map[string]bool{}
	for _, b := range buckets {
		inOrg[b.ID] = true
	}
	survey, err := lookup.Take(ctx, reader, nil)
	survey.Entries = slices.DeleteFunc(survey.Entries, func(e lookup.Entry) bool { return !inOrg[e.BucketID] })
	return survey, err
}

func (s *Scope) skipReason(kind crud.Kind, entry lookup.Entry) string {
	own := kind.TypeName() == authorizationType && slices.ContainsFunc(s.access.Own, func(a influxv2.Authorization) bool {
		return a.ID == entry.ID
	})
	switch {
	case own && len(s.access.Own) == 1:
		return "the token in use"
	case own:
		return "could be the token in use, as the server hashes tokens"
	case kind.TypeName() == userType && entry.ID == s.access.UserID:
		return "the user in use"
	case kind.TypeName() == memberType && entry.Declaration != nil && entry.Declaration.Inputs.Text("user_id") == s.access.UserID:
		return "the user in use, who owns each organization that it creates"
	case s.stacked[[2]string{kind.TypeName(), entry.ID}]:
		return "owned by a template stack"
	case entry.OrgID != "" && s.orgNames[entry.OrgID] == "" && s.access.Operator:
		return "left over from a deleted organization"
	}
	return ""
}

func (s *Scope) permissionGap(kind crud.Kind) string {

	switch {
	case s.access.Operator:
		return ""
	case len(s.access.Own) == 0:
		return "The credentials are not an operator's, and may not read their own permissions, " +
			"so the server may have left objects out"
	case !s.access.ReadsAll("orgs", s.orgID):
		return "The token may not read every organization; to adopt one that it may read, give `org`"
	}
	for _, resourceType := range kind.Needs().ToList {
		if !s.access.ReadsAll(resourceType, s.orgID) {
			return fmt.Sprintf("The token may not read all %s", resourceType)
		}
	}
	return ""
}
