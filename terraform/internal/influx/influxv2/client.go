// Package influxv2 is a thin typed client for the management API of InfluxDB 2 and InfluxDB Cloud.
package influxv2

import (
	"context"
	"errors"
	"net/http"
	"strings"
	"sync"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx"
)

// Client talks to one server. It is safe for concurrent use.
type Client struct {
	transport *influx.Transport
	session   session
	creations creations
	locks     sync.Map
}

// New makes no request.
func New(transport *influx.Transport) *Client { return &Client{transport: transport} }

// Server says which version and edition the server is.
func (c *Client) Server(ctx context.Context) (influx.Server, error) { return c.transport.Identify(ctx) }

// lock serialises steps that the server does not make atomic, such as looking before writing.
func (c *Client) lock(name ...string) (unlock func()) {
	stored, _ := c.locks.LoadOrStore(strings.Join(name, "/"), &sync.Mutex{})
	mutex := stored.(*sync.Mutex)
	mutex.Lock()
	return mutex.Unlock
}

// call sends a request with credentials and decodes the reply into out, unless out is nil.
func (c *Client) call(ctx context.Context, request influx.Request, out any) error {
	reply, err := c.do(ctx, request)
	if err != nil || out == nil {
		return err
	}
	return reply.Decode(out)
}

func (c *Client) do(ctx context.Context, request influx.Request) (*influx.Reply, error) {
	request.Header = request.Header.Clone()
	if request.Header == nil {
		request.Header = http.Header{}
	}
	if c.transport.Settings.Username != "" {
		return c.doInSession(ctx, request)
	}
	if token := c.transport.Settings.Token; token != "" {
		request.Header.Set("Authorization", "Token "+token)
	}
	return c.transport.Do(ctx, request)
}

type session struct {
	sync.Mutex
	cookie string
	// refusal is kept so that a wrong password is tried once, not once for each resource.
	refusal error
}

func (c *Client) doInSession(ctx context.Context, request influx.Request) (*influx.Reply, error) {
	const mostSignIns = 3
	cookie := ""
	for signIns := 1; ; signIns++ {
		var err error
		if cookie, err = c.sessionOtherThan(ctx, cookie); err != nil {
			return nil, err
		}
		request.Header.Set("Cookie", cookie)
		reply, err := c.transport.Do(ctx, request)
		if !sessionEnded(err) || signIns == mostSignIns {
			return reply, err
		}
	}
}

// sessionEnded tells an unknown session from a missing permission, which is a 401 too.
func sessionEnded(err error) bool {
	failure, ok := influx.HasStatus(err, http.StatusUnauthorized, http.StatusForbidden)
	return ok && (failure.Message == "unauthorized access" || strings.Contains(failure.Message, "session"))
}

// sessionOtherThan signs in unless another call has already replaced the stale session.
func (c *Client) sessionOtherThan(ctx context.Context, stale string) (string, error) {
	c.session.Lock()
	defer c.session.Unlock()
	if c.session.refusal != nil || c.session.cookie != stale && c.session.cookie != "" {
		return c.session.cookie, c.session.refusal
	}
	credentials := c.transport.Settings.Credentials
	cookie, err := c.signIn(ctx, credentials.Username, credentials.Password)
	_, refused := influx.HasStatus(err, http.StatusUnauthorized)
	if refused && credentials.PasswordAsGiven != credentials.Password {
		cookie, err = c.signIn(ctx, credentials.Username, credentials.PasswordAsGiven)
		_, refused = influx.HasStatus(err, http.StatusUnauthorized)
	}
	if refused {
		c.session.refusal = err
	}
	c.session.cookie = cookie
	return cookie, err
}

func (c *Client) signIn(ctx context.Context, username, password string) (string, error) {
	login := http.Request{Header: http.Header{}}
	login.SetBasicAuth(username, password)
	reply, err := c.transport.Do(ctx, influx.Request{Method: http.MethodPost, Path: "/api/v2/signin", Header: login.Header, Repeatable: true})
	if err != nil {
		return "", err
	}
	var pairs []string
	for _, cookie := range (&http.Response{Header: reply.Header}).Cookies() {
		pairs = append(pairs, cookie.Name+"="+cookie.Value)
	}
	if len(pairs) == 0 {
		return "", errors.New("signing in returned no session cookie: check that no proxy removes cookies, or use `token`")
	}
	return strings.Join(pairs, "; "), nil
}
