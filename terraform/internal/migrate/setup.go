package migrate

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/blueprint"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/crud"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/duration"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx"
)

// setup is what every generation has in some form.
type setup struct {
	*guide
	old     Server
	stores  []*store
	logins  []*login
	rollups []*rollup
	// stays and hasOtherJobs are the Migration's.
	stays        []string
	hasOtherJobs bool
}

// A store is a retention policy of InfluxDB 1, or a bucket of InfluxDB 2.
type store struct {
	// id is that on the old server. The name is the database's or the bucket's.
	id, name string
	// policy is empty for a bucket, and org and orgID for a policy.
	policy, org, orgID string
	isDefault          bool
	retention          time.Duration
	shardDuration      string
	// mappings are the databases and policies by which 1.x clients reach a bucket.
	mappings []mapping
	// contents asks the server once.
	contents func() (fields []influx.HeldField, known bool)
	// successor is the address of what takes its place on the new server.
	successor string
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

// path has the two names that identify it.
func (s *store) path() []string {
	if s.policy != "" {
		return []string{s.name, s.policy}
	}
	return []string{s.org, s.name}
}

// address is its name for influxdb-copy, on one line.
func (s *store) address() string { return lineBreaks.Replace(crud.JoinID(s.path()...)) }

var lineBreaks = strings.NewReplacer("\n", "%0A", "\r", "%0D")

// addStore completes a store with what policies and buckets have in common.
func (s *setup) addStore(r *blueprint.Resource, added *store) {
	added.id = r.ID
	added.retention, _ = duration.ParseRetention(r.Inputs.Text("retention")) // None is forever.
	added.contents = sync.OnceValues(func() ([]influx.HeldField, bool) {
		fields, err := s.old.Contents(r)
		if err != nil {
			s.gaps = append(s.gaps, fmt.Sprintf("The points of %s could not be read. This guide assumes that it has "+
				"points, and that nothing else writes to it if a rollup does. The error was: %s",
				added, code(s.old.Clean(err.Error()))))
		}
		return fields, err == nil
	})
	s.stores = append(s.stores, added)
}

// storeWhere is nil if there is none.
func (s *setup) storeWhere(wanted func(*store) bool) *store {
	if i := slices.IndexFunc(s.stores, wanted); i >= 0 {
		return s.stores[i]
	}
	return nil
}

// A login is a user of InfluxDB 1, or a token or 1.x login of InfluxDB 2.
type login struct {
	// what names it in the guide.
	id, name, what string
	// admin may do anything. Otherwise, beyond tells that it may do more than read and write stores.
	admin, beyond bool
	reads, writes []*store
	// rotates tells that it stands for a token and the older ones that this has succeeded.
	rotates bool
}

// where leaves the list as it is.
func where[T any](all []T, wanted func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(all), func(candidate T) bool { return !wanted(candidate) })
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
