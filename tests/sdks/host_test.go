package sdks

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"net"
	"os"
	"os/exec"
	"strconv"
	"testing"

	rpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"github.com/stretchr/testify/require"
	"google.golang.org/grpc"
	"google.golang.org/protobuf/types/known/emptypb"
)

// A launcher gives the command that runs a program, which must talk to the engine's monitor and engine services.
type launcher func(run *rpc.RunRequest, engine string) []string

// command is the launcher of a program whose Pulumi library finds the engine through the environment.
func command(words ...string) launcher {
	return func(*rpc.RunRequest, string) []string { return words }
}

// smallHost stands in for Pulumi's language hosts, most of which can't be built from a Go module. The engine reaches
// it as it reaches an inline program of the Automation API, and it starts the unchanged example as a real host would.
type smallHost struct {
	rpc.UnimplementedLanguageRuntimeServer
	folder string
	launch launcher
}

// startHost returns the argument that makes `pulumi up` and `pulumi preview` use the host.
func startHost(t *testing.T, folder string, launch launcher) string {
	t.Helper()
	return "--client=" + listenAsHost(t, &smallHost{folder: folder, launch: launch})
}

func listenAsHost(t *testing.T, host *smallHost) (address string) {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	server := grpc.NewServer()
	rpc.RegisterLanguageRuntimeServer(server, host)
	go func() { _ = server.Serve(listener) }()
	t.Cleanup(server.Stop)
	return listener.Addr().String()
}

func (h *smallHost) Run(ctx context.Context, run *rpc.RunRequest) (*rpc.RunResponse, error) {
	engine := run.GetArgs()[0]
	words := h.launch(run, engine)
	program := exec.CommandContext(ctx, words[0], words[1:]...)
	program.Dir = h.folder
	settings := map[string]string{}
	maps.Copy(settings, run.GetConfig())
	config, _ := json.Marshal(settings) // Plain data always encodes.
	program.Env = append(os.Environ(),
		"PULUMI_MONITOR="+run.GetMonitorAddress(),
		"PULUMI_ENGINE="+engine,
		"PULUMI_CONFIG="+string(config),
		"PULUMI_ORGANIZATION="+run.GetOrganization(),
		"PULUMI_PROJECT="+run.GetProject(),
		"PULUMI_STACK="+run.GetStack(),
		"PULUMI_PWD="+h.folder,
		"PULUMI_DRY_RUN="+strconv.FormatBool(run.GetDryRun()),
		"PULUMI_PARALLEL="+strconv.Itoa(int(run.GetParallel())),
	)
	response := &rpc.RunResponse{}
	if output, err := program.CombinedOutput(); err != nil {
		response.Error = fmt.Sprintf("%q: %v\n%s", words, err, output)
	}
	return response, nil
}

func (*smallHost) Handshake(context.Context, *rpc.LanguageHandshakeRequest) (*rpc.LanguageHandshakeResponse, error) {
	return &rpc.LanguageHandshakeResponse{}, nil
}

func (*smallHost) GetPluginInfo(context.Context, *emptypb.Empty) (*rpc.PluginInfo, error) {
	return &rpc.PluginInfo{Version: "1.0.0"}, nil
}

func (*smallHost) GetRequiredPackages(context.Context, *rpc.GetRequiredPackagesRequest) (*rpc.GetRequiredPackagesResponse, error) {
	return &rpc.GetRequiredPackagesResponse{}, nil
}
