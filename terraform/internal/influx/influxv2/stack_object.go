package influxv2

import (
	"context"
	"encoding/json"
	"net/url"
	"slices"
	"strings"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx"
)

// The kinds of a template, without their variants.
const (
	BucketKind    = "Bucket"
	CheckKind     = "Check"
	DashboardKind = "Dashboard"
	EndpointKind  = "NotificationEndpoint"
	LabelKind     = "Label"
	RuleKind      = "NotificationRule"
	TaskKind      = "Task"
	TelegrafKind  = "Telegraf"
	VariableKind  = "Variable"
)

// StackObject is one object of a template or a stack.
type StackObject struct {
	Kind string `json:"kind"`
	// TemplateName is the template's metadata.name.
	TemplateName string `json:"templateMetaName"`
	ID           string `json:"resourceID"`
}

// Key identifies the object from one version of a template to the next, as in "Bucket/raw".
func (o StackObject) Key() string { return o.Family() + "/" + o.TemplateName }

// Is compares the kinds too, since each has a generator of IDs of its own, and two that run in one millisecond agree.
func (o StackObject) Is(other StackObject) bool {
	return o.ID == other.ID && o.Family() == other.Family()
}

// Family is the kind without its variant, as a stack records it.
func (o StackObject) Family() string {
	for _, family := range []string{CheckKind, EndpointKind} {
		if strings.HasPrefix(o.Kind, family) {
			return family
		}
	}
	return o.Kind
}

// anyObject is an object of any kind, with its fields left as they came.
type anyObject struct {
	Meta
	fields map[string]json.RawMessage
}

func (o *anyObject) UnmarshalJSON(text []byte) error {
	if err := json.Unmarshal(text, &o.Meta); err != nil {
		return err
	}
	return json.Unmarshal(text, &o.fields)
}

var stackCollections = map[string]Collection[anyObject]{
	BucketKind:    {path: "/api/v2/buckets"},
	CheckKind:     {path: "/api/v2/checks", gone: notAboutTask},
	DashboardKind: {path: "/api/v2/dashboards", listKey: "dashboards", query: url.Values{"include": {"properties"}}},
	LabelKind:     {path: "/api/v2/labels", wrapper: "label"},
	EndpointKind:  {path: "/api/v2/notificationEndpoints"},
	RuleKind:      {path: "/api/v2/notificationRules", listKey: "notificationRules", paging: byOffsetWithGaps, gone: notAboutTask},
	TaskKind:      {path: "/api/v2/tasks", listKey: "tasks", paging: byAfter, gone: taskGone},
	TelegrafKind:  {path: "/api/v2/telegrafs", listKey: "configurations"},
	VariableKind:  {path: "/api/v2/variables"},
}

func (c *Client) collectionOf(o StackObject) Collection[anyObject] {
	collection := stackCollections[o.Family()]
	collection.client = c
	return collection
}

// StackObjectFields reads an object of any kind that a template can hold, or returns influx.ErrNotFound.
func (c *Client) StackObjectFields(ctx context.Context, o StackObject) (map[string]json.RawMessage, error) {
	if _, known := stackCollections[o.Family()]; !known {
		return nil, influx.Refuse(influx.Unmanageable,
			"the template stack has %s, a type of object that this provider does not know", o.Key())
	}
	object, err := c.collectionOf(o).Get(ctx, o.ID)
	return object.fields, err
}

// LabellerOf attaches labels to objects of the same kind.
func (c *Client) LabellerOf(o StackObject) Labeller { return c.collectionOf(o).Labeller() }

// DeactivateStackObject takes an active task, check or rule off the schedule.
func (c *Client) DeactivateStackObject(ctx context.Context, o StackObject) error {
	_, err := c.collectionOf(o).Patch(ctx, o.ID, map[string]string{"status": "inactive"})
	return err
}

// IDsByName lists an organization's objects of a kind whose names need not be unique. It is nil for the other kinds.
func (c *Client) IDsByName(ctx context.Context, orgID, kind string) (map[string][]string, error) {
	collection := c.collectionOf(StackObject{Kind: kind})
	if collection.listKey == "" {
		return nil, nil
	}
	if kind == DashboardKind {
		if server, err := c.Server(ctx); err == nil && server.IsCloud() {
			collection.paging = byOffset
		}
	}
	objects, err := collection.List(ctx, InOrg(orgID))
	ids := map[string][]string{}
	for _, object := range objects {
		var name string
		_ = json.Unmarshal(object.fields["name"], &name) // One without a name has no namesake.
		ids[name] = append(ids[name], object.ID)
	}
	return ids, err
}

// matchedByName tells the collections in which a template takes over any object that has the name of one of its own.
func matchedByName(path string) bool {
	return slices.ContainsFunc([]string{BucketKind, CheckKind, EndpointKind, LabelKind, VariableKind}, func(kind string) bool {
		return stackCollections[kind].path == path
	})
}

// HoldNames keeps this client from making any object that a template could take over, so that a dry run stays true
// until the template is applied. The holder must not create such an object itself.
func (c *Client) HoldNames() (release func()) {
	c.names.Lock()
	return c.names.Unlock
}
