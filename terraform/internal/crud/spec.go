// Package crud turns the Spec of one kind of server object into a framework resource. For each call of the engine it
// builds a rules.Step, has the rules judge it, and then calls the kind, which only makes requests.
package crud

import (
	"context"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/resource/schema"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/blueprint"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/lookup"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/rules"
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
	// TerraformVersion is the schema's version under Terraform. It is 1 where the community provider's state is at that
	// version, which Terraform would otherwise refuse, or has no "id", which the upgrade makes of the Key.
	TerraformVersion int64

	// Key names the string attributes that no two objects of the kind share, outermost first. Where the server gives no
	// IDs, the ID is the one value, or JoinID of several.
	Key        []string
	Attrs      Attrs
	Links      Links[C, M]
	Data       Data[C, M]
	Credential Credential[C, M]
	Labels     Labels[C]
	Needs      Needs
	// FastPath tells that the plan of an unchanged object rests on program and state alone: not on the clock, the
	// settings, the server or other resources, and no other plan on it. Pulumi may then leave that plan out.
	FastPath bool

	// Validate checks what one attribute's validators cannot. Any value may be unknown.
	Validate func(ctx context.Context, config M) error
	// Plan adjusts a create or an update, and records its effects. It may refuse an input, but leaves the effects to the
	// rules. It also runs when nothing changes, and must then make no request.
	Plan func(ctx context.Context, client C, change *Change[M]) error
	// Create fills in the model. It returns influx.ErrTaken, with the model's ID set, or an *influx.ExistsError if the
	// key is in use. If it fails after the object exists, it wraps its error in HalfMade. An interrupt does not stop it.
	Create func(ctx context.Context, client C, m *M) error
	// Read must work from the ID alone. It returns influx.ErrNotFound only if the object is gone.
	Read func(ctx context.Context, client C, m *M, why Reason) error
	// Update is Read when left out, which suits objects whose other attributes all replace. After a failure the object is
	// read, so Update calls Applied for each attribute that it has sent and that Read cannot see.
	Update func(ctx context.Context, client C, prior M, m *M) error
	// Delete may return influx.ErrNotFound, which counts as success.
	Delete func(ctx context.Context, client C, m M) error

	// LastFailure is set for what the server runs by itself. Given an object that has just been read, it says why the
	// latest run failed. It is empty if none did, or if the object is switched off, and fails if it cannot tell.
	LastFailure func(ctx context.Context, client C, m M) (string, error)

	// Import, if set, turns what the user typed into an ID, or refuses it.
	Import func(ctx context.Context, client C, text string) (string, error)
	// List finds existing objects, for lookups, for adoption and to tell whether a key is taken. On InfluxDB 2, adoption
	// takes an object without `org_id` or `bucket_id` to belong to the whole server.
	List func(ctx context.Context, client C, listing *Listing[M]) error
	// GenerateConfig, if set, improves on how adoption writes a listed object as code, and adds what a new one needs.
	GenerateConfig func(ctx context.Context, client C, m M, r *blueprint.Resource) error
	// Lookup, if it has a Plural, adds a singular and a plural data source.
	Lookup lookup.Spec
}

// Reason is why an object is read. For all but Refresh, the model may hold only the ID.
type Reason int

const (
	Refresh Reason = iota
	// Import leaves out what generated code must not go on to manage.
	Import
	// Lookup serves a data source, or Pulumi's `get`.
	Lookup
	// Probe only asks whether the object is there.
	Probe
	// GenerateConfig is a listing for Import that also writes each object down. A Spec never sees it.
	GenerateConfig
)

