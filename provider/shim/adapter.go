package shim

import (
	"context"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/crud"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/dialect"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/provider"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/rules"
)

// Run is what is known of one run's steps.
type Run = rules.Run

// Adapter reaches a configured provider's kinds past the framework. The methods of crud.Kind say what it can ask.
type Adapter struct {
	// Word spells an attribute's name as the states do.
	Word func(attribute string) string

	engine     dialect.Engine
	connection *crud.Connection
}

// Configuring is the context in which to configure the provider, before any other method is called.
func (a *Adapter) Configuring(ctx context.Context) context.Context {
	return provider.Observed(ctx, func(engine dialect.Engine, connection *crud.Connection) { a.engine, a.connection = engine, connection })
}

// PlanSettings are the settings that a plan may rest on.
func (a *Adapter) PlanSettings() string { return a.connection.PlanSettings() }

// PlanUnchanged takes a Spec's name, and a state as decoded JSON.
func (a *Adapter) PlanUnchanged(ctx context.Context, kind string, state map[string]any, private []byte) bool {
	return a.connection.Kind(kind).PlanUnchanged(ctx, a.connection, a.stored(state, private))
}

// ReadUnchanged takes the same.
func (a *Adapter) ReadUnchanged(ctx context.Context, kind string, state map[string]any, private []byte) bool {
	return a.connection.Kind(kind).ReadUnchanged(ctx, a.connection, a.stored(state, private))
}

func (a *Adapter) stored(state map[string]any, private []byte) crud.Stored {
	return crud.Stored{Engine: a.engine, Word: a.Word, State: state, Private: private}
}
