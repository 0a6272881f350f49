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
	err := c.callWith(ctx, nil, influx.Request{Method: http.MethodGet, Path: setupPath, Once: once}, &status)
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
		err := c.callWith(ctx, nil, influx.Request{Method: http.MethodPost, Path: setupPath, JSON: body}, &made)
		if lost != nil && isConflict(err) {
			return lost // The earlier request is still at work, so look again.
		}
		if errors.Is(err, influx.ErrOutcomeUnknown) {
			lost = err
		}
		return err
	}
	landed := func(time.Time) (found bool, err error) {
		made, err = c.findSetup(ctx, tokenHeader(body.Token), body)
		if _, unknownToken := influx.HasStatus(err, http.StatusUnauthorized); unknownToken {
			return false, nil
		}
		return err == nil, err
	}
	err = c.transport.CreateOnce(ctx, send, landed)
	if isConflict(err) {
		err = influx.ErrTaken
	}
	return made, err
}

// ErrOtherSetup means that the server was set up with other values than the given ones.
var ErrOtherSetup = errors.New("the server is already set up")

// FindSetup recognises a setup by its token and its password, of which one may be empty. Without a token it looks for
// the first one, and returns none if the server hides it or has it no longer.
func (c *Client) FindSetup(ctx context.Context, body SetupBody) (made Setup, token string, err error) {
	credentials := tokenHeader(body.Token)
	if body.Token == "" || body.Password != "" {
		var cookie string
		cookie, err = c.signIn(ctx, body.Username, body.Password)
		if body.Token == "" {
			credentials = http.Header{"Cookie": {cookie}}
		}
	}
	if err == nil {
		made, err = c.findSetup(ctx, credentials, body)
	}
	if _, refused := influx.HasStatus(err, http.StatusUnauthorized, http.StatusForbidden); refused {
		err = fmt.Errorf("%w, and refuses this resource's credentials", ErrOtherSetup)
	}
	if err != nil || body.Token != "" {
		return made, body.Token, err
	}
	var listing struct{ Authorizations []Authorization }
	err = c.callWith(ctx, credentials, influx.Request{Method: http.MethodGet, Path: c.Authorizations().path, Query: url.Values{"userID": {made.User.ID}}}, &listing)
	for _, a := range listing.Authorizations {
		// Any other operator token is somebody else's to revoke.
		if a.Description == body.Username+"'s Token" && a.OrgID == made.Org.ID && a.Status == "active" && a.isOperator() && a.HasToken() {
			return made, a.Token, nil
		}
	}
	return made, "", err
}

func (c *Client) findSetup(ctx context.Context, credentials http.Header, body SetupBody) (made Setup, err error) {
	var me User
	if err := c.callWith(ctx, credentials, influx.Request{Method: http.MethodGet, Path: "/api/v2/me"}, &me); err != nil {
		return made, err
	}
	if me.Name != body.Username {
		return made, fmt.Errorf("%w, and the token belongs to the user %q", ErrOtherSetup, me.Name)
	}
	var listing struct{ Buckets []Bucket }
	request := influx.Request{Method: http.MethodGet, Path: c.buckets().path, Query: url.Values{"org": {body.Org}, "name": {body.Bucket}}}
	err = c.callWith(ctx, credentials, request, &listing)
	if _, missing := influx.HasStatus(err, http.StatusNotFound); missing || err == nil && len(listing.Buckets) == 0 {
		return made, fmt.Errorf("%w, but has no bucket %q in an organization %q", ErrOtherSetup, body.Bucket, body.Org)
	} else if err != nil {
		return made, err
	}
	made.User.ID, made.Bucket.ID, made.Org.ID = me.ID, listing.Buckets[0].ID, listing.Buckets[0].OrgID
	return made, nil
}

// SetPasswordWith sets a user's password with the given token rather than the provider's credentials.
func (c *Client) SetPasswordWith(ctx context.Context, token, userID, password string) error {
	return c.callWith(ctx, tokenHeader(token), passwordRequest(c.Users().path, userID, password), nil)
}

func tokenHeader(token string) http.Header { return http.Header{"Authorization": {"Token " + token}} }

// callWith is call with the given credentials, or with none.
func (c *Client) callWith(ctx context.Context, credentials http.Header, request influx.Request, out any) error {
	request.Header = credentials
	reply, err := c.transport.Do(ctx, request)
	if err != nil || out == nil {
		return err
	}
	return reply.Decode(out)
}
