package crud

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx"
)

// Connection is what the configured provider hands to its resources.
type Connection struct {
	// Transport is nil while the provider's settings are unknown, as when the same run creates the server.
	Transport *influx.Transport
	clients   sync.Map
}

// Generation is one API: how to get its client, and which servers speak it.
type Generation[C any] struct {
	// Major is the server generation, or 0 for an API that no ping identifies.
	Major   int
	Connect func(*influx.Transport) C
	// AskFirst identifies the server before the first call rather than after a failed one. It is for APIs that another
	// generation half imitates.
	AskFirst bool
	// Flat keeps nested attributes out of the lookups, so that protocol 5 can serve them.
	Flat bool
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

var resourcesFor = map[int]string{
	1: "the v1 resources, such as `influxdb_v1_database`",
	2: "the resources without a version in their name, such as `influxdb_bucket`",
	3: "the v3 resources, such as `influxdb_v3_database`",
}

// Suits refuses a server of another generation or edition. One that does not name itself gets the benefit of the doubt.
func (k *kind[C, M]) Suits(server influx.Server) error {
	wanted := k.generation.Major
	switch {
	case server.Major == 0:
		return nil
	case wanted != 0 && server.Major != wanted:
		return fmt.Errorf("`%s` needs InfluxDB %d, but `url` names %s: use %s, or a second provider for the other server",
			k.TypeName(), wanted, server, resourcesFor[server.Major])
	case k.Needs != nil:
		return k.Needs(server)
	}
	return nil
}

func (k *kind[C, M]) asksFirst() bool { return k.generation.AskFirst || k.Needs != nil }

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
		return operation(client)
	}
	err = operation(client)
	_, answered := errors.AsType[*influx.StatusError](err)
	if (answered && !errors.Is(err, influx.ErrNotFound) || errors.Is(err, influx.ErrOtherGeneration)) && k.generation.Major != 0 {
		if server, up := connection.Transport.IdentifyIfUp(ctx); up && k.Suits(server) != nil {
			return k.Suits(server)
		}
	}
	return err
}
