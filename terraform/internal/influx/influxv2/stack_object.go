package influxv2

import (
	"context"
	"encoding/json"
	"fmt"
	"net/url"
	"strings"
)

// The kinds of a template that need care beyond applying it.
const (
	BucketKind   = "Bucket"
	VariableKind = "Variable"
)

// StackObject is one object of a template or a stack.
type StackObject struct {
	Kind string `json:"kind"`
	// TemplateName is the template's metadata.name.
	TemplateName string `json:"templateMetaName"`
	ID           string `json:"resourceID"`
}

// Key identifies the object from one version of a template to the next, as in "Bucket/raw".
func (o StackObject) Key() string { return o.family() + "/" + o.TemplateName }

// family is the kind without its variant, as a stack records it.
func (o StackObject) family() string {
	for _, family := range []string{"Check", "NotificationEndpoint"} {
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
	BucketKind:             {path: "/api/v2/buckets"},
	"Check":                {path: "/api/v2/checks", gone: notAboutTask},
	"Dashboard":            {path: "/api/v2/dashboards", query: url.Values{"include": {"properties"}}},
	"Label":                {path: "/api/v2/labels", wrapper: "label"},
	"NotificationEndpoint": {path: "/api/v2/notificationEndpoints"},
	"NotificationRule":     {path: "/api/v2/notificationRules", gone: notAboutTask},
	"Task":                 {path: "/api/v2/tasks", gone: taskGone},
	"Telegraf":             {path: "/api/v2/telegrafs"},
	VariableKind:           {path: "/api/v2/variables"},
}

// StackObjectFields reads an object of any kind that a template can hold, or returns influx.ErrNotFound.
func (c *Client) StackObjectFields(ctx context.Context, o StackObject) (map[string]json.RawMessage, error) {
	collection, known := stackCollections[o.family()]
	if !known {
		return nil, fmt.Errorf("the stack holds %s, whose kind this provider does not know", o.Key())
	}
	collection.client = c
	object, err := collection.Get(ctx, o.ID)
	return object.fields, err
}
