package crud

import (
	"context"
	"errors"
	"slices"
	"sync"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/crud/promise"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx"
)

// Connection is what the configured provider hands to its resources.
type Connection struct {
	// Transport is nil while the provider's settings are unknown, as when the same run creates the server.
	Transport *influx.Transport
	// Kinds is the catalogue, in which references are resolved.
	Kinds []Kind

	clients sync.Map
	ledger  promise.Ledger
	turns   influx.Turns
	// seen holds the tenant of each object that this run made or read, and homes what it has learnt of the server's identity.
	seen, homes sync.Map
}

// Kind panics if a Spec refers to a kind that is not in the catalogue, which no input can cause.
func (c *Connection) Kind(name string) Kind {
	return c.Kinds[slices.IndexFunc(c.Kinds, func(k Kind) bool { return k.TypeName() == typePrefix+name })]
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
	// GivesIDs tells that the server gives each object a random ID. Otherwise names identify objects, and Traits tells
	// this server from another that has the same names.
	GivesIDs bool
	Traits   func(client C, ctx context.Context) (influx.Traits, error)
	// Tenant, if set, names the attribute that says whose an object is. It never changes.
	Tenant  string
	Tenants Tenants[C]
	// Explain, if set, may find a better cause for a failure than the server gave.
	Explain func(client C, ctx context.Context, err error) error
}

var errNotConfigured = errors.New("the provider's settings are not known yet: create the server that they name first")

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

// withClient runs an operation, and explains its failure if the cause is the wrong kind of server.
func (k *kind[C, M]) withClient(ctx context.Context, connection *Connection, operation func(C) error) error {
	client, err := k.generation.Client(connection)
	if err != nil {
		return err
	}
	if k.asksFirst() {
		server, err := connection.Transport.Identify(ctx)
		if err == nil {
			err = k.Suits(server)
		}
		if err != nil {
			return err
		}
	}
	if err = operation(client); err != nil && k.generation.Explain != nil {
		err = k.generation.Explain(client, ctx, err)
	}
	_, answered := errors.AsType[*influx.StatusError](err)
	if (answered && !errors.Is(err, influx.ErrNotFound) || errors.Is(err, influx.ErrOtherGeneration)) && k.generation.Major != 0 && !k.asksFirst() {
		if server, up := connection.Transport.IdentifyIfUp(ctx); up && k.Suits(server) != nil {
			return k.Suits(server)
		}
	}
	return err
}
