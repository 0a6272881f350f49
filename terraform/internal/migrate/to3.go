package migrate

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/blueprint"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/dialect"
)

const (
	coreDatabases       = 5
	enterpriseDatabases = 100
	// longestName is what a write of the 1.x and 2.x APIs may name.
	longestName = 64
)

func asInfluxDB3(s *setup, enterprise bool, g *guide) (resources []*blueprint.Resource, err error) {
	if count := len(s.stores); !enterprise && count > coreDatabases {
		return nil, fmt.Errorf(
			"the set-up needs %d databases, one for each bucket or retention policy, and InfluxDB 3 Core allows %d: "+
				"choose some with `database`, or give `edition` enterprise",
			count,
			coreDatabases,
		)
	} else if count > enterpriseDatabases {
		g.change(
			"The program makes %d databases. Start the server with `--num-database-limit`, as its default is %d.",
			count,
			enterpriseDatabases,
		)
	}
	add := func(kind, id, name string, inputs blueprint.Fields) *blueprint.Resource {
		inputs["name"] = name
		resources = append(
			resources,
			&blueprint.Resource{Target: blueprint.Target{Kind: kind, ID: id}, Name: name, Inputs: inputs},
		)
		return resources[len(resources)-1]
	}
	names := databaseNames(s.stores)
	link := func(to *store) blueprint.Link {
		return blueprint.Link{Target: blueprint.Target{Kind: "v3_database", ID: to.id}, Attribute: "name", Text: names[to]}
	}
	for _, old := range s.stores {
		if database := add("v3_database", old.id, names[old], blueprint.Fields{}); old.retention != "forever" {
			database.Inputs["retention"] = old.retention
		}
		tellOfName(old, names[old], g)
		g.exportPoints(old, "influxdb3 write --database "+dialect.ShellWord(names[old]))
	}
	tokenNames := namer{}
	for _, l := range s.logins {
		token := add("v3_token", l.id, tokenNames.free(plainName(l.name, "token")), blueprint.Fields{})
		token.Exported = true
		g.tellClients(
			"Whoever used %s gets the value of the token %s, which is an output of the program.",
			l.what,
			code(token.Name),
		)
		switch {
		case l.admin:
		case !enterprise:
			g.change(
				"**More rights:** %s becomes an admin token, the only kind that Core has. It may read, "+
					"write and delete every database, and make tokens.",
				l.what,
			)
		default:
			permit(token, l, names)
			if l.beyond {
				g.change("%s keeps only its rights to read and write the carried databases.", l.what)
			}
		}
	}
	rollupNames := namer{}
	for _, d := range s.rollups {
		rollup := add(
			"v3_downsampling",
			d.id,
			rollupNames.free(plainName(d.name, "rollup")),
			blueprint.Fields{"source_database": link(d.source), "target_database": link(d.target)},
		)
		maps.Copy(rollup.Inputs, d.rule)
		g.change("Rollups run as plugins: the new server must be 3.6 or later, and started with `--plugin-dir`.")
	}
	g.tellClients(
		"Every client needs the new URL, and a token. A 1.x client sends the token as its password, with any user name.",
	)
	g.tellClients(
		"InfluxDB 3 answers SQL and InfluxQL, and no Flux. Its InfluxQL only reads: " +
			"a client that sends `CREATE DATABASE` must stop; in Telegraf, set `skip_database_creation = true`.",
	)
	if !enterprise {
		g.change(
			"Core allows 2,000 tables in all and 500 columns in each, and by default a query reads at most about 72 hours " +
				"of points. Measurements were not counted.",
		)
	}
	return resources, nil
}

func permit(token *blueprint.Resource, l *login, names map[*store]string) {
	var permissions []string
	for _, database := range slices.Concat(l.reads, l.writes) {
		var actions []string
		if slices.Contains(l.reads, database) {
			actions = append(actions, "read")
		}
		if slices.Contains(l.writes, database) {
			actions = append(actions, "write")
		}
		if permission := "db:" + names[database] + ":" + strings.Join(
			actions,
			",",
		); !slices.Contains(
			permissions,
			permission,
		) {
			permissions, token.After = append(
				permissions,
				permission,
			), append(
				token.After,
				blueprint.Target{Kind: "v3_database", ID: database.id},
			)
		}
	}
	token.Inputs["permissions"] = blueprint.ListOf(slices.Sorted(slices.Values(permissions)))
}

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
			if wanted := wantedName(
				s,
			); s.isDefault == defaults && fitsDatabase.MatchString(wanted) && len(wanted) <= longestName &&
				!taken[wanted] {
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
			"%s becomes the database %s, as InfluxDB 3 does not allow its name or another has it. "+
				"Its clients must name that, and no retention policy.",
			s,
			code(name),
		)
	case s.policy != "" && reachedBy(s.name, s.policy) != name:
		g.tellClients(
			"%s becomes the database %s. A client that names this default policy must stop, or its writes make the database %s.",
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
			"**Retention:** a write that still names %s lands in the database %s, "+
				"and is kept only as long as that keeps points.",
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
