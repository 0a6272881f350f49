package middleware

import (
	"context"
	"slices"
	"strings"
	"sync"

	rpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/emptypb"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/seriesops/pulumi-influxdb/provider/internal/names"
	"github.com/seriesops/pulumi-influxdb/provider/internal/peers"
	"github.com/seriesops/pulumi-influxdb/provider/internal/secrets"
)

// secretMarks keeps secret what the program marks so.
//
// The bridge asks the engine to hide the marks, and the engine then restores them only on outputs that are named like
// their input. This layer asks for the marks, which the bridge drops as it reads a request, and follows them into
// derived outputs. It leaves them in the context for the layers that write messages.
type secretMarks struct {
	pulumiServer
	seen seenObjects
	// sealing holds, by URN, whether the update only marks outputs.
	sealing sync.Map
}

func secretMarksFor(next pulumiServer, journal *peers.Journal) pulumiServer {
	return &secretMarks{pulumiServer: next, seen: seenObjects{journal: journal}}
}

func (l *secretMarks) Configure(ctx context.Context, request *rpc.ConfigureRequest) (*rpc.ConfigureResponse, error) {
	l.seen.configure(request)
	response, err := l.pulumiServer.Configure(ctx, request)
	if err == nil {
		response.AcceptSecrets = true
	}
	return response, err
}

func (l *secretMarks) Check(ctx context.Context, request *rpc.CheckRequest) (*rpc.CheckResponse, error) {
	ctx, known := l.begin(ctx, request.GetType(), request.GetNews())
	if len(request.GetOlds().GetFields()) == 0 {
		known.InID = l.secretSources(attrsOf(request.GetType())["id"].DerivedFrom, request.GetNews())
	}
	response, err := l.pulumiServer.Check(ctx, request)
	secrets.SealLike(response.GetInputs().GetFields(), request.GetNews().GetFields())
	return response, err
}

// Diff asks for an update if the program has marked an input since the outputs that repeat it were stored.
func (l *secretMarks) Diff(ctx context.Context, request *rpc.DiffRequest) (*rpc.DiffResponse, error) {
	l.seen.note(request.GetId(), request.GetNews())
	l.seen.noteOrg(request.GetType(), request.GetNews(), request.GetOlds())
	ctx, known := l.begin(ctx, request.GetType(), request.GetNews(), request.GetOlds())
	response, err := l.pulumiServer.Diff(ctx, request)
	exposed := known.Exposed(request.GetOlds())
	if len(known.Echoes.All) > 0 {
		exposed = append(exposed, known.Echoes.Seal(proto.CloneOf(request.GetOlds()))...)
	}
	for name, input := range request.GetNews().GetFields() {
		// The engine itself marks the namesake of an input that is secret as a whole.
		if !secrets.IsSecret(input) && secrets.LacksMarks(request.GetOlds().GetFields()[name], input) {
			exposed = append(exposed, name)
		}
	}
	onlySeals := len(exposed) > 0 && response.GetChanges() == rpc.DiffResponse_DIFF_NONE
	l.sealing.Store(request.GetUrn(), onlySeals)
	if onlySeals {
		response.Changes = rpc.DiffResponse_DIFF_SOME
		response.Diffs = slices.Compact(slices.Sorted(slices.Values(exposed)))
	}
	return response, err
}

func (l *secretMarks) Create(ctx context.Context, request *rpc.CreateRequest) (*rpc.CreateResponse, error) {
	ctx, known := l.begin(ctx, request.GetType(), request.GetProperties())
	response, err := l.pulumiServer.Create(ctx, request)
	l.seen.note(response.GetId(), request.GetProperties())
	l.seen.noteOrg(request.GetType(), request.GetProperties(), response.GetProperties())
	known.Seal(response.GetProperties(), request.GetProperties())
	return response, err
}

