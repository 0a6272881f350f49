// Package settings turns the provider's configuration, the environment and the influx CLI's profiles into one checked
// description of how to reach a server.
package settings

import (
	"cmp"
	"crypto/tls"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	"golang.org/x/net/http/httpguts"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/duration"
)

const (
	defaultRequestTimeout = time.Minute
	defaultMaxRetries     = 8
	mostRetries           = 100
)

// These two consent to something for one run, so the configuration has no place for them.
const (
	// ForceDestroyVariable lists the IDs of objects that may be deleted with their points.
	ForceDestroyVariable = "INFLUXDB_FORCE_DESTROY"
	// AcceptServerVariable is the address of a server that takes over the state of another.
	AcceptServerVariable = "INFLUXDB_ACCEPT_SERVER"
)

// Input is the configuration as the user wrote it. Empty means not given.
type Input struct {
	URL, Token, Username, Password, Profile     string
	Org                                         string
	CACertificate, ClientCertificate, ClientKey string
	InsecureSkipVerify                          bool
	Headers                                     map[string]string
	RequestTimeout                              string
	MaxRetries                                  *int64
	AccountID, ClusterID                        string
}

// Settings is a checked Input.
type Settings struct {
	URL *url.URL
	Credentials
	TLS                  *tls.Config
	Headers              http.Header
	RequestTimeout       time.Duration
	MaxRetries           int
	AccountID, ClusterID string
	Org                  Org
	// ForceDestroy is the value of ForceDestroyVariable. Accepted tells that AcceptServerVariable names this server.
	ForceDestroy string
	Accepted     bool
}

// Resolve checks the input and fills its gaps from the environment. It makes no request.
func Resolve(in Input, getenv func(string) string) (Settings, error) {
	s := Settings{AccountID: strings.TrimSpace(in.AccountID), ClusterID: strings.TrimSpace(in.ClusterID)}
	if (s.AccountID == "") != (s.ClusterID == "") {
		return s, errors.New("`account_id` and `cluster_id` go together: set both for Cloud Dedicated, or neither")
	}
	var errs [5]error
	s.URL, s.Credentials, errs[0] = resolveServer(in, getenv)
	s.TLS, errs[1] = resolveTLS(in)
	s.Headers, errs[2] = resolveHeaders(in.Headers)
	s.RequestTimeout, errs[3] = resolveTimeout(in.RequestTimeout)
	s.MaxRetries, errs[4] = resolveRetries(in.MaxRetries)
	if errs[0] == nil {
		s.Org = resolveOrg(in, s.URL, getenv)
	}
	s.ForceDestroy = getenv(ForceDestroyVariable)
	s.Accepted = errs[0] == nil && strings.TrimRight(getenv(AcceptServerVariable), "/") == s.URL.String()
	return s, errors.Join(errs[:]...)
}

// Address tells apart the clusters that share Cloud Dedicated's console.
func (s Settings) Address() string { return s.URL.String() + " " + s.AccountID + " " + s.ClusterID }

// Secrets lists the values that no message may show.
func (s Settings) Secrets() []string {
	secrets := []string{s.Token, s.Password}
	for _, values := range s.Headers {
		for _, value := range values {
			// A gateway may quote "Bearer abc" without its scheme.
			_, credential, _ := strings.Cut(value, " ")
			secrets = append(secrets, value, credential)
		}
	}
	return secrets
}

func resolveServer(in Input, getenv func(string) string) (*url.URL, Credentials, error) {
	if profile := strings.TrimSpace(in.Profile); profile != "" {
		return resolveProfile(profile, in, getenv)
	}
	if firstGiven(in.AccountID) != "" && firstGiven(in.URL) == "" {
		return resolveConsole(in, getenv)
	}
	address := firstGiven(in.URL, getenv(urlVariable(getenv)))
	if address == "" {
		return nil, Credentials{}, errors.New(
			`no server is configured: set ` + "`url`" + ` or INFLUXDB_URL, for example to "http://localhost:8086"`,
		)
	}
	server, err := ParseURL(address)
	if err != nil {
		if firstGiven(in.URL) == "" {
			err = fmt.Errorf("%w (its value comes from %s)", err, urlVariable(getenv))
		}
		return nil, Credentials{}, err
	}
	credentials, err := resolveCredentials(in, server, getenv)
	return server, credentials, err
}

func urlVariable(getenv func(string) string) string {
	if firstGiven(getenv("INFLUXDB_URL")) != "" {
		return "INFLUXDB_URL"
	}
	return "INFLUX_HOST"
}

func resolveHeaders(given map[string]string) (http.Header, error) {
	headers := http.Header{}
	for name, value := range given {
		name, value = strings.TrimSpace(name), strings.TrimSpace(value)
		if !httpguts.ValidHeaderFieldName(name) {
			return nil, errors.New(
				"`headers` has a key that is not an HTTP header name: give the name alone, without a colon or spaces",
			)
		}
		if !httpguts.ValidHeaderFieldValue(value) {
			return nil, fmt.Errorf("`headers` has a line break or control character in the value of %q: remove it", name)
		}
		headers.Set(name, value)
	}
	return headers, nil
}

func resolveTimeout(text string) (time.Duration, error) {
	if strings.TrimSpace(text) == "" {
		return defaultRequestTimeout, nil
	}
	timeout, err := duration.Parse(text)
	if err == nil && timeout == 0 {
		err = errors.New(`it must be above zero, such as "30s"`)
	}
	if err != nil {
		return 0, fmt.Errorf("`request_timeout`: %w", err)
	}
	return timeout, nil
}

func resolveRetries(given *int64) (int, error) {
	if given == nil {
		return defaultMaxRetries, nil
	}
	if *given < 0 || *given > mostRetries {
		return 0, fmt.Errorf("`max_retries` must be between 0 and %d", mostRetries)
	}
	return int(*given), nil
}

func firstGiven(values ...string) string {
	first := ""
	for _, value := range values {
		first = cmp.Or(first, strings.TrimSpace(value))
	}
	return first
}
