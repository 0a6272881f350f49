// Package crud turns a short description of one kind of server object into a framework resource. A kind states facts and
// makes requests; the life cycle here applies the rules of package promise that follow from those facts.
package crud

import (
	"context"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/resource/schema"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/blueprint"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/crud/lookup"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/crud/promise"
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

	// TerraformVersion is the schema's version under Terraform. It is 1 where the community provider's state is at that
	// version, which Terraform would otherwise refuse, or has no "id", which the upgrade makes of the Key.
	TerraformVersion int64

	// Key names the string attributes that no two objects of the kind share. Where the server gives no IDs, the ID is the
	// one value, or JoinID of several.
	Key []string
	// KeyedAmong, if set, names the kind whose listing holds the keys that are taken.
	KeyedAmong string
	// Replace names the attributes and blocks whose change replaces the object. Their descriptions are told so.
	Replace []string
	// Volatile names the computed attributes that any update may change. All others keep their value in a plan.
	Volatile []string
	// WriteOnly names the secret strings that get a write-only twin, NAME_wo, where the engine supports that. The twin's
	// value arrives in the model as NAME's: on create, and on an update that changes NAME_wo_version.
	WriteOnly []string
	// Alternatives are the attributes that say one thing in several forms. Declaring one declares them all.
	// They exclude each other, so that ignoring changes to one ignores them all, unless they are Combined and add up.
	Alternatives []string
	Combined     bool
	// ZeroMatters names the attributes, or "list.attribute", whose zero value differs from leaving them out.
	ZeroMatters []string
	// MaybeSecret names the maps whose values programs often mark secret. Terraform keeps that mark to itself, so there
	// messages hide them all.
	MaybeSecret []string
	// ImportsSecrets names the sensitive inputs that an import stores. The programs that engines generate leave them out.
	ImportsSecrets []string
	// AutoNamed gives `name` a default under Pulumi, as the archived provider did.
	AutoNamed bool

	// Refers says which attributes name other objects. Mentions, if set, finds those that are named deeper in the model.
	Refers   []Ref
	Mentions func(m M) []Reference
	// Owns, if set, lists the objects of other kinds that are deleted with this one although they do not refer to it.
	Owns func(m M) []promise.Object
	// Brings, if set, lists the objects of other kinds that the server makes with this one.
	Brings func(m M) []promise.Object
	// Derived names, for each output that repeats some text, where the text comes from: an input, or "input.attribute" for
	// an attribute of the objects whose IDs the input holds. Under Pulumi the output is secret if one of these is.
	// Alternatives need no entry, nor does an "id" of InfluxDB 1 or 3 that is made of the Key.
	Derived map[string][]string
	// Dependent marks a kind whose objects stop working when what they refer to goes. Uses implies it.
	Dependent bool
	Uses      Uses[M]
	// Tolerates is set if the object needs points to last in the stores that it refers to. It says why a retention is too short.
	Tolerates func(m M, store Reference, retention time.Duration) error
	// Consumer is set if the object works through the points of those stores. A retention that it does not tolerate is
	// then refused, in its own Create and Update and in the store's.
	Consumer Consumer[C, M]
	// Password names the attribute whose value the program gives and clients sign in with, together with the Key.
	Password string
	// Permits is set for a token or a login, and lists what it may do, each to follow "could": write bucket ID.
	Permits func(m M) []string
	// Holds is set if deleting the object can lose points. The adapter adds `force_destroy`.
	Holds Holds[C, M]
	// Retention names the attribute that says how long points are kept, as a duration or in seconds. Where it is null,
	// the retention is that of the object which contains this one.
	Retention string
	// Credential names the attribute whose value the server makes and clients hold.
	Credential string
	// Tokens is set for a kind that holds several credentials at once, and lists them as objects of the kind that holds
	// one. Its updates may change the Credential without harm, and its Plan calls Retire for each that stops working.
	Tokens func(m M) []promise.Object
	// Timed tells that the Plan depends on the clock, so that it may find a change although program and state are the same.
	Timed bool
	// Steady tells that the Plan of an unchanged object rests on program and state alone: not on the clock, the settings, the
	// server or other resources, and no other plan on it. Pulumi may then leave that plan out. A kind without a Plan is steady.
	Steady bool
	// Access is set if the provider's own credentials can rest on the object.
	Access Access[C, M]
	// Labels is set if the object carries labels. Read puts those attached into `label_ids`; the adapter does the rest.
	Labels Labels[C]
	// Needs, if set, refuses a server of the wrong edition or version. NeedsFor does so for a new value of one
	// attribute, with a message that continues a sentence about it.
	Needs    func(influx.Server) error
	NeedsFor map[string]func(influx.Server) error
	// NeedsNew, if set, refuses a server that has objects of the kind, but lets nobody create one.
	NeedsNew func(influx.Server) error
	// Founds marks a kind that gives a new server its first credentials, and so belongs to whichever server it meets.
	Founds bool
	// ListingReads names the permissions that a whole listing takes, on a server that thins listings out in silence.
	ListingReads []string

	// Validate checks what one attribute's validators cannot. Any value may be unknown.
	Validate func(ctx context.Context, config M) error
	// Plan adjusts or refuses a create or an update. It also runs when nothing changes, and must then make no request.
	Plan func(ctx context.Context, client C, change *Change[M]) error
	// Precheck, if set, asks the server whether it would accept a replacement, before the old object is deleted for it.
	// It runs only if all that the model refers to exists. Any value may be unknown.
	Precheck func(ctx context.Context, client C, m M) error

	// Create fills in the model. It returns influx.ErrTaken, with the model's ID set, or an *influx.ExistsError if the
	// key is in use. If it fails after the object exists, it wraps its error in HalfMade. An interrupt does not stop it.
	Create func(ctx context.Context, client C, m *M) error
	// Read must work from the ID alone. It returns influx.ErrNotFound only if the object is gone.
	Read func(ctx context.Context, client C, m *M, why Reason) error
	// Update is Read when left out, which suits objects whose other attributes all replace. After a failure the adapter
	// reads the object, so Update calls Applied for each attribute that it has sent and that Read cannot see.
	Update func(ctx context.Context, client C, prior M, m *M) error
	// Ahead, if set, runs beside the guard, to ask what Delete would otherwise ask after it. It only reads, and may fail in silence.
	Ahead func(ctx context.Context, client C, m M)
	// Delete may return influx.ErrNotFound, which counts as success.
	Delete func(ctx context.Context, client C, m M) error

	// Import, if set, turns what the user typed into an ID, or refuses it.
	Import func(ctx context.Context, client C, text string) (string, error)
	// List finds existing objects, for lookups and for adoption.
	List func(ctx context.Context, client C, listing *Listing[M]) error
	// Declare, if set, improves on how adoption writes a listed object as code, and adds what a new one would need.
	Declare func(ctx context.Context, client C, m M, r *blueprint.Resource) error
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
	// Declare is a listing for Import that also writes each object down. A Spec never sees it.
	Declare
)

