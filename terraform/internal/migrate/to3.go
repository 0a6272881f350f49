package migrate

import (
	"slices"
	"strings"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/blueprint"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/duration"
)

const enterpriseDatabases = 100

func (s *setup) asInfluxDB3(enterprise bool) (resources []*blueprint.Resource) {
	if count := len(s.stores); count > enterpriseDatabases {
		s.change("The program makes %d databases. Start the server with `--num-database-limit`, as its default is %d.",
			count, enterpriseDatabases)
	}
	names := databaseNames(s.stores)
	for _, old := range s.stores {
		old.successor = names[old]
		database := named("v3_database", old.id, old.successor)
		if old.retention != duration.Forever {
			database.Inputs["retention"] = duration.Format(old.retention)
		}
		resources = append(resources, database)
		tellOfName(old, old.successor, s.guide)
	}
	tokenNames, rollupNames := namer{}, namer{}
	for _, l := range s.logins {
		resources = append(resources, s.tokenFor(l, tokenNames.free(plainName(l.name, "token")), enterprise))
	}
	for _, r := range s.rollups {
		declared := s.declare(r, "v3_downsampling", rollupNames.free(plainName(r.name, "rollup")))
		declared.Inputs["source_database"] = linkTo(r.source)
		declared.Inputs["target_database"] = linkTo(r.target)
		resources = append(resources, declared)
	}
	s.tellClients("Every client needs the new URL, and a token. " +
		"A 1.x client sends the token as its password, with any user name.")
	s.tellClients("InfluxDB 3 answers SQL and InfluxQL, and no Flux. Its InfluxQL only reads: " +
		"a client that sends `CREATE DATABASE` must stop; in Telegraf, set `skip_database_creation = true`.")
	return resources
}

func named(kind, id, name string) *blueprint.Resource {
	return &blueprint.Resource{
		Target: blueprint.Target{Kind: kind, ID: id},
		Name:   name,
		Inputs: blueprint.Fields{"name": name},
	}
}

// linkTo links to the name of a store's successor.
func linkTo(old *store) blueprint.Link {
	database := blueprint.Target{Kind: "v3_database", ID: old.id}
	return blueprint.Link{Target: database, Attribute: "name", Text: old.successor}
}

func (s *setup) tokenFor(l *login, name string, enterprise bool) *blueprint.Resource {
	kind := "v3_token"
	if l.rotates {
		kind = "v3_rotating_token"
	}
	token := named(kind, l.id, name)
	token.Exported = true
	s.tellClients("Whoever used %s needs the new token %s. The program has an output that is named after it.",
		l.what, code(name))
	switch {
	case l.admin:
	case !enterprise:
		s.change("**More rights:** %s becomes an admin token, since Core has no other tokens.", l.what)
	default:
		s.permit(token, l)
	}
	return token
}

func (s *setup) permit(token *blueprint.Resource, l *login) {
	var permissions []string
	for _, database := range s.stores {
		var actions []string
		if slices.Contains(l.reads, database) {
			actions = append(actions, "read")
		}
		if slices.Contains(l.writes, database) {
			actions = append(actions, "write")
		}
		if len(actions) > 0 {
			permissions = append(permissions, "db:"+database.successor+":"+strings.Join(actions, ","))
			token.After = append(token.After, linkTo(database).Target)
		}
	}
	token.Inputs["permissions"] = blueprint.ListOf(slices.Sorted(slices.Values(permissions)))
	if l.beyond {
		s.change("%s keeps only its rights to read and write the moved databases.", l.what)
	}
}
