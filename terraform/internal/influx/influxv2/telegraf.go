package influxv2

import (
	"context"
	"net/http"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx"
)

// Telegraf is a stored configuration of the Telegraf agent.
type Telegraf struct {
	Meta
	TelegrafBody
	Labels Labels `json:"labels"`
}

// TelegrafBody creates or replaces a configuration. It has no "plugins", which would replace Config even when empty.
type TelegrafBody struct {
	OrgID       string `json:"orgID"`
	Name        string `json:"name"`
	Description string `json:"description"`
	Config      string `json:"config"`
	// Metadata is always sent. Without it the server parses Config, and fails on an unquoted variable.
	Metadata struct {
		Buckets []string `json:"buckets"`
	} `json:"metadata"`
}

// Telegrafs is the collection of all Telegraf configurations.
func (c *Client) Telegrafs() Collection[Telegraf] {
	return Collection[Telegraf]{client: c, path: "/api/v2/telegrafs", listKey: "configurations"}
}

// ParsesTelegraf asks whether the server's own parser takes a configuration. Nothing is stored: for want of an
// organization the request fails either way, but with a 500 only if the parser does.
func (c *Client) ParsesTelegraf(ctx context.Context, config string) bool {
	err := c.call(ctx, influx.Request{Method: http.MethodPost, Path: c.Telegrafs().path, JSON: map[string]string{"config": config}, Repeatable: true}, nil)
	_, broken := influx.HasStatus(err, http.StatusInternalServerError)
	return !broken
}

// CreateTelegraf stores the configuration byte for byte.
func (c *Client) CreateTelegraf(ctx context.Context, body TelegrafBody) (Telegraf, error) {
	return c.Telegrafs().Create(ctx, Creation[Telegraf]{
		Body: body, Among: InOrg(body.OrgID),
		Same: func(t Telegraf) bool {
			return t.Name == body.Name && t.Description == body.Description && t.Config == body.Config
		},
	})
}

// TelegrafURL is where an agent loads a configuration from.
func (c *Client) TelegrafURL(id string) string {
	return c.transport.Settings.URL.String() + influx.Path(c.Telegrafs().path, id)
}
