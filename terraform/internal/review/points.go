package review

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/crud/promise"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/duration"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx"
)

var endOfTime = time.Unix(0, math.MaxInt64)

// checkPoints leaves a refusal in the item, and reports a loss only if there is none.
func (r *review) checkPoints(ctx context.Context, it *item) {
	if it.Refusal != nil {
		return
	}
	rolledUp := map[promise.Object]string{}
	for _, change := range it.Shortened {
		if it.Refusal = change.Check(r.plan.Engine); it.Refusal != nil {
			return
		}
		if rolledUp[change.Store], it.Refusal = it.backlogs(ctx, change); it.Refusal != nil {
			return
		}
	}
	if r.checkDeleted(ctx, it); it.Refusal != nil {
		return
	}
	for _, change := range it.Shortened {
		if !duration.Shortens(change.Live, change.Wanted) {
			continue
		}
		if _, spans := it.holding(ctx, change.Stores, time.Now().Add(-change.Wanted)); len(spans) > 0 {
			var lost influx.Span
			for _, span := range spans {
				lost = lost.With(span.First, span.Last)
			}
			it.find(ExpiresPoints, "The retention of %q goes from %s to %s, which expires the points %s.%s",
				change.Name, duration.FormatRetention(change.Live), duration.FormatRetention(change.Wanted), between(lost), rolledUp[change.Store])
		}
	}
}

// backlogs says, in sentences that each start with a space, whether the points that a change expires were rolled up.
func (it *item) backlogs(ctx context.Context, change promise.Retention) (notes string, refusal error) {
	backlogs, err := it.server.Backlogs(ctx, change)
	if err != nil {
		it.doubt(fmt.Sprintf("whether the points of %q were rolled up", change.Name), err)
		return "", nil
	}
	for _, backlog := range backlogs {
		if backlog.Refusal != nil {
			return "", backlog.Refusal
		}
		if backlog.Note != "" {
			notes += " " + backlog.Note
		}
	}
	return cmp.Or(notes, " No downsampling that these credentials can see has rolled them up."), nil
}

func (r *review) checkDeleted(ctx context.Context, it *item) {
	own := slices.DeleteFunc(slices.Clone(it.Deleted), func(store promise.Store) bool { return r.takers[it.at(store.Object)] != it })
	stores, spans := it.holding(ctx, own, endOfTime)
	if len(stores) == 0 {
		return
	}
	var held []string
	for _, store := range stores {
		if span, due := spans[store.What]; due {
			held = append(held, fmt.Sprintf("%s holds points %s, and the last write is stamped %s", store.What, between(span), ago(span.Last)))
			delete(spans, store.What)
		}
	}
	refusal := promise.Guard(ctx, stores, it.Consent)
	if loss, refused := errors.AsType[*promise.LossError](refusal); refused && !slices.Contains(it.Undecided, "force_destroy") {
		it.Refusal = &promise.LossError{Finding: strings.Join(held, "; "), Remedy: loss.Remedy}
		return
	}
	it.find(DeletesPoints, "Points of %s are deleted for good: %s.", it.live.Subject, strings.Join(held, "; "))
}

// holding returns the stores that have points before a time, and their spans by what a message calls them.
func (it *item) holding(ctx context.Context, stores []promise.Store, before time.Time) (holding []promise.Store, spans map[string]influx.Span) {
	spans = map[string]influx.Span{}
	for _, store := range stores {
		span, err := store.Span(ctx, before)
		if err != nil {
			it.doubt("whether "+store.What+" loses points", err)
			break
		}
		if !span.Empty() {
			store.HoldsPoints = func(context.Context) (bool, error) { return true, nil }
			holding, spans[store.What] = append(holding, store), spans[store.What].With(span.First, span.Last)
		}
	}
	return holding, spans
}

func between(span influx.Span) string {
	return "from " + span.First.UTC().Format(time.RFC3339) + " to " + span.Last.UTC().Format(time.RFC3339)
}

// ago goes by the point's own time, as no server records when a point arrived.
func ago(at time.Time) string {
	age := time.Since(at)
	for _, unit := range []time.Duration{duration.Day, time.Hour, time.Minute, time.Second} {
		if age >= unit {
			return duration.Format(age.Truncate(unit)) + " ago"
		}
	}
	if age < -time.Minute {
		return "in the future"
	}
	return "just now"
}
