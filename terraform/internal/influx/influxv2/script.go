package influxv2

import (
	"context"
	"net/url"
)

// Script is a query that Cloud runs when its URL is called.
type Script struct {
	Meta
	ScriptBody
	OrgID string `json:"orgID"`
	URL   string `json:"url"`
}

// ScriptBody creates a script in the token's organization, or without name and language changes one.
type ScriptBody struct {
	Name        string `json:"name,omitempty"`
	Language    string `json:"language,omitempty"`
	Description string `json:"description"`
	Text        string `json:"script"`
}

// Scripts is the collection of the scripts of the token's organization.
func (c *Client) Scripts() Collection[Script] {
	return Collection[Script]{client: c, path: "/api/v2/scripts", listKey: "scripts", paging: byOffset}
}

// CreateScript makes a script.
func (c *Client) CreateScript(ctx context.Context, body ScriptBody) (Script, error) {
	return c.Scripts().Create(ctx, Creation[Script]{
		Body: body, Among: url.Values{"name": {body.Name}},
		Same: func(s Script) bool { return s.Name == body.Name },
	})
}

// DeleteScript returns once the name is free.
func (c *Client) DeleteScript(ctx context.Context, id string) error {
	return c.Scripts().deleteAndAwait(ctx, id)
}
