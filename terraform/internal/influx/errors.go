package influx

import (
	"cmp"
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/duration"
)

var (
	// ErrNotFound means that the server itself said the object is gone. An unknown route, a proxy's page or a refused
	// token is never this error, because it removes the object from state.
	ErrNotFound = errors.New("the object does not exist")
	// ErrTaken refuses to give an object a key that another has.
	ErrTaken = errors.New("it already exists")
	// ErrOtherGeneration stops a client whose API the server only imitates.
	ErrOtherGeneration = Refuse(Unsupported, "`url` names a server with another version of InfluxDB")
	// ErrOutcomeUnknown marks a request that may have been applied although no answer says so.
	ErrOutcomeUnknown = errors.New("the outcome of the request is unknown")
	// ErrUnreachable marks a request for which no connection could be made.
	ErrUnreachable = errors.New("the server cannot be reached")
)

// ExistsError is ErrTaken where only the server knows the ID of the other object.
type ExistsError struct{ ID string }

func (e *ExistsError) Error() string { return ErrTaken.Error() }

// StatusError is a reply outside 2xx.
type StatusError struct {
	Reply
	Method, Path string
	// Code is the error code of InfluxDB 2's JSON. Message is the text of any generation's error.
	Code, Message string
	// Advice names the setting to look at, if the status suggests one.
	Advice string
	// mayHaveLanded is set where a gateway failed, since the server behind it may have acted.
	mayHaveLanded bool
}

func (e *StatusError) Error() string {
	text := fmt.Sprintf("%s %s answered %d %s", e.Method, e.Path, e.Status, http.StatusText(e.Status))
	if e.Message != "" {
		text += ": " + e.Message
	}
	if e.Advice != "" {
		text += "; " + e.Advice
	}
	return text
}

// Is reports a gateway's failure as ErrOutcomeUnknown.
func (e *StatusError) Is(target error) bool { return target == ErrOutcomeUnknown && e.mayHaveLanded }

// HasStatus returns the StatusError in err if it has one of the statuses.
func HasStatus(err error, statuses ...int) (*StatusError, bool) {
	failure, ok := errors.AsType[*StatusError](err)
	return failure, ok && slices.Contains(statuses, failure.Status)
}

func (t *Transport) newStatusError(ctx context.Context, r Request, reply *Reply) *StatusError {
	failure := &StatusError{Reply: *reply, Method: r.Method, Path: r.Path, mayHaveLanded: mayHaveLanded(ctx, reply.Status, reply.Header)}
	var body struct {
		Code           any
		Message, Error string
	}
	text := strings.TrimSpace(string(reply.Body))
	if json.Unmarshal(reply.Body, &body) == nil {
		failure.Code, _ = body.Code.(string)
		text = cmp.Or(body.Message, body.Error, text)
	}
	page := strings.HasPrefix(text, "<")
	switch {
	case reply.Status == http.StatusBadRequest && strings.Contains(text, "HTTP request") && strings.Contains(text, "HTTPS"):
		failure.Advice = "this port expects TLS: start `url` with https://"
	case reply.Status/100 == 3:
		text, failure.Advice = "", redirectAdvice(Redact(reply.Header.Get("Location"), t.secretsOf(r)))
	case reply.Status == http.StatusForbidden && r.Method == http.MethodPost && (ServerOf(reply.Header).IsCloud() || strings.Contains(text, "quota")):
		failure.Advice = "the plan's quota is probably used up: delete such an object that you no longer need, or upgrade the plan"
	case reply.Status == http.StatusUnauthorized || reply.Status == http.StatusForbidden:
		failure.Advice = t.credentialAdvice()
	case reply.Status == http.StatusProxyAuthRequired:
		failure.Advice = proxyAdvice
	case reply.Status == http.StatusTooManyRequests || reply.Status == http.StatusServiceUnavailable:
		failure.Advice = "the server stayed busy: try again later, or raise `max_retries`"
	case page || slices.Contains(unknownRoutes, text):
		failure.Advice = "check `url`, its path prefix and any proxy in front of the server"
	}
	if page {
		text = "a web page, not InfluxDB's answer"
	}
	const longestMessage = 2000
	failure.Message = Redact(text, t.secretsOf(r))
	if len(failure.Message) > longestMessage {
		failure.Message = strings.ToValidUTF8(failure.Message[:longestMessage], "") + "…"
	}
	return failure
}

