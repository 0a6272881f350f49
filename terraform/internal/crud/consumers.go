package crud

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/lookup"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/object"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/report"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/rules"
)

// A consumer is an object on the server that works through the points of a store, whichever stack holds it.
type consumer struct {
	kind    Kind
	fields  object.Fields
	store   rules.Link
	profile rules.Profile
}

// consumersOf finds none that the credentials may not list.
func (c *Connection) consumersOf(ctx context.Context, store rules.Object) ([]consumer, error) {
	var consumers []consumer
	for _, kind := range c.Kinds {
		namesSuch := slices.ContainsFunc(kind.Refs(), func(ref rules.Ref) bool { return ref.Kind == store.Kind })
		if !kind.Is(Consuming) || !namesSuch {
			continue
		}
		if server, err := c.Transport.Identify(ctx); err == nil && kind.Suits(server) != nil {
			continue
		}
		byStore, err := Share(c, "consumers "+kind.Name(), func() (map[rules.Object][]consumer, error) {
			return c.listConsumers(ctx, kind)
		})
		_, hidden := influx.HasStatus(err, http.StatusUnauthorized, http.StatusForbidden, http.StatusNotFound)
		if err != nil && !hidden {
			return nil, fmt.Errorf("looking for each `%s` that uses it: %s", kind.TypeName(), err.Error())
		}
		consumers = append(consumers, byStore[store]...)
	}
	return consumers, nil
}

func (c *Connection) listConsumers(ctx context.Context, kind Kind) (map[rules.Object][]consumer, error) {
	byStore := map[rules.Object][]consumer{}
	_, err := kind.Reader(c, Probe).Each(deciding(ctx), nil, func(found lookup.Found) {
		profile := kind.Profile(ctx, found.Fields)
		for _, link := range profile.Links {
			byStore[link.Target] = append(byStore[link.Target], consumer{kind, found.Fields, link, profile})
		}
	})
	return byStore, err
}

// backlogs asks each consumer of a store about the points that a shorter retention would expire.
func (c *Connection) backlogs(ctx context.Context, change rules.RetentionChange) ([]rules.Backlog, error) {
	consumers, err := c.consumersOf(ctx, change.Consumed())
	if err != nil {
		return nil, err
	}
	backlogs := make([]rules.Backlog, len(consumers))
	for i, user := range consumers {
		backlogs[i], err = user.kind.backlog(ctx, c, user, change)
		if err != nil {
			return nil, fmt.Errorf("asking which points %s has rolled up: %s", user.profile.Subject, err.Error())
		}
		backlogs[i].Consumer = user.profile.Subject
	}
	return backlogs, nil
}

func (k *kind[C, M]) backlog(
	ctx context.Context, connection *Connection, user consumer, change rules.RetentionChange,
) (backlog rules.Backlog, err error) {
	// Only the consumer knows whether it reads a part.
	if change.Consumed() == change.Store {
		backlog.Refusal = user.profile.MinRetention(user.store, change.Wanted)
	}
	if backlog.Refusal == nil {
		ctx = deciding(ctx)
		err = k.ask(ctx, connection, user.fields, func(client C, m M) (err error) {
			backlog, err = k.spec.Links.Consumer.Backlog(ctx, client, m, user.store, change)
			return err
		})
	}
	return backlog, err
}

func (k *kind[C, M]) refit(ctx context.Context, connection *Connection, user consumer) error {
	// One run may change both of its stores at once.
	defer connection.turns.Take("refit " + k.spec.Name + " " + user.profile.ID)()
	return k.ask(ctx, connection, user.fields, func(client C, m M) error {
		return k.spec.Links.Consumer.Refit(ctx, client, m)
	})
}

// RefitConsumers is for a Create or an Update that changes what the consumers of a store must allow for. An attribute
// names the store.
func RefitConsumers(ctx context.Context, attribute string) { scopeOf(ctx).refit(ctx, attribute) }

// offerRefit makes RefitConsumers work for a planned object.
func (o *operation[C, M]) offerRefit(ctx context.Context, plan object.Fields) {
	scopeOf(ctx).refit = func(ctx context.Context, attribute string) {
		for _, link := range linksOf(o.spec.Attrs.ref(attribute), plan) {
			o.connection.refitConsumers(ctx, link.Target, link.Target.ID)
		}
	}
}

// refitConsumers tells them that a store has changed. After a failure for a new retention, their refresh shows drift.
func (c *Connection) refitConsumers(ctx context.Context, store rules.Object, name string) {
	ctx = influx.Fresh(context.WithoutCancel(ctx))
	consumers, err := c.consumersOf(ctx, store)
	for _, user := range consumers {
		err = errors.Join(err, user.kind.refit(ctx, c, user))
	}
	if err != nil {
		report.Warn(ctx, "consumer-not-refitted", "A downsampling was not adapted to this change",
			"Adapting those that use %q failed: %s. To try again, refresh and update the program that has them.",
			name, err)
	}
}
