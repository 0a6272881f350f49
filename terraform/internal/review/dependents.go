package review

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/crud"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/rules"
)

// DependentsBreak: something that stays uses an object that the plan deletes, replaces, renames or deactivates.
const DependentsBreak rules.Code = "dependents-break"

// loss is an object that others can no longer reach in some way.
type loss struct {
	rules.Object
	// name is empty if it goes on naming something. in holds the IDs and the names of what contains the object.
	name string
	in   []string
	// contents tells that what lies within it stops working, and so do its logins. id tells that references to it do.
	contents, id bool
}

// hits tells whether the loss breaks a dependent, and whether only by a name in its text.
func (l loss) hits(d *dependent) (hit, inText bool) {
	byLink := func(link rules.Link) bool {
		return link.Target == l.Object && !link.Optional && (l.id || l.contents && link.Within)
	}
	byUse := func(use rules.Use) bool {
		byName := l.name != "" && use.Name == l.name && (use.In == "" || slices.Contains(l.in, use.In))
		byID := use.ID == l.ID && (l.id || l.contents && d.Permits != nil)
		return use.Kind == l.Kind && (byID || byName)
	}
	if slices.ContainsFunc(d.Links, byLink) {
		return true, false
	}
	return slices.ContainsFunc(d.uses, byUse), true
}

func (r *review) lossesOf(ctx context.Context, it *item) (losses []loss) {
	if it.deactivates() {
		return []loss{{Object: it.live.Object, contents: true}}
	}
	taken, renamed := it.takes(), it.Step.Effects.Renames
	if it.renames() {
		renamed = append(renamed, it.live.Object)
	}
	serverGivesID := it.kind.Is(crud.HasServerID)
	for i, target := range slices.Concat(taken, renamed) {
		goes := i < len(taken)
		if goes && r.takers[it.at(target)] != it {
			continue
		}
		// Without IDs from the server, only what lies within the same container names a store in its text.
		var profile rules.Profile
		if target == it.live.Object {
			profile = it.live
		} else if serverGivesID {
			found, _ := it.server.Fetch(ctx, target) // Without its name, its ID still finds dependents.
			profile = r.kinds[target.Kind].Profile(ctx, found)
		}
		returns := len(profile.Key) > 0 && r.keyed[it.at(keyOf(profile))] != nil
		l := loss{Object: target, contents: goes, id: goes && (serverGivesID || !returns)}
		// No script names a user.
		if !returns && !it.kind.Is(crud.HasPermits) {
			l.name = profile.KeyName()
		}
		for _, container := range profile.Parents() {
			l.in = append(l.in, container.ID, it.nameOf(ctx, container))
		}
		losses = append(losses, l)
	}
	return losses
}

// lostRights are those that the object confers now, and that no new resource will. One that exists and confers a right
// too is of no help, since the server holds a membership only once.
func (r *review) lostRights(ctx context.Context, it *item) (losses []loss, err error) {
	if it.Action != rules.Update && (!it.deletes() || it.Incidental) {
		return nil, nil
	}
	before, err := it.kind.Confers(ctx, it.server.Connection, it.Live)
	if len(before) == 0 {
		return nil, err
	}
	after, err := it.kind.Confers(ctx, it.server.Connection, it.Plan)
	for _, right := range before {
		if !slices.Contains(after, right) && !r.conferred[it.at(right)] {
			losses = append(losses, loss{Object: right, id: true})
		}
	}
	_, unseenLink := it.Step.Plan.Links(it.server.run)
	_, unseenInput := it.Step.Plan.Partial()
	doubt := cmp.Or(err, unseenLink, unseenInput)
	if len(losses) > 0 && doubt != nil {
		return nil, doubt
	}
	return losses, nil
}

// checkDependents finds what stays and uses what the change takes away, whoever made it.
func (r *review) checkDependents(ctx context.Context, it *item) {
	losses := r.lossesOf(ctx, it)
	rights, err := r.lostRights(ctx, it)
	if err != nil {
		it.doubt("whether its user keeps the rights that others use", err)
	}
	if it.deletes() {
		r.reportBroken(ctx, it, it.fate(), append(losses, rights...))
		return
	}
	r.reportBroken(ctx, it, it.fate(), losses)
	for _, right := range rights {
		r.reportBroken(ctx, it, "will lose its "+right.Kind, []loss{right})
	}
}

