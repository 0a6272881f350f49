package review

import (
	"slices"
	"time"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/crud"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/crud/promise"
)

// changes is the plan as a whole, which no single resource's forecast knows.
type changes struct {
	// holders are the resources by the object that they have now, and takers by each object or store that they delete.
	holders, takers map[place]*item
	// keyed are the resources by their key after the plan, which stands in for an ID.
	keyed map[place]*item
	// namers are the deleted resources by each object that they refer to.
	namers map[place][]*item
	// deleted and made are the resources that leave the program and those that get a new object, by kind.
	deleted, made map[string][]*item
	// coming are the addresses at which the plan makes an object that it can name already.
	coming map[promise.Object][]string
	// retentions are those that the plan sets, by store. One is nil if the plan does not show it.
	retentions map[place]*time.Duration
	// mayLengthen are the stores of a changed template, which shows only the retentions that it shortens.
	mayLengthen map[place]bool
}

func changesOf(items []*item) changes {
	c := changes{
		holders: map[place]*item{}, takers: map[place]*item{}, keyed: map[place]*item{},
		namers: map[place][]*item{}, deleted: map[string][]*item{}, made: map[string][]*item{},
		coming: map[promise.Object][]string{}, retentions: map[place]*time.Duration{}, mayLengthen: map[place]bool{},
	}
	for _, it := range items {
		name := it.kind.Facts().Name
		if it.Live != nil && !it.Spared {
			c.holders[it.at(it.live.Object)] = it
		}
		if len(it.planned.Key) > 0 {
			c.keyed[it.at(keyOf(it.planned))] = it
		}
		if it.Action == crud.Update {
			c.noteRetentions(it)
		}
		if it.Action == crud.Create || it.Action == crud.Replace {
			c.made[name] = append(c.made[name], it)
			c.expect(it)
		}
		if it.deletes() && it.Action == crud.Delete {
			c.deleted[name] = append(c.deleted[name], it)
			for _, reference := range it.live.References {
				c.namers[it.at(reference.Object)] = append(c.namers[it.at(reference.Object)], it)
			}
		}
		// The engines delete from the inside out, so a store goes with the innermost resource that takes it.
		for _, target := range it.takes() {
			if outer := c.takers[it.at(target)]; outer == nil || it.depth() > outer.depth() || it.live.Object == target {
				c.takers[it.at(target)] = it
			}
		}
	}
	return c
}

// expect can name a new object only where its key is its ID.
func (c changes) expect(it *item) {
	facts := it.kind.Facts()
	if facts.GivenID || len(it.planned.Key) == 0 {
		return
	}
	own := promise.Object{Kind: facts.Name, ID: crud.IDOf(it.planned.Key)}
	if facts.Retention != "" {
		c.retentions[it.at(own)] = it.NewRetention
	}
	for _, made := range append([]promise.Object{own}, it.planned.Brings...) {
		c.coming[made] = append(c.coming[made], it.server.address())
	}
}

func (c changes) noteRetentions(it *item) {
	for _, owned := range it.live.Owns {
		c.mayLengthen[it.at(owned)] = true
	}
	if slices.Contains(it.Undecided, "retention") {
		c.retentions[it.at(it.live.Object)] = nil
	}
	for _, change := range it.Shortened {
		c.retentions[it.at(change.Store)] = &change.Wanted
	}
}

func keyOf(profile crud.Profile) promise.Object {
	return promise.Object{Kind: profile.Kind, ID: crud.JoinID(profile.Key...)}
}

// takes lists the objects that go with the change, apart from those that lie within them by their own references.
func (it *item) takes() (targets []promise.Object) {
	if it.deletes() && !it.Incidental {
		targets = append([]promise.Object{it.live.Object}, it.live.Owns...)
	}
	for _, store := range it.Deleted {
		if !slices.Contains(targets[:min(len(targets), 1+len(it.live.Owns))], store.Object) {
			targets = append(targets, store.Object)
		}
	}
	return targets
}

func (it *item) depth() int { return len(containersOf(it.live)) }

func containersOf(profile crud.Profile) (containers []promise.Object) {
	for _, reference := range profile.References {
		if reference.Within {
			containers = append(containers, reference.Object)
		}
	}
	return containers
}
