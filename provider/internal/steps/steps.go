// Package steps stands between the Pulumi engine and the bridge. It tells the framework provider what the engine knows
// of a step and the bridge drops, and hands back what the bridge has no way to return.
package steps

import (
	"context"
	"slices"
	"sync"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/pulumi/pulumi/sdk/v3/go/common/util/rpcutil/rpcerror"
	rpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/grpc/codes"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/emptypb"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/seriesops/pulumi-influxdb/provider/internal/names"
	"github.com/seriesops/pulumi-influxdb/provider/internal/secrets"
	"github.com/seriesops/pulumi-influxdb/terraform/shim"
)

// A Step is one call of the engine, as the server on the bridge's other side finds it in its context.
type Step struct {
	shim.Call
	// Private is the private state for a delete, which the bridge does not send.
	Private []byte
	// Failure is that of an apply whose state must be stored. The bridge is told of a success, or it would drop the state.
	Failure error
	// Warned tells that a validation or a plan gave a warning. Silent keeps those from the user.
	Warned, Silent bool
}

type stepKey struct{}

// Of is never nil.
func Of(ctx context.Context) *Step {
	if step, given := ctx.Value(stepKey{}).(*Step); given {
		return step
	}
	return &Step{}
}

// importedKey marks inputs that an import made up. The engine replaces them by the program's on the next update.
const importedKey = "__imported"

func begin(ctx context.Context, urn string, lastInputs *structpb.Struct, ignored ...string) (context.Context, *Step) {
	step, last := &Step{Call: shim.Call{Resource: urn}}, lastInputs.GetFields()
	step.PlanTime, _ = planTime() // Configure has refused a bad one.
	if last[importedKey] == nil {
		step.Declared = func(attribute string) bool { return last[names.Property(attribute)] != nil }
	}
	step.Ignored = func(attribute string) bool { return slices.Contains(ignored, names.Property(attribute)) }
	return shim.WithCall(context.WithValue(ctx, stepKey{}, step), &step.Call), step
}

// kinds has each kind under its token.
var kinds = sync.OnceValue(func() map[string]shim.Kind {
	byToken := map[string]shim.Kind{}
	for typeName, kind := range shim.Catalog() {
		byToken[names.ResourceToken(typeName)] = kind
	}
	return byToken
})

type server struct {
	rpc.ResourceProviderServer
	// refreshed holds the URNs whose next Diff belongs to a refresh. unforced holds those that the program gives no forceDestroy.
	refreshed, unforced sync.Map
	run                 run
	// status is nil under a debugger.
	status Status
}

// Wrap returns the server for the engine. The build tells this plugin from any other that may have written the state.
func Wrap(bridge rpc.ResourceProviderServer, build string, status Status) rpc.ResourceProviderServer {
	quick := &shortcut{ResourceProviderServer: bridge, build: build, adapter: shim.Adapter{Word: names.Property}}
	return &server{ResourceProviderServer: secrets.Wrap(quick), status: status}
}

func (s *server) Configure(ctx context.Context, request *rpc.ConfigureRequest) (*rpc.ConfigureResponse, error) {
	if _, err := planTime(); err != nil {
		return nil, err
	}
	s.run.begin()
	return s.ResourceProviderServer.Configure(ctx, request)
}

// attend lets a step that may take long hear of an interrupt, and show how far it is.
func (s *server) attend(step *Step) {
	step.Interrupt = s.run.context()
	step.Show = s.showProgress
}

// Check is all that the provider sees of the program when the user forces a replacement.
func (s *server) Check(ctx context.Context, request *rpc.CheckRequest) (*rpc.CheckResponse, error) {
	s.refreshed.Delete(request.GetUrn())
	force := secrets.Revealed(request.GetNews().GetFields()["forceDestroy"])
	s.unforced.Store(request.GetUrn(), !force.GetBoolValue())
	return s.ResourceProviderServer.Check(ctx, request)
}

func (s *server) Diff(ctx context.Context, request *rpc.DiffRequest) (*rpc.DiffResponse, error) {
	ctx, step := begin(ctx, request.GetUrn(), request.GetOldInputs(), request.GetIgnoreChanges()...)
	_, step.Comparing = s.refreshed.LoadAndDelete(request.GetUrn())
	response, err := s.ResourceProviderServer.Diff(ctx, request)
	switch {
	case err == nil:
		response.DeleteBeforeReplace = step.DeleteFirst
	case step.Comparing:
		// A change that would be refused must not stop the refresh which finds it. The engine compares the inputs instead.
		return &rpc.DiffResponse{Changes: rpc.DiffResponse_DIFF_UNKNOWN}, nil
	}
	return response, err
}

func (s *server) Read(ctx context.Context, request *rpc.ReadRequest) (*rpc.ReadResponse, error) {
	ctx, step := begin(ctx, request.GetUrn(), request.GetInputs())
	s.attend(step)
	// An import sends no state, and a refresh sends outputs. A `get` sends its arguments as both state and inputs.
	step.Viewing = request.GetProperties() != nil && proto.Equal(request.GetProperties(), request.GetInputs())
	response, err := s.ResourceProviderServer.Read(ctx, request)
	refreshing := len(request.GetProperties().GetFields()) > 0
	if refreshing {
		s.refreshed.Store(request.GetUrn(), true)
	}
	if inputs := response.GetInputs().GetFields(); inputs != nil && (!refreshing || request.GetInputs().GetFields()[importedKey] != nil) {
		inputs[importedKey] = structpb.NewBoolValue(true)
		// The engine writes an import's inputs into the program that it generates.
		for attribute, attr := range kinds()[resource.URN(request.GetUrn()).Type().String()].Attrs() {
			if attr.ImportsSecret {
				delete(inputs, names.Property(attribute))
			}
		}
	}
	return response, err
}

func (s *server) Create(ctx context.Context, request *rpc.CreateRequest) (*rpc.CreateResponse, error) {
	ctx, step := begin(ctx, request.GetUrn(), nil)
	s.attend(step)
	step.Abandoned = func() bool { return ctx.Err() != nil }
	response, err := s.ResourceProviderServer.Create(ctx, request)
	if err != nil {
		return nil, err
	}
	return response, step.partialFailure(response.GetId(), response.GetProperties())
}

func (s *server) Update(ctx context.Context, request *rpc.UpdateRequest) (*rpc.UpdateResponse, error) {
	ctx, step := begin(ctx, request.GetUrn(), request.GetOldInputs(), request.GetIgnoreChanges()...)
	s.attend(step)
	response, err := s.ResourceProviderServer.Update(ctx, request)
	if err != nil {
		return nil, err
	}
	return response, step.partialFailure(request.GetId(), response.GetProperties())
}

func (s *server) Delete(ctx context.Context, request *rpc.DeleteRequest) (*emptypb.Empty, error) {
	ctx, step := begin(ctx, request.GetUrn(), nil)
	s.attend(step)
	unforced, _ := s.unforced.Load(request.GetUrn())
	step.Private, step.ConsentWithdrawn = metaOf(request.GetProperties()).Private, unforced == true
	return s.ResourceProviderServer.Delete(ctx, request)
}

// partialFailure makes the engine store the state, and update the resource on the next run whatever its diff.
func (s *Step) partialFailure(id string, state *structpb.Struct) error {
	if s.Failure == nil {
		return nil
	}
	details := &rpc.ErrorResourceInitFailed{Id: id, Properties: state, Reasons: []string{s.Failure.Error()}}
	return rpcerror.WithDetails(rpcerror.New(codes.Unknown, s.Failure.Error()), details)
}
