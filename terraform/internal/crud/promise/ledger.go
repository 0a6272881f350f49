package promise

import (
	"fmt"
	"slices"
	"sync"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/dialect"
)

// Claim is what a resource means to do with an object in this run.
type Claim int

const (
	// Keeps is for the resource's own object.
	Keeps Claim = iota
	// Needs is for an object whose deletion would take the resource's own along.
	Needs
	Replaces
	Removes
)

// clashes tells whether a deletion would take what another resource keeps. What lies within a replaced object may
// be made again by the next run, as the engines cannot always replace it in this one.
func (deletion Claim) clashes(other Claim) bool {
	return deletion == Removes && other <= Needs || deletion == Replaces && other == Keeps
}

// Holder is one resource of the program or the state. Two that hold the same object still differ in their Mark.
type Holder struct {
	Mark string
	// Subject names its object in a message.
	Subject string
}

// Ledger is what one run has learnt of its resources so far. Engines show a provider one resource at a time, so only
// this can tell that two of them hold one object. The zero value is ready, and safe for concurrent use.
type Ledger struct {
	mutex  sync.Mutex
	claims map[Object]map[string]claimed
	byMark map[string][]Object
	notes  map[any][]any
	// forfeited are the stores that go with consent, and coming the objects that are planned but not yet made.
	forfeited, coming sync.Map
	// Deleted holds, by key, the objects that may have to be put back.
	Deleted sync.Map
	// Roles holds the first holder that asked for each role which only one object can have.
	Roles sync.Map
}

type claimed struct {
	Claim
	subject string
}

// Clash is a deletion that would take an object which another resource holds.
type Clash struct {
	// Kept names the object that would be lost. Within tells that it is not the deleted one itself.
	Kept   string
	Within bool
}

// Record replaces a holder's claims, and returns a clash with another's if there is one.
func (l *Ledger) Record(holder Holder, own Object, claims map[Object]Claim) (clash *Clash) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.release(holder.Mark)
	if l.claims == nil {
		l.claims, l.byMark = map[Object]map[string]claimed{}, map[string][]Object{}
	}
	for target, claim := range claims {
		for _, other := range l.claims[target] {
			// An object that is held twice is the plainer finding, so it stands.
			switch {
			case clash != nil && !clash.Within:
			case claim.clashes(other.Claim):
				clash = &Clash{other.subject, target != own || other.Claim == Needs}
			case other.clashes(claim):
				clash = &Clash{holder.Subject, claim == Needs || other.subject != holder.Subject}
			}
		}
		if l.claims[target] == nil {
			l.claims[target] = map[string]claimed{}
		}
		l.claims[target][holder.Mark] = claimed{claim, holder.Subject}
		l.byMark[holder.Mark] = append(l.byMark[holder.Mark], target)
	}
	return clash
}

// Release forgets a holder that has left the state.
func (l *Ledger) Release(holder Holder) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.release(holder.Mark)
}

func (l *Ledger) release(mark string) {
	for _, target := range l.byMark[mark] {
		delete(l.claims[target], mark)
	}
	delete(l.byMark, mark)
}

// Planned tells whether some resource has made one of the claims on the object.
func (l *Ledger) Planned(target Object, claims ...Claim) bool {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	for _, other := range l.claims[target] {
		if slices.Contains(claims, other.Claim) {
			return true
		}
	}
	return false
}

// Forfeit notes that a store is planned to go with consent, so that its points do not stop the deletion of its parent.
func (l *Ledger) Forfeit(store Object) { l.forfeited.Store(store, true) }

// Forfeited is false for a nil Ledger.
func (l *Ledger) Forfeited(store Object) bool {
	if l == nil {
		return false
	}
	_, found := l.forfeited.Load(store)
	return found
}

// Expect notes whether an object is planned but not yet made.
func (l *Ledger) Expect(target Object, coming bool) { l.coming.Store(target, coming) }

// Coming tells whether the server cannot be asked about the object yet.
func (l *Ledger) Coming(target Object) bool {
	coming, _ := l.coming.Load(target)
	return coming == true
}

// Note files a value under a topic.
func (l *Ledger) Note(topic, value any) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if l.notes == nil {
		l.notes = map[any][]any{}
	}
	l.notes[topic] = append(l.notes[topic], value)
}

// Notes returns what is filed under a topic, which the caller must not change.
func (l *Ledger) Notes(topic any) []any {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	return l.notes[topic]
}

// Refusal words the clash.
func (c *Clash) Refusal(engine dialect.Engine) error {
	remedies := dialect.RemediesOf(engine)
	if c.Within {
		return fmt.Errorf("this run would delete %s along with what contains it, although a resource that stays holds it. "+
			"Remove that resource too, or take the container out of state without deleting it: %s", c.Kept, remedies.Forget)
	}
	return fmt.Errorf("two resources hold %s, and this run would delete it for one of them while the other keeps it. "+
		"Take the old one out of state: %s. When you rename a resource, rather than import it again, %s", c.Kept, remedies.Forget, remedies.Rename)
}
