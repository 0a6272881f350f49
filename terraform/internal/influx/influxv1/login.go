package influxv1

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"maps"
	"net/http"
	"slices"
	"strings"
	"sync"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/settings"
)

// login signs requests. It can know several passwords, because a run may change its own account's.
type login struct {
	username, jwt string
	mutex         sync.Mutex
	// passwords starts with the one that worked last.
	passwords []string
}

// newLogin reads a token as "username:password", the form that 2.x clients use on 1.x, or else as a JSON Web Token.
func newLogin(credentials settings.Credentials) *login {
	if username, password, isPair := strings.Cut(credentials.Token, ":"); isPair {
		return &login{username: username, passwords: []string{password}}
	}
	if credentials.Token != "" {
		return &login{username: claimedUser(credentials.Token), jwt: credentials.Token, passwords: []string{""}}
	}
	return &login{username: credentials.Username, passwords: slices.Compact([]string{credentials.Password, credentials.PasswordAsGiven})}
}

func claimedUser(jwt string) string {
	var claims struct{ Username string }
	if parts := strings.Split(jwt, "."); len(parts) == 3 {
		payload, _ := base64.RawURLEncoding.DecodeString(parts[1])
		_ = json.Unmarshal(payload, &claims) // The server will refuse a malformed token.
	}
	return claims.Username
}

// IsOwnAccount tells whether the provider signs in as this user.
func (c *Client) IsOwnAccount(user string) bool { return user != "" && user == c.login.username }

// RememberPassword gives the client one more password to sign in with, if the user is its own account.
func (c *Client) RememberPassword(user, password string) {
	c.login.mutex.Lock()
	defer c.login.mutex.Unlock()
	if c.IsOwnAccount(user) && c.login.jwt == "" && password != "" && !slices.Contains(c.login.passwords, password) {
		c.login.passwords = append(c.login.passwords, password)
	}
}

func (l *login) untried(tried []string) (string, bool) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	for _, password := range l.passwords {
		if !slices.Contains(tried, password) {
			return password, true
		}
	}
	return "", false
}

func (l *login) prefer(password string) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	at := slices.Index(l.passwords, password)
	l.passwords[0], l.passwords[at] = password, l.passwords[0]
}

func (l *login) do(ctx context.Context, transport *influx.Transport, request influx.Request) (reply *influx.Reply, err error) {
	var tried []string
	for password, more := l.untried(nil); more; password, more = l.untried(tried) {
		tried = append(tried, password)
		reply, err = transport.Do(ctx, l.sign(request, password))
		if _, refused := influx.HasStatus(err, http.StatusUnauthorized); !refused {
			if len(tried) > 1 {
				l.prefer(password)
			}
			break
		}
	}
	return reply, l.advise(err)
}

func (l *login) sign(request influx.Request, password string) influx.Request {
	signed := http.Request{Header: http.Header{}}
	maps.Copy(signed.Header, request.Header)
	if l.jwt != "" {
		signed.Header.Set("Authorization", "Bearer "+l.jwt)
	} else if l.username != "" {
		signed.SetBasicAuth(l.username, password)
	}
	request.Header = signed.Header
	return request
}

// advise replaces the transport's advice, which speaks of the tokens of later generations.
func (l *login) advise(err error) error {
	failure, refused := influx.HasStatus(err, http.StatusUnauthorized, http.StatusForbidden)
	switch {
	case !refused:
	case hasNoUsers(err):
		failure.Advice = "the server has no users yet: create an `influxdb_v1_user` with `admin` set, and make everything else depend on it"
	case failure.Status == http.StatusForbidden:
		failure.Advice = "managing InfluxDB 1 takes an administrator: set `username` and `password` to an " +
			"administrator's"
	case l.jwt != "":
		failure.Advice = "InfluxDB 1 has no API tokens: remove `token` (or unset INFLUXDB_TOKEN), which is used " +
			"in place of any password, and give an administrator's `username` and `password`"
	case l.username == "":
		failure.Advice = "set `username` and `password` (or INFLUXDB_USERNAME and INFLUXDB_PASSWORD) to an " +
			"administrator's"
	default:
		failure.Advice = "check `username` and `password`"
	}
	return err
}
