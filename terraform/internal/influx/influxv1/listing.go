package influxv1

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx"
)

// Freshness matters to every read, since the server can only list whole collections.
type Freshness = influx.Freshness

// These are the transport's.
const (
	Current = influx.Current
	Recent  = influx.Recent
)

// listing is the answer to one SHOW statement, whose rows decode into T by their column names.
func listing[T any](c *Client, statement string) influx.Listing[T] {
	return influx.Listing[T]{Among: &c.listings, Name: statement, Ask: func(ctx context.Context) ([]T, error) {
		all, err := c.query(ctx, queryRequest(statement))
		if err != nil {
			return nil, err
		}
		return decodeRows[T](all)
	}}
}

func show[T any](ctx context.Context, c *Client, statement string) ([]T, error) {
	return listing[T](c, statement).Rows(ctx)
}

// find returns influx.ErrNotFound if no row matches. The statement must be one that the server refuses, rather than
// filters, for a user who may not see everything.
func find[T any](ctx context.Context, c *Client, statement string, freshness Freshness, matches func(T) bool) (T, error) {
	return listing[T](c, statement).Find(ctx, freshness, matches)
}

// decodeRows goes by column names, since 1.12 inserts columns. The name and tags of a row's series become the columns "series" and "tags".
func decodeRows[T any](all []series) ([]T, error) {
	var objects []map[string]any
	for _, s := range all {
		for _, values := range s.Values {
			object := map[string]any{"series": s.Name, "tags": s.Tags}
			for i, value := range values[:min(len(values), len(s.Columns))] {
				object[s.Columns[i]] = value
			}
			objects = append(objects, object)
		}
	}
	var rows []T
	text, err := json.Marshal(objects)
	if err == nil {
		err = json.Unmarshal(text, &rows)
	}
	if err != nil {
		return nil, fmt.Errorf("the server's listing has an unexpected form: %w", err)
	}
	return rows, nil
}
