package influxv2

import (
	"bytes"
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
	// byOffsetWithGaps is for listings that drop objects after paging, so that a short page need not be the last.
	byOffsetWithGaps
	// byOffsetOnCloud is for listings whose every page the open-source server answers in full.
	byOffsetOnCloud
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

// Where narrows the collection's listings by a parameter, or not at all if the value is empty.
func (c Collection[T]) Where(parameter, value string) Collection[T] {
	if value != "" {
		c.narrowed = url.Values{parameter: {value}}
	}
	return c
}

// List returns every object that the credentials may read, each once. Objects that they may not read are silently
// missing, so absence from a listing never proves that an object is gone.
func (c Collection[T]) List(ctx context.Context, filter url.Values) ([]T, error) {
	if c.paging == byOffsetOnCloud {
		server, err := c.client.Server(ctx)
		if err != nil {
			return nil, err
		}
		c.paging = unpaged
		if server.IsCloud() {
			c.paging = byOffset
		}
	}
	walk := c.walk(filter)
	for {
		size, err := walk.next(ctx)
		if err != nil || c.paging == unpaged || size == 0 || size < pageSize && c.paging != byOffsetWithGaps {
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
	// repeats counts the pages in a row that held nothing new. One is normal while objects are being added.
	repeats int
}

func (c Collection[T]) walk(filter url.Values) *walk[T] {
	query := url.Values{}
	maps.Copy(query, c.narrowed)
	maps.Copy(query, filter)
	if c.paging != unpaged {
		query.Set("limit", strconv.Itoa(pageSize))
	}
	return &walk[T]{collection: c, query: query, seen: map[string]bool{}}
}

// next fetches one more page and returns its size.
func (w *walk[T]) next(ctx context.Context) (int, error) {
	page, size, err := w.collection.page(ctx, w.query)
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
	w.offset, w.bytes = w.offset+pageSize, w.bytes+size
	if len(w.objects) > before {
		w.repeats = 0
	} else if len(page) > 0 {
		w.repeats++
	}
	switch {
	case len(w.objects) > mostListed || w.offset > 2*mostListed || w.bytes > mostListingBytes:
		return 0, w.collection.tooLong()
	case w.repeats > 2:
		return 0, fmt.Errorf("the listing of %s never ends: its pages repeat; check that no proxy drops the query string", w.collection.path)
	case w.collection.paging == byOffset || w.collection.paging == byOffsetWithGaps:
		w.query.Set("offset", strconv.Itoa(w.offset))
	case w.collection.paging == byAfter && len(page) > 0:
		w.query.Set("after", page[len(page)-1].meta().ID)
	}
	return len(page), nil
}

func (c Collection[T]) tooLong() error {
	return influx.Refuse(influx.OverLimit,
		"the listing of %s exceeds the limit of %d objects or %d MiB", c.path, mostListed, mostListingBytes>>20)
}

// page also returns the reply's size in bytes.
func (c Collection[T]) page(ctx context.Context, query url.Values) (objects []T, size int, err error) {
	reply, err := c.client.do(ctx, influx.Request{Method: http.MethodGet, Path: c.path, Query: query})
	if err != nil {
		return nil, 0, err
	}
	var envelope map[string]json.RawMessage
	if err := reply.Decode(&envelope); err != nil {
		return nil, 0, err
	}
	size, reply.Body = len(reply.Body), envelope[c.listKey]
	// One at a time, because a decoded object can be a hundred times as large as its text.
	decoder := json.NewDecoder(bytes.NewReader(reply.Body))
	if opening, _ := decoder.Token(); opening != nil && opening != json.Delim('[') {
		return nil, 0, fmt.Errorf("the listing of %s is not a list: check `url` and any proxy in front of the server", c.path)
	}
	for decoder.More() {
		if len(objects) == mostListed {
			return nil, 0, c.tooLong()
		}
		var object T
		if err := decoder.Decode(&object); err != nil {
			return nil, 0, fmt.Errorf("reading the listing of %s: %w", c.path, err)
		}
		objects = append(objects, object)
	}
	return objects, size, nil
}
