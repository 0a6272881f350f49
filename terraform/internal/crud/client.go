package crud

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/object"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/report"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/rules"
)

var resourcesFor = map[int]string{
	1: "the v1 resources, such as `influxdb_v1_database`",
	2: "the resources without a version in their name, such as `influxdb_bucket`",
	3: "the v3 resources, such as `influxdb_v3_database`",
}

// Suits refuses a server of another generation or edition. One that does not name itself gets the benefit of the doubt.
func (k *kind[C, M]) Suits(server influx.Server) error {
	var err error
	switch wanted := k.generation.Major; {
	case server.Major == 0:
	case wanted != 0 && server.Major != wanted:
		err = fmt.Errorf("`%s` needs InfluxDB %d, but `url` names %s: use %s, or a second provider for the other server",
			k.TypeName(), wanted, server, resourcesFor[server.Major])
	case k.spec.Needs.Server != nil:
		err = k.spec.Needs.Server(server)
	}
	if err == nil {
		return nil
	}
	return rules.NotSupported(err).Err()
}

func (k *kind[C, M]) asksFirst() bool { return k.generation.AskFirst || k.spec.Needs.Server != nil }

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
	err = operation(client)
	if err != nil && k.generation.Explain != nil {
		err = k.generation.Explain(client, ctx, err)
	}
	_, answered := errors.AsType[*influx.StatusError](err)
	strange := answered && !errors.Is(err, influx.ErrNotFound) || errors.Is(err, influx.ErrOtherGeneration)
	if strange && k.generation.Major != 0 && !k.asksFirst() {
		server, _ := connection.Transport.IdentifyIfUp(ctx)
		return cmp.Or(k.Suits(server), err)
	}
	return err
}

// apply runs an operation on the model of an object, and returns the object as state should hold it. After a failure
// that is as far as the operation got.
func (k *kind[C, M]) apply(
	ctx context.Context, connection *Connection, given object.Fields, operation func(C, *M) error,
) (object.Fields, error) {
	m, err := k.decode(ctx, given)
	if err != nil {
		return given, err
	}
	err = k.withClient(ctx, connection, func(client C) error { return operation(client, &m) })
	changed, encodingErr := k.settled(ctx, m)
	result := maps.Clone(given)
	maps.Copy(result, k.savedAs(given, changed))
	return result, cmp.Or(err, encodingErr)
}

// ask is apply for an operation that leaves the model alone.
func (k *kind[C, M]) ask(
	ctx context.Context,
	connection *Connection,
	given object.Fields,
	operation func(C, M) error,
) error {
	m, err := k.decode(ctx, given)
	if err != nil {
		return err
	}
	return k.withClient(ctx, connection, func(client C) error { return operation(client, m) })
}

func (k *kind[C, M]) read(
	ctx context.Context,
	connection *Connection,
	prior object.Fields,
	why Reason,
) (object.Fields, error) {
	current, err := k.apply(ctx, connection, prior, func(client C, m *M) error { return k.spec.Read(ctx, client, m, why) })
	if err != nil {
		return nil, err
	}
	k.hideUnmanagedLabels(prior, current, why)
	return current, nil
}

// deciding is the context of a read that only serves a decision: it is silent, and up to date.
func deciding(ctx context.Context) context.Context { return influx.Fresh(report.Muted(ctx)) }
