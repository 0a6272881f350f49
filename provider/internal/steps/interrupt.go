package steps

import (
	"context"
	"sync"

	"google.golang.org/protobuf/types/known/emptypb"
)

// Cancel is all that the plugin hears of a first Ctrl-C: it has a process group of its own, and the engine lets its
// requests go on. Only the long waits end, so that every other step still finishes and enters state.
func (s *server) Cancel(ctx context.Context, request *emptypb.Empty) (*emptypb.Empty, error) {
	s.run.stop()
	return s.ResourceProviderServer.Cancel(ctx, request)
}

// run lasts from Configure to Cancel. The engine also cancels when it is done, and a plugin under a debugger then
// serves the next run.
type run struct {
	mutex  sync.Mutex
	ctx    context.Context
	cancel context.CancelFunc
}

func (r *run) begin() {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if r.ctx == nil || r.ctx.Err() != nil {
		r.ctx, r.cancel = context.WithCancel(context.Background())
	}
}

func (r *run) stop() {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if r.cancel != nil {
		r.cancel()
	}
}

// context is nil before the first run.
func (r *run) context() context.Context {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	return r.ctx
}
