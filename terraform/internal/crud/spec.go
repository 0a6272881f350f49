// Package crud turns a short description of one kind of server object into a framework resource and its lookups. The
// rules that hold for every resource live here once: what counts as gone, what counts as a change, the data guard,
// undoing half-made objects, and the wording of errors.
package crud

import (
	"context"
	"sync"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/list"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/dialect"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx"
)

// Spec describes a resource. C is its generation's client, and M is a struct with one field for each attribute.
//
// Descriptions and messages put attribute and resource names in backticks, as in `force_destroy`, so that they can be
// respelled for Pulumi. An attribute's first sentence says what it holds; lookups show only that one.
type Spec[C, M any] struct {
	// Name is the type name without the provider's prefix.
	Name string
	// Schema must have a computed string "id". Its description ends with a paragraph that starts "Import by".
	Schema func() schema.Schema
	// Replace names the attributes and blocks whose change replaces the object. Their descriptions are told so.
	Replace []string
	// Volatile names the computed attributes that any update may change. All others keep their value in a plan.
	Volatile []string
	// WriteOnly names the secret strings that get a write-only twin, NAME_wo, where the engine supports that. The twin's
	// value arrives in the model as NAME's: on create, and on an update that changes NAME_wo_version.
	WriteOnly []string
	// Needs, if set, refuses a server of the wrong edition or version.
	Needs func(influx.Server) error

	// Validate checks what one attribute's validators cannot. Any value may be unknown.
	Validate func(ctx context.Context, config M) error
	// Plan adjusts or refuses a create or an update. It also runs when nothing changes, and must then make no request.
	Plan func(ctx context.Context, client C, change *Change[M]) error

	// Create fills in the model. If it fails after the object exists, it wraps its error in HalfMade.
	Create func(ctx context.Context, client C, m *M) error
	// Read must work from the ID alone. It returns influx.ErrNotFound only if the object is gone.
	Read func(ctx context.Context, client C, m *M) error
	// Update is Read when left out, which suits objects whose other attributes all replace.
	Update func(ctx context.Context, client C, prior M, m *M) error
	// Guard refuses a deletion that would lose stored points. It runs before Delete, and when a replacement is planned.
	Guard func(ctx context.Context, client C, m M) error
	// Delete may return influx.ErrNotFound, which counts as success.
	Delete func(ctx context.Context, client C, m M) error

	// Import, if set, turns what the user typed into an ID, or refuses it.
	Import func(ctx context.Context, client C, text string) (string, error)
	// List finds existing objects, for lookups and for adoption.
	List func(ctx context.Context, client C, listing *Listing[M]) error
	// Lookup, if it has a Plural, adds a singular and a plural data source.
	Lookup Lookup
}

// Kind is a Spec with its type parameters hidden, so that catalogues can list them.
type Kind interface {
	// TypeName is the full name, such as "influxdb_bucket".
	TypeName() string
	Resource(engine dialect.Engine) resource.Resource
	DataSources(engine dialect.Engine) []func() datasource.DataSource
	// ListResource is nil for a kind that cannot be listed.
	ListResource(engine dialect.Engine) list.ListResource
	// Survey lists the kind's objects for adoption.
	Survey(ctx context.Context, connection *Connection, filter map[string]string) (Survey, error)
	// Major is the generation's.
	Major() int
	// Suits refuses a server of another generation or edition.
	Suits(server influx.Server) error
	// Has tells whether the kind has a top-level attribute.
	Has(attribute string) bool
}

type kind[C, M any] struct {
	Spec[C, M]
	generation *Generation[C]
	// schema is built on first use, because the plugin starts for every command.
	schema         func() schema.Schema
	objectType     func() tftypes.Type
	attributeTypes func() map[string]attr.Type
}

// Define makes a Kind for a catalogue.
func Define[C, M any](generation *Generation[C], spec Spec[C, M]) Kind {
	k := &kind[C, M]{Spec: spec, generation: generation, schema: sync.OnceValue(spec.Schema)}
	k.objectType = sync.OnceValue(func() tftypes.Type { return k.schema().Type().TerraformType(context.Background()) })
	k.attributeTypes = sync.OnceValue(func() map[string]attr.Type { return k.schema().Type().(attr.TypeWithAttributeTypes).AttributeTypes() })
	return k
}

const typePrefix = "influxdb_"

func (k *kind[C, M]) TypeName() string { return typePrefix + k.Name }

func (k *kind[C, M]) Has(attribute string) bool { return k.schema().Attributes[attribute] != nil }

func (k *kind[C, M]) Major() int { return k.generation.Major }
