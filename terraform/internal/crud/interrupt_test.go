package crud

import (
	"context"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/caller"
)

func withRequest(ctx context.Context) context.Context {
	return context.WithValue(ctx, scopeKey{}, &scope{request: ctx})
}

func TestAnInterruptEndsOnlyTheLongWaits(t *testing.T) {
	for name, arrange := range map[string]func(interrupt context.Context) context.Context{
		"the engine cancels its request": withRequest,
		"the engine ends the run": func(interrupt context.Context) context.Context {
			return withRequest(caller.With(t.Context(), &caller.Call{Interrupt: interrupt}))
		},
	} {
		t.Run(name, func(t *testing.T) {
			interrupt, press := context.WithCancel(t.Context())
			ctx := context.WithoutCancel(arrange(interrupt))
			wait := Interruptible(ctx)
			assert.NoError(t, wait.Err())

			press()
			<-wait.Done()
			assert.Error(t, Interruptible(ctx).Err(), "a later wait never begins")
			assert.NoError(t, ctx.Err())
		})
	}
}
