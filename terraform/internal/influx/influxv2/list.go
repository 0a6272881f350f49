package influxv2

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"strconv"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx"
)

// paging is how a collection is walked. The server's own next links skip items or never end, so they are ignored.
type paging int

const (
	unpaged paging = iota
	byOffset
	byAfter
)

const (
	pageSize         = 100
	mostListed       = 100_000
	mostListingBytes = 64 << 20
)

// InOrg narrows a listing to one organization, or not at all if the ID is empty.
func InOrg(orgID string) url.Values {
	if orgID == "" {
		return url.Values{}
	}
	return url.Values{"orgID": {orgID}}
}

// List returns every object that the credentials may read, each once. Objects that they may not read are silently
// missing, so absence from a listing never proves that an object is gone.
func (c Collection[T]) List(ctx context.Context, filter url.Values) ([]T, error) {
	walk := c.walk(filter)
	for {
		size, err := walk.next(ctx)
		if err != nil || c.paging == unpaged || size < pageSize {
			return walk.objects, err
		}
	}
}

// named is List with a filter by name, which answers 404 instead of an empty list.
func (c Collection[T]) named(ctx context.Context, filter url.Values) ([]T, error) {
	objects, err := c.List(ctx, filter)
	if _, missing := notFound(err); missing {
		return nil, nil
	}
	return objects, err
}

type walk[T Object] struct {
	collection    Collection[T]
	query         url.Values
	objects       []T
	seen          map[string]bool
	offset, bytes int
}

func (c Collection[T]) walk(filter url.Values) *walk[T] {
	query := url.Values{}
	maps.Copy(query, filter)
	if c.paging != unpaged {
		query.Set("limit", strconv.Itoa(pageSize))
	}
	return &walk[T]{collection: c, query: query, seen: map[string]bool{}}
}

// next fetches one more page and returns its size.
func (w *walk[T]) next(ctx context.Context) (int, error) {
	page, bytes, err := w.collection.page(ctx, w.query)
	if err != nil {
		return 0, err
	}
	before := len(w.objects)
	for _, object := range page {
		if id := object.meta().ID; !w.seen[id] {
			w.seen[id] = true
			w.objects = append(w.objects, object)
		}
	}
	w.offset, w.bytes = w.offset+pageSize, w.bytes+bytes
	switch {
	case len(w.objects) > mostListed || w.bytes > mostListingBytes:
		return 0, fmt.Errorf("the listing of %s passes the limit of %d objects or %d MiB", w.collection.path, mostListed, mostListingBytes>>20)
	case len(page) >= pageSize && len(w.objects) == before:
		return 0, fmt.Errorf("the listing of %s never ends: its pages repeat; check that no proxy drops the query string", w.collection.path)
	case w.collection.paging == byOffset:
		w.query.Set("offset", strconv.Itoa(w.offset))
	case w.collection.paging == byAfter && len(page) > 0:
		w.query.Set("after", page[len(page)-1].meta().ID)
	}
	return len(page), nil
}

func (c Collection[T]) page(ctx context.Context, query url.Values) (objects []T, bytes int, err error) {
	reply, err := c.client.do(ctx, influx.Request{Method: http.MethodGet, Path: c.path, Query: query})
	if err != nil {
		return nil, 0, err
	}
	var envelope map[string]json.RawMessage
	if err := reply.Decode(&envelope); err != nil {
		return nil, 0, err
	}
	bytes = len(reply.Body)
	if reply.Body = envelope[c.listKey]; reply.Body != nil {
		err = reply.Decode(&objects)
	}
	return objects, bytes, err
}
