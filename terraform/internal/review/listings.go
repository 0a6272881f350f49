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
	// unshown are those of its uses that only the listing tells, such as the user whom it runs as.
	unshown []rules.Use
}

func dependentOf(profile rules.Profile, unshown []rules.Use) *dependent {
	d := &dependent{Profile: profile, uses: unshown, unshown: unshown}
	if profile.Uses != nil {
		d.uses = append(profile.Uses(), unshown...)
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
	return index, it.server.overlooks(kind, it.orgAtStake())
}

// orgAtStake is empty if the change reaches into any organization, as the end of a user does.
func (it *item) orgAtStake() string {
	orgs := v2kind.Generation.Orgs
	onlyJoins := it.kind.Attrs()[orgs.Attribute].Ref.Optional
	switch {
	case it.live.Kind == orgs.Kind:
		return it.live.ID
	case onlyJoins && (it.deletes() || it.deactivates()):
		return ""
	}
	return it.Live.Text(orgs.Attribute)
}

func listDependents(ctx context.Context, s *server, kind crud.Kind) (dependents, error) {
	index := dependents{}
	gaps, err := kind.Reader(s.Connection, crud.Import).Each(ctx, nil, func(found lookup.Found) {
		// What adoption skips is the server's own, or part of another object, unless it signs in or runs.
		if found.Skip != "" && !kind.Is(crud.HasPermits) && len(found.Uses) == 0 {
			return
		}
		d := dependentOf(kind.Profile(ctx, found.Fields), found.Uses)
		if d.Name == "" {
			d.Subject = fmt.Sprintf("`%s` %q (ID %s)", kind.TypeName(), found.Name, d.ID)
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
