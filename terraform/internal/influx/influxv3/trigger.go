package influxv3

import (
	"context"
	"net/http"
	"net/url"
	"strings"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx"
)

const triggerRoute = "processing_engine_trigger"

// Trigger runs a plugin. The server never reports RunAsync, and ErrorBehavior only from 3.10.
type Trigger struct {
	Name          string            `json:"trigger_name"`
	PluginFile    string            `json:"plugin_filename"`
	Specification string            `json:"trigger_specification"`
	Disabled      bool              `json:"disabled"`
	ErrorBehavior string            `json:"error_behavior"`
	RunAsync      bool              `json:"-"`
	Arguments     map[string]string `json:"-"`
}

func (c *Client) triggerRows(ctx context.Context, database, name string) ([]Trigger, error) {
	return systemRows[Trigger](ctx, c, database, "processing_engine_triggers", condition{"trigger_name", name})
}

// Triggers lists a database's trigger of that name, or all of them if it is empty.
func (c *Client) Triggers(ctx context.Context, database, name string) ([]Trigger, error) {
	triggers, err := c.triggerRows(ctx, database, name)
	if err != nil || len(triggers) == 0 {
		return nil, err
	}
	rows, err := systemRows[struct {
		Trigger string `json:"trigger_name"`
		Key     string `json:"argument_key"`
		Value   string `json:"argument_value"`
	}](ctx, c, database, "processing_engine_trigger_arguments", condition{"trigger_name", name})
	arguments := map[string]map[string]string{}
	for _, row := range rows {
		if arguments[row.Trigger] == nil {
			arguments[row.Trigger] = map[string]string{}
		}
		arguments[row.Trigger][row.Key] = row.Value
	}
	for i := range triggers {
		t := &triggers[i]
		t.Specification, t.Arguments = specificationOf(t.Specification), arguments[t.Name]
		t.ErrorBehavior = strings.ToLower(strings.Trim(t.ErrorBehavior, `"`))
	}
	return triggers, err
}

// Trigger reads one trigger.
func (c *Client) Trigger(ctx context.Context, database, name string) (Trigger, error) {
	return first(c.Triggers(ctx, database, name))
}

// CreateTrigger returns influx.ErrNotFound if the database is missing.
func (c *Client) CreateTrigger(ctx context.Context, database string, t Trigger) error {
	body := map[string]any{
		"db": database, "trigger_name": t.Name, "plugin_filename": t.PluginFile, "trigger_specification": t.Specification, "disabled": t.Disabled,
		"trigger_settings": map[string]any{"run_async": t.RunAsync, "error_behavior": t.ErrorBehavior},
	}
	if len(t.Arguments) > 0 {
		body["trigger_arguments"] = t.Arguments
	}
	return c.create(ctx, triggerRoute, body, func() error { return errorOnly(first(c.triggerRows(ctx, database, t.Name))) })
}

// SetTriggerDisabled stops or starts a trigger.
func (c *Client) SetTriggerDisabled(ctx context.Context, database, name string, disabled bool) error {
	path := configure + triggerRoute + "/enable"
	if disabled {
		path = configure + triggerRoute + "/disable"
	}
	return c.send(ctx, influx.Request{Method: http.MethodPost, Path: path, Query: url.Values{"db": {database}, "trigger_name": {name}}, Repeatable: true})
}

// DeleteTrigger disables first, because a forced deletion leaves the trigger running before 3.10.
func (c *Client) DeleteTrigger(ctx context.Context, database, name string) error {
	if err := c.SetTriggerDisabled(ctx, database, name, true); err != nil {
		return err
	}
	return c.remove(ctx, triggerRoute, url.Values{"db": {database}, "trigger_name": {name}})
}
