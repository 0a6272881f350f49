package migrate

import (
	"fmt"
	"slices"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/blueprint"
)

// setup is what every generation has in some form.
type setup struct {
	stores  []*store
	logins  []*login
	rollups []*rollupJob
}

// A store is a retention policy of InfluxDB 1, or a bucket of InfluxDB 2.
type store struct {
	// id is that on the old server. The name is the database's or the bucket's.
	id, name string
	// policy is empty for a bucket, and org for a policy.
	policy, org              string
	isDefault                bool
	retention, shardDuration string
	// mappings are the databases and policies by which 1.x clients reach a bucket.
	mappings []mapping
}

type mapping struct {
	database, policy string
	isDefault        bool
}

func (s *store) String() string {
	if s.policy != "" {
		return fmt.Sprintf("the retention policy %s of %s", code(s.policy), code(s.name))
	}
	return fmt.Sprintf("the bucket %s of %s", code(s.name), code(s.org))
}

// A login is a user of InfluxDB 1, or a token or 1.x login of InfluxDB 2.
type login struct {
	// what names it in the guide.
	id, name, what string
	// admin may do anything. Otherwise, beyond tells that it may do more than read and write stores.
	admin, beyond bool
	reads, writes []*store
}

type rollupJob struct {
	id, name       string
	source, target *store
	// rule holds the inputs that every generation's Downsampling shares.
	rule blueprint.Fields
}

// ruleOf leaves out `backfill`: the old rollups move with the points.
func ruleOf(r *blueprint.Resource) blueprint.Fields {
	rule := blueprint.Fields{}
	for _, name := range []string{"every", "aggregates", "keep_field_names", "fields", "stamp_at", "measurements", "lateness"} {
		if value := r.Inputs[name]; value != nil {
			rule[name] = value
		}
	}
	return rule
}

func (s *setup) storesWhere(wanted func(*store) bool) []*store {
	return slices.DeleteFunc(slices.Clone(s.stores), func(candidate *store) bool { return !wanted(candidate) })
}

// addRollup lists a rollup as left behind if one of its ends is not among the stores.
func (s *setup) addRollup(d rollupJob, sources, targets []*store, g *guide) bool {
	if len(sources) == 0 || len(targets) == 0 {
		g.leave("The rollup %s, as its source or its target is missing.", code(d.name))
		return false
	}
	d.source, d.target = sources[0], targets[0]
	s.rollups = append(s.rollups, &d)
	return true
}

// keepOnly drops the other stores, and then whatever has no use without them.
func (s *setup) keepOnly(names []string, g *guide) error {
	for _, name := range names {
		if len(s.storesWhere(func(candidate *store) bool { return candidate.name == name })) == 0 {
			return fmt.Errorf("no database or bucket that could be carried is named %q: correct `database`", name)
		}
	}
	unwanted := func(candidate *store) bool { return len(names) > 0 && !slices.Contains(names, candidate.name) }
	for _, dropped := range s.storesWhere(unwanted) {
		g.leave("%s, which `--database` does not name.", dropped)
	}
	s.stores = slices.DeleteFunc(s.stores, unwanted)
	s.rollups = slices.DeleteFunc(s.rollups, func(d *rollupJob) bool {
		dropped := unwanted(d.source) || unwanted(d.target)
		if dropped {
			g.leave("The rollup %s, as its source or its target stays behind.", code(d.name))
		}
		return dropped
	})
	s.logins = slices.DeleteFunc(s.logins, func(l *login) bool {
		l.reads, l.writes = slices.DeleteFunc(l.reads, unwanted), slices.DeleteFunc(l.writes, unwanted)
		useless := len(l.reads)+len(l.writes) == 0
		if useless {
			g.leave("%s, which may neither read nor write anything that is carried.", l.what)
		}
		return useless
	})
	return nil
}

// namer gives out names that differ from each other.
type namer map[string]bool

func (taken namer) free(name string) string {
	candidate := name
	for number := 2; taken[candidate]; number++ {
		candidate = fmt.Sprintf("%s_%d", name, number)
	}
	taken[candidate] = true
	return candidate
}