// Links says how an object relates to those of other kinds, beyond the attributes that have a Ref. All are optional.
type Links[C, M any] struct {
	// Nested finds the objects that are named deeper in the attribute NestedIn.
	Nested   func(m M) []rules.Link
	NestedIn string
	// DeletesWith lists the objects that go with this one although they do not name it.
	DeletesWith func(m M) []rules.Object
	// HeldKeys lists the keys that those take, as far as the model shows them.
	HeldKeys func(m M) []rules.Keyed
	// CreatesWith lists the objects that the server makes with this one.
	CreatesWith func(m M) []rules.Object
	// TakesOver tells whether Create would adopt the object that has the key, as one that came with its container.
	TakesOver func(ctx context.Context, client C, m M) (bool, error)
	// Attached marks a kind that means nothing without its container, such as a membership. It goes without consent,
	// unless the container is replaced where names are IDs.
	Attached bool
	// Dependent marks a kind whose objects stop working when what they name goes. Uses implies it.
	Dependent bool
	Uses      Uses[M]
	// Confers lists the rights that a user has by this object, and that others use. Only influxdb-check asks.
	Confers func(ctx context.Context, client C, m M) ([]rules.Object, error)
	// MinRetention says why a store that the object names must keep points for longer.
	MinRetention func(m M, store rules.Link, retention time.Duration) error
	// Consumer is set if the object works through the points of those stores. Too short a retention is then refused.
	Consumer Consumer[C, M]
	// Precheck asks the server whether it would accept a replacement, before the old object is deleted for it. It runs
	// only if all that the model names exists. Any value may be unknown.
	Precheck func(ctx context.Context, client C, m M) error
}

// Uses finds the objects that a script or a configuration names.
type Uses[M any] struct {
	// Kinds are all that Find can return, and that List puts into an Item's Uses.
	Kinds []string
	Find  func(m M) []rules.Use
}

// Consumer says how an object that exists depends on the retentions of the stores that it names.
type Consumer[C, M any] struct {
	// Backlog tells how far the object is with the points that a shorter retention would expire.
	Backlog func(ctx context.Context, client C, m M, store rules.Link, change rules.RetentionChange) (rules.Backlog, error)
	// Refit adapts the object to a store that has just changed. Its state must stay true.
	Refit func(ctx context.Context, client C, m M) error
}

// Data is set if deleting the object can lose points, or the objects of other kinds that lie within it.
// The resource then gets `force_destroy`.
type Data[C, M any] struct {
	// What names the object in descriptions and messages, such as "the bucket".
	What string
	// Stores, if set, lists all that deleting the object takes along. It fails if it cannot be sure.
	Stores func(ctx context.Context, client C, m M) ([]rules.Store, error)
	// Unmanaged, if set, lists what lies within it and is of no kind. Each needs an ID and a Subject.
	Unmanaged func(ctx context.Context, client C, m M) ([]rules.Profile, error)
	// WorksIn, if set, lists the organizations in which tasks and the like can run as the object. They stop with it.
	WorksIn func(ctx context.Context, client C, m M) (orgIDs []string, err error)
	// Permanent, if set, tells an object that Delete leaves on the server, with all that it holds.
	Permanent func(m M) bool
	// PartOf, if set, is the store through which consumers read this one, by its name.
	PartOf func(m M) rules.Object
	// Prefetch, if set, runs beside the search for points, to read what Delete would otherwise read after it.
	Prefetch func(ctx context.Context, client C, m M)
}

// Credential is set for what grants access, or what the provider's own access can rest on. All fields are optional.
type Credential[C, M any] struct {
	// Permits lists what a token or a login may do, each to follow "could": write bucket ID.
	Permits func(m M) []string
	// Role is what the object is to the provider, such as "the token that the provider runs with", or empty for nothing.
	Role func(ctx context.Context, client C, m M) (string, error)
	// Tokens is set for a rotating token, and lists the IDs of the objects of TokenKind that it holds. Its updates may
	// change the token without harm, and its Plan goes by the clock and calls Retire for each that stops working.
	Tokens    func(m M) []string
	TokenKind string
	// Bootstrap marks a kind that gives a new server its first credentials, and so belongs to any that has them.
	Bootstrap bool
}

// Labels is set if the object carries labels. Read puts those attached into `label_ids`; this package does the rest.
type Labels[C any] struct {
	Labeller func(client C) Labeller
	// Echoed tells that other attributes show the labels too, so that a new object must be read once it has them.
	Echoed bool
}

// Labeller attaches labels to the objects of one kind.
type Labeller interface {
	Attached(ctx context.Context, id string) ([]string, error)
	Change(ctx context.Context, id string, from, to []string) error
}

// Needs is what a kind asks of the server. All fields are optional.
type Needs struct {
	// Server refuses one of the wrong edition or version.
	Server func(influx.Server) error
	// ToCreate refuses one that has objects of the kind, but lets nobody create one.
	ToCreate func(influx.Server) error
	// AtMost is how many objects of the kind it allows, or 0 for any number. Beyond that, Create is refused.
	AtMost func(influx.Server) int
	// ToList names the permissions that a whole listing takes, on a server that thins listings out in silence.
	ToList []string
}
