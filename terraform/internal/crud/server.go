package crud

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/duration"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/lookup"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/object"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/rules"
)

// server answers the rules' questions about one step. It decides nothing.
type server[C, M any] struct {
	o           *operation[C, M]
	prior, plan object.Fields
	// live, if set, is the object as it has just been read.
	live object.Fields
	// trusting lets an object that the run has made or read count as existing.
	trusting bool
	// waits tells that the server must be there by now, so that a failed ping is retried.
	waits bool
	// surveys, if set, keeps the listings that the steps of one outlook share.
	surveys *sync.Map
}

var errAway = rules.Inconclusive(errors.New("the server does not answer"))

func (s *server[C, M]) Address() string {
	if !s.o.connected() {
		return ""
	}
	return s.o.connection.address()
}

func (s *server[C, M]) URL() string    { return s.o.connection.Transport.Settings.URL.String() }
func (s *server[C, M]) Accepted() bool { return s.o.connection.Transport.Settings.Accepted }

func (s *server[C, M]) Identify(ctx context.Context) (influx.Server, error) {
	if !s.o.connected() {
		return influx.Server{}, errNotConfigured
	}
	if s.waits {
		return s.o.connection.Transport.Identify(ctx)
	}
	identity, up := s.o.connection.Transport.IdentifyIfUp(ctx)
	if !up {
		return identity, errAway
	}
	return identity, nil
}

func (s *server[C, M]) Match(ctx context.Context) (rules.Match, error) {
	return s.o.match(ctx, s.prior)
}

func (s *server[C, M]) Live(ctx context.Context) (rules.Profile, error) {
	if s.live != nil {
		return s.o.Profile(ctx, s.live), nil
	}
	live, err := s.o.read(deciding(ctx), s.o.connection, s.prior, Refresh)
	return s.o.Profile(ctx, live), err
}

func (s *server[C, M]) Role(ctx context.Context) (role string, err error) {
	if !s.o.Is(HasRole) {
		return "", nil
	}
	err = s.o.ask(ctx, s.o.connection, s.prior, func(client C, m M) (err error) {
		role, err = s.o.spec.Credential.Role(ctx, client, m)
		return err
	})
	return role, err
}

func (s *server[C, M]) Stores(ctx context.Context) (what string, stores []rules.Store, err error) {
	if !s.o.Is(HoldsPoints) || s.isPermanent(ctx) {
		return "", nil, nil
	}
	err = s.o.ask(ctx, s.o.connection, s.prior, func(client C, m M) (err error) {
		stores, err = s.o.spec.Data.Stores(ctx, client, m)
		return err
	})
	return s.o.spec.Data.What, stores, err
}

func (s *server[C, M]) Precheck(ctx context.Context) error {
	precheck := s.o.spec.Links.Precheck
	if precheck == nil {
		return nil
	}
	// influxdb-check asks outside any operation, and the kind may want the run's notes.
	ctx = context.WithValue(ctx, scopeKey{}, &scope{request: ctx, run: s.o.run()})
	return s.o.ask(ctx, s.o.connection, s.plan, func(client C, m M) error { return precheck(ctx, client, m) })
}

func (s *server[C, M]) KeyHolder(ctx context.Context, key []string) (holder rules.KeyHolder, err error) {
	if !s.o.connected() {
		return holder, errNotConfigured
	}
	c, among := s.o.connection, s.o.connection.Kind(s.o.keyedAmong())
	holder.ID, err = c.holderOfKey(ctx, among, key)
	takesOver, keyed := s.o.spec.Links.TakesOver, rules.Object{Kind: s.o.spec.Name, ID: idOf(key)}
	unlisted := s.o.spec.List == nil && s.o.Is(HoldsPoints)
	switch {
	// A store that cannot be listed is known only from the resource that holds it.
	case unlisted && s.o.run().Claimed(keyed, rules.Keeps, rules.Replaces, rules.Removes):
		holder.ID = keyed.ID
	case holder.ID == "" && err == nil && c.Overlooks != nil:
		err = c.Overlooks(among, s.o.orgOf(s.plan))
	case holder.ID != "" && takesOver != nil:
		err = s.o.ask(ctx, c, s.plan, func(client C, m M) (err error) {
			holder.Yields, err = takesOver(ctx, client, m)
			return err
		})
		if err != nil {
			holder.ID = ""
		}
	}
	return holder, err
}