// reportBroken names what the losses break. The fate continues a sentence about the item's object.
func (r *review) reportBroken(ctx context.Context, it *item, fate string, losses []loss) {
	if len(losses) == 0 {
		return
	}
	var broken, credentials, unseen []string
	var doubt error
	for _, kind := range it.server.Kinds {
		relevant := slices.DeleteFunc(slices.Clone(losses), func(l loss) bool { return !r.mayUse(kind, l) })
		if len(relevant) == 0 || kind.Major() != it.kind.Major() || it.server.serves(kind) != nil {
			continue
		}
		index, err := it.visibleDependents(ctx, kind)
		if err != nil {
			unseen, doubt = append(unseen, "`"+kind.TypeName()+"`"), err
		}
		for _, d := range r.brokenBy(it, relevant, index) {
			if d.Permits == nil {
				broken = append(broken, d.Subject)
				continue
			}
			rights := rules.DescribeRights(ctx, it.Step, d.Profile, d.Permits())
			credentials = append(credentials, d.Subject+", which can "+rights)
		}
	}
	if len(credentials) > 0 {
		it.find(BreaksCredential, rules.CredentialEnds, "%s %s, and these lose their access: %s.",
			it.live.Subject, fate, strings.Join(credentials, "; "))
	}
	if len(broken) > 0 {
		it.find(BreaksDependents, DependentsBreak, "%s %s, and these use it: %s.",
			it.live.Subject, fate, strings.Join(broken, ", "))
	}
	if len(unseen) > 0 {
		it.doubt("whether any "+strings.Join(unseen, ", ")+" uses it", rules.Inconclusive(doubt))
	}
}

func (it *item) fate() string {
	switch {
	case it.Action == rules.Delete:
		return "will be deleted"
	case it.Action == rules.Replace:
		return "will be replaced"
	case it.deactivates():
		return "will be deactivated"
	case len(it.deleted) > 0:
		return "will delete some of what it contains"
	case len(it.Step.Effects.Renames) > 0:
		return "will rename some of what it contains"
	}
	return fmt.Sprintf("will be renamed to %q", it.planned.KeyName())
}

// mayUse spares the listings that cannot find anything. A credential matters only for the points that it reaches.
func (r *review) mayUse(kind crud.Kind, l loss) bool {
	lost, isCredential := r.kinds[l.Kind], kind.Is(crud.HasPermits)
	if !kind.Is(crud.Dependent) && !isCredential {
		return false
	}
	holdsPoints := lost != nil && lost.Is(crud.HoldsPoints)
	byRef := func(ref rules.Ref) bool {
		return ref.Kind == l.Kind && !ref.Optional && (l.contents && ref.Within || l.id && (holdsPoints || !isCredential))
	}
	return l.id && holdsPoints && kind.Is(crud.HasNestedLinks) ||
		(l.id || l.name != "" || l.contents && isCredential) && slices.Contains(kind.UsedKinds(), l.Kind) ||
		slices.ContainsFunc(kind.Refs(), byRef)
}

func (r *review) brokenBy(it *item, losses []loss, index dependents) (broken []*dependent) {
	met := map[*dependent]bool{}
	for _, l := range losses {
		candidates := index[l.Object]
		if l.name != "" {
			candidates = slices.Concat(candidates, index[rules.Object{Kind: l.Kind, ID: l.name}])
		}
		for _, d := range candidates {
			if !met[d] && r.breaks(it, l, d) {
				met[d] = true
				broken = append(broken, d)
			}
		}
	}
	return broken
}

// breaks judges a dependent that the plan changes too by what it will be.
func (r *review) breaks(it *item, l loss, d *dependent) bool {
	hit, inText := l.hits(d)
	holder := r.holders[it.at(d.Object)]
	switch {
	case !hit || slices.Contains(it.live.DeletesWith, d.Object):
		return false
	case holder == nil:
		return r.takers[it.at(d.Object)] == nil
	case holder.Action == rules.Delete:
		return false
	}
	planned, unseen := holder.Step.Plan.Partial()
	// An update keeps what no input shows, but a replacement is made by the provider's own user.
	var unshown []rules.Use
	if holder.Action == rules.Update {
		unshown = d.unshown
	}
	// What is made again within an object of the same name misses nothing.
	l.contents = l.contents && (l.id || holder.Action != rules.Replace)
	hit, _ = l.hits(dependentOf(planned, unshown))
	if !hit && inText && unseen != nil {
		it.doubt(fmt.Sprintf("whether %s goes on using it", d.Subject), unseen)
	}
	return hit
}
