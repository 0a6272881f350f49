package influxv2

import (
	"context"
	"fmt"
	"strings"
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

// Deactivate stops a check or a rule. One that is created inactive runs all the same until the server restarts, because
// only a change from active takes its task off the schedule. So create it active, and then call this.
func (c Collection[T]) Deactivate(ctx context.Context, id string) (T, error) {
	return c.Patch(ctx, id, map[string]string{"status": "inactive"})
}

// notAboutTask vets a 404 of a check or rule, which is also the answer when only its task is missing or unreadable.
func notAboutTask(message string) bool { return !strings.Contains(message, "task") }

// ExplainLostTask adds the remedy to the error of a check or rule whose task cannot be found.
func ExplainLostTask(err error) error {
	if message, ok := notFound(err); ok && !notAboutTask(message) {
		return fmt.Errorf("%w; the object exists, but its hidden task was deleted or may not be read. If the credentials may read tasks, "+
			"the server can neither run nor delete the object any more: remove it from state, and create it under another name", err)
	}
	return err
}
