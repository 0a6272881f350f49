package influx

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"time"

	"github.com/hashicorp/terraform-plugin-log/tflog"
)

const (
	// MaxReplyBytes bounds one reply, after decompression.
	MaxReplyBytes   = 32 << 20
	smallReplyBytes = 256 << 10
)

var (
	errTimeout  = errors.New("timeout")
	errTooLarge = fmt.Errorf("the reply is larger than the limit of %d MiB", MaxReplyBytes>>20)
	// largeReplies lets one large reply at a time into memory, however many requests run in parallel.
	largeReplies = make(chan struct{}, 1)
)

// attempt is one try of a request. It reads the whole reply, so that the deadline covers the body and a reply cut
// short is retried like one that never began.
type attempt struct {
	next    http.RoundTripper
	timeout time.Duration
}

func (a attempt) RoundTrip(request *http.Request) (*http.Response, error) {
	ctx, cancel := context.WithTimeoutCause(request.Context(), a.timeout, errTimeout)
	defer cancel()
	began := time.Now()
	response, err := a.next.RoundTrip(request.WithContext(ctx))
	switch {
	case err != nil:
	case isStreamed(requestOf(ctx), response):
		err = consume(ctx, response)
	default:
		err = buffer(ctx, response, began)
	}
	// Queries, headers and bodies can hold secrets, so they are never logged.
	fields := map[string]any{"method": request.Method, "path": request.URL.Path}
	if err != nil {
		tflog.Debug(ctx, "InfluxDB request failed", fields)
		if errors.Is(context.Cause(ctx), errTimeout) {
			return nil, errTimeout
		}
		return nil, err
	}
	fields["status"] = response.StatusCode
	tflog.Debug(ctx, "InfluxDB request", fields)
	return response, nil
}

type bufferedBody struct {
	*bytes.Reader
	content []byte
	took    time.Duration
}

func (bufferedBody) Close() error { return nil }

func buffer(ctx context.Context, response *http.Response, began time.Time) error {
	defer response.Body.Close()
	var source io.Reader = response.Body
	if limit := requestOf(ctx).FirstBytes; limit > 0 && response.StatusCode/100 == 2 {
		source = io.LimitReader(source, limit)
	} else if response.ContentLength > MaxReplyBytes {
		return errTooLarge
	}
	content, err := io.ReadAll(io.LimitReader(source, smallReplyBytes))
	if err == nil && len(content) == smallReplyBytes {
		content, err = readLarge(ctx, content, source)
	}
	response.Body = bufferedBody{bytes.NewReader(content), content, time.Since(began)}
	return err
}

// readLarge collects fixed pieces, because a growing buffer would need twice the limit before refusing.
func readLarge(ctx context.Context, start []byte, source io.Reader) ([]byte, error) {
	select {
	case largeReplies <- struct{}{}:
		defer func() { <-largeReplies }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	pieces, size := [][]byte{start}, len(start)
	for {
		piece := bytes.NewBuffer(make([]byte, 0, smallReplyBytes+bytes.MinRead))
		if _, err := piece.ReadFrom(io.LimitReader(source, smallReplyBytes)); err != nil {
			return nil, err
		}
		pieces, size = append(pieces, piece.Bytes()), size+piece.Len()
		if size > MaxReplyBytes {
			return nil, errTooLarge
		}
		if piece.Len() < smallReplyBytes {
			return bytes.Join(pieces, nil), nil
		}
	}
}

// tunnelError is a proxy's refusal to connect to the server, which has therefore seen nothing.
type tunnelError struct{ status int }

func (e *tunnelError) Error() string {
	return fmt.Sprintf("the proxy answered %d %s", e.status, http.StatusText(e.status))
}

func checkTunnel(_ context.Context, _ *url.URL, _ *http.Request, response *http.Response) error {
	if response.StatusCode != http.StatusOK {
		return &tunnelError{response.StatusCode}
	}
	return nil
}

// checkRedirect follows a redirect only to the same origin with the same method. Any other becomes a StatusError.
func checkRedirect(next *http.Request, earlier []*http.Request) error {
	first := earlier[0]
	if len(earlier) > 5 || next.Method != first.Method || next.URL.Scheme != first.URL.Scheme || next.URL.Host != first.URL.Host {
		return http.ErrUseLastResponse
	}
	return nil
}
