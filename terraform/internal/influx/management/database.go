package management

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"time"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx"
)

// Database is one of a cluster's databases.
type Database struct {
	Name string `json:"name"`
	Limits
	Template []Part `json:"partitionTemplate,omitempty"`
}

// Limits are what can change in place. Nil leaves a limit as it is, or to its default.
type Limits struct {
	MaxTables  *int64 `json:"maxTables,omitempty"`
	MaxColumns *int64 `json:"maxColumnsPerTable,omitempty"`
	// Retention travels in nanoseconds, and here zero means forever.
	Retention *time.Duration `json:"retentionPeriod,omitempty"`
}

// Part is one step of a partition template. Value is a tag's name or a time format.
type Part struct {
	Type, Value string
	// Buckets is set for the type "bucket", whose value the API makes an object.
	Buckets int64
}

type bucketValue struct {
	Tag     string `json:"tagName"`
	Buckets int64  `json:"numberOfBuckets"`
}

// MarshalJSON implements json.Marshaler.
func (p Part) MarshalJSON() ([]byte, error) {
	part := map[string]any{"type": p.Type, "value": p.Value}
	if p.Type == "bucket" {
		part["value"] = bucketValue{p.Value, p.Buckets}
	}
	return json.Marshal(part)
}

// UnmarshalJSON implements json.Unmarshaler.
func (p *Part) UnmarshalJSON(encoded []byte) error {
	var part struct {
		Type  string
		Value json.RawMessage
	}
	if err := json.Unmarshal(encoded, &part); err != nil {
		return err
	}
	p.Type = part.Type
	if p.Type != "bucket" {
		return json.Unmarshal(part.Value, &p.Value)
	}
	var value bucketValue
	err := json.Unmarshal(part.Value, &value)
	p.Value, p.Buckets = value.Tag, value.Buckets
	return err
}

// Databases lists all of the cluster's databases.
func (c *Client) Databases(ctx context.Context) ([]Database, error) {
	return list[Database](ctx, c, "databases")
}

// Database reads one database. The API can only list them all, so readers at the same moment share one listing.
func (c *Client) Database(ctx context.Context, name string) (Database, error) {
	shared, err, _ := c.listings.Do("databases", func() (any, error) { return c.Databases(ctx) })
	databases, _ := shared.([]Database)
	return named(name, databases, err)
}

func named(name string, databases []Database, err error) (Database, error) {
	if err != nil {
		return Database{}, err
	}
	for _, database := range databases {
		if database.Name == name {
			return database, nil
		}
	}
	return Database{}, influx.ErrNotFound
}

// CreateDatabase returns influx.ErrTaken if the name is in use.
func (c *Client) CreateDatabase(ctx context.Context, database Database) (made Database, err error) {
	err = c.transport.CreateNamed(ctx, influx.Named{

		Send: func(ctx context.Context) error { return c.call(ctx, http.MethodPost, database, &made, "databases") },
		Find: func() error {
			// A shared listing could be older than the request.
			databases, err := c.Databases(ctx)
			made, err = named(database.Name, databases, err)
			return err
		},
	})
	return made, err
}

// UpdateDatabase returns the limits as they now are. It repeats those that stay, freshly read, since the API states a
// default for each that a request omits.
func (c *Client) UpdateDatabase(ctx context.Context, name string, limits Limits) (updated Limits, err error) {
	databases, err := c.Databases(ctx)
	held, err := named(name, databases, err)
	if err != nil {
		return updated, err
	}
	limits = Limits{cmp.Or(limits.MaxTables, held.MaxTables), cmp.Or(limits.MaxColumns, held.MaxColumns), cmp.Or(limits.Retention, held.Retention)}
	err = c.callObject(ctx, http.MethodPatch, limits, &updated, "databases", name)
	return updated, err
}

// DeleteDatabase deletes a database with its tables.
func (c *Client) DeleteDatabase(ctx context.Context, name string) error {
	return c.callObject(ctx, http.MethodDelete, nil, nil, "databases", name)
}

// CreateTable returns influx.ErrTaken if the name is in use. The API cannot read tables, so after a lost reply it asks
// again, and a table that is there by then is not claimed: it may be older.
func (c *Client) CreateTable(ctx context.Context, database, name string, template []Part) error {
	body := Database{Name: name, Template: template}
	unanswered := false
	err := c.transport.CreateOnce(ctx,
		func(ctx context.Context) error {
			return c.callObject(ctx, http.MethodPost, body, nil, "databases", database, "tables")
		},
		func(time.Time) (bool, error) {
			unanswered = true
			return false, nil
		})
	if _, conflict := influx.HasStatus(err, http.StatusConflict); conflict && unanswered {
		return fmt.Errorf("a reply was lost, so this run may have made the table: %w", influx.ErrTaken)
	} else if conflict {
		return influx.ErrTaken
	}
	return err
}

// DeleteTable deletes a table with its points.
func (c *Client) DeleteTable(ctx context.Context, database, name string) error {
	return c.callObject(ctx, http.MethodDelete, nil, nil, "databases", database, "tables", name)
}
