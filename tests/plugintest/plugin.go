// Package plugintest starts the plugin, and lets a test call it in the engine's place.
package plugintest

import (
	"bufio"
	"context"
	"net"
	"os/exec"
	"strings"
	"sync"
	"testing"

	rpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"github.com/stretchr/testify/require"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/protobuf/types/known/emptypb"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/testserver"
	"github.com/seriesops/pulumi-influxdb/terraform/tests/pulumitest"
)

// A Plugin is the real one, for calls that the engine would never make, or not at a chosen moment.
type Plugin struct {
	rpc.ResourceProviderClient
	rpc.UnimplementedEngineServer
	Proxy    *testserver.Proxy
	mutex    sync.Mutex
	warnings []string
}

// Start configures a new plugin for the server behind the proxy, with a default organization.
func Start(t *testing.T, proxy *testserver.Proxy, org string) *Plugin {
	t.Helper()
	p := &Plugin{Proxy: proxy}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	engine := grpc.NewServer()
	rpc.RegisterEngineServer(engine, p)
	go func() { _ = engine.Serve(listener) }()
	t.Cleanup(engine.Stop)

	command := exec.CommandContext(t.Context(), pulumitest.Plugin(t), listener.Addr().String())
	command.Env = []string{}
	output, err := command.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, command.Start())
	t.Cleanup(func() { _ = command.Wait() })
	port, err := bufio.NewReader(output).ReadString('\n')
	require.NoError(t, err)
	address := "127.0.0.1:" + strings.TrimSpace(port)
	connection, err := grpc.NewClient(address, grpc.WithTransportCredentials(insecure.NewCredentials()))
	require.NoError(t, err)
	t.Cleanup(func() { _ = connection.Close() })
	p.ResourceProviderClient = rpc.NewResourceProviderClient(connection)

	settings := map[string]any{"url": proxy.Front.URL, "org": org, "token": proxy.Front.Token}
	if proxy.Front.Token == "" {
		settings["username"], settings["password"] = proxy.Front.Username, proxy.Front.Password
	}
	_, err = p.Configure(t.Context(), &rpc.ConfigureRequest{
		Args: Encode(t, settings), AcceptSecrets: true, SendsOldInputs: true, SendsOldInputsToDelete: true,
	})
	require.NoError(t, err)
	return p
}

func (p *Plugin) Log(_ context.Context, request *rpc.LogRequest) (*emptypb.Empty, error) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if request.GetSeverity() == rpc.LogSeverity_WARNING {
		p.warnings = append(p.warnings, request.GetMessage())
	}
	return &emptypb.Empty{}, nil
}

// Warnings returns the warnings since it was last called.
func (p *Plugin) Warnings() (warnings []string) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	warnings, p.warnings = p.warnings, nil
	return warnings
}

// Encode turns decoded JSON into the properties of a request.
func Encode(t *testing.T, v map[string]any) *structpb.Struct {
	encoded, err := structpb.NewStruct(v)
	require.NoError(t, err)
	return encoded
}
