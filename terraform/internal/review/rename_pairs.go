package review

import (
	"cmp"
	"slices"

	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/object"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/rules"
)

// pairing looks for the deleted resource whose place a new one takes.
type pairing struct {
	// candidates has the deleted resources by each of their features, so that a new one is compared with few.
	candidates map[feature][]*item
	// renamed has the objects of those that are paired.
	renamed map[place]bool
}

// feature is one plain value within an attribute of a kind on a server. With no attribute, all of the kind have it.
type feature struct{ address, kind, attribute, value string }

// pairRenames returns the old resource of each new one that has one.
func (r *review) pairRenames(items []*item) map[*item]*item {
	p := pairing{candidates: map[feature][]*item{}, renamed: map[place]bool{}}
	for _, it := range filter(items, func(it *item) bool { return it.Action == rules.Delete && it.deletes() }) {
		for _, f := range it.features(it.stored()) {
			p.candidates[f] = append(p.candidates[f], it)
		}
	}
	olds := map[*item]*item{}
	unpaired := filter(items, func(it *item) bool { return it.Action == rules.Create })
	// What names a renamed object pairs only once that one has, so each round reaches one level deeper.
	for paired := len(p.candidates) > 0; paired; {
		before := len(unpaired)
		unpaired = filter(unpaired, func(it *item) bool {
			old := p.match(it)
			if old != nil {
				olds[it], p.renamed[old.at(old.live.Object)] = old, true
			}
			return old == nil
		})
		paired = len(unpaired) < before
	}
	return olds
}

// stored is what a deleted resource is known by: the key that the server has, or all of its state.
func (it *item) stored() object.Fields {
	if len(it.kind.Key()) > 0 {
		return it.Live
	}
	return it.Prior
}

// given is the same for a new resource.
func (it *item) given() object.Fields {
	if len(it.kind.Key()) > 0 {
		return it.Plan
	}
	return it.proposal.Config
}

func (it *item) features(f object.Fields) []feature {
	all := feature{address: it.server.address(), kind: it.kind.Name()}
	features := []feature{all}
	for name, value := range f {
		if len(it.kind.Key()) > 0 && !slices.Contains(it.kind.Key(), name) {
			continue
		}
		_ = tftypes.Walk(value, func(_ *tftypes.AttributePath, part tftypes.Value) (bool, error) { // It never fails.
			if text := object.TextOf(part); text != "" {
				features = append(features, feature{all.address, all.kind, name, text})
			}
			return part.Type() != nil, nil
		})
	}
	return features
}

func (p pairing) match(it *item) *item {
	// Resources that differ only in what the plan does not show could be told apart by no search.
	const mostCompared = 100
	rarest := slices.MinFunc(it.features(it.given()), func(a, b feature) int {
		return cmp.Compare(len(p.candidates[a]), len(p.candidates[b]))
	})
	candidates := p.candidates[rarest]
	for len(candidates) > 0 && p.renamed[candidates[0].at(candidates[0].live.Object)] {
		candidates = candidates[1:]
		p.candidates[rarest] = candidates
	}
	for _, old := range candidates[:min(len(candidates), mostCompared)] {
		if !p.renamed[old.at(old.live.Object)] && old.Resource != it.Resource && p.alike(old, it) {
			return old
		}
	}
	return nil
}

// alike tells whether a new resource is given the old one's key or, for a kind without one, all that the old one has.
// An unknown reference counts only if the object that it was to is renamed too.
func (p pairing) alike(old, it *item) bool {
	isRenamed := func(link rules.Link) bool { return p.renamed[old.at(link.Target)] }
	for _, name := range it.kind.Key() {
		same := it.Plan[name].Equal(old.Live[name])
		follows := !it.Plan[name].IsKnown() && slices.ContainsFunc(old.live.Links, func(link rules.Link) bool {
			return link.Attribute == name && isRenamed(link)
		})
		if !same && !follows {
			return false
		}
	}
	if len(it.kind.Key()) > 0 {
		return true
	}
	dropped := func(link rules.Link) bool {
		kept := slices.ContainsFunc(it.planned.Links, func(other rules.Link) bool {
			return other.Target == link.Target
		})
		return !link.Within && !link.Optional && !kept && !isRenamed(link)
	}
	return covers(old.Prior, it.proposal.Config) && !slices.ContainsFunc(old.live.Links, dropped)
}

// covers tells whether stored values hold all that a program is known to give.
func covers(stored, config object.Fields) bool {
	same := true
	for name, given := range config {
		_ = tftypes.Walk(given, func(at *tftypes.AttributePath, value tftypes.Value) (bool, error) { // It never fails.
			if !value.IsKnown() || value.IsNull() {
				return false, nil
			}
			if kind := value.Type(); kind.Is(tftypes.String) || kind.Is(tftypes.Number) || kind.Is(tftypes.Bool) {
				held, _, _ := tftypes.WalkAttributePath(stored[name], at)
				counterpart, found := held.(tftypes.Value)
				same = same && found && value.Equal(counterpart)
			}
			return same, nil
		})
	}
	return same
}