// Ref is a top-level attribute, a string or a collection of them, that names objects of another kind.
type Ref struct {
	Attribute string
	// Kind is the other Spec's Name.
	Kind string
	// Under names the attributes that complete the other object's key, outermost first.
	Under []string
	// Within tells that deleting the other object deletes this one.
	Within bool
	// Defaulted tells that the provider's `org` stands in for the attribute, which must be optional and computed.
	Defaulted bool
	// Unchecked tells that the server cannot say whether the other object exists.
	Unchecked bool
	// Local tells that the object cannot work with one of another tenant. Any other such reference only draws a warning.
	Local bool
	// Dispensable tells that the object works as well without the other.
	Dispensable bool
}

// Reference is one object that an attribute names.
type Reference struct {
	Ref
	promise.Object
}

// Mention is a Reference for a Spec's Mentions.
func Mention(attribute, kind, id string) Reference {
	return Reference{Ref{Attribute: attribute, Kind: kind}, promise.Object{Kind: kind, ID: id}}
}

// Holds says where an object keeps points.
type Holds[C, M any] struct {
	// What names the object in descriptions and messages, such as "the bucket".
	What string
	// Stores lists all that deleting the object takes along. It fails if it cannot be sure.
	Stores func(ctx context.Context, client C, m M) ([]promise.Store, error)
}

// Consumer says how an object that exists depends on the retentions of the stores that it refers to.
type Consumer[C, M any] struct {
	// Backlog tells how far the object is with the points that a shorter retention would expire.
	Backlog func(ctx context.Context, client C, m M, store Reference, change promise.Retention) (promise.Backlog, error)
	// Refit adapts the object to a retention that has just changed. Its state must stay true.
	Refit func(ctx context.Context, client C, m M) error
}

// Access says how the provider's own credentials depend on an object.
type Access[C, M any] struct {
	// Role is what the object is to the provider, such as "the token that the provider runs with", or empty for nothing.
	Role func(ctx context.Context, client C, m M) (string, error)
	// Works, if set, tells whether the object grants access as the model has it, such as a token that is active.
	Works func(m M) bool
}

// Labels says how labels are attached to an object.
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
