package middleware

import (
	"context"
	"sync"

	rpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/emptypb"

	"github.com/seriesops/pulumi-influxdb/provider/internal/secrets"
)

// withdrawnConsent tells a delete that the program no longer gives `forceDestroy`, although state still has it.
// Check is all that the provider sees of the program when the user forces a replacement.
type withdrawnConsent struct {
	pulumiServer
	// unforced holds, by URN, whether the program gives no forceDestroy.
	unforced sync.Map
	// unchecked holds, by URN, the Diff that has decided a replacement before the program gave the resource.
	unchecked sync.Map
}

func (l *withdrawnConsent) Check(ctx context.Context, request *rpc.CheckRequest) (*rpc.CheckResponse, error) {
	force := secrets.Revealed(request.GetNews().GetFields()["forceDestroy"])
	l.unforced.Store(request.GetUrn(), !force.GetBoolValue())
	return l.pulumiServer.Check(ctx, request)
}

// Diff comes without a Check, and with the last inputs, for what depends on a resource that is deleted before its
// replacement.
func (l *withdrawnConsent) Diff(ctx context.Context, request *rpc.DiffRequest) (*rpc.DiffResponse, error) {
	l.unchecked.Delete(request.GetUrn())
	_, checked := l.unforced.Load(request.GetUrn())
	if checked || request.GetNews().GetFields()["forceDestroy"] == nil {
		return l.pulumiServer.Diff(ctx, request)
	}
	unforced := proto.CloneOf(request)
	delete(unforced.GetNews().GetFields(), "forceDestroy")
	l.unchecked.Store(request.GetUrn(), unforced)
	return l.pulumiServer.Diff(ctx, request)
}

// Create repeats such a Diff in a preview, now that the program is known. The update itself has deleted by then.
func (l *withdrawnConsent) Create(ctx context.Context, request *rpc.CreateRequest) (*rpc.CreateResponse, error) {
	diff, decided := l.unchecked.LoadAndDelete(request.GetUrn())
	unforced, _ := l.unforced.Load(request.GetUrn())
	if decided && unforced == true && request.GetPreview() {
		if _, err := l.pulumiServer.Diff(ctx, diff.(*rpc.DiffRequest)); err != nil { // Stored by Diff.
			return nil, err
		}
	}
	return l.pulumiServer.Create(ctx, request)
}

func (l *withdrawnConsent) Delete(ctx context.Context, request *rpc.DeleteRequest) (*emptypb.Empty, error) {
	unforced, _ := l.unforced.Load(request.GetUrn())
	stepOf(ctx).ConsentWithdrawn = unforced == true
	return l.pulumiServer.Delete(ctx, request)
}
