package influxv2

import (
	"context"
	"net/http"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx"
)

// Writing is a notebook or a stream of annotations. Only the web UI's own API has these.
type Writing struct {
	// Kind is in words, and ID is empty for a stream.
	Kind, ID, Name string
}

// Writings lists those of an organization. A server that lacks that API, or hides it from the credentials, has none.
func (c *Client) Writings(ctx context.Context, orgID string) ([]Writing, error) {
	var notebooks struct{ Flows []struct{ ID, Name string } }
	if err := c.getPrivate(ctx, "notebooks", orgID, &notebooks); err != nil {
		return nil, err
	}
	var streams []struct{ Stream string }
	if err := c.getPrivate(ctx, "annotations", orgID, &streams); err != nil {
		return nil, err
	}
	var writings []Writing
	for _, notebook := range notebooks.Flows {
		writings = append(writings, Writing{Kind: "notebook", ID: notebook.ID, Name: notebook.Name})
	}
	for _, annotations := range streams {
		writings = append(writings, Writing{Kind: "stream of annotations", Name: annotations.Stream})
	}
	return writings, nil
}

func (c *Client) getPrivate(ctx context.Context, collection, orgID string, reply any) error {
	server, err := c.Server(ctx)
	if err != nil || server.IsCloud() {
		return err
	}
	query := InOrg(orgID)
	// Without an end, the annotations of the future are left out.
	query.Set("endTime", "9999-01-01T00:00:00Z")
	request := influx.Request{Method: http.MethodGet, Path: "/api/v2private/" + collection, Query: query}
	err = c.call(ctx, request, reply)
	if _, unlisted := influx.HasStatus(err, http.StatusUnauthorized, http.StatusForbidden, http.StatusNotFound); unlisted {
		return nil
	}
	return err
}
