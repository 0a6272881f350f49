package middleware

import (
	"bytes"
	"context"
	"fmt"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"github.com/seriesops/pulumi-influxdb/provider/internal/pulumistate"
)

// missingImport fails an import that finds nothing. The bridge reports that in a way which the engine takes for
// success, and an empty resource would enter state.
type missingImport struct{ frameworkServer }

// importMark is the key of private state by which the framework knows the read that ends an import.
var importMark = []byte(`".import_before_read"`)

func (l missingImport) ReadResource(
	ctx context.Context, req *tfprotov6.ReadResourceRequest,
) (*tfprotov6.ReadResourceResponse, error) {
	resp, err := l.frameworkServer.ReadResource(ctx, req)
	if err != nil || !bytes.Contains(req.Private, importMark) {
		return resp, err
	}
	absent, err := resp.NewState.IsNull()
	if absent {
		err = fmt.Errorf("the %s with that ID does not exist: check the ID, "+
			"and which server the provider's `url` names", pulumistate.Respell(req.TypeName))
	}
	return resp, err
}
