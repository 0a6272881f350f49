package rules

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/duration"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx"
)

// Store is a place that holds points: a bucket, a retention policy or a table.
type Store struct {
	Object
	// What names it in a message, such as `the organization's bucket "raw"`.
	What string
	// HoldsPoints reports any doubt as an error.
	HoldsPoints func(context.Context) (bool, error)
	// Span is that of the points before a time.
	Span func(ctx context.Context, before time.Time) (influx.Span, error)
	// Amount is set if Span cannot tell. It says what the store holds, to follow "holds", and is empty for nothing.
	Amount func(context.Context) (string, error)
}

// ownStores asks the server once.
func (s *Step) ownStores(ctx context.Context) ([]Store, error) {
	if s.answers.stores == nil {
		s.answers.stores = sync.OnceValues(func() (stores []Store, err error) {
			s.answers.storesName, stores, err = s.Server.Stores(ctx)
			return stores, err
		})
	}
	return s.answers.stores()
}

// DeletedStores are those that the step takes: all of a deleted object's, or those that an update drops.
func (s *Step) DeletedStores(ctx context.Context) ([]Store, error) {
	if s.Incidental {
		return nil, nil
	}
	if s.deletes() {
		return s.ownStores(ctx)
	}
	return s.Effects.Deletes, nil
}

// storesAtStake leaves out each store that another step deletes first, and answers for. The engines delete from the
// inside out: a store's own resource, then one that owns it, then its container.
func storesAtStake(ctx context.Context, step *Step, run *Run) ([]Store, error) {
	stores, err := step.DeletedStores(ctx)
	if err != nil || step.Due {
		return stores, err
	}
	owned := map[Object]bool{}
	for _, object := range step.Prior.DeletesWith {
		owned[object] = true
	}
	return slices.DeleteFunc(slices.Clone(stores), func(store Store) bool {
		comesFirst := func(other *claimant) bool {
			return step.isAnother(other) && !other.incidental && (other.own == store.Object || !owned[store.Object])
		}
		return store.Object != step.Prior.Object && run.claimant(store.Object, comesFirst, Replaces, Removes) != nil
	}), nil
}

var endOfTime = time.Unix(0, math.MaxInt64)

// DescribePoints says what some stores hold. It is empty if they hold nothing, and has what it found beside an error.
func DescribePoints(ctx context.Context, stores []Store) (string, error) {
	var names, amounts []string
	var err error
	spans := map[string]influx.Span{}
	for _, store := range stores {
		var span influx.Span
		var amount string
		if store.Amount != nil {
			amount, err = store.Amount(ctx)
		} else {
			span, err = store.Span(ctx, endOfTime)
		}
		if err != nil {
			break
		}
		if amount != "" {
			amounts = append(amounts, store.What+" holds "+amount)
		}
		if span.Empty() {
			continue
		}
		if spans[store.What].Empty() {
			names = append(names, store.What)
		}
		spans[store.What] = spans[store.What].With(span.First, span.Last)
	}
	sentences := make([]string, len(names))
	for i, name := range names {
		span := spans[name]
		sentences[i] = fmt.Sprintf("%s holds points %s, and the newest is %s", name, between(span), ageOf(span.Last))
	}
	return strings.Join(append(sentences, amounts...), "; "), err
}

func between(span influx.Span) string {
	return "from " + span.First.UTC().Format(time.RFC3339) + " to " + span.Last.UTC().Format(time.RFC3339)
}

// ageOf goes by the point's own time, as no server records when a point arrived.
func ageOf(at time.Time) string {
	age := time.Since(at)
	for _, unit := range []time.Duration{duration.Day, time.Hour, time.Minute, time.Second} {
		if age >= unit {
			return duration.Format(age.Truncate(unit)) + " old"
		}
	}
	if age < -time.Minute {
		return "in the future"
	}
	return "from just now"
}
