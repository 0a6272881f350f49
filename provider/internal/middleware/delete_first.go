package middleware

import (
	"context"

	rpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
)

// deleteFirst tells the engine when a plan has found that the replacement cannot exist beside the object.
type deleteFirst struct{ pulumiServer }

func (l deleteFirst) Diff(ctx context.Context, request *rpc.DiffRequest) (*rpc.DiffResponse, error) {
	response, err := l.pulumiServer.Diff(ctx, request)
	if err == nil {
		response.DeleteBeforeReplace = stepOf(ctx).DeleteFirst
	}
	return response, err
}
