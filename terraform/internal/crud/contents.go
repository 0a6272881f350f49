package crud

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strconv"

	"golang.org/x/sync/errgroup"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/lookup"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/rules"
)

// Contents lists each kind whose objects can lie within the step's own.
func (s *server[C, M]) Contents(ctx context.Context, attached bool) ([]rules.Profile, error) {
	if !s.o.connected() {
		return nil, errNotConfigured
	}
	if s.isPermanent(ctx) {
		return nil, nil
	}
	container := s.o.Profile(ctx, s.prior)
	var listers []lister
	for _, kind := range s.o.connection.Kinds {
		ref, holds := refTo(container.Kind, kind)
		if holds && (attached || !kind.Is(Attached)) {
			listers = append(listers, func() ([]rules.Profile, error) {
				if s.surveyFindsNone(ctx, container, kind, ref) {
					return nil, nil
				}
				return s.contentsOfKind(ctx, kind, s.o.within(container, kind, ref), nil)
			})
		}
	}
	if s.o.spec.Data.Unmanaged != nil {
		listers = append(listers, func() ([]rules.Profile, error) { return s.unmanaged(ctx) })
	}
	if s.o.spec.Data.WorksIn != nil {
		listers = append(listers, func() ([]rules.Profile, error) { return s.work(ctx, container.Object) })
	}
	return listAll(listers)
}

// surveyFindsNone spares each container of an organization a listing of its own, where steps may share one.
func (s *server[C, M]) surveyFindsNone(ctx context.Context, container rules.Profile, kind Kind, ref rules.Ref) bool {
	org := s.o.generation.Orgs.Attribute
	if s.surveys == nil || container.Org == "" || !kind.Has(org) {
		return false
	}
	question := [3]string{kind.Name(), ref.Attribute, container.Org}
	occupied, err := once(s.surveys, question, func() (map[string]bool, error) {
		occupied := map[string]bool{}
		_, err := s.contentsOfKind(ctx, kind, map[string]string{org: container.Org}, func(found lookup.Found) bool {
			occupied[found.Text(ref.Attribute)] = true
			return false
		})
		return occupied, err
	})
	return err == nil && !occupied[container.ID]
}

type lister func() ([]rules.Profile, error)

// listAll asks side by side, and keeps the listers' order.
func listAll(listers []lister) ([]rules.Profile, error) {
	const sideBySide = 24
	lists := make([][]rules.Profile, len(listers))
	var listing errgroup.Group
	listing.SetLimit(sideBySide)
	for i, list := range listers {
		listing.Go(func() (err error) {
			lists[i], err = list()
			return err
		})
	}
	err := listing.Wait()
	return slices.Concat(lists...), err
}

func (s *server[C, M]) unmanaged(ctx context.Context) (contents []rules.Profile, err error) {
	err = s.o.ask(ctx, s.o.connection, s.prior, func(client C, m M) (err error) {
		contents, err = s.o.spec.Data.Unmanaged(deciding(ctx), client, m)
		return err
	})
	return contents, err
}

// work lists what runs as a user. The server keeps it when the user goes, but every run fails, and nothing can give it
// another user.
func (s *server[C, M]) work(ctx context.Context, user rules.Object) ([]rules.Profile, error) {
	var orgIDs []string
	err := s.o.ask(ctx, s.o.connection, s.prior, func(client C, m M) (err error) {
		orgIDs, err = s.o.spec.Data.WorksIn(deciding(ctx), client, m)
		return err
	})
	if s.needNotList(err) {
		return nil, nil
	}
	if err != nil {
		return nil, Incomplete(nil, err)
	}
	runsAsUser := func(found lookup.Found) bool {
		return slices.Contains(found.Uses, rules.Use{Kind: user.Kind, ID: user.ID})
	}
	var listers []lister
	for _, kind := range s.o.connection.Kinds {
		if !kind.Is(Runs) || !slices.Contains(kind.UsedKinds(), user.Kind) {
			continue
		}
		for _, orgID := range orgIDs {
			listers = append(listers, func() ([]rules.Profile, error) {
				return s.contentsOfKind(ctx, kind, map[string]string{s.o.generation.Orgs.Attribute: orgID}, runsAsUser)
			})
		}
	}
	return listAll(listers)
}

// refTo finds how the objects of a kind name a container that they cannot outlast.
func refTo(container string, kind Kind) (rules.Ref, bool) {
	for _, ref := range kind.Refs() {
		if ref.Kind == container && (ref.Within || ref.Pins) {
			return ref, true
		}
	}
	// A login goes with its user, whom the server chooses and no input names.
	owner := container + "_id"
	owned := kind.Is(HasPermits) && kind.Has(owner) && slices.Contains(kind.UsedKinds(), container)
	return rules.Ref{Attribute: owner, Kind: container}, owned
}

func (s *server[C, M]) isPermanent(ctx context.Context) bool {
	if s.o.spec.Data.Permanent == nil {
		return false
	}
	m, err := s.o.decode(ctx, s.prior)
	return err == nil && s.o.spec.Data.Permanent(m)
}

// within is the filter for the objects of a kind whose reference names the container.
func (k *kind[C, M]) within(container rules.Profile, inner Kind, ref rules.Ref) map[string]string {
	filter := map[string]string{ref.Attribute: container.ID}
	if !k.generation.GivesIDs {
		for i, name := range slices.Concat(ref.Under, []string{ref.Attribute}) {
			filter[name] = container.Key[i]
		}
	}
	if attribute := k.generation.Orgs.Attribute; container.Org != "" && inner.Has(attribute) {
		filter[attribute] = container.Org
	}
	return filter
}

// contentsOfKind lists the objects that fit the filter, and are wanted if that is set.
func (s *server[C, M]) contentsOfKind(
	ctx context.Context,
	kind Kind,
	filter map[string]string,
	wanted func(lookup.Found) bool,
) (contents []rules.Profile, err error) {
	c := s.o.connection
	if kind.Needs().Server != nil {
		identity, err := c.Transport.Identify(ctx)
		if err != nil {
			return nil, err
		}
		if offered := kind.Suits(identity) == nil; !offered {
			return nil, nil
		}
	}
	gaps, err := kind.Reader(c, Import).Each(deciding(ctx), filter, func(found lookup.Found) {
		if found.Part || wanted != nil && !wanted(found) {
			return
		}
		profile := kind.Profile(ctx, found.Fields)
		if profile.Name == "" {
			profile.Subject = fmt.Sprintf("`%s` %s (ID %s)", kind.TypeName(), strconv.Quote(found.Name), profile.ID)
		}
		contents = append(contents, profile)
	})
	if s.needNotList(err) {
		return nil, nil
	}
	return contents, Incomplete(gaps, err)
}

// needNotList tells a failed listing that leaves no doubt worth a refusal.
func (s *server[C, M]) needNotList(err error) bool {
	// Older versions of InfluxDB 2 lack some kinds.
	_, unknownRoute := influx.HasStatus(err, http.StatusNotFound)
	// Credentials for buckets or users alone may delete those, and need not be allowed to list anything else.
	_, denied := influx.HasStatus(err, http.StatusUnauthorized, http.StatusForbidden)
	return s.o.generation.GivesIDs && (unknownRoute || denied && s.o.spec.Name != s.o.generation.Orgs.Kind)
}
