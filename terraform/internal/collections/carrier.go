package collections

import (
	"context"
	"sync"

	"github.com/hashicorp/terraform-plugin-framework/resource"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/crud"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/dialect"
)

// A Carrier holds both sides of the framework: its Resources go in, and Serve takes the server that comes out.
type Carrier struct {
	resources []func() resource.Resource
	// shapes are by type name. Each is built on first use, because the plugin starts for every command.
	shapes map[string]func() shape
}

// NewCarrier is for the kinds as an engine sees them.
func NewCarrier(kinds []crud.Kind, engine dialect.Engine) *Carrier {
	c := &Carrier{shapes: map[string]func() shape{}}
	for _, kind := range kinds {
		shapeOfKind := sync.OnceValue(func() shape { return shapeOf(context.Background(), kind.Resource(engine)) })
		c.shapes[kind.TypeName()] = shapeOfKind
		c.resources = append(c.resources, func() resource.Resource {
			return carried{kind.Resource(engine).(crud.Resource), shapeOfKind} // Every kind's resource is one.
		})
	}
	return c
}

// Resources are for the framework provider's method of that name.
func (c *Carrier) Resources() []func() resource.Resource { return c.resources }

// Carries tells whether an attribute of a resource type is a set that the framework takes for a list.
func (c *Carrier) Carries(typeName, attribute string) bool {
	return c.shapes[typeName]().sets[attribute]
}
