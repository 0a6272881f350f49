package crud

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/caller"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/dialect"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/host"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/object"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/rules"
)

// Held asks the engine once for all steps.
func (s *server[C, M]) Held(ctx context.Context) (map[rules.Object]string, error) {
	stack := s.o.call.Stack
	if stack == nil && dialect.IsTerraform(s.o.engine) {
		stack = host.TerraformState
	}
	if stack == nil {
		return nil, fmt.Errorf("%s does not show its state", s.o.engine.Name())
	}
	c := s.o.connection
	return once(&c.answers, s.o.run(), func() (map[rules.Object]string, error) {
		resources, err := stack(ctx)
		held := map[rules.Object]string{}
		for _, resource := range resources {
			kind := c.kindOf(resource)
			if kind == nil {
				continue
			}
			profile := kind.Profile(ctx, stateOf(s.o.engine, kind, resource))
			provider := cmp.Or(resource.Provider, "own")
			for _, target := range append(profile.DeletesWith, profile.Object) {
				held[target] = provider
			}
			// No plan shows where a rotating token's older values lie, so they do not count as the provider's.
			for _, token := range profile.Tokens {
				held[token] = "a rotating token of " + provider
			}
		}
		return held, err
	})
}

// kindOf is nil for a type that only another release has.
func (c *Connection) kindOf(resource caller.Resource) Kind {
	at := slices.IndexFunc(c.Kinds, func(kind Kind) bool { return kind.Name() == resource.Kind })
	if at < 0 {
		return nil
	}
	return c.Kinds[at]
}

// stateOf has unknown values where the engine keeps them encrypted.
func stateOf(engine dialect.Engine, kind Kind, resource caller.Resource) object.Fields {
	return object.Of(object.Typed(engine.Word, kind.Type(), resource.State))
}
