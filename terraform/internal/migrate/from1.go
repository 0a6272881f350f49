package migrate

import (
	"cmp"
	"errors"
	"slices"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/blueprint"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/downsampling"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/duration"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx/influxv1"
)

func (s *setup) readInfluxDB1() {
	byKind := map[string][]*blueprint.Resource{}
	for _, r := range s.old.Resources {
		// The account in use is skipped only so that a program cannot lock itself out of the old server.
		if r.Skip == "" || r.Kind == "v1_user" {
			byKind[r.Kind] = append(byKind[r.Kind], r)
		}
	}
	for _, r := range byKind["v1_retention_policy"] {
		s.addStore(r, &store{
			name:          r.Inputs.Text("database"),
			policy:        r.Inputs.Text("name"),
			isDefault:     r.Inputs["default"] == true,
			shardDuration: r.Inputs.Text("shard_duration"),
		})
		if r.Inputs["future_write_limit"] != nil || r.Inputs["past_write_limit"] != nil {
			s.leave("The write limits of the retention policy %s. InfluxDB 2 and 3 have none.", code(r.ID))
		}
	}
	for _, r := range byKind["v1_database"] {
		if len(s.ofDatabase(r.Name)) == 0 {
			s.leave("The database %s, which has no retention policy and so no points.", code(r.Name))
		}
	}
	for _, r := range byKind["v1_user"] {
		s.logins = append(s.logins, s.userLogin(r, byKind["v1_grant"]))
	}
	if len(s.logins) == 0 {
		all := &login{id: "clients", name: "clients", what: "the anonymous user", admin: true}
		all.reads, all.writes = slices.Clone(s.stores), slices.Clone(s.stores)
		s.logins = append(s.logins, all)
		s.tellClients("The old server has no users, and the new one lets nobody in without credentials. The program " +
			"creates credentials named `clients` for all of them to use.")
	}
	for _, r := range byKind["v1_downsampling"] {
		database := r.Inputs.Text("database")
		source := s.policy(database, r.Inputs.Text("source_policy"))
		s.addDownsampling(r, source, s.policy(database, r.Inputs.Text("target_policy")))
	}
	for _, r := range byKind["v1_continuous_query"] {
		if err := s.addQuery(r); err != nil {
			s.hasOtherJobs = true
			s.leave("%s, which %s: %s", describe(r, "continuous query"), err, code(s.old.Clean(r.Inputs.Text("query"))))
		}
	}
	for _, r := range byKind["v1_subscription"] {
		s.leave("%s. InfluxDB 2 and 3 have none: let Telegraf write to both places. If it feeds Kapacitor, point "+
			"that at the new server, or rebuild its alerts.", describe(r, "subscription"))
	}
}

func (s *setup) ofDatabase(database string) []*store {
	return where(s.stores, func(candidate *store) bool { return candidate.name == database })
}

// policy takes the empty name for the database's default. It is nil if there is none.
func (s *setup) policy(database, name string) *store {
	return s.storeWhere(func(candidate *store) bool {
		return candidate.name == database && (candidate.policy == name || name == "" && candidate.isDefault)
	})
}

func (s *setup) userLogin(user *blueprint.Resource, grants []*blueprint.Resource) *login {
	l := &login{id: user.ID, name: user.Name, what: "the user " + code(user.Name), admin: user.Inputs["admin"] == true}
	if l.admin {
		l.reads, l.writes = slices.Clone(s.stores), slices.Clone(s.stores)
		return l
	}
	for _, grant := range grants {
		if grant.Inputs.Text("user") != user.Name {
			continue
		}
		privilege, stores := grant.Inputs.Text("privilege"), s.ofDatabase(grant.Inputs.Text("database"))
		if privilege != "WRITE" {
			l.reads = append(l.reads, stores...)
		}
		if privilege != "READ" {
			l.writes = append(l.writes, stores...)
		}
	}
	return l
}

// addQuery's error continues a sentence about the query.
func (s *setup) addQuery(r *blueprint.Resource) error {
	query, err := influxv1.ParseSelect(r.Inputs.Text("query"))
	if err != nil {
		return errors.New("cannot be read")
	}
	plain, err := query.Plain(downsampling.Aggregates)
	if err != nil {
		return err
	}
	database := r.Inputs.Text("database")
	// Either is zero if the query does not give it.
	resampleFor, _ := duration.Parse(r.Inputs.Text("resample_for"))
	resampleEvery, _ := duration.Parse(r.Inputs.Text("resample_every"))
	shared := rollup{
		id:     r.ID,
		name:   r.Name,
		what:   describe(r, "continuous query"),
		source: s.policy(cmp.Or(plain.Source[0], database), plain.Source[1]),
		target: s.policy(cmp.Or(plain.Target[0], database), plain.Target[1]),
		final:  max(resampleFor, resampleEvery, query.Interval),
		Rule: downsampling.Rule{
			Every:        query.Interval,
			Lateness:     latenessOf(resampleFor - query.Interval),
			Measurements: plain.Measurements,
		},
	}
	if err := s.addJob(partsOf(plain, shared)...); err != nil {
		return err
	}
	if resampleEvery != 0 && resampleEvery < query.Interval {
		s.change("%s had `RESAMPLE EVERY`. It now writes a window only after that has ended.", shared.what)
	}
	return nil
}

// partsOf keeps what a query computes of all fields apart from its single ones, since a Downsampling does either.
func partsOf(plain influxv1.PlainRollup, shared rollup) (parts []rollup) {
	ofAll, ofSome := shared, shared
	ofAll.Aggregates = plain.OfAll
	for _, c := range plain.Columns {
		if !slices.Contains(plain.OfAll, c.Function) || c.Name != c.Function+"_"+c.Field {
			field := downsampling.Field{Source: c.Field, Aggregate: c.Function, Target: c.Name}
			ofSome.Fields = append(ofSome.Fields, field)
		}
	}
	return where([]rollup{ofAll, ofSome}, func(part rollup) bool { return len(part.Aggregates)+len(part.Fields) > 0 })
}
