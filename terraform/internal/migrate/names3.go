package migrate

import (
	"cmp"
	"regexp"
	"strings"
)

// longestName is what a write of the 1.x and 2.x APIs may name.
const longestName = 64

// reachedBy is the database that InfluxDB 3 takes a 1.x write to mean.
func reachedBy(database, policy string) string {
	policy = strings.ToLower(policy)
	if policy == "" || policy == "autogen" || policy == "default" {
		return database
	}
	return database + "/" + policy
}

// wantedName is where the store's usual writes arrive. Those to a default policy name none.
func wantedName(s *store) string {
	if s.isDefault {
		return s.name
	}
	return reachedBy(s.name, s.policy)
}

var unfit = regexp.MustCompile(`[^\w-]+`)

func plainName(name, fallback string) string {
	plain := strings.Trim(unfit.ReplaceAllString(name, "_"), "_-")
	return cmp.Or(plain[:min(len(plain), longestName)], fallback)
}

var fitsDatabase = regexp.MustCompile(`^[a-zA-Z0-9][\w-]*(/[\w-]+)?$`)

// databaseNames serves first the stores that can keep the name which their clients use, and among those the default
// policies.
func databaseNames(stores []*store) map[*store]string {
	names, taken := map[*store]string{}, namer{}
	for _, defaults := range []bool{true, false} {
		for _, s := range stores {
			wanted := wantedName(s)
			allowed := fitsDatabase.MatchString(wanted) && len(wanted) <= longestName
			if s.isDefault == defaults && allowed && !taken[wanted] {
				names[s] = taken.free(wanted)
			}
		}
	}
	for _, s := range stores {
		if names[s] != "" {
			continue
		}
		name := plainName(wantedName(s), "database")
		if taken[name] {
			name = plainName(s.org+"_"+s.name+"_"+s.policy, "database")
		}
		names[s] = taken.free(name[:min(len(name), longestName-len("_999"))])
	}
	return names
}

func tellOfName(s *store, name string, g *guide) {
	switch {
	case name != wantedName(s):
		g.tellClients(
			"%s becomes the database %s, as InfluxDB 3 does not allow its name or another has it. Its clients must "+
				"name that database, and no retention policy.",
			s,
			code(name),
		)
	case s.policy != "" && reachedBy(s.name, s.policy) != name:
		g.tellClients(
			"%s becomes the database %s. A client that names this default policy must stop naming it, or its writes "+
				"will create the database %s.",
			s,
			code(name),
			code(reachedBy(s.name, s.policy)),
		)
	case s.policy != "" && name != s.name:
		g.tellClients(
			"%s becomes the database %s. Writes find it, but **a query must name that database, and no policy**, "+
				"or it reads %s.",
			s,
			code(name),
			code(s.name),
		)
	}
	if s.policy != "" && reachedBy(s.name, s.policy) == s.name && fitsDatabase.MatchString(s.name) && name != s.name {
		g.change(
			"**Retention:** a write that still names %s lands in the database %s, and is kept only for that "+
				"database's retention.",
			s,
			code(s.name),
		)
	}
	for _, m := range s.mappings {
		if reachedBy(m.database, m.policy) != name && (!m.isDefault || m.database != name) {
			g.tellClients(
				"1.x clients that reach %s as %s with the policy %s must name the database %s, and no policy.",
				s,
				code(m.database),
				code(m.policy),
				code(name),
			)
		}
	}
}
