package middleware

import (
	"context"
	"strconv"

	host "github.com/pulumi/pulumi/pkg/v3/resource/provider"
	rpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/seriesops/pulumi-influxdb/provider/internal/secrets"
)

const deltaKey = "__pulumi_raw_state_delta"

// leanState trims the delta that the bridge keeps in each resource's state, from which it rebuilds the framework's
// view. For every unset attribute the bridge adds an encrypted entry that says "null".
type leanState struct{ pulumiServer }

// leanStateFor leaves the delta whole under a debugger, where the bridge's log is whole too.
func leanStateFor(bridge pulumiServer, engine *host.HostClient) pulumiServer {
	if engine == nil {
		return bridge
	}
	return leanState{bridge}
}

func (l leanState) Create(ctx context.Context, request *rpc.CreateRequest) (*rpc.CreateResponse, error) {
	response, err := l.pulumiServer.Create(ctx, request)
	trimDelta(response.GetProperties())
	return response, err
}

func (l leanState) Read(ctx context.Context, request *rpc.ReadRequest) (*rpc.ReadResponse, error) {
	response, err := l.pulumiServer.Read(ctx, request)
	trimDelta(response.GetProperties())
	return response, err
}

func (l leanState) Update(ctx context.Context, request *rpc.UpdateRequest) (*rpc.UpdateResponse, error) {
	response, err := l.pulumiServer.Update(ctx, request)
	trimDelta(response.GetProperties())
	return response, err
}

func trimDelta(outputs *structpb.Struct) {
	state := structpb.NewStructValue(outputs)
	dropNulls(member(state, deltaKey), state)
}

// dropNulls removes the entries that put a null where the value has nothing. The framework reads both as null.
func dropNulls(delta, value *structpb.Value) {
	entries := member(delta, "obj", "ps").GetStructValue().GetFields()
	for name, entry := range entries {
		_, setsNull := member(secrets.Revealed(entry), "replace", "raw").GetKind().(*structpb.Value_NullValue)
		if property := member(secrets.Revealed(value), name); property != nil {
			dropNulls(entry, property)
		} else if setsNull {
			delete(entries, name)
		}
	}
	for i, element := range secrets.Revealed(value).GetListValue().GetValues() {
		dropNulls(member(delta, "arr", "el", strconv.Itoa(i)), element)
	}
}

// member is nil if any step of the path is missing.
func member(value *structpb.Value, path ...string) *structpb.Value {
	for _, name := range path {
		value = value.GetStructValue().GetFields()[name]
	}
	return value
}
