// Package migrate carries a server's set-up to a later generation. It drafts the program for a new, empty server, the
// list of what is to be copied, and notes on all that the program cannot carry.
package migrate

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/blueprint"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx"
)

// A Move says where the set-up goes.
type Move struct {
	// To is the generation, 2 or 3.
	To int
	// Enterprise tells that InfluxDB 3 is that edition, and not Core.
	Enterprise bool
	// Only, if set, names what to carry: a database or a bucket, `database/policy` or `organization/bucket`.
	Only []string
}

func (m Move) isToCore() bool { return m.To == 3 && !m.Enterprise }

// ErrNoWay is the error of a Move that leads to no later generation.
var ErrNoWay = errors.New("`to` moves InfluxDB 1 to 2 or 3, and InfluxDB 2 to 3")

// StartsFrom refuses a generation from which the move is impossible.
func (m Move) StartsFrom(major int) error {
	if major < 1 || major >= m.To {
		return fmt.Errorf(
			"%w, but this server is InfluxDB %d: leave it out to adopt the server as it is",
			ErrNoWay,
			cmp.Or(major, 3),
		)
	}
	return nil
}

// Server is the old one.
type Server struct {
	Major int
	// Resources are all of its objects, the skipped ones too.
	Resources []*blueprint.Resource
	// Gaps say why objects may be missing.
	Gaps []string
	// Contents reads the fields of a retention policy or a bucket. It is asked only where the answer matters.
	Contents func(store *blueprint.Resource) ([]influx.HeldField, error)
	// Successors has the IDs of the tokens that look as if a rotation had made them.
	Successors map[string]bool
	// Clean takes credentials and the server's address out of a text.
	Clean func(string) string
}

// A Migration is all that a move takes.
type Migration struct {
	blueprint.Program
	From int
	// Pairs are the stores whose points are to be copied.
	Pairs []Pair
	// Deadline is how soon after the first client has moved the rollups must start, before points that they need
	// expire. It is zero if there is no such time.
	Deadline time.Duration
	// Warnings, in Markdown, say why the new server will not do as it is.
	Warnings []string
	// Stays has a clause for each store whose points are not copied.
	Stays []string
	// HasOtherJobs tells that continuous queries or tasks stay behind, which go on writing to the old server.
	HasOtherJobs bool
	// Notes are the guide's sections on what cannot be carried as it is, in Markdown.
	Notes string
}

// A Pair is a store of the old server and its successor, each named as influxdb-copy takes it.
type Pair struct {
	Source, Target string
	// Expires tells that the target keeps points for a limited time.
	Expires bool
	Holds   []Hold
}

// Draft fails if the new server could not hold the set-up.
func Draft(old Server, move Move) (Migration, error) {
	slices.SortFunc(old.Resources, func(a, b *blueprint.Resource) int {
		return cmp.Or(
			cmp.Compare(a.Kind, b.Kind),
			cmp.Compare(a.Parent, b.Parent),
			cmp.Compare(a.Name, b.Name),
			cmp.Compare(a.ID, b.ID),
		)
	})
	s := &setup{old: old, guide: &guide{}}
	for _, gap := range old.Gaps {
		s.gaps = append(s.gaps, old.Clean(gap))
	}
	if old.Major == 2 {
		s.readInfluxDB2()
	} else {
		s.readInfluxDB1()
	}
	if err := s.choose(move); err != nil {
		return Migration{}, err
	}
	s.fitTiers()
	s.planCutover()

	m := Migration{From: old.Major, Deadline: s.deadline(), Stays: s.stays, HasOtherJobs: s.hasOtherJobs}
	if move.To == 2 {
		m.Resources = s.asInfluxDB2()
	} else {
		m.Resources = s.asInfluxDB3(move.Enterprise)
	}
	if move.isToCore() {
		m.Warnings = s.againstCore()
	}
	for _, carried := range s.stores {
		m.Pairs = append(m.Pairs, Pair{
			Source:  carried.address(),
			Target:  carried.successor,
			Expires: carried.retention != 0,
			Holds:   s.holdsOf(carried),
		})
	}
	m.Notes = s.sections()
	return m, nil
}
