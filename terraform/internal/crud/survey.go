package crud

import "context"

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
}

func (k *kind[C, M]) Survey(ctx context.Context, connection *Connection, filter map[string]string) (Survey, error) {
	var survey Survey
	if k.List == nil {
		return survey, nil
	}
	var err error
	survey.Gaps, err = k.each(ctx, connection, filter, func(object found) {
		survey.Entries = append(survey.Entries, Entry{
			ID: object.text("id"), Name: object.name, OrgID: object.text("org_id"), BucketID: object.text("bucket_id"),
			Database: object.text("database"), Skip: object.skip,
		})
	})
	return survey, err
}
