package influxv2

import (
	"context"
	"fmt"
	"net/http"
	"net/url"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx"
)

// User is someone who can sign in, own tokens and belong to organizations.
type User struct {
	Meta
	Name   string `json:"name"`
	Status string `json:"status"`
}

// UserBody creates or changes a user. The password takes a call of its own.
type UserBody struct {
	Name   string `json:"name"`
	Status string `json:"status,omitempty"`
}

// Users is the collection of all users.
func (c *Client) Users() Collection[User] {
	return Collection[User]{client: c, path: "/api/v2/users", listKey: "users", paging: byOffset}
}

// CreateUser makes a user without a password.
func (c *Client) CreateUser(ctx context.Context, body UserBody) (User, error) {
	return c.Users().Create(ctx, Creation[User]{
		Body: body, Among: url.Values{"name": {body.Name}},
		Same: func(u User) bool { return u.Name == body.Name },
	})
}

// ErrNoSuchUser is returned by UserID.
var ErrNoSuchUser = influx.Refuse(influx.NoMatch, "the provider's credentials can see no user with that name")

// UserID finds a user by name.
func (c *Client) UserID(ctx context.Context, name string) (string, error) {
	users, err := c.Users().named(ctx, url.Values{"name": {name}})
	if err != nil {
		return "", err
	}
	for _, candidate := range users {
		if candidate.Name == name {
			return candidate.ID, nil
		}
	}
	return "", fmt.Errorf("%w: %q", ErrNoSuchUser, name)
}

// OrganizationsOf lists the readable organizations in which a user has a role.
func (c *Client) OrganizationsOf(ctx context.Context, userID string) ([]Organization, error) {
	return c.Organizations().List(ctx, url.Values{"userID": {userID}})
}

// SetPassword works for users and legacy authorizations, and needs no old password.
func (c Collection[T]) SetPassword(ctx context.Context, id, password string) error {
	if err := c.client.call(ctx, passwordRequest(c.path, id, password), nil); err != nil {
		return fmt.Errorf("setting `password`: %w", err)
	}
	return nil
}

func passwordRequest(collection, id, password string) influx.Request {
	return influx.Request{Method: http.MethodPost, Path: influx.Path(collection, id, "password"), JSON: map[string]string{"password": password}, Repeatable: true}
}
