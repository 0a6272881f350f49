// Package migrate carries a server's set-up to a later generation. It drafts the program for a new, empty server, and a
// guide to all that the program cannot carry.
package migrate

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/blueprint"
)

// A Move says where the set-up goes.
type Move struct {
	// To is the generation, 2 or 3.
	To int
	// Enterprise tells that InfluxDB 3 is that edition, and not Core.
	Enterprise bool
	// Only, if set, are the names of the databases or buckets to carry.
	Only []string
}

// ErrNoWay is the error of a Move that leads to no later generation.
var ErrNoWay = errors.New("`to` carries InfluxDB 1 to 2 or 3, and InfluxDB 2 to 3")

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
}

// Draft fails if the new server could not hold the set-up.
func Draft(old Server, move Move) (blueprint.Program, error) {
	slices.SortFunc(old.Resources, func(a, b *blueprint.Resource) int {
		return cmp.Or(
			cmp.Compare(a.Kind, b.Kind),
			cmp.Compare(a.Parent, b.Parent),
			cmp.Compare(a.Name, b.Name),
			cmp.Compare(a.ID, b.ID),
		)
	})
	g := &guide{from: old.Major, to: move.To, gaps: old.Gaps}
	read := readInfluxDB1
	if old.Major == 2 {
		read = readInfluxDB2
	}
	s := read(old.Resources, g)
	if err := s.keepOnly(move.Only, g); err != nil {
		return blueprint.Program{}, err
	}
	if move.To == 2 {
		resources := asInfluxDB2(s, g)
		return blueprint.Program{Resources: resources, Guide: g.String()}, nil
	}
	resources, err := asInfluxDB3(s, move.Enterprise, g)
	return blueprint.Program{Resources: resources, Guide: g.String()}, err
}
