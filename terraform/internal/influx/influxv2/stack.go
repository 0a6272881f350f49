package influxv2

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"time"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx"
)

// Stack remembers which objects a template made, but not the template.
type Stack struct {
	Meta
	OrgID  string       `json:"orgID"`
	Events []StackEvent `json:"events"`
}

// StackEvent is a stack as one change left it.
type StackEvent struct {
	Name        string        `json:"name"`
	Description string        `json:"description"`
	Objects     []StackObject `json:"resources"`
	Sources     []string      `json:"sources"`
	UpdatedAt   time.Time     `json:"updatedAt"`
}

// Current is the last event.
func (s Stack) Current() StackEvent {
	if len(s.Events) == 0 {
		return StackEvent{}
	}
	return s.Events[len(s.Events)-1]
}

// StackBody creates or renames a stack.
type StackBody struct {
	OrgID       string `json:"orgID,omitempty"`
	Name        string `json:"name"`
	Description string `json:"description"`
}

// stacks is not exported, so that no caller can reach its unguarded Delete.
func (c *Client) stacks() Collection[Stack] {
	return Collection[Stack]{client: c, path: "/api/v2/stacks", listKey: "stacks"}
}

// Stack reads one stack, or returns influx.ErrNotFound. One that is retired counts as gone.
func (c *Client) Stack(ctx context.Context, id string) (Stack, error) {
	stack, err := c.stacks().Get(ctx, id)
	if stack.Notes().Retired {
		return Stack{}, fmt.Errorf("%w: the template stack with the ID %s was deleted", influx.ErrNotFound, id)
	}
	return stack, err
}

// ListStacks returns the stacks of one organization, or of all if the ID is empty. Retired ones are among them.
func (c *Client) ListStacks(ctx context.Context, orgID string) ([]Stack, error) {
	return c.stacks().ListByOrg(ctx, orgID)
}

// ExportStack writes the stack's objects, as they are now, as a template in JSON.
func (c *Client) ExportStack(ctx context.Context, id string) (string, error) {
	var template json.RawMessage
	err := c.call(ctx, influx.Request{Method: http.MethodPost, Path: "/api/v2/templates/export", JSON: map[string]string{"stackID": id}, Repeatable: true}, &template)
	return string(template), err
}

// CreateStack makes an empty stack.
func (c *Client) CreateStack(ctx context.Context, body StackBody) (Stack, error) {
	return c.stacks().Create(ctx, Creation[Stack]{
		Body: body, Among: InOrg(body.OrgID),
		Same: func(s Stack) bool {
			return len(s.Events) == 1 && s.Current().Name == body.Name && s.Current().Description == body.Description
		},
	})
}

// UpdateStack changes a stack's name and description.
func (c *Client) UpdateStack(ctx context.Context, id string, body StackBody) (Stack, error) {
	return c.stacks().Patch(ctx, id, body)
}

// DeleteStack deletes a stack with all the objects that it holds, and their points.
func (c *Client) DeleteStack(ctx context.Context, stack Stack) error {
	if _, err := c.BucketsLostWith(ctx, stack.Current().Objects); err != nil {
		return err
	}
	if _, err := c.VariablesForTemplates(ctx, stack.OrgID); err != nil {
		return err
	}
	inOrg := c.stacks()
	inOrg.query = InOrg(stack.OrgID)
	return inOrg.Delete(ctx, stack.ID)
}

// deleteStacksOf clears what deleting the organization would leave behind.
func (c *Client) deleteStacksOf(ctx context.Context, orgID string) error {
	stacks, err := c.ListStacks(ctx, orgID)
	if _, unlisted := influx.HasStatus(err, http.StatusUnauthorized, http.StatusNotFound); unlisted {
		return nil
	}
	for _, stack := range stacks {
		// Only this organization's buckets have passed the data guard, so the listing's filter is not trusted.
		if stack.OrgID != orgID {
			continue
		}
		if err := c.DeleteStack(ctx, stack); err != nil && !errors.Is(err, influx.ErrNotFound) {
			return err
		}
	}
	return err
}

// BucketsLostWith returns the buckets that removing the objects would delete. Every bucket must be readable, because the
// server spares a system bucket only if the credentials let it see that it is one.
func (c *Client) BucketsLostWith(ctx context.Context, objects []StackObject) ([]Bucket, error) {
	var buckets []Bucket
	for _, object := range objects {
		if object.Kind != BucketKind {
			continue
		}
		switch bucket, err := c.Bucket(ctx, object.ID); {
		case errors.Is(err, influx.ErrNotFound):
		case err != nil:
			return nil, fmt.Errorf("%s must be readable before it is removed: %w", object.Key(), err)
		case !bucket.IsSystem():
			buckets = append(buckets, bucket)
		}
	}
	return buckets, nil
}
