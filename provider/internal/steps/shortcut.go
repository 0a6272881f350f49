package steps

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"

	rpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/seriesops/pulumi-influxdb/provider/internal/secrets"
	"github.com/seriesops/pulumi-influxdb/terraform/shim"
)

// shortcut answers for an unchanged object of a Steady kind, before the bridge converts anything.
//
// It trusts only state that it has stamped. A stamp is a digest of this build, the settings, the inputs and the outputs,
// and says that the bridge accepts those inputs in silence and finds no difference from those outputs.
type shortcut struct {
	rpc.ResourceProviderServer
	build   string
	adapter shim.Adapter
	// unchecked holds by URN the checks that were answered in advance. warned holds the URNs whose check gave a warning.
	unchecked, warned sync.Map
}

func (s *shortcut) Configure(ctx context.Context, request *rpc.ConfigureRequest) (*rpc.ConfigureResponse, error) {
	return s.ResourceProviderServer.Configure(s.adapter.Configuring(ctx), request)
}

// Check sees no state, so Diff, which always follows it for an existing resource, makes up for it if there is no stamp.
func (s *shortcut) Check(ctx context.Context, request *rpc.CheckRequest) (*rpc.CheckResponse, error) {
	kind, olds, news := kinds()[request.GetType()], request.GetOlds(), maps.Clone(request.GetNews().GetFields())
	if name := olds.GetFields()["name"]; kind.Attrs()["name"].AutoName && name != nil && news != nil && news["name"] == nil {
		news["name"] = name
	}
	if kind.Is(shim.HasFastPath) && len(news) > 0 && proto.Equal(olds, &structpb.Struct{Fields: news}) {
		s.unchecked.Store(request.GetUrn(), func() (*rpc.CheckResponse, error) { return s.check(context.WithoutCancel(ctx), request) })
		return &rpc.CheckResponse{Inputs: olds}, nil
	}
	s.unchecked.Delete(request.GetUrn())
	return s.check(ctx, request)
}

func (s *shortcut) check(ctx context.Context, request *rpc.CheckRequest) (*rpc.CheckResponse, error) {
	ctx, step := begin(ctx, request.GetUrn(), nil)
	response, err := s.ResourceProviderServer.Check(ctx, request)
	s.warned.Store(request.GetUrn(), step.Warned)
	return response, err
}

func (s *shortcut) Diff(ctx context.Context, request *rpc.DiffRequest) (*rpc.DiffResponse, error) {
	pending, unchecked := s.unchecked.LoadAndDelete(request.GetUrn())
	kind, state := kinds()[request.GetType()].Name(), request.GetOlds()
	// A stamp leaves out secrets, so the last inputs vouch for those.
	if len(request.GetIgnoreChanges()) == 0 && proto.Equal(request.GetOldInputs(), request.GetNews()) && s.stamped(ctx, request.GetType(), request.GetNews(), state) &&
		(Of(ctx).Comparing || s.adapter.PlanUnchanged(ctx, kind, secrets.Plain(state), metaOf(state).Private)) {
		return &rpc.DiffResponse{Changes: rpc.DiffResponse_DIFF_NONE}, nil
	}
	if unchecked {
		checked, err := pending.(func() (*rpc.CheckResponse, error))() // Stored by Check.
		for _, failure := range checked.GetFailures() {
			err = errors.Join(err, errors.New(failure.GetReason()))
		}
		if err != nil {
			return nil, err
		}
	}
	return s.ResourceProviderServer.Diff(ctx, request)
}

