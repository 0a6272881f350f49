package influx

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"
)

// ErrCutShort is a streamed reply that began and did not end. The transport does not ask again, since its consumer has
// seen the beginning.
var ErrCutShort = errors.New("the server's reply was cut short")

// CutShort marks a decoder's error as ErrCutShort.
func CutShort(err error) error { return fmt.Errorf("%w (%w)", ErrCutShort, err) }

// Persist asks again while replies are cut short. Each call of ask must start afresh.
func Persist(ctx context.Context, ask func() error) error {
	const (
		mostRetries = 3
		pause       = 50 * time.Millisecond
	)
	for try := 0; ; try++ {
		err := ask()
		if !errors.Is(err, ErrCutShort) || try == mostRetries {
			return err
		}
		if err := Sleep(ctx, pause<<try); err != nil {
			return err
		}
	}
}

// isStreamed leaves refusals and web pages to be read whole, and reported as for any request.
func isStreamed(request *Request, response *http.Response) bool {
	isPage := strings.HasPrefix(response.Header.Get("Content-Type"), "text/html")
	return request.Consume != nil && response.StatusCode/100 == 2 && !isPage
}

// consumed stands for a body that Request.Consume has read, and holds its error.
type consumed struct {
	io.ReadCloser
	err error
}

// consume returns an error only if the request's time has run out, which is never retried.
func consume(ctx context.Context, response *http.Response) error {
	defer response.Body.Close()
	err := requestOf(ctx).Consume(response.Body)
	if err != nil && ctx.Err() != nil {
		return ctx.Err()
	}
	if err == nil {
		// Only a connection that was read to its end is used again.
		_, _ = response.Body.Read(make([]byte, 1))
	}
	response.Body = consumed{http.NoBody, err}
	return nil
}
