package middleware

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	rpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/protobuf/types/known/emptypb"

	"github.com/seriesops/pulumi-influxdb/terraform/shim"
)

// storedSettings completes an error that blames a setting which came from state. The engine refreshes and destroys
// with the settings of the last update, so a user who has rotated `token` would correct the configuration in vain.
type storedSettings struct {
	pulumiServer
	// current tells that the settings are the program's. The engine checks only those.
	current bool
	// stored names the settings otherwise.
	stored []string
}

func (l *storedSettings) CheckConfig(ctx context.Context, request *rpc.CheckRequest) (*rpc.CheckResponse, error) {
	l.current = true
	return l.pulumiServer.CheckConfig(ctx, request)
}

func (l *storedSettings) Configure(ctx context.Context, request *rpc.ConfigureRequest) (*rpc.ConfigureResponse, error) {
	if !l.current {
		l.stored = slices.Sorted(maps.Keys(request.GetArgs().GetFields()))
	}
	return l.pulumiServer.Configure(ctx, request)
}

func (l *storedSettings) Read(ctx context.Context, request *rpc.ReadRequest) (*rpc.ReadResponse, error) {
	response, err := l.pulumiServer.Read(ctx, request)
	if err != nil && !isImport(request) && !isGet(request) {
		return nil, l.explain(err)
	}
	return response, err
}

func (l *storedSettings) Delete(ctx context.Context, request *rpc.DeleteRequest) (*emptypb.Empty, error) {
	response, err := l.pulumiServer.Delete(ctx, request)
	if err != nil && !isStateless(request) {
		return nil, l.explain(err)
	}
	return response, err
}

func (l *storedSettings) explain(err error) error {
	suspects := l.stored
	// The last update may have taken the address from the environment, and the configuration may have it now.
	if !l.current && !slices.Contains(suspects, "url") && shim.HasCode(err, shim.InvalidInput) {
		suspects = slices.Concat(suspects, []string{"url"})
	}
	var blamed []string
	for _, name := range suspects {
		if quoted := "`" + name + "`"; strings.Contains(err.Error(), quoted) {
			blamed = append(blamed, quoted)
		}
	}
	if len(blamed) == 0 {
		return err
	}
	return fmt.Errorf("%w\nThis step used the provider's settings as the last update stored them. "+
		"If you have changed %s since, repeat the command with --run-program", err, strings.Join(blamed, " or "))
}
