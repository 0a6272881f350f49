package rules

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/duration"
)

// RetentionChange is a change of how long one store keeps its points.
type RetentionChange struct {
	Store Object
	Name  string
	// PartOf is set if consumers read the store, by its Name, as a part of that other one.
	PartOf Object
	// Stored is what state holds, and so what the plan shows. Live is what the server holds.
	Stored, Live, Wanted time.Duration
	// Stores hold the points that it applies to. They are left out for the step's own object.
	Stores []Store
	// Applied tells that the run has made the change already.
	Applied bool
}

// Consumed is the store that the consumers of the points name.
func (c RetentionChange) Consumed() Object { return cmp.Or(c.PartOf, c.Store) }

func (c RetentionChange) String() string {
	return fmt.Sprintf("the retention of %q from %s to %s",
		c.Name, duration.FormatRetention(c.Live), duration.FormatRetention(c.Wanted))
}

// Sentence starts a message about the change.
func (c RetentionChange) Sentence() string {
	return fmt.Sprintf("The retention of %q goes from %s to %s",
		c.Name, duration.FormatRetention(c.Live), duration.FormatRetention(c.Wanted))
}

// RetentionChanges are those that an update makes, to its own object and to others. It asks the server once, because
// Pulumi plans from state that may be stale.
func (s *Step) RetentionChanges(ctx context.Context) ([]RetentionChange, error) {
	if s.answers.retentions == nil {
		s.answers.retentions = sync.OnceValues(func() ([]RetentionChange, error) { return s.ownRetentionChange(ctx) })
	}
	own, err := s.answers.retentions()
	return slices.Concat(s.Effects.Retentions, own), err
}

// Shortenings are the RetentionChanges that make the server keep less.
func (s *Step) Shortenings(ctx context.Context) ([]RetentionChange, error) {
	changes, err := s.RetentionChanges(ctx)
	keepsAll := func(change RetentionChange) bool { return !duration.Shortens(change.Live, change.Wanted) }
	return slices.DeleteFunc(changes, keepsAll), err
}

func (s *Step) ownRetentionChange(ctx context.Context) ([]RetentionChange, error) {
	if s.Action != Update {
		return nil, nil
	}
	wanted, err := s.Plan.Retention()
	if err != nil || wanted == s.Prior.Retention {
		return nil, err
	}
	live, err := s.Server.Live(ctx)
	if err != nil {
		return nil, fmt.Errorf("reading its present retention: %w", err)
	}
	change := RetentionChange{Store: s.Prior.Object, Name: s.Prior.Name, PartOf: s.Prior.PartOf}
	var errs [3]error
	change.Stored, errs[0] = s.resolve(ctx, s.Prior.Retention)
	change.Live, errs[1] = s.resolve(ctx, live.Retention)
	change.Wanted, errs[2] = s.resolve(ctx, wanted)
	if err := cmp.Or(errs[:]...); err != nil || change.Wanted == change.Stored {
		return nil, err
	}
	return []RetentionChange{change}, nil
}
