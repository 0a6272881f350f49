package middleware

import (
	"context"
	"sync"

	rpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/protobuf/types/known/emptypb"
)

// interrupts tells the steps that the user has stopped the run, or that the engine has hung up.
type interrupts struct {
	pulumiServer
	run run
}

func (l *interrupts) Configure(ctx context.Context, request *rpc.ConfigureRequest) (*rpc.ConfigureResponse, error) {
	l.run.begin()
	return l.pulumiServer.Configure(ctx, request)
}

// Cancel is all that the plugin hears of a first Ctrl-C: it has a process group of its own, and the engine lets its
// requests go on. Only the long waits end, so that every other step still finishes and enters state.
func (l *interrupts) Cancel(ctx context.Context, request *emptypb.Empty) (*emptypb.Empty, error) {
	l.run.stop()
	return l.pulumiServer.Cancel(ctx, request)
}

func (l *interrupts) Create(ctx context.Context, request *rpc.CreateRequest) (*rpc.CreateResponse, error) {
	stepOf(ctx).Interrupt = l.run.context()
	// A request's own context ends only when the engine hangs up. The provider then undoes the create.
	stepOf(ctx).Abandoned = func() bool { return ctx.Err() != nil }
	return l.pulumiServer.Create(ctx, request)
}

func (l *interrupts) Read(ctx context.Context, request *rpc.ReadRequest) (*rpc.ReadResponse, error) {
	stepOf(ctx).Interrupt = l.run.context()
	return l.pulumiServer.Read(ctx, request)
}

func (l *interrupts) Update(ctx context.Context, request *rpc.UpdateRequest) (*rpc.UpdateResponse, error) {
	stepOf(ctx).Interrupt = l.run.context()
	return l.pulumiServer.Update(ctx, request)
}

func (l *interrupts) Delete(ctx context.Context, request *rpc.DeleteRequest) (*emptypb.Empty, error) {
	stepOf(ctx).Interrupt = l.run.context()
	return l.pulumiServer.Delete(ctx, request)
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
