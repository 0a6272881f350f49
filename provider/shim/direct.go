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

// DirectProvider reaches a configured provider's kinds past the framework, for the fast path.
// The methods of crud.Kind say what it can ask.
type DirectProvider struct {
	word       func(attribute string) string
	engine     dialect.Engine
	connection *crud.Connection
}

// Configuring is the context in which to configure the provider, before any other method is called.
// The function spells an attribute's name as the states do.
func (p *DirectProvider) Configuring(ctx context.Context, word func(attribute string) string) context.Context {
	p.word = word
	return provider.Observed(ctx, func(engine dialect.Engine, connection *crud.Connection) {
		p.engine = engine
		p.connection = connection
	})
}

// PlanSettings are the settings that a plan may rest on.
func (p *DirectProvider) PlanSettings() string { return p.connection.PlanSettings() }

// PlanUnchanged takes a Spec's name, and a state as decoded JSON.
func (p *DirectProvider) PlanUnchanged(ctx context.Context, kind string, state map[string]any, private []byte) bool {
	return p.connection.Kind(kind).PlanUnchanged(ctx, p.connection, p.stored(state, private))
}

// ReadUnchanged takes the same.
func (p *DirectProvider) ReadUnchanged(ctx context.Context, kind string, state map[string]any, private []byte) bool {
	return p.connection.Kind(kind).ReadUnchanged(ctx, p.connection, p.stored(state, private))
}

func (p *DirectProvider) stored(state map[string]any, private []byte) crud.Stored {
	return crud.Stored{Engine: p.engine, Word: p.word, State: state, Private: private}
}
