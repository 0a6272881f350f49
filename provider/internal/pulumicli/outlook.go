package pulumicli

import (
	"slices"

	"github.com/seriesops/pulumi-influxdb/provider/internal/pulumistate"
	"github.com/seriesops/pulumi-influxdb/terraform/shim"
)

// Find returns the entry of an object that the engine has a provider delete. After an alias, the state may have it
// under another URN. One whose resource has become a `get` leaves the state before it is deleted, and gets a stand-in.
func (s *Stack) Find(providerID, urn string, deleted Object) (found Entry, exists bool) {
	for _, e := range s.Entries {
		if e.object() == deleted && found.URN != urn {
			found, exists = e, true
		}
	}
	provider := slices.IndexFunc(s.Entries, func(e Entry) bool { return e.ID != "" && e.ID == providerID })
	if exists || provider < 0 {
		return found, exists
	}
	return Entry{URN: urn, Type: deleted.Type, ID: deleted.ID, Provider: s.Entries[provider].URN + "::" + providerID}, true
}

// MayFollowReplacement tells whether a deletion may be early for a reason that no provider is told.
func (s *Stack) MayFollowReplacement(deleted Entry) bool {
	return len(deleted.ReplaceWith) > 0 && !s.Destroys
}

// EarlyOutlook has the replacements that an early deletion makes way for.
func (s *Stack) EarlyOutlook(deleted Entry, p Progress) *shim.Outlook {
	needed := s.withDependencies(func(e Entry) bool { return e.URN == deleted.URN })
	isReplaced := func(urn string) bool {
		seen := p.ByURN[urn]
		return urn == deleted.URN || needed[urn] && seen.Anew && !seen.Created
	}
	follows, inScope := s.withDependents(isReplaced), s.scope()
	return s.outlook(deleted, p, func(e Entry) (shim.Fate, bool) {
		seen := p.ByURN[e.URN]
		switch {
		case isReplaced(e.URN):
			return shim.Replaced, !e.Delete && !e.RetainOnDelete
		case e.Provider != deleted.Provider:
			return shim.Elsewhere, true
		case seen.Declared || seen.Cascades || e.Delete || p.Kept[e.object()]:
			return 0, false
		case follows[e.URN] && inScope(e.URN):
			return shim.Follows, true
		}
		return shim.Awaited, true
	})
}

// FinalOutlook has all that a run deletes once its program has ended.
func (s *Stack) FinalOutlook(deleted Entry, p Progress) *shim.Outlook {
	inScope := s.scope()
	goes := func(e Entry) bool {
		seen := p.ByURN[e.URN]
		superseded := seen.NewID != "" && seen.NewID != e.ID
		own, _ := p.of(e, deleted)
		undeclared := !seen.Declared && !own.Kept[e.object()]
		return inScope(e.URN) && (e.Delete || superseded || undeclared)
	}
	// Without word from another provider, only a destroy shows that its resources go.
	known := func(e Entry) bool {
		_, told := p.of(e, deleted)
		return told || s.Destroys
	}
	holders := s.holders()
	shared := s.sharedWith(deleted.Provider)
	// Another provider lets go of an object without deleting it, if one of its resources still has it.
	mayLetGo := func(e Entry) bool {
		stays := func(holder Entry) bool { return holder.External || !goes(holder) }
		return e.Provider != deleted.Provider && goes(e) && slices.ContainsFunc(holders[e.object()], stays)
	}
	going := map[string]bool{}
	protected := ""
	for _, e := range s.Entries {
		if !known(e) || !goes(e) {
			continue
		}
		going[e.URN] = true
		if e.Protect && !e.Delete && !s.IgnoreProtect && !p.ByURN[e.URN].Declared {
			protected = e.URN
		}
	}
	outlook := s.outlook(deleted, p, func(e Entry) (shim.Fate, bool) {
		switch {
		case !inScope(e.URN):
			return shim.Stays, true
		case !known(e) || mayLetGo(e):
			return shim.Elsewhere, true
		case shared[e.URN] && !goes(e):
			return shim.Stays, true
		// Points that are retained must not go with their container either.
		case goes(e) && e.RetainOnDelete && !p.ByURN[e.URN].Declared && pulumistate.Kind(e.Type).Is(shim.HoldsPoints):
			return shim.Stays, true
		case !goes(e) || e.RetainOnDelete:
			return 0, false
		// What it is deleted with may be any provider's.
		case e.DeletedWith != "" && (going[e.DeletedWith] || !p.ByURN[e.DeletedWith].Declared && inScope(e.DeletedWith)):
			return shim.DeletedWith, true
		case p.ByURN[e.URN].Declared:
			return shim.Replaced, true
		}
		return shim.Deleted, true
	})
	outlook.Protected = protected
	// A resource that keeps one of this provider's objects counts as its own.
	for i, resource := range outlook.Resources {
		if resource.Fate == shim.Stays && shared[resource.Name] {
			outlook.Resources[i].Provider = ""
		}
	}
	return outlook
}

// holders has the entries of each object.
func (s *Stack) holders() map[Object][]Entry {
	holders := map[Object][]Entry{}
	for _, e := range s.Entries {
		holders[e.object()] = append(holders[e.object()], e)
	}
	return holders
}

// sharedWith has the URNs of other providers' resources that hold an object of the provider. Only an ID that the server
// has given proves that.
func (s *Stack) sharedWith(provider string) map[string]bool {
	own := map[Object]bool{}
	for _, e := range s.Entries {
		if e.isOurs() && e.Provider == provider && pulumistate.Kind(e.Type).Is(shim.HasServerID) {
			own[e.object()] = true
		}
	}
	shared := map[string]bool{}
	for _, e := range s.Entries {
		if e.Provider != provider && own[e.object()] {
			shared[e.URN] = true
		}
	}
	return shared
}

// outlook leaves out each entry that has no fate, such as one whose own step the provider has seen.
func (s *Stack) outlook(deleted Entry, p Progress, fateOf func(Entry) (shim.Fate, bool)) *shim.Outlook {
	outlook := &shim.Outlook{}
	for _, e := range s.Entries {
		own, _ := p.of(e, deleted)
		if !e.isOurs() || own.Gone[e.object()] {
			continue
		}
		fate, matters := fateOf(e)
		if !matters {
			continue
		}
		resource := e.resource()
		resource.Fate, resource.ConsentWithdrawn = fate, p.ByURN[e.URN].Unforced
		if e.Provider != deleted.Provider {
			resource.Provider = e.Provider
		}
		outlook.Resources = append(outlook.Resources, resource)
	}
	return outlook
}
