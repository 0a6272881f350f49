// Package inventory lists everything on a server that the provider can manage, and drafts the program for it. It only
// reads.
package inventory

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/crud"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/lookup"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/provider"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/settings"
	v2 "github.com/seriesops/pulumi-influxdb/terraform/internal/v2"
)

// Settings are the provider's own. The environment fills their gaps as it does for the provider.
type Settings = settings.Input

// Request says what to list. Errors name settings by their Terraform names, in backticks.
type Request struct {
	Settings  Settings
	UserAgent string
	// Org, if set, is the name or ID of the one InfluxDB 2 organization to list.
	Org string
	// Types, if set, are the resource types to list, such as "influxdb_bucket".
	Types []string
	// Progress, if set, hears of each type as its listing begins.
	Progress func(resourceType string)
}

// Inventory is what a server holds.
type Inventory struct {
	// Server names the version and edition.
	Server   string
	Listings []Listing
}

// Listing is the objects of one resource type.
type Listing struct {
	Type    string
	Objects []Object
	// Gaps say why objects may be missing. Only a listing without any is complete.
	Gaps []string
}

// Object is one thing to import.
type Object struct {
	// ID is what import takes.
	ID   string
	Name string
	// Parent is the name of the organization or database that holds the object, if there is one.
	Parent string
	// Skip, if set, says why the object must not be managed.
	Skip string
}

// Types lists the resource types that can be listed on some server.
func Types() []string {
	var types []string
	for _, kind := range listable() {
		types = append(types, kind.TypeName())
	}
	return types
}

func listable() []crud.Kind {
	return slices.DeleteFunc(provider.Catalog(), func(kind crud.Kind) bool { return kind.ListResource(nil) == nil })
}

// Take lists the server. A listing that fails becomes a gap; only a server that cannot be used at all is an error.
func Take(ctx context.Context, request Request) (Inventory, error) {
	s, err := survey(ctx, request, crud.Import, nil)
	return s.Inventory, err
}

// surveyed is an Inventory with what its caller may go on to need.
type surveyed struct {
	Inventory
	connection *crud.Connection
	major      int
	ownUserID  string
	declared   []*lookup.Declaration
}

// survey stops before any listing if accepts, which may be nil, refuses the server's generation.
func survey(
	ctx context.Context,
	request Request,
	why crud.Reason,
	accepts func(major int) error,
) (s surveyed, err error) {
	resolved, err := settings.Resolve(request.Settings, os.Getenv)
	if err != nil {
		return s, err
	}
	s.connection = &crud.Connection{Transport: influx.NewTransport(resolved, request.UserAgent), Kinds: provider.Catalog()}
	server, err := s.connection.Transport.IdentifyGeneration(ctx)
	if err == nil && accepts != nil {
		err = accepts(server.Major)
	}
	if err != nil {
		return s, err
	}
	kinds, err := choose(server, request.Types)
	if err != nil {
		return s, err
	}
	s.Server, s.major = "InfluxDB Cloud Dedicated", server.Major
	if server.Major != 0 {
		s.Server = server.String()
	}
	scope, err := scopeOf(ctx, s.connection, server, request.Org)
	if err != nil {
		return s, err
	}
	if scope != nil {
		s.ownUserID = scope.OwnUserID()
	}
	for _, kind := range kinds {
		if request.Org != "" && len(request.Types) == 0 && !scope.Narrows(kind) {
			continue
		}
		if request.Progress != nil {
			request.Progress(kind.TypeName())
		}
		s.list(ctx, kind, scope, why)
	}
	return s, ctx.Err()
}

func choose(server influx.Server, types []string) ([]crud.Kind, error) {
	var chosen []crud.Kind
	for _, kind := range listable() {
		named := slices.Contains(types, kind.TypeName())
		unsuited := kind.Suits(server)
		if unsuited == nil && kind.Major() != server.Major {
			unsuited = fmt.Errorf(
				"`%s` belongs to another API: give `account_id` for Cloud Dedicated's types, and leave it out for "+
					"all others",
				kind.TypeName(),
			)
		}
		switch {
		case named && unsuited != nil:
			return nil, unsuited
		case named || len(types) == 0 && unsuited == nil:
			chosen = append(chosen, kind)
		}
	}
	return chosen, nil
}

// scopeOf is nil for the generations that have no organizations and refuse a listing rather than thin it out.
func scopeOf(ctx context.Context, connection *crud.Connection, server influx.Server, org string) (*v2.Scope, error) {
	if server.Major == 2 {
		return v2.NewScope(ctx, connection, org)
	}
	if org != "" {
		return nil, errors.New("only InfluxDB 2 has organizations: leave out `org`")
	}
	return nil, nil
}

func (s *surveyed) list(ctx context.Context, kind crud.Kind, scope *v2.Scope, why crud.Reason) {
	var survey lookup.Survey
	var err error
	if scope != nil {
		survey, err = scope.Survey(ctx, kind, why)
	} else {
		survey, err = lookup.Take(ctx, kind.Reader(s.connection, why), nil)
	}
	listing := Listing{Type: kind.TypeName(), Gaps: survey.Gaps}
	if err != nil {
		listing.Gaps = append(listing.Gaps, "The listing failed: "+err.Error())
	}
	for _, entry := range survey.Entries {
		object := Object{ID: entry.ID, Name: entry.Name, Parent: entry.Database, Skip: entry.Skip}
		if len(kind.Key()) == 0 { // Its name is free text, such as a scraper's URL, and nothing finds it by that.
			object.Name = withoutCredentials(object.Name)
		}
		if scope != nil {
			object.Parent = scope.OrgName(entry.OrgID)
		}
		listing.Objects = append(listing.Objects, object)
		if d := entry.Declaration; d != nil {
			d.Name, d.Parent, d.Skip = object.Name, object.Parent, object.Skip
			s.declared = append(s.declared, d)
		}
	}
	s.Listings = append(s.Listings, listing)
}
