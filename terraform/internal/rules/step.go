package rules

import (
	"context"
	"time"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/dialect"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx"
)

// Action is what a step does with its resource's object.
type Action int

const (
	Keep Action = iota
	Create
	Update
	Replace
	Delete
)

// Step is one resource's part in a run. One goroutine judges it at a time.
type Step struct {
	Kind   Kind
	Action Action
	Engine dialect.Engine
	Holder Holder
	// Due marks a step that is being applied, so that it cannot count on what is only planned.
	Due bool
	// CreatesFirst marks a replacement whose new object is made while the old one exists.
	CreatesFirst bool
	// Incidental marks a deletion that the engine leaves to that of a container.
	Incidental bool
	// WhollyPlanned marks a due step whose plan, in another process, had a step for each resource of its provider.
	WhollyPlanned bool
	// ShownAsUpdate marks a replacement that Terraform has planned as an update, since its cause was unknown.
	ShownAsUpdate bool

	// Prior is the object as state has it. It is empty for a create.
	Prior Profile
	// Plan is the object as it will be. It is empty for a deletion, and for an object that is kept.
	Plan    Plan
	Effects Effects
	Consent Consent
	// Needs are what the step asks of the server's edition and version.
	Needs []Need
	// DefaultOrg is set if the provider's `org` stands in for an attribute.
	DefaultOrg *DefaultOrg
	// Identity is that of the server which the state was written for.
	Identity ServerIdentity
	// Server answers what the values cannot. Rules ask as late as they can, since an unchanged plan must make no request.
	Server Server

	answers answers
}

// Kind is what rules know of a step's type of resource.
type Kind struct {
	// Name is the type name without the provider's prefix.
	Name string
	// Key names the attributes that no two objects share. KeyedAmong is the kind whose objects have the keys.
	Key        []string
	KeyedAmong string
	// ServerGivesID is false where the key is the ID.
	ServerGivesID bool
	// Bootstrap marks the kind that gives a new server its first credentials.
	Bootstrap bool
	// Guarded marks a kind whose objects hold points or other objects, and so take consent.
	Guarded bool
	// IssuesToken marks a kind whose replacement has a new value that clients must be given.
	IssuesToken bool
	// SignsIn marks a kind whose clients sign in with its key and a password.
	SignsIn bool
	// HoldsOthers marks a kind whose objects contain those of other kinds, which an update may add or drop.
	HoldsOthers bool
	// Rotates marks a kind that holds tokens, of which the older ones keep their rights until they are retired.
	Rotates bool
	// Consumes marks a kind that works through the points of the stores that it names.
	Consumes bool
	// AtMost, if set, is how many objects of the kind a server allows, or 0 for any number.
	AtMost func(influx.Server) int
}

// TypePrefix starts the name of each resource type.
const TypePrefix = "influxdb_"

// Effects are what a kind has recorded of a change, beyond the new values of its attributes.
type Effects struct {
	// Deletes are the stores that an update drops, and Retentions what it does to those that stay.
	Deletes    []Store
	Retentions []RetentionChange
	// Renames are the objects of other kinds that an update gives new names.
	Renames []Object
	// Retires are the IDs of the tokens that an update ends, or may end.
	Retires []string
	// NeedsPoints are the points that the change has yet to read.
	NeedsPoints []PointsNeed
	// Replaces names the attributes whose change replaces the object. Undecided are unknown, and replace it if they
	// differ.
	Replaces, Undecided []string
	// SetsPassword tells that the server is sent a password.
	SetsPassword bool
}

// Server is the live server, as one step sees it. Each method returns an Unknown finding while there is none to ask.
type Server interface {
	// Address is empty while the provider's settings are unknown. URL is for messages.
	Address() string
	URL() string
	// Accepted tells whether the user has said that this server takes the place of the state's.
	Accepted() bool
	// Identify names the edition and the version. Unless the step is due, it does not wait for a server that is away.
	Identify(ctx context.Context) (influx.Server, error)
	// Match compares the server with the one that the state was written for.
	Match(ctx context.Context) (Match, error)

	// Live reads the step's own object. Like the others, it returns influx.ErrNotFound if that is gone.
	Live(ctx context.Context) (Profile, error)
	// Role is what the object is to the provider, such as "the token that the provider runs with", or is empty.
	Role(ctx context.Context) (string, error)
	// Stores are all that deleting the object takes along. What names them as a whole.
	Stores(ctx context.Context) (what string, stores []Store, err error)
	// Contents are the objects that lie within it, pin it or run as it, apart from the server's own. attached adds such
	// things as a user's grants.
	Contents(ctx context.Context, attached bool) ([]Profile, error)
	// Held has each object that a resource of the engine's state holds, with the engine's name for its provider.
	Held(ctx context.Context) (map[Object]string, error)
	// LastFailure says why the object's latest run failed. It is empty if none did.
	LastFailure(ctx context.Context) (string, error)
	// Precheck asks whether the server would accept the planned object.
	Precheck(ctx context.Context) error
	// KeyHolder finds the object that stands in the way of a key. Its ID is empty if there is none.
	KeyHolder(ctx context.Context, key []string) (KeyHolder, error)
	// Siblings are the IDs of all objects of the step's kind, apart from the server's own.
	Siblings(ctx context.Context) ([]string, error)

	// Find looks for any object.
	Find(ctx context.Context, target Object) (Found, error)
	// Retention is how long any store keeps its points now.
	Retention(ctx context.Context, store Object) (time.Duration, error)
	// Backlogs asks each consumer of a store, whichever stack holds it, about the points that a change expires.
	Backlogs(ctx context.Context, change RetentionChange) ([]Backlog, error)
	// OrgID is the ID that the provider's `org` stands for now.
	OrgID(ctx context.Context) (string, error)
}

// Found is what Find tells of an object. Either field may be empty.
type Found struct {
	// Name is the last part of its key.
	Name string
	// Org is the ID of the organization that contains it.
	Org string
}

// answers keeps what several rules ask of the server.
type answers struct {
	stores     func() ([]Store, error)
	storesName string
	retentions func() ([]RetentionChange, error)
	backlogs   map[Object][]Backlog
}

func (s *Step) deletes() bool { return s.Action == Replace || s.Action == Delete }

func (s *Step) creates() bool { return s.Action == Create || s.Action == Replace }

// takesNewID recognises a rename in place where the key is the ID.
func (s *Step) takesNewID() bool {
	return s.Action == Update && !s.Kind.ServerGivesID && len(s.Kind.Key) > 0 && s.Plan.profile.ID != s.Prior.ID
}

// Subject names the step's object in a message.
func (s *Step) Subject() string {
	if s.Action == Create {
		return s.Plan.profile.Subject
	}
	return s.Prior.Subject
}
