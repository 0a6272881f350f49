package crud

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/dialect"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/object"
)

// schemaVersion stays 0 under Pulumi, which never held the state that the Spec's TerraformVersion is for.
func (r *managed[C, M]) schemaVersion() int64 {
	if _, isTerraform := r.engine.(dialect.Terraform); isTerraform {
		return r.spec.TerraformVersion
	}
	return 0
}

// UpgradeState reads version 0 with today's schema, as no attribute has changed its form in JSON.
func (r *managed[C, M]) UpgradeState(ctx context.Context) map[int64]resource.StateUpgrader {
	if r.schemaVersion() == 0 {
		return nil
	}
	var current resource.SchemaResponse
	r.Schema(ctx, resource.SchemaRequest{}, &current)
	return map[int64]resource.StateUpgrader{0: {PriorSchema: &current.Schema, StateUpgrader: r.upgrade}}
}

func (r *managed[C, M]) upgrade(
	_ context.Context,
	req resource.UpgradeStateRequest,
	resp *resource.UpgradeStateResponse,
) {
	stored := object.Of(req.State.Raw)
	if key := r.keyValues(stored); len(key) > 0 && stored["id"].IsNull() {
		stored["id"] = tftypes.NewValue(tftypes.String, idOf(key))
	}
	resp.State.Raw = stored.As(req.State.Raw.Type())
}