// UnknownPath is what the API of InfluxDB 2 says of a route that it lacks.
const UnknownPath = "path not found"

// unknownRoutes are the servers' answers to a path that they do not serve.
var unknownRoutes = []string{UnknownPath, "404 page not found", "no assets included in binary"}

const proxyAdvice = "check HTTPS_PROXY and HTTP_PROXY, or list the server in NO_PROXY"

func redirectAdvice(location string) string {
	target, err := url.Parse(location)
	if err != nil {
		target = &url.URL{}
	}
	target.User, target.RawQuery, target.Fragment = nil, "", ""
	return fmt.Sprintf("the redirect to %q is not followed, as it would move credentials or change the method: set `url` to the server's final address", target)
}

func (t *Transport) credentialAdvice() string {
	switch {
	case t.Settings.Token != "":
		return "check that `token` (or INFLUXDB_TOKEN) is an active token of this server with permission for this object"
	case t.Settings.Username != "":
		return "check `username` and `password`, and that this user has permission for this object"
	case t.Settings.Withheld != "":
		return t.Settings.Withheld + ": give this server's own `token`, or `username` and `password`"
	default:
		return "no credentials are configured: set `token` (or INFLUXDB_TOKEN), or `username` and `password`"
	}
}

// connectionError is a request that got no complete reply.
type connectionError struct {
	text  string
	cause error
}

func (e *connectionError) Error() string { return e.text }
func (e *connectionError) Unwrap() error { return e.cause }
func (e *connectionError) Is(target error) bool {
	return target == ErrOutcomeUnknown && !neverSent(e.cause) || target == ErrUnreachable && neverSent(e.cause)
}

func (t *Transport) explain(r Request, err error) error {
	// url.Error repeats the query string.
	if wrapper, ok := errors.AsType[*url.Error](err); ok {
		err = wrapper.Err
	}
	reason := Redact(err.Error(), t.secretsOf(r))
	switch {
	case errors.Is(err, errTimeout):
		reason = fmt.Sprintf("no complete answer within %s; check the server, or raise `request_timeout`", duration.Format(t.Settings.RequestTimeout))
	case errors.Is(err, context.Canceled):
		reason = "the run was interrupted"
	case stoppedAtProxy(err):
		reason += "; " + proxyAdvice
	case tlsAdvice(err) != "":
		reason += "; " + tlsAdvice(err)
	case !errors.Is(err, errTooLarge):
		reason += "; check that the server runs and that `url` is right"
	}
	return &connectionError{fmt.Sprintf("%s %s%s: %s", r.Method, t.Settings.URL, r.Path, reason), err}
}

// tlsAdvice is empty unless the error is a TLS failure that waiting cannot mend.
func tlsAdvice(err error) string {
	_, untrusted := errors.AsType[*tls.CertificateVerificationError](err)
	_, plainPort := errors.AsType[tls.RecordHeaderError](err)
	switch {
	case untrusted:
		return "set `ca_certificate` to the PEM text of the authority that signed the server's certificate, and use a host name in `url` that it covers"
	case plainPort || errors.Is(err, http.ErrSchemeMismatch):
		return "this port does not speak TLS: start `url` with http://"
	case strings.Contains(err.Error(), "remote error: tls:") && !strings.Contains(err.Error(), "bad record"):
		return "the server refused the TLS handshake: check `client_certificate` and `client_key`"
	case strings.Contains(err.Error(), `malformed HTTP response "\x15`):
		return "this port expects TLS: start `url` with https://"
	}
	return ""
}