func (l *secretMarks) Read(ctx context.Context, request *rpc.ReadRequest) (*rpc.ReadResponse, error) {
	l.seen.note(request.GetId(), request.GetInputs())
	ctx, known := l.begin(ctx, request.GetType(), request.GetInputs(), request.GetProperties())
	response, err := l.pulumiServer.Read(ctx, request)
	if isImport(request) || stepOf(ctx).Viewing {
		known.Echoes.DropFromLists(response.GetInputs())
		secrets.SealCredentials(response.GetInputs())
		secrets.SealCredentials(response.GetProperties())
		_, found := l.begin(ctx, request.GetType(), response.GetInputs())
		known.Derived = append(known.Derived, found.Derived...)
	}
	known.Seal(response.GetProperties(), request.GetInputs(), known.Echoes.Revealed(request.GetProperties()))
	known.Seal(response.GetInputs(), request.GetInputs())
	return response, err
}

func (l *secretMarks) Update(ctx context.Context, request *rpc.UpdateRequest) (*rpc.UpdateResponse, error) {
	l.seen.note(request.GetId(), request.GetNews())
	ctx, known := l.begin(ctx, request.GetType(), request.GetNews(), request.GetOlds())
	if onlySeals, _ := l.sealing.Load(request.GetUrn()); onlySeals == true {
		known.Seal(request.GetOlds(), request.GetNews())
		return &rpc.UpdateResponse{Properties: request.GetOlds()}, nil
	}
	response, err := l.pulumiServer.Update(ctx, request)
	known.Seal(response.GetProperties(), request.GetNews())
	return response, err
}

func (l *secretMarks) Delete(ctx context.Context, request *rpc.DeleteRequest) (*emptypb.Empty, error) {
	ctx, _ = l.begin(ctx, request.GetType(), request.GetOldInputs(), request.GetProperties())
	return l.pulumiServer.Delete(ctx, request)
}

// Invoke marks all that a lookup finds by a secret. What it finds by a name in clear has no secret name.
func (l *secretMarks) Invoke(ctx context.Context, request *rpc.InvokeRequest) (*rpc.InvokeResponse, error) {
	ctx, _ = l.begin(ctx, "", request.GetArgs())
	response, err := l.pulumiServer.Invoke(ctx, request)
	found := response.GetReturn().GetFields()
	if request.GetArgs().GetFields()["name"] != nil {
		l.seen.note(found["id"].GetStringValue(), request.GetArgs())
	}
	if secrets.HoldsSecret(structpb.NewStructValue(request.GetArgs())) {
		for name, value := range found {
			found[name] = secrets.Sealed(value)
		}
	}
	return response, err
}

// begin works out which derived outputs are secret. One that was stays so, since it may still repeat the old text.
func (l *secretMarks) begin(
	ctx context.Context, token string, inputs *structpb.Struct, state ...*structpb.Struct,
) (context.Context, *secrets.Known) {
	known := &secrets.Known{Echoes: l.seen.echoesOf(token, inputs, state)}
	for i := range state {
		state[i] = known.Echoes.Revealed(state[i])
	}
	known.Given = slices.Concat(state, []*structpb.Struct{inputs})
	for attribute, attr := range attrsOf(token) {
		if attribute == "id" || attr.DerivedFrom == nil {
			continue
		}
		wasSecret := slices.ContainsFunc(state, func(stored *structpb.Struct) bool {
			return secrets.IsSecret(stored.GetFields()[names.Property(attribute)])
		})
		if wasSecret || len(l.secretSources(attr.DerivedFrom, inputs)) > 0 {
			known.Derived = append(known.Derived, attribute)
		}
	}
	slices.Sort(known.Derived)
	return secrets.With(ctx, known), known
}

// secretSources picks the secret ones among the sources of a derived output.
func (l *secretMarks) secretSources(sources []string, inputs *structpb.Struct) (secret []string) {
	for _, source := range sources {
		if l.isSecretSource(source, inputs) {
			secret = append(secret, source)
		}
	}
	return secret
}

// isSecretSource takes an input, or "input.attribute" for an attribute of the objects whose IDs that input holds.
func (l *secretMarks) isSecretSource(source string, inputs *structpb.Struct) bool {
	input, attribute, ofObjects := strings.Cut(source, ".")
	value := inputs.GetFields()[names.Property(input)]
	if !ofObjects {
		return secrets.HoldsSecret(value)
	}
	return slices.ContainsFunc(secrets.Texts(value), func(id string) bool {
		return l.seen.standing(secrets.Source{ID: id, Property: names.Property(attribute)}) == secrets.Secret
	})
}
