package inventory

import (
	"cmp"
	"context"
	"regexp"
	"slices"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/blueprint"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/crud"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/lookup"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/rules"
)

// linker turns what objects say of each other into links between a program's resources.
type linker struct {
	connection *crud.Connection
	ownUser    blueprint.Target
	program    []*blueprint.Resource
	// ids has the link to the ID of each object that the program makes or finds, and a zero one for those that it cannot.
	ids map[blueprint.Target]blueprint.Link
	// named has all objects by kind and name, and spelled the links that a text may spell out.
	named   map[[2]string][]*blueprint.Resource
	spelled map[string][]blueprint.Link
	// needs has each resource's direct dependencies so far.
	needs map[blueprint.Target][]blueprint.Target
}

func link(ctx context.Context, s surveyed) []*blueprint.Resource {
	declared := s.declared
	l := linker{
		connection: s.connection, ownUser: blueprint.Target{Kind: "user", ID: s.ownUserID},
		ids: map[blueprint.Target]blueprint.Link{}, needs: map[blueprint.Target][]blueprint.Target{},
		named: map[[2]string][]*blueprint.Resource{}, spelled: map[string][]blueprint.Link{},
	}
	slices.SortFunc(declared, func(a, b *lookup.Declaration) int { return compare(a.Target, b.Target) })
	for _, d := range declared {
		l.index(d.Resource)
	}
	declared = slices.DeleteFunc(declared, func(d *lookup.Declaration) bool { return d.Skip != "" })
	for _, d := range declared {
		l.linkInputs(ctx, d.Resource)
	}
	// Only these links can close a circle, as between a Telegraf configuration and the token that may read it.
	for _, d := range declared {
		l.linkMentions(d)
	}
	return l.program
}

func compare(a, b blueprint.Target) int {
	return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.ID, b.ID))
}

func (l *linker) index(r *blueprint.Resource) {
	name := [2]string{r.Kind, r.Name}
	l.named[name] = append(l.named[name], r)
	if r.Skip != "" {
		return
	}
	l.program = append(l.program, r)
	l.ids[r.Target] = blueprint.IDOf(r.Kind, r.ID)
	if l.connection.Kind(r.Kind).Is(crud.HasServerID) {
		l.spelled[r.ID] = append(l.spelled[r.ID], l.ids[r.Target])
	}
	if r.Token != "" {
		l.spelled[r.Token] = []blueprint.Link{{Target: r.Target, Attribute: "token", Text: r.Token}}
	}
	for target, id := range r.Owned {
		if _, known := l.ids[target]; !known {
			l.ids[target], l.spelled[target.ID] = id, append(l.spelled[target.ID], id)
		}
	}
}

func (l *linker) linkInputs(ctx context.Context, r *blueprint.Resource) {
	blueprint.Edit(r.Inputs, func(value blueprint.Value) blueprint.Value {
		wanted, isLink := value.(blueprint.Link)
		if !isLink {
			return value
		}
		id, known := l.ids[wanted.Target]
		switch {
		case !known && wanted.Attribute != "id":
			return wanted.Text // A name is the same on any server.
		case !known:
			id = l.lookUp(ctx, wanted.Target)
		}
		if id.Kind == "" {
			r.Note("keeps the ID of an `influxdb_%s` that is deleted or not in the code; that ID will not work on "+
				"another server", wanted.Kind)
			return wanted.Text
		}
		l.needs[r.Target] = append(l.needs[r.Target], id.Target)
		if id.Target != wanted.Target {
			return id
		}
		return wanted
	})
}

// lookUp adds a lookup by name, for an object that the program leaves out, such as a system bucket.
func (l *linker) lookUp(ctx context.Context, target blueprint.Target) blueprint.Link {
	l.ids[target] = blueprint.Link{}
	if !slices.Contains([]string{"organization", "bucket", "user", "label"}, target.Kind) {
		return l.ids[target]
	}
	kind := l.connection.Kind(target.Kind)
	found, err := kind.Reader(l.connection, crud.Probe).Fetch(ctx, target.ID)
	if err != nil {
		return l.ids[target]
	}
	r := &blueprint.Resource{
		Target: target,
		Name:   "existing " + found.Text("name"),
		Lookup: target.Kind,
		Inputs: blueprint.Fields{"name": found.Text("name")},
	}
	if target.Kind == "user" {
		r.Lookup = "user_id"
	}
	if target == l.ownUser { // On another server it may have another name.
		r.Name, r.Inputs = "own", blueprint.Fields{}
	}
	if slices.Contains(kind.Key(), "org_id") {
		r.Inputs["org_id"] = blueprint.IDOf("organization", found.Text("org_id"))
	}
	l.linkInputs(ctx, r)
	l.program, l.ids[target] = append(l.program, r), blueprint.IDOf(target.Kind, target.ID)
	return l.ids[target]
}

// longWord matches an ID or a token.
var longWord = regexp.MustCompile(`[\w-]{16,}=*`)

// linkMentions links the IDs and tokens within files, and orders the resource after whatever else it names.
func (l *linker) linkMentions(d *lookup.Declaration) {
	mentioned := slices.Concat(d.After, l.used(d.Uses))
	blueprint.Edit(d.Inputs, func(value blueprint.Value) blueprint.Value {
		file, isFile := value.(blueprint.File)
		if !isFile {
			return value
		}
		for _, word := range slices.Compact(slices.Sorted(slices.Values(longWord.FindAllString(file.Text, -1)))) {
			links := l.spelled[word]
			if len(links) == 0 {
				continue
			}
			// Objects of two kinds can have one ID.
			link := links[max(0, slices.IndexFunc(links, func(link blueprint.Link) bool {
				return slices.Contains(mentioned, link.Target)
			}))]
			// A token would make any other input a secret, which Terraform plans as a change. It becomes a setting.
			if (link.Attribute != "token" || file.Secret) && l.depend(d.Target, link.Target) {
				file.Links = append(file.Links, link)
			}
		}
		return file
	})
	d.After = nil
	slices.SortFunc(mentioned, compare)
	for _, target := range mentioned {
		maker := l.ids[target].Target
		if maker.Kind != "" && !l.reaches(d.Target, maker) && l.depend(d.Target, maker) {
			d.After = append(d.After, maker)
		}
	}
}

func (l *linker) used(uses []rules.Use) (targets []blueprint.Target) {
	for _, use := range uses {
		if use.ID != "" {
			targets = append(targets, blueprint.Target{Kind: use.Kind, ID: use.ID})
		}
		for _, r := range l.named[[2]string{use.Kind, use.Name}] {
			if use.In == "" || use.In == r.Parent || use.In == r.Inputs.Text("org_id") {
				targets = append(targets, r.Target)
			}
		}
	}
	return targets
}

// depend adds a dependency, unless that would close a circle.
func (l *linker) depend(from, on blueprint.Target) bool {
	if l.reaches(on, from) {
		return false
	}
	l.needs[from] = append(l.needs[from], on)
	return true
}

func (l *linker) reaches(from, to blueprint.Target) bool {
	seen, next := map[blueprint.Target]bool{from: true}, []blueprint.Target{from}
	for ; len(next) > 0; next = next[1:] {
		for _, needed := range l.needs[next[0]] {
			if !seen[needed] {
				seen[needed], next = true, append(next, needed)
			}
		}
	}
	return seen[to]
}
