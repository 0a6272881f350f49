package middleware

import (
	"context"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/pulumi/pulumi/sdk/v3/go/common/util/rpcutil/rpcerror"
	rpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/grpc/codes"
	"google.golang.org/protobuf/types/known/structpb"
)

// holdFailure tells the bridge of a success when an apply has failed, but its state must be stored.
// The failure waits in the step for reportFailure.
type holdFailure struct{ frameworkServer }

func (l holdFailure) ApplyResourceChange(
	ctx context.Context, req *tfprotov6.ApplyResourceChangeRequest,
) (*tfprotov6.ApplyResourceChangeResponse, error) {
	resp, err := l.frameworkServer.ApplyResourceChange(ctx, req)
	s := stepOf(ctx)
	if err == nil || resp == nil || !s.StateChanged {
		return resp, err
	}
	s.failure = err
	resp.Diagnostics = nil
	return resp, nil
}

// reportFailure gives the engine that failure together with the state.
// The engine stores the state, and updates the resource on the next run whatever its diff.
type reportFailure struct{ pulumiServer }

func (l reportFailure) Create(ctx context.Context, request *rpc.CreateRequest) (*rpc.CreateResponse, error) {
	response, err := l.pulumiServer.Create(ctx, request)
	if err != nil {
		return nil, err
	}
	return response, withState(stepOf(ctx).failure, response.GetId(), response.GetProperties())
}

func (l reportFailure) Update(ctx context.Context, request *rpc.UpdateRequest) (*rpc.UpdateResponse, error) {
	response, err := l.pulumiServer.Update(ctx, request)
	if err != nil {
		return nil, err
	}
	return response, withState(stepOf(ctx).failure, request.GetId(), response.GetProperties())
}

// withState is nil if there is no failure.
func withState(failure error, id string, state *structpb.Struct) error {
	if failure == nil {
		return nil
	}
	details := &rpc.ErrorResourceInitFailed{Id: id, Properties: state, Reasons: []string{failure.Error()}}
	return rpcerror.WithDetails(rpcerror.New(codes.Unknown, failure.Error()), details)
}
