package middleware

import (
	"context"

	host "github.com/pulumi/pulumi/pkg/v3/resource/provider"
	"github.com/pulumi/pulumi/sdk/v3/go/common/diag"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	rpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/protobuf/types/known/emptypb"

	"github.com/seriesops/pulumi-influxdb/provider/internal/secrets"
)

// progress lets a long step show how far it is, in the engine's log of passing messages.
// A terminal shows the latest in its resource's row, other displays print each, and the closing summary repeats none.
type progress struct {
	pulumiServer
	// engine is nil under a debugger.
	engine *host.HostClient
}

func (l progress) Create(ctx context.Context, request *rpc.CreateRequest) (*rpc.CreateResponse, error) {
	stepOf(ctx).Show = l.show
	return l.pulumiServer.Create(ctx, request)
}

func (l progress) Read(ctx context.Context, request *rpc.ReadRequest) (*rpc.ReadResponse, error) {
	stepOf(ctx).Show = l.show
	return l.pulumiServer.Read(ctx, request)
}

func (l progress) Update(ctx context.Context, request *rpc.UpdateRequest) (*rpc.UpdateResponse, error) {
	stepOf(ctx).Show = l.show
	return l.pulumiServer.Update(ctx, request)
}

func (l progress) Delete(ctx context.Context, request *rpc.DeleteRequest) (*emptypb.Empty, error) {
	stepOf(ctx).Show = l.show
	return l.pulumiServer.Delete(ctx, request)
}

// show leaves out the subject, since the engine names the resource itself.
func (l progress) show(ctx context.Context, _, line string) {
	if l.engine == nil {
		return
	}
	urn := resource.URN(stepOf(ctx).Resource)
	_ = l.engine.LogStatus(ctx, diag.Info, urn, secrets.Of(ctx).Redact(line)) // A lost line must not fail the step.
}
