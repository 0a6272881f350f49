package middleware

import (
	"context"
	"fmt"
	"slices"
	"sync"

	rpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/protobuf/types/known/emptypb"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/seriesops/pulumi-influxdb/provider/internal/pulumicli"
	"github.com/seriesops/pulumi-influxdb/provider/internal/pulumistate"
	"github.com/seriesops/pulumi-influxdb/terraform/shim"
)

// goingBack gives a resource its old token again, if a failed run has replaced it and the program then goes back.
// The engine would make a third one, and delete the first, which clients still use.
type goingBack struct {
	pulumiServer
	stack *runStack
	// replaced holds, by URN, the ID that a Diff has decided to replace. A forced replacement has no Diff.
	replaced sync.Map
	// takenBack holds, by URN, the ID that a Create has returned to. dropped holds the IDs whose extra entry is gone.
	takenBack, dropped sync.Map
}

func isToken(token string) bool {
	kind := pulumistate.Kind(token)
	return kind != nil && kind.Is(shim.HasPermits) && kind.Is(shim.HasServerID)
}

// readStack is empty if the state cannot be read, of which the run's first deletion warns.
func (l *goingBack) readStack(ctx context.Context) *pulumicli.Stack {
	if engineProcess() == nil {
		return &pulumicli.Stack{}
	}
	stack, err := l.stack.read(ctx)
	if err != nil {
		return &pulumicli.Stack{}
	}
	return stack
}

func (l *goingBack) Diff(ctx context.Context, request *rpc.DiffRequest) (*rpc.DiffResponse, error) {
	response, err := l.pulumiServer.Diff(ctx, request)
	if len(response.GetReplaces()) > 0 && isToken(request.GetType()) && !stepOf(ctx).Comparing {
		l.replaced.Store(request.GetUrn(), request.GetId())
	}
	return response, err
}

func (l *goingBack) Create(ctx context.Context, request *rpc.CreateRequest) (*rpc.CreateResponse, error) {
	leftovers, err := l.leftoversOf(ctx, request)
	if err != nil {
		return nil, fmt.Errorf("%s: %w. If the stack has a passphrase, set PULUMI_CONFIG_PASSPHRASE, and run again",
			shim.Summary(shim.TokenChanges, "Cannot tell whether to keep the token that an earlier run replaced"), err)
	}
	for _, old := range leftovers {
		state, err := l.takeBack(ctx, request, old)
		if err != nil {
			return nil, err
		}
		if state != nil {
			l.takenBack.Store(request.GetUrn(), old.ID)
			return &rpc.CreateResponse{Id: old.ID, Properties: state}, nil
		}
	}
	return l.pulumiServer.Create(ctx, request)
}

// leftoversOf has the state decrypted only if an earlier run has left a token of this resource behind.
func (l *goingBack) leftoversOf(ctx context.Context, request *rpc.CreateRequest) ([]pulumicli.Leftover, error) {
	replaced, replaces := l.replaced.Load(request.GetUrn())
	if !replaces || request.GetPreview() {
		return nil, nil
	}
	stack := l.readStack(ctx)
	_, ids := stack.IDsOf(request.GetUrn())
	if !slices.ContainsFunc(ids, func(id string) bool { return id != replaced }) {
		return nil, nil
	}
	return stack.Leftovers(ctx, engineProcess(), request.GetUrn())
}

// takeBack returns no state if the token cannot serve the program, or has been changed or deleted by hand.
func (l *goingBack) takeBack(
	ctx context.Context, request *rpc.CreateRequest, old pulumicli.Leftover,
) (*structpb.Struct, error) {
	urn, name, token := request.GetUrn(), request.GetName(), request.GetType()
	steps := stepContext{l.pulumiServer}
	compare := func(state, inputs *structpb.Struct) (*rpc.DiffResponse, error) {
		ctx := withStep(ctx, urn, old.Inputs, nil)
		stepOf(ctx).Comparing = true
		return l.pulumiServer.Diff(ctx, &rpc.DiffRequest{
			Id: old.ID, Urn: urn, Name: name, Type: token, Olds: state, OldInputs: old.Inputs, News: inputs,
		})
	}
	wanted, err := compare(old.Outputs, request.GetProperties())
	if err != nil || len(wanted.GetReplaces()) > 0 {
		return nil, err
	}
	live, err := steps.Read(ctx, &rpc.ReadRequest{
		Id: old.ID, Urn: urn, Name: name, Type: token, Properties: old.Outputs, Inputs: old.Inputs,
	})
	if err != nil || live.GetId() == "" {
		return nil, err
	}
	drift, err := compare(live.GetProperties(), old.Inputs)
	if err != nil || drift.GetChanges() != rpc.DiffResponse_DIFF_NONE {
		return nil, err
	}
	if wanted.GetChanges() == rpc.DiffResponse_DIFF_NONE {
		return live.GetProperties(), nil
	}
	updated, err := steps.Update(ctx, &rpc.UpdateRequest{
		Id: old.ID, Urn: urn, Name: name, Type: token,
		Olds: live.GetProperties(), OldInputs: old.Inputs, News: request.GetProperties(),
	})
	return updated.GetProperties(), err
}

// Delete drops the extra entry of a token that was taken back, and leaves the token. If the resource goes too, the
// engine asks a second time.
func (l *goingBack) Delete(ctx context.Context, request *rpc.DeleteRequest) (*emptypb.Empty, error) {
	if isToken(request.GetType()) && l.isInStateTwice(ctx, request.GetUrn(), request.GetId()) {
		_, again := l.dropped.LoadOrStore(request.GetId(), true)
		if !again {
			return &emptypb.Empty{}, nil
		}
	}
	return l.pulumiServer.Delete(ctx, request)
}

// isInStateTwice also holds in a later run, if the one that took the token back ended before its deletions.
func (l *goingBack) isInStateTwice(ctx context.Context, urn, id string) bool {
	takenBack, _ := l.takenBack.Load(urn)
	managed, leftovers := l.readStack(ctx).IDsOf(urn)
	return takenBack == id || managed == id && slices.Contains(leftovers, id)
}
