// Command baseline is a Pulumi plugin that does nothing but wait, so that the benchmark can tell what the engine alone
// costs. It answers to the same two resource types as the real plugin.
package main

import (
	"context"
	"crypto/rand"
	"fmt"
	"log"
	"net"
	"time"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/sig"
	rpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/grpc"
	"google.golang.org/protobuf/types/known/emptypb"
	"google.golang.org/protobuf/types/known/structpb"
)

// operation is the time of one create, read or delete. A preview waits for nothing.
const operation = 20 * time.Millisecond

const schema = `{"name": "influxdb", "version": "2.0.0", "resources": {
  "influxdb:index/bucket:Bucket": {
    "inputProperties": {"orgId": {"type": "string"}, "name": {"type": "string"}, "retention": {"type": "string"}}},
  "influxdb:index/authorization:Authorization": {
    "inputProperties": {"orgId": {"type": "string"}, "writeBucketIds": {"type": "array", "items": {"type": "string"}}},
    "properties": {"token": {"type": "string", "secret": true}}}}}`

type provider struct {
	rpc.UnimplementedResourceProviderServer
}

func main() {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		log.Fatal(err)
	}
	server := grpc.NewServer()
	rpc.RegisterResourceProviderServer(server, provider{})
	fmt.Println(listener.Addr().(*net.TCPAddr).Port)
	log.Fatal(server.Serve(listener))
}

func (provider) GetPluginInfo(context.Context, *emptypb.Empty) (*rpc.PluginInfo, error) {
	return &rpc.PluginInfo{Version: "2.0.0"}, nil
}

func (provider) GetSchema(context.Context, *rpc.GetSchemaRequest) (*rpc.GetSchemaResponse, error) {
	return &rpc.GetSchemaResponse{Schema: schema}, nil
}

func (provider) Configure(context.Context, *rpc.ConfigureRequest) (*rpc.ConfigureResponse, error) {
	return &rpc.ConfigureResponse{AcceptSecrets: true}, nil
}

func (provider) Check(_ context.Context, request *rpc.CheckRequest) (*rpc.CheckResponse, error) {
	return &rpc.CheckResponse{Inputs: request.News}, nil
}

func (provider) Diff(context.Context, *rpc.DiffRequest) (*rpc.DiffResponse, error) {
	return &rpc.DiffResponse{Changes: rpc.DiffResponse_DIFF_NONE}, nil
}

func (provider) Create(_ context.Context, request *rpc.CreateRequest) (*rpc.CreateResponse, error) {
	time.Sleep(operation)
	if request.Type == "influxdb:index/authorization:Authorization" {
		secret, err := structpb.NewValue(map[string]any{sig.Key: sig.Secret, "value": rand.Text()})
		if err != nil {
			return nil, err
		}
		request.Properties.Fields["token"] = secret
	}
	return &rpc.CreateResponse{Id: rand.Text(), Properties: request.Properties}, nil
}

func (provider) Read(_ context.Context, request *rpc.ReadRequest) (*rpc.ReadResponse, error) {
	time.Sleep(operation)
	return &rpc.ReadResponse{Id: request.Id, Properties: request.Properties, Inputs: request.Inputs}, nil
}

func (provider) Delete(context.Context, *rpc.DeleteRequest) (*emptypb.Empty, error) {
	time.Sleep(operation)
	return &emptypb.Empty{}, nil
}
