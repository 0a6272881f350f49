package influxv2

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/base64"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"time"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx"
)

const setupPath = "/api/v2/setup"

// SetupBody gives a new server its first user, organization, bucket and token.
type SetupBody struct {
	Username         string `json:"username"`
	Password         string `json:"password"`
	Org              string `json:"org"`
	Bucket           string `json:"bucket"`
	RetentionSeconds int64  `json:"retentionPeriodSeconds"`
	Token            string `json:"token"`
}

// Setup is what setting up made.
type Setup struct{ User, Org, Bucket Meta }

// NewToken makes a token of the server's own form.
func NewToken() string {
	random := make([]byte, 64)
	_, _ = rand.Read(random) // It never fails.
	return base64.URLEncoding.EncodeToString(random)
}

// SetupAllowed tells whether the server has yet to be set up. Like all calls here, it sends none of the provider's credentials.
func (c *Client) SetupAllowed(ctx context.Context) (bool, error) { return c.setupAllowed(ctx, false) }

func (c *Client) setupAllowed(ctx context.Context, once bool) (bool, error) {
	var status struct{ Allowed *bool }
	err := c.callWith(ctx, "", influx.Request{Method: http.MethodGet, Path: setupPath, Once: once}, &status)
	if err == nil && status.Allowed == nil {
		err = errors.New("the reply does not say whether the server is set up: check `url` and any proxy in front of the server")
	}
	return err == nil && *status.Allowed, err
}

// ErrNotStarted means that the server did not answer in time.
var ErrNotStarted = errors.New("the server did not come up")

// AwaitSetupAllowed is SetupAllowed for a server that may still be starting.
func (c *Client) AwaitSetupAllowed(ctx context.Context, patience time.Duration) (bool, error) {
	const pause = 250 * time.Millisecond
	waiting, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	var reason error
	for {
		allowed, err := c.setupAllowed(waiting, true)
		if waiting.Err() == nil && !mayBeStarting(err) || err == nil {
			return allowed, err
		}
		if reason == nil || waiting.Err() == nil {
			reason = err
		}
		if influx.Sleep(waiting, pause) != nil {
			return false, cmp.Or(ctx.Err(), fmt.Errorf("%w (%s)", ErrNotStarted, reason.Error()))
		}
	}
}

func mayBeStarting(err error) bool {
	network, failed := errors.AsType[*net.OpError](err)
	_, busy := influx.HasStatus(err, http.StatusServiceUnavailable, http.StatusTooManyRequests)
	return failed && network.Op == "dial" || busy || errors.Is(err, influx.ErrOutcomeUnknown)
}

// SetUp needs the token chosen beforehand. It is then not lost with a reply, and its working proves that the setup is ours.
func (c *Client) SetUp(ctx context.Context, body SetupBody) (made Setup, err error) {
	var lost error
	send := func(ctx context.Context) error {
		err := c.callWith(ctx, "", influx.Request{Method: http.MethodPost, Path: setupPath, JSON: body}, &made)
		if lost != nil && isConflict(err) {
			return lost // The earlier request is still at work, so look again.
		}
		if errors.Is(err, influx.ErrOutcomeUnknown) {
			lost = err
		}
		return err
	}
	landed := func(time.Time) (found bool, err error) {
		made, err = c.findSetup(ctx, body)
		if _, unknownToken := influx.HasStatus(err, http.StatusUnauthorized); unknownToken {
			return false, nil
		}
		return err == nil, err
	}
	if err = c.transport.CreateOnce(ctx, send, landed); isConflict(err) {
		err = influx.ErrTaken
	}
	return made, err
}

func (c *Client) findSetup(ctx context.Context, body SetupBody) (made Setup, err error) {
	if err := c.callWith(ctx, body.Token, influx.Request{Method: http.MethodGet, Path: "/api/v2/me"}, &made.User); err != nil {
		return made, err
	}
	var listing struct{ Buckets []Bucket }
	request := influx.Request{Method: http.MethodGet, Path: c.buckets().path, Query: url.Values{"org": {body.Org}, "name": {body.Bucket}}}
	if err := c.callWith(ctx, body.Token, request, &listing); err != nil {
		return made, err
	}
	if len(listing.Buckets) == 0 {
		return made, errors.New("the server is set up, but without the bucket")
	}
	made.Bucket.ID, made.Org.ID = listing.Buckets[0].ID, listing.Buckets[0].OrgID
	return made, nil
}

// SetPasswordWith sets a user's password with the given token rather than the provider's credentials.
func (c *Client) SetPasswordWith(ctx context.Context, token, userID, password string) error {
	return c.callWith(ctx, token, passwordRequest(c.Users().path, userID, password), nil)
}

// callWith is call with the given token, or with no credentials if it is empty.
func (c *Client) callWith(ctx context.Context, token string, request influx.Request, out any) error {
	if token != "" {
		request.Header = http.Header{"Authorization": {"Token " + token}}
	}
	reply, err := c.transport.Do(ctx, request)
	if err != nil || out == nil {
		return err
	}
	return reply.Decode(out)
}
