package middleware

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	rpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/protobuf/types/known/emptypb"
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
	response, err := l.pulumiServer.Configure(ctx, request)
	if err != nil && !l.current {
		// The last update may have taken the address from the environment, and the configuration may have it now.
		return nil, explainStored(err, []string{"url"})
	}
	return response, err
}

func (l *storedSettings) Read(ctx context.Context, request *rpc.ReadRequest) (*rpc.ReadResponse, error) {
	response, err := l.pulumiServer.Read(ctx, request)
	if err != nil && !isImport(request) && !isGet(request) {
		return nil, explainStored(err, l.stored)
	}
	return response, err
}

func (l *storedSettings) Delete(ctx context.Context, request *rpc.DeleteRequest) (*emptypb.Empty, error) {
	response, err := l.pulumiServer.Delete(ctx, request)
	if err != nil && !isStateless(request) {
		return nil, explainStored(err, l.stored)
	}
	return response, err
}

func explainStored(err error, suspects []string) error {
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