// Read stamps what it can, since another build's state would otherwise stay slow until its next update.
func (s *shortcut) Read(ctx context.Context, request *rpc.ReadRequest) (*rpc.ReadResponse, error) {
	kind, inputs, state := kinds()[request.GetType()], request.GetInputs(), request.GetProperties()
	if s.stamped(ctx, request.GetType(), inputs, state) && s.adapter.ReadUnchanged(ctx, kind.Name(), secrets.Plain(state), metaOf(state).Private) {
		return &rpc.ReadResponse{Id: request.GetId(), Properties: state, Inputs: inputs}, nil
	}
	response, err := s.ResourceProviderServer.Read(ctx, request)
	fromProgram := len(inputs.GetFields()) > 0 && inputs.GetFields()[importedKey] == nil && !Of(ctx).Viewing
	if err == nil && kind.Is(shim.HasFastPath) && fromProgram && response.GetId() != "" && s.settled(ctx, request, response.GetProperties()) {
		response.Inputs = inputs
		s.stamp(ctx, request.GetType(), inputs, response.GetProperties())
	}
	return response, err
}

// settled asks the bridge what the next run would, with a ledger of its own and without showing anything.
func (s *shortcut) settled(ctx context.Context, read *rpc.ReadRequest, state *structpb.Struct) bool {
	urn, inputs := read.GetUrn(), read.GetInputs()
	ctx, trial := begin(ctx, urn, inputs)
	trial.Run, trial.Silent = new(shim.Run), true
	checked, err := s.ResourceProviderServer.Check(ctx, &rpc.CheckRequest{Urn: urn, Olds: inputs, News: inputs})
	if err != nil || len(checked.GetFailures()) > 0 {
		return false
	}
	diff, _ := s.ResourceProviderServer.Diff(ctx, &rpc.DiffRequest{Urn: urn, Id: read.GetId(), Olds: state, OldInputs: inputs, News: inputs})
	return diff.GetChanges() == rpc.DiffResponse_DIFF_NONE && !trial.Warned
}

func (s *shortcut) Create(ctx context.Context, request *rpc.CreateRequest) (*rpc.CreateResponse, error) {
	response, err := s.ResourceProviderServer.Create(ctx, request)
	if err == nil && !request.GetPreview() && s.smooth(ctx) {
		s.stamp(ctx, request.GetType(), request.GetProperties(), response.GetProperties())
	}
	return response, err
}

// Update stamps nothing while changes are ignored, as the object may then differ from its inputs.
func (s *shortcut) Update(ctx context.Context, request *rpc.UpdateRequest) (*rpc.UpdateResponse, error) {
	response, err := s.ResourceProviderServer.Update(ctx, request)
	if err == nil && !request.GetPreview() && s.smooth(ctx) && len(request.GetIgnoreChanges()) == 0 {
		s.stamp(ctx, request.GetType(), request.GetNews(), response.GetProperties())
	}
	return response, err
}

func (s *shortcut) smooth(ctx context.Context) bool {
	step := Of(ctx)
	warned, checked := s.warned.Load(step.Resource)
	return checked && warned == false && !step.Warned && step.Failure == nil
}

func (s *shortcut) stamp(ctx context.Context, token string, inputs, state *structpb.Struct) {
	if m := metaOf(state); kinds()[token].Is(shim.HasFastPath) {
		m.Stamp = s.digest(ctx, inputs, state)
		m.store(state)
	}
}

func (s *shortcut) stamped(ctx context.Context, token string, inputs, state *structpb.Struct) bool {
	stamp := metaOf(state).Stamp
	return kinds()[token].Is(shim.HasFastPath) && stamp != "" && stamp == s.digest(ctx, inputs, state)
}

// digest leaves out all that is or will be secret, because a stamp is stored in clear and would confirm a guess.
func (s *shortcut) digest(ctx context.Context, inputs, state *structpb.Struct) string {
	hidden := append(secrets.Of(ctx).Properties(inputs, state), metaKey)
	public := func(values *structpb.Struct) map[string]any {
		plain := values.AsMap()
		maps.DeleteFunc(plain, func(name string, _ any) bool { return slices.Contains(hidden, name) })
		return plain
	}
	text, _ := json.Marshal([]any{s.build, s.adapter.PlanSettings(), hidden, metaOf(state).Private, public(inputs), public(state)}) // Plain data always encodes.
	return fmt.Sprintf("%.16x", sha256.Sum256(text))
}
