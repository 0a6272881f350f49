package serve

import (
	"context"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/caller"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/collections"
)

// restating lets a plan keep an imported state although the configuration says the same in another form. Terraform
// allows that only with the flag of its older SDK, which the framework never sets.
type restating struct{ collections.Server }

func (s restating) PlanResourceChange(
	ctx context.Context,
	req *tfprotov6.PlanResourceChangeRequest,
) (*tfprotov6.PlanResourceChangeResponse, error) {
	call := &caller.Call{}
	resp, err := s.Server.PlanResourceChange(caller.With(ctx, call), req)
	if err == nil {
		resp.UnsafeToUseLegacyTypeSystem = call.Restated //nolint:staticcheck // The flag is deprecated for all but this use.
	}
	return resp, err
}
