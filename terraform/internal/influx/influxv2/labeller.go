package influxv2

import (
	"context"
	"fmt"
	"net/http"
	"slices"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx"
)

// Label tags other objects.
type Label struct {
	Meta
	OrgID      string            `json:"orgID"`
	Name       string            `json:"name"`
	Properties map[string]string `json:"properties"`
}

// Labels are the labels attached to an object.
type Labels []Label

// IDs is never nil.
func (l Labels) IDs() []string {
	ids := make([]string, len(l))
	for i, label := range l {
		ids[i] = label.ID
	}
	return ids
}

// Labeller attaches labels to the objects of one collection.
type Labeller struct {
	client *Client
	path   string
}

// Labeller works for every collection but organizations, users and authorizations.
func (c Collection[T]) Labeller() Labeller { return Labeller{c.client, c.path} }

// Attached lists the IDs of an object's labels.
func (l Labeller) Attached(ctx context.Context, id string) ([]string, error) {
	var reply struct{ Labels Labels }
	err := l.client.call(ctx, influx.Request{Method: http.MethodGet, Path: influx.Path(l.path, id, "labels")}, &reply)
	return reply.Labels.IDs(), err
}

// Change attaches the labels that are only in to, then detaches those only in from. It is safe to repeat.
func (l Labeller) Change(ctx context.Context, id string, from, to []string) error {
	for _, labelID := range to {
		if slices.Contains(from, labelID) {
			continue
		}
		attach := influx.Request{Method: http.MethodPost, Path: influx.Path(l.path, id, "labels"), JSON: map[string]string{"labelID": labelID}, Repeatable: true}
		if err := l.client.call(ctx, attach, nil); err != nil && !isConflict(err) {
			return fmt.Errorf("attaching the label %s of `label_ids`: %w", labelID, err)
		}
	}
	for _, labelID := range from {
		if slices.Contains(to, labelID) {
			continue
		}
		err := l.client.call(ctx, influx.Request{Method: http.MethodDelete, Path: influx.Path(l.path, id, "labels", labelID)}, nil)
		if _, labelGone := notFound(err); err != nil && !labelGone {
			return fmt.Errorf("detaching the label %s: %w", labelID, err)
		}
	}
	return nil
}
