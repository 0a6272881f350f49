package settings

import (
	"cmp"
	"errors"
	"net/url"
	"strconv"
	"strings"
)

// ParseURL reads a server's address as people paste it. The result has no trailing slash and no API suffix, but keeps
// a proxy's path prefix. Errors never quote the text, which may hold a password.
func ParseURL(text string) (*url.URL, error) {
	text = strings.TrimSpace(text)
	if !strings.Contains(text, "://") {
		return nil, errors.New("`url` has no scheme: start it with http:// or https://")
	}
	address, err := url.Parse(text)
	switch {
	case err != nil || address.Hostname() == "":
		return nil, errors.New("`url` is not a valid address: write it like http://localhost:8086")
	case !validPort(address.Port()):
		return nil, errors.New("`url` has an impossible port: give one from 1 to 65535")
	case address.Scheme != "http" && address.Scheme != "https":
		return nil, errors.New("`url` has an unsupported scheme: start it with http:// or https://")
	case address.User != nil:
		return nil, errors.New(
			"`url` holds credentials, which messages and state would show: move them to `username` and `password`, " +
				"or to `headers`",
		)
	case address.RawQuery != "" || address.Fragment != "":
		return nil, errors.New("`url` has a query or fragment: remove everything from the ? or # on")
	}
	prefix := address.EscapedPath()
	for previous := ""; prefix != previous; {
		previous = prefix
		prefix = strings.TrimSuffix(strings.TrimSuffix(strings.TrimRight(prefix, "/"), "/api/v2"), "/api/v3")
	}
	clean := &url.URL{Scheme: address.Scheme, Host: strings.ToLower(address.Host), RawPath: prefix}
	clean.Path, err = url.PathUnescape(prefix)
	return clean, err
}

func validPort(port string) bool {
	number, err := strconv.ParseUint(port, 10, 16)
	return port == "" || err == nil && number > 0
}

// SameServer tells whether a text is another spelling of the address.
func SameServer(text string, server *url.URL) bool {
	usualPorts := map[string]string{"http": "80", "https": "443"}
	parts := func(u *url.URL) [4]string {
		return [4]string{u.Scheme, u.Hostname(), cmp.Or(u.Port(), usualPorts[u.Scheme]), u.Path}
	}
	other, err := ParseURL(text)
	return err == nil && parts(other) == parts(server)
}
