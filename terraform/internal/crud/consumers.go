package crud

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/crud/lookup"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/crud/object"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/crud/promise"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/crud/report"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/duration"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx"
)

// A consumer is an object on the server that works through the points of a store, whichever stack holds it.
type consumer struct {
	kind   Kind
	fields object.Fields
	store  Reference
	Profile
}

// consumersOf finds none that the credentials may not list.
func (c *Connection) consumersOf(ctx context.Context, store promise.Object) (consumers []consumer, err error) {
	refersToStores := func(ref Ref) bool { return ref.Kind == store.Kind }
	for _, kind := range c.Kinds {
		if !kind.Facts().Insists || !slices.ContainsFunc(kind.Facts().Refers, refersToStores) {
			continue
		}
		server, err := c.Transport.Identify(ctx)
		if err == nil && kind.Suits(server) != nil {
			continue
		}
		_, err = kind.Reader(c, Probe).Each(deciding(ctx), nil, func(found lookup.Found) {
			profile := kind.Profile(ctx, found.Fields)
			for _, reference := range profile.References {
				if reference.Object == store {
					consumers = append(consumers, consumer{kind, found.Fields, reference, profile})
				}
			}
		})
		if _, hidden := influx.HasStatus(err, http.StatusUnauthorized, http.StatusForbidden, http.StatusNotFound); err != nil && !hidden {
			return nil, fmt.Errorf("looking for each `%s` that uses it: %s", kind.TypeName(), err.Error())
		}
	}
	return consumers, nil
}

// Backlogs asks each consumer of a store about the points that a shorter retention would expire. Each Note is a sentence.
func (c *Connection) Backlogs(ctx context.Context, change promise.Retention) (backlogs []promise.Backlog, err error) {
	if !duration.Shortens(change.Live, change.Wanted) {
		return nil, nil
	}
	consumers, err := c.consumersOf(ctx, change.Store)
	for _, user := range consumers {
		backlog := promise.Backlog{Refusal: user.Tolerates(user.store, change.Wanted)}
		if backlog.Refusal == nil {
			if backlog, err = user.kind.backlog(ctx, c, user, change); err != nil {
				return nil, fmt.Errorf("asking how far %s is: %s", user.Subject, err.Error())
			}
		}
		if backlog.Refusal != nil {
			backlog.Refusal = change.TooShortFor(user.Subject, backlog.Refusal)
		}
		if backlog.Note != "" {
			backlog.Note = fmt.Sprintf("The %s %s.", user.Subject, backlog.Note)
		}
		backlogs = append(backlogs, backlog)
	}
	return backlogs, err
}

func (k *kind[C, M]) backlog(ctx context.Context, connection *Connection, user consumer, change promise.Retention) (backlog promise.Backlog, err error) {
	err = k.ask(deciding(ctx), connection, user.fields, func(client C, m M) (err error) {
		backlog, err = k.Consumer.Backlog(deciding(ctx), client, m, user.store, change)
		return err
	})
	return backlog, err
}

func (k *kind[C, M]) refit(ctx context.Context, connection *Connection, user consumer) error {
	// One run may change both of its stores at once.
	defer connection.turns.Take("refit " + k.Name + " " + user.ID)()
	return k.ask(ctx, connection, user.fields, func(client C, m M) error { return k.Consumer.Refit(ctx, client, m) })
}

// refitConsumers tells them of the retentions that an update has set. After a failure a consumer's refresh shows drift.
func (o *operation[C, M]) refitConsumers(ctx context.Context) {
	ctx = influx.Fresh(context.WithoutCancel(ctx))
	for _, change := range o.retimed {
		consumers, err := o.connection.consumersOf(ctx, change.Store)
		for _, user := range consumers {
			err = errors.Join(err, user.kind.refit(ctx, o.connection, user))
		}
		if err != nil {
			report.Warn(ctx, "What uses "+change.Name+" still goes by its old retention", "Refresh and update to mend that: %s.", err)
		}
	}
}

// PointsCheck refuses a shorter retention that expires points which an object has yet to read.
type PointsCheck func(ctx context.Context, change promise.Retention) error

// needed and shortened are the ledger's topics for a store's PointsChecks and its promise.Retentions. The engine plans the
// store first only if the program makes one resource depend on the other, so whichever plan comes second compares the two.
type (
	needed    promise.Object
	shortened promise.Object
)

func reservePoints(ctx context.Context, ledger *promise.Ledger, store promise.Object, check PointsCheck) error {
	ledger.Note(needed(store), check)
	changes := ledger.Notes(shortened(store))
	if len(changes) == 0 {
		return nil
	}
	return check(ctx, changes[len(changes)-1].(promise.Retention)) // Filed by refuseExpiring.
}

// refuseExpiring refuses a shorter retention that takes points from a consumer, on the server or in the run.
func (o *operation[C, M]) refuseExpiring(ctx context.Context, change promise.Retention) error {
	if !duration.Shortens(change.Live, change.Wanted) {
		return nil
	}
	backlogs, err := o.connection.Backlogs(ctx, change)
	if err != nil {
		return err
	}
	for _, backlog := range backlogs {
		if backlog.Refusal != nil {
			return backlog.Refusal
		}
	}
	noted := change
	noted.Applied = o.applying
	o.ledger().Note(shortened(change.Store), noted)
	for _, check := range o.ledger().Notes(needed(change.Store)) {
		if err := check.(PointsCheck)(ctx, change); err != nil { // Filed by reservePoints.
			return err
		}
	}
	return nil
}
