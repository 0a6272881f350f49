package influxv2

import (
	"context"
	"net/url"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx"
)

// MeasurementSchema lists the columns that a measurement may have in a bucket of Cloud. It cannot be deleted.
type MeasurementSchema struct {
	Meta
	Name    string         `json:"name"`
	Columns []SchemaColumn `json:"columns"`
}

// SchemaColumn is a timestamp, a tag, or a field with a data type.
type SchemaColumn struct {
	Name     string `json:"name"`
	Type     string `json:"type"`
	DataType string `json:"dataType,omitempty"`
}

// MeasurementSchemaBody creates a schema, or without a name replaces its columns by a list that holds them all.
type MeasurementSchemaBody struct {
	Name    string         `json:"name,omitempty"`
	Columns []SchemaColumn `json:"columns"`
}

// MeasurementSchemas is the collection of one bucket's schemas.
func (c *Client) MeasurementSchemas(orgID, bucketID string) Collection[MeasurementSchema] {
	return Collection[MeasurementSchema]{
		client: c, path: influx.Path(c.buckets().path, bucketID, "schema", "measurements"), listKey: "measurementSchemas", query: InOrg(orgID),
	}
}

// CreateMeasurementSchema makes a schema.
func (c *Client) CreateMeasurementSchema(ctx context.Context, orgID, bucketID string, body MeasurementSchemaBody) (MeasurementSchema, error) {
	return c.MeasurementSchemas(orgID, bucketID).Create(ctx, Creation[MeasurementSchema]{
		Body: body, Among: url.Values{"orgID": {orgID}, "name": {body.Name}},
		Same: func(s MeasurementSchema) bool { return s.Name == body.Name },
	})
}
