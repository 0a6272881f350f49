// Package management is a thin typed client for the management API of InfluxDB Cloud Dedicated.
package management

import (
	"context"
	"errors"
	"fmt"
	"net/http"

	"golang.org/x/sync/singleflight"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx"
)

// Client manages one cluster. It is safe for concurrent use.
type Client struct {
	transport *influx.Transport
	turns     influx.Turns
	listings  singleflight.Group
}

// New makes no request.
func New(transport *influx.Transport) *Client { return &Client{transport: transport} }

// CheckSettings refuses a provider that names no cluster. It makes a request only to word the error.
func (c *Client) CheckSettings(ctx context.Context) error {
	if c.transport.Settings.AccountID != "" {
		return nil
	} else if err := c.otherServer(ctx); err != nil {
		return err
	}
	return errors.New("this needs Cloud Dedicated: give the provider `account_id`, `cluster_id`, and a management token as `token`")
}

func (c *Client) otherServer(ctx context.Context) error {
	server, _ := c.transport.IdentifyIfUp(ctx)
	if server.Version == "" {
		return nil
	}
	instead := map[int]string{1: "influxdb_v1_database", 3: "influxdb_v3_database"}[server.Major]
	if instead == "" {
		instead = "influxdb_bucket"
	}
	return fmt.Errorf("this needs Cloud Dedicated, but `url` names %s: use resources such as `%s`, or a provider with `account_id` and `cluster_id` and no `url`", server, instead)
}

// call sends a request to a path under the cluster, and decodes the reply into out unless that is nil.
func (c *Client) call(ctx context.Context, method string, body, out any, segments ...string) error {
	if err := c.CheckSettings(ctx); err != nil {
		return err
	}
	settings := c.transport.Settings
	reply, err := c.transport.Do(ctx, influx.Request{
		Method: method, JSON: body, Header: http.Header{"Authorization": {"Bearer " + settings.Token}},
		Path: influx.Path("/api/v0/accounts", append([]string{settings.AccountID, "clusters", settings.ClusterID}, segments...)...),
	})
	if failure, ok := influx.HasStatus(err, http.StatusNotFound, http.StatusUnauthorized); ok && !fromAPI(failure) {
		if other := c.otherServer(ctx); other != nil {
			return other
		}
	}
	if err != nil || out == nil {
		return err
	}
	return reply.Decode(out)
}

// fromAPI tells the management API's own errors, which repeat their status, from a proxy's.
func fromAPI(failure *influx.StatusError) bool {
	var body struct{ Code int }
	return failure.Decode(&body) == nil && body.Code == failure.Status
}

// callObject is call for one object. A wrong account or cluster is a 404 too, so the cluster must answer before an
// object counts as gone.
func (c *Client) callObject(ctx context.Context, method string, body, out any, segments ...string) error {
	err := c.call(ctx, method, body, out, segments...)
	if failure, ok := influx.HasStatus(err, http.StatusNotFound); ok && fromAPI(failure) {
		if _, err := c.Databases(ctx); err != nil {
			return err
		}
		return fmt.Errorf("%w (%s)", influx.ErrNotFound, failure.Message)
	}
	return err
}

func list[T any](ctx context.Context, c *Client, collection string) (objects []T, err error) {
	err = c.call(ctx, http.MethodGet, nil, &objects, collection)
	if _, missing := influx.HasStatus(err, http.StatusNotFound); missing {
		err = fmt.Errorf("%w; check `account_id` and `cluster_id`", err)
	}
	return objects, err
}

// Traits needs no request, as the settings name the cluster.
func (c *Client) Traits(context.Context) (influx.Traits, error) {
	return influx.Traits{Marks: map[string]string{"cluster": c.transport.Settings.AccountID + "/" + c.transport.Settings.ClusterID}}, nil
}
