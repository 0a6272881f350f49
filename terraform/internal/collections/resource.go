package collections

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/crud"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/object"
)

// carried stands between the framework and package crud, and gives each its own type. That stores a state in the
// type of the response's schema, so that needs no way back.
type carried struct {
	crud.Resource
	shape func() shape
}

func (c carried) toSets(objects ...*tftypes.Value) {
	for _, value := range objects {
		*value = object.Project(*value, c.shape().withSets)
	}
}

func (c carried) toLists(value tftypes.Value) tftypes.Value {
	return object.Project(value, c.shape().withLists)
}

func (c carried) Schema(_ context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema = c.shape().schema
}

func (c carried) ValidateConfig(
	ctx context.Context,
	req resource.ValidateConfigRequest,
	resp *resource.ValidateConfigResponse,
) {
	c.toSets(&req.Config.Raw)
	c.Resource.ValidateConfig(ctx, req, resp)
}

func (c carried) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	c.shape().putBack(ctx, &req)
	c.Resource.ModifyPlan(ctx, req, resp)
	resp.Plan.Raw = c.shape().ordered(resp.Plan.Raw, req.State.Raw)
}

func (c carried) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	c.toSets(&req.Config.Raw, &req.Plan.Raw)
	c.Resource.Create(ctx, req, resp)
}

func (c carried) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	c.toSets(&req.State.Raw)
	c.Resource.Read(ctx, req, resp)
}

func (c carried) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	c.toSets(&req.Config.Raw, &req.State.Raw, &req.Plan.Raw)
	c.Resource.Update(ctx, req, resp)
}

func (c carried) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	c.toSets(&req.State.Raw)
	c.Resource.Delete(ctx, req, resp)
}

func (c carried) UpgradeState(ctx context.Context) map[int64]resource.StateUpgrader {
	upgraders := c.Resource.UpgradeState(ctx)
	for version, upgrader := range upgraders {
		upgrade := upgrader.StateUpgrader
		upgrader.StateUpgrader = func(ctx context.Context, req resource.UpgradeStateRequest, resp *resource.UpgradeStateResponse) {
			upgrade(ctx, req, resp)
			resp.State.Raw = c.toLists(resp.State.Raw)
		}
		upgraders[version] = upgrader
	}
	return upgraders
}
