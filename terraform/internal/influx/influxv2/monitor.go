package influxv2

import (
	"context"
	"errors"
	"slices"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx"
)

// Monitor is what checks and notification rules share: each runs through a hidden task of its own.
type Monitor struct {
	OrgID       string `json:"orgID"`
	Name        string `json:"name"`
	Description string `json:"description"`
	Status      string `json:"status"`
	Type        string `json:"type"`
	Every       string `json:"every"`
	Offset      string `json:"offset,omitempty"`
}

// Tag is a key with its value. In a rule it also has an Operator.
type Tag struct {
	Key      string `json:"key"`
	Value    string `json:"value"`
	Operator string `json:"operator,omitempty"`
}

// starting is what to create: for an inactive check or rule, a Dormant one.
func (m Monitor) starting() Monitor {
	if m.Status == "inactive" {
		m.Status, m.Every = "active", Dormant
	}
	return m
}

// keepTags keeps the order and operators of the current tags, as far as the wanted ones still hold them.
func keepTags(wanted, current []Tag) []Tag {
	same := func(a Tag) func(Tag) bool { return func(b Tag) bool { return a.Key == b.Key && a.Value == b.Value } }
	var kept []Tag
	for _, tag := range current {
		if slices.ContainsFunc(wanted, same(tag)) {
			kept = append(kept, tag)
		}
	}
	for _, tag := range wanted {
		if !slices.ContainsFunc(kept, same(tag)) {
			kept = append(kept, tag)
		}
	}
	return kept
}

// ExplainLostTask adds the remedy to the error of a check or rule whose task cannot be found.
func ExplainLostTask(err error) error {
	if lacksTask(err) {
		return influx.Refuse(influx.Unmanageable,
			"%w; the object exists, but its hidden task was deleted or may not be read. If the credentials may read "+
				"tasks, the server can neither run nor delete the object any more: remove it from state, and create "+
				"it under another name", err)
	}
	return err
}

// GoneWithOrg makes influx.ErrNotFound of the error of a check or rule whose task went with its organization. From 2.9
// on the server deletes an organization's tasks, and leaves its checks and rules where nothing can reach them.
func (c *Client) GoneWithOrg(ctx context.Context, orgID string, err error) error {
	if !lacksTask(err) || orgID == "" {
		return err
	}
	if _, ofOrg := c.Organizations().Get(ctx, orgID); errors.Is(ofOrg, influx.ErrNotFound) {
		return influx.ErrNotFound
	}
	return err
}

func lacksTask(err error) bool {
	message, missing := notFound(err)
	return missing && !notAboutTask(message)
}
