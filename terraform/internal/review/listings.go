package review

import (
	"context"
	"fmt"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/crud"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/lookup"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/rules"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/v2/v2kind"
)

// dependent is an object that may use others, with the names in its scripts.
type dependent struct {
	rules.Profile
	uses []rules.Use
}

func dependentOf(profile rules.Profile) *dependent {
	d := &dependent{Profile: profile}
	if profile.Uses != nil {
		d.uses = profile.Uses()
	}
	return d
}

// dependents are the objects of one kind, by each ID and name that they mention.
type dependents map[rules.Object][]*dependent

// visibleDependents returns an error, with those that it found, if some near the item may be missing.
func (it *item) visibleDependents(ctx context.Context, kind crud.Kind) (dependents, error) {
	index, err := crud.Share(it.server.Connection, "dependents "+kind.Name(), func() (dependents, error) {
		return listDependents(ctx, it.server, kind)
	})
	if err != nil {
		return index, err
	}
	orgID := it.Live.Text("org_id")
	if it.live.Kind == v2kind.Generation.Orgs.Kind {
		orgID = it.live.ID
	}
	return index, it.server.overlooks(kind, orgID)
}

func listDependents(ctx context.Context, s *server, kind crud.Kind) (dependents, error) {
	index := dependents{}
	gaps, err := kind.Reader(s.Connection, crud.Import).Each(ctx, nil, func(found lookup.Found) {
		// What adoption skips is the server's own, or part of another object. A login is neither.
		if found.Skip != "" && !kind.Is(crud.HasPermits) {
			return
		}
		d := dependentOf(kind.Profile(ctx, found.Fields))
		if d.Name == "" {
			d.Subject = fmt.Sprintf("`%s` %q (ID %q)", kind.TypeName(), found.Name, d.ID)
		}
		mentioned := map[rules.Object]bool{}
		for _, link := range d.Links {
			mentioned[link.Target] = true
		}
		for _, use := range d.uses {
			mentioned[rules.Object{Kind: use.Kind, ID: use.ID}] = true
			mentioned[rules.Object{Kind: use.Kind, ID: use.Name}] = true
		}
		for target := range mentioned {
			index[target] = append(index[target], d)
		}
	})
	return index, crud.Incomplete(gaps, err)
}
