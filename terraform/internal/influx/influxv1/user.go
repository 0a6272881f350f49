package influxv1

import (
	"context"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx"
)

// User is an account. The server never shows its password.
type User struct {
	Name  string `json:"user"`
	Admin bool
}

const showUsers = "SHOW USERS"

// Users lists every account.
func (c *Client) Users(ctx context.Context) ([]User, error) { return show[User](ctx, c, showUsers) }

// User finds one account. None exists on a server that says it has no users.
func (c *Client) User(ctx context.Context, name string, freshness Freshness) (User, error) {
	user, err := find(ctx, c, showUsers, freshness, func(u User) bool { return u.Name == name })
	if hasNoUsers(err) {
		return user, influx.ErrNotFound
	}
	return user, err
}

// CreateUser can also make the first administrator of a new server.
func (c *Client) CreateUser(ctx context.Context, user User, password string) error {
	statement := "CREATE USER " + ident(user.Name) + " WITH PASSWORD " + text(password)
	if user.Admin {
		statement += " WITH ALL PRIVILEGES"
	}
	return createNew(
		func() ([]Grant, error) {
			// Unlike SHOW USERS, this costs the same however many users there are.
			grants, err := c.Grants(ctx, user.Name)
			if hasNoUsers(err) {
				return nil, influx.ErrNotFound
			}
			return grants, err
		},
		func() error {
			c.RememberPassword(user.Name, password)
			return c.send(ctx, confidentialRequest(statement))
		})
}

// SetPassword keeps the client signed in when the account is its own.
func (c *Client) SetPassword(ctx context.Context, name, password string) error {
	c.RememberPassword(name, password)
	return c.send(ctx, confidentialRequest("SET PASSWORD FOR "+ident(name)+" = "+text(password)))
}

// SetAdmin leaves the user's grants as they are.
func (c *Client) SetAdmin(ctx context.Context, name string, admin bool) error {
	if admin {
		return c.execute(ctx, "GRANT ALL PRIVILEGES TO %s", ident(name))
	}
	return c.execute(ctx, "REVOKE ALL PRIVILEGES FROM %s", ident(name))
}

// DropUser takes the user's grants with it.
func (c *Client) DropUser(ctx context.Context, name string) error {
	return c.execute(ctx, "DROP USER %s", ident(name))
}
