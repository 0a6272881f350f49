package influxv2

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx"
)

// Organization owns every object but users.
type Organization struct {
	Meta
	Name        string `json:"name"`
	Description string `json:"description"`
	// StorageType is "iox" on Cloud Serverless.
	StorageType string `json:"defaultStorageType"`
}

// OrganizationBody creates or changes an organization.
type OrganizationBody struct {
	Name        string `json:"name"`
	Description string `json:"description"`
}

// Organizations is the collection of all organizations.
func (c *Client) Organizations() Collection[Organization] {
	return Collection[Organization]{client: c, path: "/api/v2/orgs", listKey: "orgs", paging: byOffset}
}

// CreateOrganization also makes the caller's user an owner.
func (c *Client) CreateOrganization(ctx context.Context, body OrganizationBody) (Organization, error) {
	return c.Organizations().Create(ctx, Creation[Organization]{
		Body: body, Among: url.Values{"org": {body.Name}},
		Same: func(o Organization) bool { return strings.TrimSpace(o.Name) == strings.TrimSpace(body.Name) },
	})
}

// OrganizationsNamed returns the one organization of that name, or none. An empty name returns all.
func (c *Client) OrganizationsNamed(ctx context.Context, name string) ([]Organization, error) {
	if name == "" {
		return c.Organizations().List(ctx, nil)
	}
	return c.Organizations().named(ctx, url.Values{"org": {name}})
}

// OrganizationID returns influx.ErrNotFound if the credentials find no organization of that name.
func (c *Client) OrganizationID(ctx context.Context, name string) (string, error) {
	orgs, err := c.OrganizationsNamed(ctx, name)
	if err != nil || len(orgs) != 1 {
		return "", cmp.Or(err, influx.ErrNotFound)
	}
	return orgs[0].ID, nil
}

// OrgIDs returns the given ID, or those of all organizations if it is empty. Many kinds list only within one.
func (c *Client) OrgIDs(ctx context.Context, orgID string) ([]string, error) {
	if orgID != "" {
		return []string{orgID}, nil
	}
	orgs, err := c.Organizations().List(ctx, nil)
	ids := make([]string, len(orgs))
	for i, org := range orgs {
		ids[i] = org.ID
	}
	return ids, err
}

// ListByOrg lists a collection within one organization, or within each in turn if the ID is empty.
func (c Collection[T]) ListByOrg(ctx context.Context, orgID string) ([]T, error) {
	orgIDs, err := c.client.OrgIDs(ctx, orgID)
	if err != nil {
		return nil, err
	}
	var all []T
	for _, id := range orgIDs {
		objects, err := c.List(ctx, InOrg(id))
		if err != nil {
			return nil, err
		}
		all = append(all, objects...)
	}
	return all, nil
}

type ownedObject struct {
	Meta
	OrgID string `json:"orgID"`
}

// orphanedByDelete lists, dependants first, what the server would leave behind, some of it still running.
var orphanedByDelete = []Collection[ownedObject]{
	{path: "/api/v2/notificationRules", listKey: "notificationRules", paging: byOffsetWithGaps},
	{path: "/api/v2/checks", listKey: "checks", paging: byOffsetWithGaps},
	{path: "/api/v2/notificationEndpoints", listKey: "notificationEndpoints", paging: byOffsetWithGaps},
	{path: "/api/v2/tasks", listKey: "tasks", paging: byAfter},
	{path: "/api/v2/scrapers", listKey: "configurations"},
	{path: "/api/v2/telegrafs", listKey: "configurations"},
	{path: "/api/v2/dashboards", listKey: "dashboards"},
	{path: "/api/v2/variables", listKey: "variables"},
	{path: "/api/v2/labels", listKey: "labels"},
	{path: "/api/v2/replications", listKey: "replications"},
	{path: "/api/v2/remotes", listKey: "remotes"},
	// A token would go on working outside the organization, and a 1.x login would keep its username taken.
	{path: "/private/legacy/authorizations", listKey: "authorizations"},
	{path: "/api/v2/authorizations", listKey: "authorizations"},
}

// DeleteOrganization deletes the organization with its buckets, their points and its other objects.
func (c *Client) DeleteOrganization(ctx context.Context, id string) error {
	org, err := c.Organizations().Get(ctx, id)
	if err != nil {
		return err
	}
	// Cloud removes all that the organization holds.
	if server, err := c.Server(ctx); err != nil {
		return err
	} else if server.IsCloud() {
		return c.Organizations().deleteAndAwait(ctx, id)
	}
	// A write that changes nothing, so that credentials which may not delete the organization do not empty it first.
	if _, err := c.Organizations().Patch(ctx, id, map[string]string{"description": org.Description}); err != nil {
		return err
	}
	listed, err := c.listOrphans(ctx, id)
	if err != nil {
		return err
	}
	for i, children := range orphanedByDelete {
		children.client = c
		for _, object := range listed[i] {
			if object.OrgID != id {
				continue
			}
			if err := children.Delete(ctx, object.ID); err != nil && !errors.Is(err, influx.ErrNotFound) {
				return fmt.Errorf("deleting the organization's %s first: %w", children.listKey, err)
			}
		}
	}
	if err := c.deleteStacksOf(ctx, id); err != nil {
		return fmt.Errorf("deleting the organization's template stacks first: %w", err)
	}
	return c.Organizations().Delete(ctx, id)
}

// listOrphans has one entry for each of orphanedByDelete.
func (c *Client) listOrphans(ctx context.Context, orgID string) ([][]ownedObject, error) {
	listed := make([][]ownedObject, len(orphanedByDelete))
	var group errgroup.Group
	for i, children := range orphanedByDelete {
		children.client = c
		group.Go(func() (err error) {
			listed[i], err = children.List(ctx, InOrg(orgID))
			// Older versions lack some of the routes, and credentials that may not see a kind cannot clear it either.
			if _, unlisted := influx.HasStatus(err, 401, 404); unlisted {
				return nil
			}
			return err
		})
	}
	return listed, group.Wait()
}
