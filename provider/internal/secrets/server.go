// Package secrets keeps secret what the program marks so. The bridge asks the engine to hide the marks, and the engine
// then restores them only on outputs that are named like their input. This server asks for the marks, which the bridge
// drops as it reads a request, and follows them into derived outputs and into messages.
package secrets

import (
	"context"
	"maps"
	"slices"
	"strings"
	"sync"

	rpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/protobuf/types/known/emptypb"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/seriesops/pulumi-influxdb/provider/internal/names"
	"github.com/seriesops/pulumi-influxdb/terraform/shim"
)

type server struct {
	rpc.ResourceProviderServer
	// derived holds each kind's fact of that name, by the kind's token.
	derived map[string]map[string][]string
	// marked holds the secret inputs of this run's objects, as an objectProperty each.
	marked sync.Map
	// sealing holds the URNs whose update only marks outputs.
	sealing sync.Map
}

type objectProperty struct{ id, name string }

// Wrap returns the bridge's server with secrets kept.
func Wrap(bridge rpc.ResourceProviderServer) rpc.ResourceProviderServer {
	s := &server{ResourceProviderServer: bridge, derived: map[string]map[string][]string{}}
	for typeName, kind := range shim.Catalog() {
		derived := map[string][]string{}
		for output, attr := range kind.Attrs() {
			if attr.DerivedFrom != nil {
				derived[output] = attr.DerivedFrom
			}
		}
		s.derived[names.ResourceToken(typeName)] = derived
	}
	return s
}

func (s *server) Configure(ctx context.Context, request *rpc.ConfigureRequest) (*rpc.ConfigureResponse, error) {
	response, err := s.ResourceProviderServer.Configure(ctx, request)
	if err == nil {
		response.AcceptSecrets = true
	}
	return response, err
}

func (s *server) Check(ctx context.Context, request *rpc.CheckRequest) (*rpc.CheckResponse, error) {
	ctx, known := s.begin(ctx, request.GetType(), request.GetNews())
	if len(request.GetOlds().GetFields()) == 0 {
		known.InID = s.secretSources(s.derived[request.GetType()]["id"], request.GetNews())
	}
	response, err := s.ResourceProviderServer.Check(ctx, request)
	sealLike(response.GetInputs().GetFields(), request.GetNews().GetFields())
	return response, err
}

// Diff asks for an update if the program has marked an input since the outputs that repeat it were stored.
func (s *server) Diff(ctx context.Context, request *rpc.DiffRequest) (*rpc.DiffResponse, error) {
	s.note(request.GetId(), request.GetNews())
	ctx, known := s.begin(ctx, request.GetType(), request.GetNews(), request.GetOlds())
	response, err := s.ResourceProviderServer.Diff(ctx, request)
	exposed := known.exposed(request.GetOlds())
	for name, input := range request.GetNews().GetFields() {
		// The engine itself marks the namesake of an input that is secret as a whole.
		if !isSecret(input) && lacksMarks(request.GetOlds().GetFields()[name], input) {
			exposed = append(exposed, name)
		}
	}
	onlySeals := len(exposed) > 0 && response.GetChanges() == rpc.DiffResponse_DIFF_NONE
	if s.sealing.Store(request.GetUrn(), onlySeals); onlySeals {
		response.Changes, response.Diffs = rpc.DiffResponse_DIFF_SOME, exposed
	}
	return response, err
}

func (s *server) Create(ctx context.Context, request *rpc.CreateRequest) (*rpc.CreateResponse, error) {
	ctx, known := s.begin(ctx, request.GetType(), request.GetProperties())
	response, err := s.ResourceProviderServer.Create(ctx, request)
	s.note(response.GetId(), request.GetProperties())
	known.seal(response.GetProperties(), request.GetProperties())
	return response, err
}

func (s *server) Read(ctx context.Context, request *rpc.ReadRequest) (*rpc.ReadResponse, error) {
	s.note(request.GetId(), request.GetInputs())
	ctx, known := s.begin(ctx, request.GetType(), request.GetInputs(), request.GetProperties())
	response, err := s.ResourceProviderServer.Read(ctx, request)
	known.seal(response.GetProperties(), request.GetInputs(), request.GetProperties())
	known.seal(response.GetInputs(), request.GetInputs())
	return response, err
}

func (s *server) Update(ctx context.Context, request *rpc.UpdateRequest) (response *rpc.UpdateResponse, err error) {
	s.note(request.GetId(), request.GetNews())
	ctx, known := s.begin(ctx, request.GetType(), request.GetNews(), request.GetOlds())
	if onlySeals, _ := s.sealing.Load(request.GetUrn()); onlySeals == true {
		response = &rpc.UpdateResponse{Properties: request.GetOlds()}
	} else {
		response, err = s.ResourceProviderServer.Update(ctx, request)
	}
	known.seal(response.GetProperties(), request.GetNews())
	return response, err
}

func (s *server) Delete(ctx context.Context, request *rpc.DeleteRequest) (*emptypb.Empty, error) {
	ctx, _ = s.begin(ctx, request.GetType(), request.GetOldInputs(), request.GetProperties())
	return s.ResourceProviderServer.Delete(ctx, request)
}

// Invoke marks all that a lookup finds by a secret.
func (s *server) Invoke(ctx context.Context, request *rpc.InvokeRequest) (*rpc.InvokeResponse, error) {
	ctx, _ = s.begin(ctx, "", request.GetArgs())
	response, err := s.ResourceProviderServer.Invoke(ctx, request)
	if found := response.GetReturn().GetFields(); holdsSecret(structpb.NewStructValue(request.GetArgs())) {
		for name, value := range found {
			found[name] = sealed(value)
		}
	}
	return response, err
}

// begin works out which derived outputs are secret. One that was stays so, since it may still repeat the old text.
func (s *server) begin(ctx context.Context, token string, inputs *structpb.Struct, state ...*structpb.Struct) (context.Context, *Known) {
	known := &Known{given: append(state, inputs)}
	for _, attribute := range slices.Sorted(maps.Keys(s.derived[token])) {
		wasSecret := slices.ContainsFunc(state, func(stored *structpb.Struct) bool { return isSecret(stored.GetFields()[names.Property(attribute)]) })
		if attribute != "id" && (wasSecret || len(s.secretSources(s.derived[token][attribute], inputs)) > 0) {
			known.Derived = append(known.Derived, attribute)
		}
	}
	return context.WithValue(ctx, knownKey{}, known), known
}

func (s *server) secretSources(sources []string, inputs *structpb.Struct) []string {
	return slices.DeleteFunc(slices.Clone(sources), func(source string) bool {
		input, attribute, ofObjects := strings.Cut(source, ".")
		value := inputs.GetFields()[names.Property(input)]
		if !ofObjects {
			return !holdsSecret(value)
		}
		secret := false
		eachText(value, false, func(id string, _ bool) {
			_, marked := s.marked.Load(objectProperty{id, names.Property(attribute)})
			secret = secret || marked
		})
		return !secret
	})
}

// note serves the resources that name the object, which the engine comes to later.
func (s *server) note(id string, inputs *structpb.Struct) {
	for name, value := range inputs.GetFields() {
		if id != "" && holdsSecret(value) {
			s.marked.Store(objectProperty{id, name}, true)
		}
	}
}
