package middleware

import (
	"context"

	rpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

	"github.com/seriesops/pulumi-influxdb/provider/internal/secrets"
)

// inputOrder keeps a list as the program wrote it, through a refresh that finds it unchanged. The bridge copies the
// output, in which a set is sorted, and the engine would show that as a difference.
type inputOrder struct{ pulumiServer }

func (l inputOrder) Read(ctx context.Context, request *rpc.ReadRequest) (*rpc.ReadResponse, error) {
	response, err := l.pulumiServer.Read(ctx, request)
	if isImport(request) || isGet(request) {
		return response, err
	}
	before, after := request.GetProperties().GetFields(), response.GetProperties().GetFields()
	inputs := response.GetInputs().GetFields()
	for name, written := range request.GetInputs().GetFields() {
		if written.GetListValue() != nil && inputs[name] != nil && secrets.Same(before[name], after[name]) {
			inputs[name] = written
		}
	}
	return response, err
}
