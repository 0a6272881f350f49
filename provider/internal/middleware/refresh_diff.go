package middleware

import (
	"context"
	"sync"

	rpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
)

// refreshDiff recognises the Diff with which the engine shows what a refresh found. Nothing will apply that plan.
// It is the one that follows a Read with no Check between them.
type refreshDiff struct {
	pulumiServer
	// refreshed holds the URNs whose next Diff belongs to a refresh.
	refreshed sync.Map
}

func (l *refreshDiff) Read(ctx context.Context, request *rpc.ReadRequest) (*rpc.ReadResponse, error) {
	response, err := l.pulumiServer.Read(ctx, request)
	if !isImport(request) {
		l.refreshed.Store(request.GetUrn(), true)
	}
	return response, err
}

func (l *refreshDiff) Check(ctx context.Context, request *rpc.CheckRequest) (*rpc.CheckResponse, error) {
	l.refreshed.Delete(request.GetUrn())
	return l.pulumiServer.Check(ctx, request)
}

func (l *refreshDiff) Diff(ctx context.Context, request *rpc.DiffRequest) (*rpc.DiffResponse, error) {
	_, comparing := l.refreshed.LoadAndDelete(request.GetUrn())
	stepOf(ctx).Comparing = comparing
	response, err := l.pulumiServer.Diff(ctx, request)
	if err != nil && comparing {
		// A change that would be refused must not stop the refresh which finds it.
		// The engine compares the inputs instead.
		return &rpc.DiffResponse{Changes: rpc.DiffResponse_DIFF_UNKNOWN}, nil
	}
	return response, err
}
