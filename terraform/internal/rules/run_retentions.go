package rules

import (
	"slices"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/duration"
)

// plannedRetentions is what a run does with the retentions of stores, and what waits for their points.
type plannedRetentions struct {
	// set has the retentions that steps give to stores whose IDs are known.
	set map[Object]plannedRetention
	// shortestNew has, for each kind, the shortest retention of the new stores whose IDs are not.
	shortestNew map[string]plannedRetention
	// mayLengthen are the stores of a changed container, which records only the retentions that it shortens.
	mayLengthen map[Object]bool
	shortened   map[Object]RetentionChange
	needed      map[Object][]PointsNeed
}

// plannedRetention holds the results of Plan.Retention.
type plannedRetention struct {
	Retention
	unseen error
}

func (p *plannedRetentions) init() {
	if p.set == nil {
		*p = plannedRetentions{
			set:         map[Object]plannedRetention{},
			shortestNew: map[string]plannedRetention{},
			mayLengthen: map[Object]bool{},
			shortened:   map[Object]RetentionChange{},
			needed:      map[Object][]PointsNeed{},
		}
	}
}

func (p *plannedRetentions) enter(step *Step) {
	p.init()
	retention, unseen := step.Plan.Retention()
	planned, store := plannedRetention{retention, unseen}, step.Plan.profile.Object
	switch {
	case step.Action == Update && unseen == nil && retention == step.Prior.Retention:
	case store.ID != "":
		p.set[store] = planned
	default:
		shortest := p.shortestNew[store.Kind]
		if shortest.unseen == nil && (unseen != nil || duration.Shortens(shortest.Duration, retention.Duration)) {
			p.shortestNew[store.Kind] = planned
		}
	}
	for _, owned := range step.Prior.DeletesWith {
		p.mayLengthen[owned] = true
	}
	for _, change := range step.Effects.Retentions {
		p.set[change.Store] = plannedRetention{Retention: Retention{Duration: change.Wanted}}
	}
	for _, need := range step.Effects.NeedsPoints {
		p.needed[need.Store] = append(p.needed[need.Store], need)
	}
}

// retentionOf tells whether a step gives a store its retention, and which.
func (r *Run) retentionOf(store Object) (planned plannedRetention, isSet bool) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	planned, isSet = r.retentions.set[store]
	return planned, isSet
}

// shortestNewRetention is forever if the run makes no store of the kind.
func (r *Run) shortestNewRetention(kind string) plannedRetention {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	return r.retentions.shortestNew[kind]
}

func (r *Run) mayLengthen(store Object) bool {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	return r.retentions.mayLengthen[store]
}

// shorten enters a shortening, which takes a request to find, and returns what waits for the store's points.
func (r *Run) shorten(change RetentionChange) []PointsNeed {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.retentions.init()
	r.retentions.shortened[change.Store] = change
	return slices.Clone(r.retentions.needed[change.Consumed()])
}

// shorteningsOf are those of a store and of its parts.
func (r *Run) shorteningsOf(store Object) (changes []RetentionChange) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	for _, change := range r.retentions.shortened {
		if change.Consumed() == store {
			changes = append(changes, change)
		}
	}
	return changes
}
