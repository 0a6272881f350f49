package crud

import (
	"context"
	"errors"
	"fmt"
	"net/http"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/crud/object"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/crud/promise"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx"
)

func (c *Connection) address() string { return c.Transport.Settings.Address() }

// here describes the configured server, and asks it once for the life of the connection. Credentials that may not see
// its traits get only the address.
func (o *operation[C, M]) here(ctx context.Context) (promise.Home, error) {
	c := o.connection
	if o.generation.Traits == nil {
		return promise.NewHome(c.address(), influx.Traits{}), nil
	}
	defer c.turns.Take("traits")()
	if known, found := c.homes.Load(o.generation); found {
		return known.(promise.Home), nil // Stored below.
	}
	var traits influx.Traits
	err := o.withClient(ctx, c, func(client C) (err error) {
		traits, err = o.generation.Traits(client, ctx)
		return err
	})
	home := promise.NewHome(c.address(), traits)
	if _, refused := influx.HasStatus(err, http.StatusUnauthorized, http.StatusForbidden); refused {
		return home, nil
	} else if err == nil {
		c.homes.Store(o.generation, home)
	}
	return home, err
}

// noteHome never fails, since the object's state must be stored in any case.
func (o *operation[C, M]) noteHome(ctx context.Context) {
	if o.Founds {
		return
	}
	if here, _ := o.here(ctx); len(here.Marks) > 0 || here.Address != o.memory.Home.Address {
		o.memory.Home = here
	}
}

func (o *operation[C, M]) moved() bool {
	return o.memory.Home.Address != "" && o.memory.Home.Address != promise.Digest(o.connection.address())
}

// confirmHome refuses a server that is less like the object's home than tolerated. It returns influx.ErrNotFound for
// one that was rebuilt without the object.
func (o *operation[C, M]) confirmHome(ctx context.Context, prior object.Fields, tolerated promise.Likeness) error {
	if !o.connected() || o.memory.Home.Address == "" || o.connection.Transport.Settings.Accepted {
		return nil
	}
	likeness, err := o.likeness(ctx, prior)
	if err != nil || likeness <= tolerated {
		return err
	}
	if likeness == promise.Rebuilt {
		if _, err := o.connection.fetch(ctx, o.objectOf(prior)); err != nil {
			return err
		}
	}
	return promise.NotHome(o.engine, likeness, o.connection.Transport.Settings.URL.String())
}

func (o *operation[C, M]) likeness(ctx context.Context, prior object.Fields) (promise.Likeness, error) {
	if !o.generation.GivesIDs {
		here, err := o.here(ctx)
		return o.memory.Home.Compare(here), err
	}
	// No two servers give the same ID, so any object that the old address had proves the server.
	former := o.memory.Home.Address
	if _, proven := o.connection.homes.Load(former); proven || !o.moved() {
		return promise.Same, nil
	}
	for _, witness := range append([]promise.Object{o.objectOf(prior)}, o.parents(prior)...) {
		if _, err := o.connection.fetch(ctx, witness); err == nil {
			o.connection.homes.Store(former, true)
			return promise.Same, nil
		} else if !errors.Is(err, influx.ErrNotFound) {
			return promise.Other, fmt.Errorf("its state was written for another `url`, perhaps that of another server, and looking for it here failed: %w", err)
		}
	}
	return promise.Other, nil
}

// planHome stops a whole run that points at another server, although it may change only objects that have no state yet.
func (o *operation[C, M]) planHome(ctx context.Context, prior object.Fields) error {
	if !o.connected() || o.call.Comparing || !o.moved() {
		return nil
	}
	if _, up := o.connection.Transport.IdentifyIfUp(ctx); !up {
		return nil
	}
	return o.confirmHome(ctx, prior, promise.Unproven)
}
