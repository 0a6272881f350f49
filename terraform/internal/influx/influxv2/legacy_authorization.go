package influxv2

import (
	"context"
	"net/url"
)

// LegacyAuthorizations is the collection of logins for the 1.x API. Their Token is the username, and is no secret.
func (c *Client) LegacyAuthorizations() Collection[Authorization] {
	return Collection[Authorization]{client: c, path: "/private/legacy/authorizations", listKey: "authorizations"}
}

// CreateLegacyAuthorization makes a login, which is unusable until it has a password.
func (c *Client) CreateLegacyAuthorization(ctx context.Context, username string, body AuthorizationBody) (Authorization, error) {
	return c.LegacyAuthorizations().Create(ctx, Creation[Authorization]{
		Body: struct {
			AuthorizationBody
			Username string `json:"token"`
		}{body, username},
		Among: url.Values{"token": {username}},
		Same:  func(a Authorization) bool { return a.Token == username },
	})
}
