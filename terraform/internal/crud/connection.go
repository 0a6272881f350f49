package crud

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/object"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/rules"
)

// Connection is what the configured provider hands to its resources.
type Connection struct {
	// Transport is nil while the provider's settings are unknown, as when the same run creates the server.
	Transport *influx.Transport
	// Kinds is the catalogue, in which references are resolved.
	Kinds []Kind
	// ReadOnly tells that nothing is changed through the connection, so that an answer stays true.
	ReadOnly bool
	// Overlooks, if set, says why a listing may lack objects of an organization.
	Overlooks func(kind Kind, orgID string) error

	clients sync.Map
	run     rules.Run
	turns   influx.Turns
	// seen has a sighting of each object that was made or read. identities has what was learnt of who the server is.
	seen, identities sync.Map
	// answers are those that steps share.
	answers      sync.Map
	hasRefreshed atomic.Bool
}

// Kind panics if a Spec refers to a kind that is not in the catalogue, which no input can cause.
func (c *Connection) Kind(name string) Kind {
	return c.Kinds[slices.IndexFunc(c.Kinds, func(k Kind) bool { return k.Name() == name })]
}

func (c *Connection) address() string { return c.Transport.Settings.Address() }

// Share asks a ReadOnly connection each question once, and any other every time.
func Share[T any](c *Connection, question string, ask func() (T, error)) (T, error) {
	if !c.ReadOnly {
		return ask()
	}
	return once(&c.answers, question, ask)
}

func once[T any](answers *sync.Map, question any, ask func() (T, error)) (T, error) {
	answer, _ := answers.LoadOrStore(question, sync.OnceValues(ask))
	return answer.(func() (T, error))() // A question always has one type of answer.
}

// Fetch reads any object by its ID.
func (c *Connection) Fetch(ctx context.Context, target rules.Object) (object.Fields, error) {
	return Share(c, "object "+target.Kind+" "+target.ID, func() (object.Fields, error) {
		return c.Kind(target.Kind).Reader(c, Probe).Fetch(deciding(ctx), target.ID)
	})
}

// Generation is one API: how to get its client, and which servers speak it.
type Generation[C any] struct {
	// Major is the server generation, or 0 for an API that no ping identifies.
	Major   int
	Connect func(*influx.Transport) C
	// AskFirst identifies the server before the first call rather than after a failed one. It is for APIs that another
	// generation half imitates.
	AskFirst bool
	// Flat keeps nested attributes out of the schemas that Terraform gets, so that protocol 5 can serve them.
	Flat bool
	// GivesIDs tells that the server gives each object a random ID. Otherwise names identify objects.
	GivesIDs bool
	// Traits tells this server from another. HasWitness goes with GivesIDs, and looks for a witness of earlier Traits.
	Traits     func(client C, ctx context.Context) (influx.Traits, error)
	HasWitness func(client C, ctx context.Context, id string) (bool, error)
	Orgs       Orgs[C]
	// Explain, if set, may find a better cause for a failure than the server gave.
	Explain func(client C, ctx context.Context, err error) error
}

// NotConfigured: the provider's settings are not known yet, as when the same run creates the server.
const NotConfigured rules.Code = "not-configured"

var errNotConfigured error = &rules.Finding{
	Code:     NotConfigured,
	Severity: rules.Unknown,
	Message:  "the provider's settings are not known yet",
	Remedy:   "first create what they come from, such as the server, in a run of its own",
}

// Client returns the generation's one client for the connection.
func (g *Generation[C]) Client(connection *Connection) (C, error) {
	if connection == nil || connection.Transport == nil {
		var none C
		return none, errNotConfigured
	}
	client, found := connection.clients.Load(g)
	if !found {
		client, _ = connection.clients.LoadOrStore(g, g.Connect(connection.Transport))
	}
	return client.(C), nil // Stored just above.
}
