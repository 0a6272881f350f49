package settings

import (
	"cmp"
	"errors"
	"net/url"
	"strings"

	"golang.org/x/net/http/httpguts"
)

// Credentials is a token, or a username with its password, or nothing: setting a server up needs none.
type Credentials struct {
	Token, Username, Password string
	// PasswordAsGiven keeps its outer spaces, for the rare password that really has them.
	PasswordAsGiven string
}

func newCredentials(token, username, password string) (Credentials, error) {
	c := Credentials{
		Token: strings.TrimSpace(token), Username: strings.TrimSpace(username),
		Password: strings.TrimSpace(password), PasswordAsGiven: password,
	}
	switch {
	case c.Token != "" && (c.Username != "" || c.Password != ""):
		return c, errors.New("`token` conflicts with `username` and `password`: give the token or the pair, not both")
	case c.Username != "" && c.Password == "":
		return c, errors.New("`username` is given without a password: set `password` or INFLUXDB_PASSWORD")
	case c.Username == "" && c.Password != "":
		return c, errors.New("`password` is given without a username: set `username` or INFLUXDB_USERNAME")
	case !httpguts.ValidHeaderFieldValue(c.Token):
		return c, errors.New("`token` has a line break or control character inside it: paste it on one line")
	}
	return c, nil
}

// resolveCredentials lets the configuration choose the kind of credential, so that a token left in the environment
// never overrides a configured user.
func resolveCredentials(in Input, server *url.URL, getenv func(string) string) (Credentials, error) {
	username, password := cmp.Or(
		in.Username,
		getenv("INFLUXDB_USERNAME"),
	), cmp.Or(
		in.Password,
		getenv("INFLUXDB_PASSWORD"),
	)
	switch {
	case firstGiven(in.Token) != "":
		return newCredentials(in.Token, in.Username, in.Password)
	case firstGiven(in.Username, in.Password) != "":
		return newCredentials("", username, password)
	case firstGiven(getenv("INFLUXDB_TOKEN")) != "":
		return newCredentials(getenv("INFLUXDB_TOKEN"), "", "")
	case firstGiven(username, password) != "":
		return newCredentials("", username, password)
	}
	// The influx CLI's token belongs to the CLI's host, and goes to no other.
	if host := firstGiven(getenv("INFLUX_HOST")); host != "" && !SameServer(host, server) {
		return Credentials{}, nil
	}
	return newCredentials(getenv("INFLUX_TOKEN"), "", "")
}
