package middleware

import (
	"context"
	"slices"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
)

// unknownElements drops the framework's complaints about a list element that is unknown as a whole, as the result of
// an apply is during a preview. The framework takes each required attribute of that element for missing.
type unknownElements struct{ frameworkServer }

func (l unknownElements) ValidateResourceConfig(
	ctx context.Context, req *tfprotov6.ValidateResourceConfigRequest,
) (*tfprotov6.ValidateResourceConfigResponse, error) {
	resp, err := l.frameworkServer.ValidateResourceConfig(ctx, req)
	if err == nil {
		resp.Diagnostics = slices.DeleteFunc(resp.Diagnostics, func(d *tfprotov6.Diagnostic) bool {
			return l.missesWhatIsUnknown(ctx, req, d)
		})
	}
	return resp, err
}

func (l unknownElements) missesWhatIsUnknown(
	ctx context.Context, req *tfprotov6.ValidateResourceConfigRequest, d *tfprotov6.Diagnostic,
) bool {
	if d.Summary != "Missing Configuration for Required Attribute" {
		return false
	}
	config, err := decode(ctx, l.frameworkServer, req.TypeName, req.Config)
	if err != nil {
		return false
	}
	reached, _, _ := tftypes.WalkAttributePath(config[0], d.Attribute)
	value, isValue := reached.(tftypes.Value)
	return isValue && !value.IsKnown()
}
