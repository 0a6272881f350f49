package lookup

import (
	"context"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/blueprint"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/rules"
)

// Survey is what a kind's listing found, without the objects' attributes.
type Survey struct {
	Entries []Entry
	// Gaps say why objects may be missing.
	Gaps []string
}

// Entry is one object of a Survey. OrgID, BucketID and Database are empty where the kind has no such attribute.
type Entry struct {
	ID, Name                  string
	OrgID, BucketID, Database string
	// Skip, if set, says why the object must not be adopted.
	Skip string
	// Declaration is set if the reader makes them.
	Declaration *Declaration
}

// A Declaration is an object as code, before it is linked to the others.
type Declaration struct {
	*blueprint.Resource
	Uses []rules.Use
}

// Take lists a kind's objects for adoption.
func Take(ctx context.Context, reader Reader, filter map[string]string) (survey Survey, err error) {
	survey.Gaps, err = reader.Each(ctx, filter, func(found Found) {
		survey.Entries = append(survey.Entries, Entry{
			ID: found.Text("id"), Name: found.Name, OrgID: found.Text("org_id"), BucketID: found.Text("bucket_id"),
			Database: found.Text("database"), Skip: found.Skip, Declaration: found.Declaration,
		})
	})
	return survey, err
}
