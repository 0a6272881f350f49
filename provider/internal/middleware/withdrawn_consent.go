package middleware

import (
	"context"
	"sync"

	rpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/protobuf/types/known/emptypb"

	"github.com/seriesops/pulumi-influxdb/provider/internal/secrets"
)

// withdrawnConsent tells a delete that the program no longer gives `forceDestroy`, although state still has it.
// Check is all that the provider sees of the program when the user forces a replacement.
type withdrawnConsent struct {
	pulumiServer
	// unforced holds, by URN, whether the program gives no forceDestroy.
	unforced sync.Map
}

func (l *withdrawnConsent) Check(ctx context.Context, request *rpc.CheckRequest) (*rpc.CheckResponse, error) {
	force := secrets.Revealed(request.GetNews().GetFields()["forceDestroy"])
	l.unforced.Store(request.GetUrn(), !force.GetBoolValue())
	return l.pulumiServer.Check(ctx, request)
}

func (l *withdrawnConsent) Delete(ctx context.Context, request *rpc.DeleteRequest) (*emptypb.Empty, error) {
	unforced, _ := l.unforced.Load(request.GetUrn())
	stepOf(ctx).ConsentWithdrawn = unforced == true
	return l.pulumiServer.Delete(ctx, request)
}
