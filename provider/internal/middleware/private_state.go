package middleware

import (
	"context"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	rpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/protobuf/types/known/emptypb"
)

// savePrivate puts a delete's private state into the step, where restorePrivate finds it.
type savePrivate struct{ pulumiServer }

func (l savePrivate) Delete(ctx context.Context, request *rpc.DeleteRequest) (*emptypb.Empty, error) {
	stepOf(ctx).private = metaOf(request.GetProperties()).Private
	return l.pulumiServer.Delete(ctx, request)
}

// restorePrivate hands it to the framework, as Terraform would.
type restorePrivate struct{ frameworkServer }

func (l restorePrivate) ApplyResourceChange(
	ctx context.Context, req *tfprotov6.ApplyResourceChangeRequest,
) (*tfprotov6.ApplyResourceChangeResponse, error) {
	if private := stepOf(ctx).private; private != nil {
		req.PlannedPrivate = private
	}
	return l.frameworkServer.ApplyResourceChange(ctx, req)
}