// holderOfKey lists the one key, or its whole container where other steps can share that listing.
func (c *Connection) holderOfKey(ctx context.Context, kind Kind, key []string) (id string, err error) {
	filter, last := map[string]string{}, kind.Key()[len(key)-1]
	for i, name := range kind.Key() {
		filter[name] = key[i]
	}
	if c.ReadOnly {
		delete(filter, last)
	}
	ids, err := Share(c, fmt.Sprintf("keys %s %q", kind.Name(), filter), func() (map[string]string, error) {
		ids := map[string]string{}
		gaps, err := kind.Reader(c, Import).Each(deciding(ctx), filter, func(found lookup.Found) {
			// What adoption skips may give way, as a virtual mapping does, unless its key is its ID.
			if found.Skip == "" || !kind.Is(HasServerID) {
				ids[found.Text(last)] = found.Text("id")
			}
		})
		return ids, Incomplete(gaps, err)
	})
	id = ids[key[len(key)-1]]
	if id != "" {
		return id, nil
	}
	return "", err
}

func (s *server[C, M]) Siblings(ctx context.Context) ([]string, error) {
	return Share(s.o.connection, "IDs "+s.o.spec.Name, func() (ids []string, err error) {
		gaps, err := s.o.Reader(s.o.connection, Import).Each(deciding(ctx), nil, func(found lookup.Found) {
			if found.Skip == "" {
				ids = append(ids, found.Text("id"))
			}
		})
		return ids, Incomplete(gaps, err)
	})
}

// Incomplete says why a listing may lack objects. One whose container is gone lacks none.
func Incomplete(gaps []string, err error) error {
	switch {
	case errors.Is(err, influx.ErrNotFound):
		return nil
	case err == nil && len(gaps) > 0:
		return errors.New(gaps[0])
	}
	return err
}

// sighting is an object that exists, or that the server would not show.
type sighting struct {
	rules.Found
	err error
}

// Find asks once for each object, however many resources name it at the same time.
func (s *server[C, M]) Find(ctx context.Context, target rules.Object) (rules.Found, error) {
	if !s.o.connected() {
		return rules.Found{}, errNotConfigured
	}
	c := s.o.connection
	defer c.turns.Take(target.Kind + " " + target.ID)()
	if known, seen := c.seen.Load(target); seen && s.trusting {
		return known.(sighting).Found, known.(sighting).err // Only sightings are stored there.
	}
	fields, err := c.Fetch(ctx, target)
	found := c.Kind(target.Kind).found(fields)
	if !errors.Is(err, influx.ErrNotFound) {
		c.seen.Store(target, sighting{found, err})
	}
	return found, err
}

func (k *kind[C, M]) found(f object.Fields) rules.Found {
	return rules.Found{Name: rules.Profile{Key: k.keyValues(f)}.KeyName(), Org: k.orgOf(f)}
}

// noteSeen spares a later reference to the object its request.
func (k *kind[C, M]) noteSeen(connection *Connection, f object.Fields) {
	connection.seen.Store(k.objectOf(f), sighting{Found: k.found(f)})
}

func (s *server[C, M]) Retention(ctx context.Context, store rules.Object) (time.Duration, error) {
	if !s.o.connected() {
		return 0, errNotConfigured
	}
	kind := s.o.connection.Kind(store.Kind)
	if kind.Attrs().Named(Retention) == "" {
		return duration.Forever, nil
	}
	live, err := s.o.connection.Fetch(ctx, store)
	retention := kind.Profile(ctx, live).Retention
	if err != nil || retention.Parent == (rules.Object{}) {
		return retention.Duration, err
	}
	return s.Retention(ctx, retention.Parent)
}

func (s *server[C, M]) Backlogs(ctx context.Context, change rules.RetentionChange) ([]rules.Backlog, error) {
	return s.o.connection.backlogs(ctx, change)
}

func (s *server[C, M]) OrgID(ctx context.Context) (string, error) {
	return s.o.generation.DefaultOrg(ctx, s.o.connection)
}
