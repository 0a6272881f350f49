package pulumicli

import (
	"cmp"
	"maps"
)

// Seen is what a provider has been asked about a resource in this run.
type Seen struct {
	// Declared tells that the program has it. Unforced tells that it gives no forceDestroy there.
	Declared, Unforced bool
	// Anew tells that it is to get a new object, and Created that the engine has asked for that.
	Anew, Created bool
	// NewID is that of the new object, or of one that it imports or reads.
	NewID string
	// Cascades tells that it was planned before the program gave it, as something that it depends on is being replaced.
	Cascades bool
}

// IsEarly tells whether the resource's deletion makes way for a replacement, while the program is still running.
// Other deletions come last.
func (seen Seen) IsEarly() bool { return (seen.Cascades || seen.Anew) && !seen.Created }

// with adds what another provider has been asked, as when the resource passes from one to the other.
func (seen Seen) with(other Seen) Seen {
	return Seen{
		Declared: seen.Declared || other.Declared,
		Unforced: seen.Unforced || other.Unforced,
		Anew:     seen.Anew || other.Anew,
		Created:  seen.Created || other.Created,
		NewID:    cmp.Or(seen.NewID, other.NewID),
		Cascades: seen.Cascades || other.Cascades,
	}
}

// Object is a type token with an ID.
type Object struct{ Type, ID string }

// Event is what one call of the engine adds to a Progress.
type Event struct {
	URN  string
	Seen Seen
	// Kept, Gone and MakesContainer are as in Progress.
	Kept, Gone     Object `json:",omitzero"`
	MakesContainer bool   `json:",omitempty"`
}

// Progress is how far a run has come with one provider. The zero value is its start.
type Progress struct {
	ByURN map[string]Seen
	// Kept has the objects that declared resources hold, whichever URN the state has them under.
	Kept map[Object]bool
	// Gone has those that the run has deleted.
	Gone map[Object]bool
	// MakesContainer tells that an early deletion may come to one that the guard refuses.
	MakesContainer bool
	// Others are those of the other providers that have told theirs, by the providers' IDs.
	Others map[string]Progress
}

// Enter adds an event.
func (p *Progress) Enter(event Event) {
	if p.ByURN == nil {
		p.ByURN, p.Kept, p.Gone = map[string]Seen{}, map[Object]bool{}, map[Object]bool{}
	}
	p.ByURN[event.URN] = event.Seen
	p.MakesContainer = p.MakesContainer || event.MakesContainer
	if event.Kept != (Object{}) {
		p.Kept[event.Kept] = true
	}
	if event.Gone != (Object{}) {
		p.Gone[event.Gone] = true
	}
}

// Clone is a copy that later events leave as it is.
func (p Progress) Clone() Progress {
	p.ByURN, p.Kept, p.Gone = maps.Clone(p.ByURN), maps.Clone(p.Kept), maps.Clone(p.Gone)
	return p
}

// With adds the progress of other providers. Their objects stay apart, since a name may be an ID on several servers.
func (p Progress) With(others map[string]Progress) Progress {
	if len(others) == 0 {
		return p
	}
	all := map[string]Seen{}
	maps.Copy(all, p.ByURN)
	for _, other := range others {
		for urn, seen := range other.ByURN {
			all[urn] = all[urn].with(seen)
		}
		p.MakesContainer = p.MakesContainer || other.MakesContainer
	}
	p.ByURN, p.Others = all, others
	return p
}

// IsReplacing tells whether the engine has decided on a replacement, and is yet to ask for its new object.
func (p Progress) IsReplacing() bool {
	for _, seen := range p.ByURN {
		if seen.Anew && !seen.Created {
			return true
		}
	}
	return false
}

// of is the progress of an entry's provider, for the provider that deletes another entry.
func (p Progress) of(e, deleted Entry) (progress Progress, told bool) {
	if e.Provider == deleted.Provider {
		return p, true
	}
	progress, told = p.Others[e.providerID()]
	return progress, told
}
