package influxv3

import (
	"context"
	"crypto/sha512"
	"encoding/hex"
	"encoding/json"
	"errors"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx"
)

// OperatorName is the name of the server's first token.
const OperatorName = "_admin"

// Token is a row of system.tokens, or the reply to a create, which alone has the Secret.
type Token struct {
	Name   string `json:"name"`
	Secret string `json:"token"`
	// Hash is the start of the secret's SHA-512. A server without authentication leaves it out.
	Hash        string `json:"hash"`
	CreatedAt   Time   `json:"created_at"`
	ExpiresAt   Time   `json:"expiry"`
	Permissions string `json:"permissions"`
}

// Time also reads the system tables' times, which are in UTC but name no zone.
type Time struct{ time.Time }

// UnmarshalJSON implements json.Unmarshaler.
func (t *Time) UnmarshalJSON(encoded []byte) error {
	var text string
	err := json.Unmarshal(encoded, &text)
	if err != nil || text == "" {
		return err
	}
	t.Time, err = time.Parse(time.RFC3339, text)
	if err != nil {
		t.Time, err = time.Parse(time.RFC3339, text+"Z")
	}
	return err
}

// Has tells whether the secret is this token's.
func (t Token) Has(secret string) bool {
	sum := sha512.Sum512([]byte(secret))
	return t.Hash != "" && strings.HasPrefix(hex.EncodeToString(sum[:]), t.Hash)
}

// Expired tells whether the token no longer works. The server goes on listing it.
func (t Token) Expired() bool { return !t.ExpiresAt.IsZero() && t.ExpiresAt.Before(time.Now()) }

// OwnToken is the value that the client's requests carry.
func (c *Client) OwnToken() string { return c.token }

// RunsWith tells whether the client's own requests carry the token.
func (c *Client) RunsWith(t Token) bool { return t.Has(c.token) }

// Tokens lists the token of that name, or all if it is empty.
func (c *Client) Tokens(ctx context.Context, name string) ([]Token, error) {
	return systemRows[Token](ctx, c, InternalDatabase, "tokens", condition{"name", name})
}

// Token reads one token.
func (c *Client) Token(ctx context.Context, name string) (Token, error) {
	return first(c.Tokens(ctx, name))
}

// CreateToken makes an admin token, or with permissions a resource token of Enterprise. A zero lifetime never ends.
func (c *Client) CreateToken(ctx context.Context, name string, lifetime time.Duration, permissions []Permission) (Token, error) {
	path, body := configure+"token/named_admin", map[string]any{"token_name": name}
	if len(permissions) > 0 {
		path, body["permissions"] = configureEnterprise+"token", permissions
	}
	if lifetime != 0 {
		body["expiry_secs"] = seconds(lifetime)
	}
	var token Token
	discard := func() error { return c.DeleteToken(context.WithoutCancel(ctx), name) }
	err := c.transport.CreateNamed(ctx, influx.Named{
		Discard: discard,
		Find:    func() error { return errorOnly(c.Token(ctx, name)) },
		Send: func(ctx context.Context) error {
			reply, err := c.do(ctx, influx.Request{Method: http.MethodPost, Path: path, JSON: body})
			if err != nil {
				return err
			}
			token, err = issued(reply)
			if err != nil {
				return errors.Join(err, discard())
			}
			return nil
		},
	})
	return token, err
}

func issued(reply *influx.Reply) (token Token, err error) {
	err = reply.Decode(&token)
	if err == nil && token.Secret == "" {
		err = errors.New("the server's reply holds no token")
	}
	return token, err
}

// DeleteToken revokes a token.
func (c *Client) DeleteToken(ctx context.Context, name string) error {
	return c.remove(ctx, "token", url.Values{"token_name": {name}})
}

// ErrOperatorTokenLost means that the server made its operator token, and the only reply that showed it never arrived.
var ErrOperatorTokenLost = errors.New("the server made its operator token, but the reply that held it was lost")

// Bootstrap makes the operator token, without credentials. It returns influx.ErrTaken if the server has one.
func (c *Client) Bootstrap(ctx context.Context) (token Token, err error) {
	send := func(ctx context.Context) error {
		reply, err := c.transport.Do(ctx, influx.Request{Method: http.MethodPost, Path: configure + "token/admin"})
		if err == nil {
			token, err = issued(reply)
		}
		return err
	}
	// Looking would take the very token, but asking again is safe: the server makes only one.
	unanswered := false
	err = c.transport.CreateOnce(ctx, send, func(time.Time) (bool, error) {
		unanswered = true
		return false, nil
	})
	if _, conflict := influx.HasStatus(err, http.StatusConflict); conflict && unanswered {
		return token, ErrOperatorTokenLost
	} else if conflict {
		return token, influx.ErrTaken
	}
	return token, err
}
