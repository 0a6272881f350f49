package crud

import (
	"context"
	"errors"
	"fmt"
	"net/http"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/object"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/rules"
)

// serverIdentity describes the configured server, and asks it once for the life of the connection. Credentials that may
// not see its traits get only the address.
func (o *operation[C, M]) serverIdentity(ctx context.Context) (rules.ServerIdentity, error) {
	c := o.connection
	if o.generation.Traits == nil {
		return rules.NewServerIdentity(c.address(), influx.Traits{}), nil
	}
	defer c.turns.Take("traits")()
	if known, found := c.identities.Load(o.generation); found {
		return known.(rules.ServerIdentity), nil // Stored below.
	}
	var traits influx.Traits
	err := o.withClient(ctx, c, func(client C) (err error) {
		traits, err = o.generation.Traits(client, ctx)
		return err
	})
	identity := rules.NewServerIdentity(c.address(), traits)
	if _, refused := influx.HasStatus(err, http.StatusUnauthorized, http.StatusForbidden); refused {
		return identity, nil
	}
	if err == nil {
		c.identities.Store(o.generation, identity)
	}
	return identity, err
}

// noteServer never fails, since the object's state must be stored in any case.
func (o *operation[C, M]) noteServer(ctx context.Context) {
	if o.Is(Bootstrapping) {
		return
	}
	here, _ := o.serverIdentity(ctx)
	if len(here.Marks) > 0 || here.Address != o.private.Server.Address {
		o.private.Server = here
	}
}

// match compares the configured server with the one that a state was written for.
func (o *operation[C, M]) match(ctx context.Context, prior object.Fields) (rules.Match, error) {
	if !o.generation.GivesIDs {
		here, err := o.serverIdentity(ctx)
		return o.private.Server.Compare(here), err
	}
	// No two servers give the same ID, so any object that the old address had proves the server.
	former := o.private.Server.Address
	if _, proven := o.connection.identities.Load(former); proven || former == rules.Digest(o.connection.address()) {
		return rules.Same, nil
	}
	profile := o.Profile(ctx, prior)
	for _, witness := range append([]rules.Object{profile.Object}, profile.Parents()...) {
		_, err := o.connection.Fetch(ctx, witness)
		if err == nil {
			o.connection.identities.Store(former, true)
			return rules.Same, nil
		}
		if !errors.Is(err, influx.ErrNotFound) {
			return rules.Other, fmt.Errorf("its state was written for another `url`, perhaps that of another server, "+
				"and looking for it here failed: %w", err)
		}
	}
	return rules.Other, nil
}
