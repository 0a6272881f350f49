// Package lean trims the delta that the bridge keeps in each resource's state, from which it rebuilds the framework's view.
// For every unset attribute the bridge logs a line to the engine, and adds an encrypted entry that says "null". Both go.
package lean

import (
	"context"
	"strconv"
	"strings"

	host "github.com/pulumi/pulumi/pkg/v3/resource/provider"
	"github.com/pulumi/pulumi/sdk/v3/go/common/diag"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	rpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/seriesops/pulumi-influxdb/provider/internal/secrets"
)

const deltaKey = "__pulumi_raw_state_delta"

// Log is the engine's log.
type Log struct{ *host.HostClient }

// Log drops the lines about the delta, which each cost a call to the engine and can quote any value.
func (l Log) Log(ctx context.Context, severity diag.Severity, urn resource.URN, message string) error {
	if severity == diag.Debug && strings.HasPrefix(message, "[rawstate]") {
		return nil
	}
	return l.HostClient.Log(ctx, severity, urn, message)
}

// Server is the bridge's.
type Server struct{ rpc.ResourceProviderServer }

func (s Server) Create(ctx context.Context, request *rpc.CreateRequest) (*rpc.CreateResponse, error) {
	return lean(s.ResourceProviderServer.Create(ctx, request))
}

func (s Server) Read(ctx context.Context, request *rpc.ReadRequest) (*rpc.ReadResponse, error) {
	return lean(s.ResourceProviderServer.Read(ctx, request))
}

func (s Server) Update(ctx context.Context, request *rpc.UpdateRequest) (*rpc.UpdateResponse, error) {
	return lean(s.ResourceProviderServer.Update(ctx, request))
}

func lean[R interface{ GetProperties() *structpb.Struct }](response R, err error) (R, error) {
	state := structpb.NewStructValue(response.GetProperties())
	dropNulls(member(state, deltaKey), state)
	return response, err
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
