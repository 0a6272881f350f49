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
	// replaced holds, by URN, the ID that a Diff has decided to replace. A forced replacement has no Diff.
	replaced sync.Map
	// kept holds, by URN, the ID that a Diff has left in place, and takenBack the one that a Create has returned to.
	kept, takenBack sync.Map

	reading sync.Once
	stack   *pulumicli.Stack
}

func isToken(token string) bool {
	kind := pulumistate.Kind(token)
	return kind != nil && kind.Is(shim.HasPermits) && kind.Is(shim.HasServerID)
}

// idsOf is empty if the state cannot be read, of which the run's first deletion warns.
func (l *goingBack) idsOf(ctx context.Context, urn string) (managed string, leftovers []string) {
	l.reading.Do(func() {
		if engineProcess() != nil {
			l.stack, _ = pulumicli.Read(ctx, engineProcess())
		}
	})
	if l.stack == nil {
		return "", nil
	}
	return l.stack.IDsOf(urn)
}

func (l *goingBack) Diff(ctx context.Context, request *rpc.DiffRequest) (*rpc.DiffResponse, error) {
	response, err := l.pulumiServer.Diff(ctx, request)
	switch {
	case err != nil || !isToken(request.GetType()) || stepOf(ctx).Comparing:
	case len(response.GetReplaces()) > 0:
		l.replaced.Store(request.GetUrn(), request.GetId())
	default:
		l.kept.Store(request.GetUrn(), request.GetId())
	}
	return response, err
}

func (l *goingBack) Create(ctx context.Context, request *rpc.CreateRequest) (*rpc.CreateResponse, error) {
	l.kept.Delete(request.GetUrn())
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
	_, ids := l.idsOf(ctx, request.GetUrn())
	if !slices.ContainsFunc(ids, func(id string) bool { return id != replaced }) {
		return nil, nil
	}
	return l.stack.Leftovers(ctx, engineProcess(), request.GetUrn())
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

// Delete lets go of the leftover's entry. That may take until a later run, whose state then has the token twice.
func (l *goingBack) Delete(ctx context.Context, request *rpc.DeleteRequest) (*emptypb.Empty, error) {
	urn, id := request.GetUrn(), request.GetId()
	inUse := l.takenBack.CompareAndDelete(urn, id)
	kept := l.kept.CompareAndDelete(urn, id)
	if kept {
		managed, leftovers := l.idsOf(ctx, urn)
		inUse = managed == id && slices.Contains(leftovers, id)
	}
	if inUse {
		return &emptypb.Empty{}, nil
	}
	return l.pulumiServer.Delete(ctx, request)
}
