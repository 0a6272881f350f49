package influxv2

import (
	"context"
	"maps"
	"strings"
)

// LabelBody creates or changes a label.
type LabelBody struct {
	OrgID      string            `json:"orgID,omitempty"`
	Name       string            `json:"name"`
	Properties map[string]string `json:"properties"`
}

// SetProperties leaves out the empty values that the web UI stores, since a PATCH treats them as absent.
func (l Label) SetProperties() map[string]string {
	properties := maps.Clone(l.Properties)
	maps.DeleteFunc(properties, func(_, value string) bool { return value == "" })
	return properties
}

// Labels is the collection of all labels.
func (c *Client) Labels() Collection[Label] {
	return Collection[Label]{client: c, path: "/api/v2/labels", listKey: "labels", wrapper: "label"}
}

// CreateLabel makes a label.
func (c *Client) CreateLabel(ctx context.Context, body LabelBody) (Label, error) {
	return c.Labels().Create(ctx, Creation[Label]{
		Body: body, Among: InOrg(body.OrgID),
		Same: func(l Label) bool { return sameFolded(l.Name, body.Name) },
	})
}

// sameFolded compares names as the server does for labels and variables.
func sameFolded(a, b string) bool {
	return strings.EqualFold(strings.TrimSpace(a), strings.TrimSpace(b))
}

// UpdateLabel leaves exactly the body's properties. A PATCH merges, so the others must be named to be removed: first
// the former ones, then any that the reply still shows.
func (c *Client) UpdateLabel(ctx context.Context, id string, body LabelBody, former map[string]string) (Label, error) {
	patch := func(present map[string]string) (Label, error) {
		properties := map[string]string{}
		for key := range present {
			properties[key] = ""
		}
		maps.Copy(properties, body.Properties)
		return c.Labels().Patch(ctx, id, LabelBody{Name: body.Name, Properties: properties})
	}
	label, err := patch(former)
	if err != nil || maps.Equal(label.SetProperties(), body.Properties) {
		return label, err
	}
	return patch(label.Properties)
}
