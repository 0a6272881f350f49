package crud

import (
	"context"
	"maps"
	"time"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/crud/object"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/crud/promise"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/crud/report"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/duration"
)

// retentionSet is the ledger's topic for the plans that give a store its retention.
type retentionSet promise.Object

func (o *operation[C, M]) noteRetention(store promise.Object, plan object.Fields) {
	if o.Retention != "" {
		o.ledger().Note(retentionSet(store), maps.Clone(plan))
	}
}

// checkRoom refuses a store that will not keep points long enough for the object, once this run has set its retention.
func (o *operation[C, M]) checkRoom(ctx context.Context, plan object.Fields) error {
	if !o.insists() {
		return nil
	}
	planned := o.Profile(ctx, plan)
	for _, store := range planned.References {
		retention, known := o.retentionAfterRun(ctx, store.Object)
		if known && planned.Tolerates != nil {
			if err := planned.Tolerates(store, retention); err != nil {
				return err
			}
		}
	}
	return nil
}

// warnOfRoom does not refuse, since a store that the object does not depend on may be planned after it.
func (o *operation[C, M]) warnOfRoom(ctx context.Context, plan object.Fields) {
	if !o.insists() || !o.connected() {
		return
	}
	if _, up := o.connection.Transport.IdentifyIfUp(ctx); up {
		if err := o.checkRoom(ctx, plan); err != nil {
			report.Warn(ctx, o.subject(plan)+" will be refused", "%s.", err)
		}
	}
}

func (o *operation[C, M]) retentionAfterRun(ctx context.Context, store promise.Object) (retention time.Duration, known bool) {
	plans := o.ledger().Notes(retentionSet(store))
	if len(plans) > 0 {
		return o.connection.knownRetention(ctx, store.Kind, plans[len(plans)-1].(object.Fields)) // Filed by noteRetention.
	}
	retention, err := o.connection.LiveRetention(ctx, store)
	return retention, err == nil
}

// LiveRetention is forever for an object of a kind that has none.
func (c *Connection) LiveRetention(ctx context.Context, store promise.Object) (time.Duration, error) {
	facts := c.Kind(store.Kind).Facts()
	if facts.Retention == "" {
		return duration.Forever, nil
	}
	live, err := c.fetch(ctx, store)
	if err != nil {
		return 0, err
	}
	return c.retentionOf(ctx, facts, live)
}

func (c *Connection) knownRetention(ctx context.Context, kind string, plan object.Fields) (retention time.Duration, known bool) {
	facts := c.Kind(kind).Facts()
	if !plan[facts.Retention].IsKnown() {
		return 0, false
	}
	retention, err := c.retentionOf(ctx, facts, plan)
	return retention, err == nil
}
