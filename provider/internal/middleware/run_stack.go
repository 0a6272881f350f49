package middleware

import (
	"context"
	"sync"

	"github.com/seriesops/pulumi-influxdb/provider/internal/pulumicli"
)

// runStack is the state that the run works on, for the layers that need to know it.
type runStack struct {
	reading sync.Once
	stack   *pulumicli.Stack
	unread  error
}

// read asks the engine at most once.
func (r *runStack) read(ctx context.Context) (*pulumicli.Stack, error) {
	r.reading.Do(func() { r.stack, r.unread = pulumicli.Read(ctx, engineProcess()) })
	return r.stack, r.unread
}
