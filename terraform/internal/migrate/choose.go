package migrate

import (
	"fmt"
	"slices"
	"strings"
)

// choose drops the stores that are not to move, and then whatever has no use without them.
func (s *setup) choose(move Move) error {
	for _, name := range move.Only {
		if s.storeWhere(func(candidate *store) bool { return candidate.isCalled(name) }) == nil {
			return fmt.Errorf(
				"no database, retention policy or bucket that could be moved is named %q: correct `database`", name)
		}
	}
	s.drop("which `--database` does not name", func(candidate *store) bool {
		return len(move.Only) > 0 && !slices.ContainsFunc(move.Only, candidate.isCalled)
	})
	if move.isToCore() {
		if err := s.fitCore(move.Only); err != nil {
			return err
		}
	}
	isGone := func(candidate *store) bool { return !slices.Contains(s.stores, candidate) }
	s.logins = slices.DeleteFunc(s.logins, func(l *login) bool {
		l.reads, l.writes = slices.DeleteFunc(l.reads, isGone), slices.DeleteFunc(l.writes, isGone)
		useless := len(l.reads)+len(l.writes) == 0
		if useless {
			s.leave("%s, which may neither read nor write anything that is moved.", l.what)
		}
		return useless
	})
	return nil
}

// isCalled also takes a database's name for each of its policies.
func (s *store) isCalled(name string) bool {
	return name == s.name || name == s.address() || name == strings.Join(s.path(), "/")
}

// drop takes stores out, and their rollups with them.
func (s *setup) drop(reason string, unwanted func(*store) bool) {
	dropped := where(s.stores, unwanted)
	for _, gone := range dropped {
		s.leave("%s, %s.", gone, reason)
		s.stays = append(s.stays, gone.String())
	}
	s.stores = where(s.stores, func(candidate *store) bool { return !slices.Contains(dropped, candidate) })
	s.rollups = slices.DeleteFunc(s.rollups, func(r *rollup) bool {
		if slices.Contains(dropped, r.source) || slices.Contains(dropped, r.target) {
			s.leaveJob(r.what, errEndStays)
			return true
		}
		return false
	})
}

// fitCore leaves out empty stores only for lack of room, since points may yet come to one.
func (s *setup) fitCore(chosen []string) error {
	isEmpty := func(candidate *store) bool {
		fields, known := candidate.contents()
		return known && len(fields) == 0
	}
	isUnused := func(candidate *store) bool {
		named := slices.ContainsFunc(chosen, func(name string) bool {
			return candidate.isCalled(name) && (candidate.policy == "" || name != candidate.name)
		})
		rolled := slices.ContainsFunc(s.rollups, func(r *rollup) bool {
			return r.source == candidate || r.target == candidate
		})
		return !named && !rolled && isEmpty(candidate)
	}
	// Clients that name no policy write to the default one, so that goes last.
	for _, defaults := range []bool{false, true} {
		// Where nothing holds a point, being empty tells nothing.
		if len(s.stores) > coreDatabases && len(where(s.stores, isEmpty)) < len(s.stores) {
			s.drop("which holds no point, and for which Core has no room", func(candidate *store) bool {
				return candidate.isDefault == defaults && isUnused(candidate)
			})
		}
	}
	if len(s.stores) <= coreDatabases {
		return nil
	}
	const mostShown = 20
	var names []string
	for _, candidate := range s.stores[:min(len(s.stores), mostShown)] {
		names = append(names, fmt.Sprintf("%q", strings.Join(candidate.path(), "/")))
	}
	if others := len(s.stores) - mostShown; others > 0 {
		names = append(names, fmt.Sprintf("and %d more", others))
	}
	return fmt.Errorf(
		"the set-up needs %d databases, one for each bucket or retention policy, and InfluxDB 3 Core allows %d, so "+
			"they do not all fit: %s, or give `database` for each one to move, out of %s",
		len(s.stores), coreDatabases, s.insteadOfCore("give `edition` enterprise", "`to` 2"), strings.Join(names, ", "),
	)
}

// insteadOfCore offers InfluxDB 2 only to those who do not have it yet.
func (s *setup) insteadOfCore(enterprise, influxDB2 string) string {
	if s.old.Major == 2 {
		return enterprise
	}
	return enterprise + " or " + influxDB2
}
