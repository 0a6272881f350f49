package management

import (
	"context"
	"net/http"
	"slices"
	"time"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx"
)

// Token is a database token. Only the reply to its creation has the Secret.
type Token struct {
	ID          string       `json:"id,omitempty"`
	Description string       `json:"description"`
	Permissions []Permission `json:"permissions"`
	Secret      string       `json:"accessToken,omitempty"`
	CreatedAt   time.Time    `json:"createdAt,omitzero"`
	ExpiresAt   time.Time    `json:"expiresAt,omitzero"`
	RevokedAt   time.Time    `json:"revokedAt,omitzero"`
}

// Permission allows "read" or "write" on the database of a name, or on "*".
type Permission struct {
	Action   string `json:"action"`
	Resource string `json:"resource"`
}

// Tokens lists those that are not revoked.
func (c *Client) Tokens(ctx context.Context) ([]Token, error) {
	tokens, err := list[Token](ctx, c, "tokens")
	return slices.DeleteFunc(tokens, func(t Token) bool { return !t.RevokedAt.IsZero() }), err
}

// Token counts a revoked token as gone.
func (c *Client) Token(ctx context.Context, id string) (token Token, err error) {
	err = c.callObject(ctx, http.MethodGet, nil, &token, "tokens", id)
	if err == nil && !token.RevokedAt.IsZero() {
		err = influx.ErrNotFound
	}
	return token, err
}

// CreateToken first notes the tokens there are. Descriptions are not unique, so only that tells which token to revoke
// if the reply with its secret is lost.
func (c *Client) CreateToken(ctx context.Context, token Token) (made Token, err error) {
	defer c.turns.Take("token " + token.Description)()
	before, err := c.Tokens(ctx)
	if err != nil {
		return made, err
	}
	send := func(ctx context.Context) error { return c.call(ctx, http.MethodPost, token, &made, "tokens") }
	err = c.transport.CreateOnce(ctx, send, func(time.Time) (bool, error) {
		after, err := c.Tokens(ctx)
		for _, candidate := range after {
			if candidate.Description == token.Description && !slices.ContainsFunc(before, func(t Token) bool { return t.ID == candidate.ID }) {
				return false, c.DeleteToken(ctx, candidate.ID)
			}
		}
		return false, err
	})
	return made, err
}

// UpdateToken keeps the secret.
func (c *Client) UpdateToken(ctx context.Context, id, description string, permissions []Permission) (token Token, err error) {
	err = c.callObject(ctx, http.MethodPatch, Token{Description: description, Permissions: permissions}, &token, "tokens", id)
	return token, err
}

// DeleteToken revokes a token.
func (c *Client) DeleteToken(ctx context.Context, id string) error {
	return c.callObject(ctx, http.MethodDelete, nil, nil, "tokens", id)
}
