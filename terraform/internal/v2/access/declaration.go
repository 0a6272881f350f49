package access

import (
	"context"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/blueprint"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx/influxv2"
)

// generateAuthorization lists under `permissions` only what the two sets of buckets cannot say.
func generateAuthorization(_ context.Context, _ *influxv2.Client, m authorizationModel, r *blueprint.Resource) error {
	bucketIDs, others := map[string][]string{}, blueprint.List{}
	for _, p := range m.listedForAPI() {
		on := p.Resource
		if on.Type == "buckets" && on.ID != "" && on.OrgID == m.OrgID.ValueString() {
			bucketIDs[p.Action] = append(bucketIDs[p.Action], on.ID)
			continue
		}
		resource := blueprint.Fields{"type": on.Type}
		if kind := permittedKinds[on.Type]; kind != "" && on.ID != "" {
			resource["id"] = blueprint.IDOf(kind, on.ID)
		} else if on.ID != "" {
			resource["id"] = on.ID
		}
		if on.OrgID != "" {
			resource["org_id"] = blueprint.IDOf("organization", on.OrgID)
		}
		others = append(others, blueprint.Fields{"action": p.Action, "resource": resource})
	}
	delete(r.Inputs, "user")
	delete(r.Inputs, "permissions")
	if len(others) > 0 {
		r.Inputs["permissions"] = others
	}
	for action, ids := range bucketIDs {
		r.Inputs[action+"_bucket_ids"] = blueprint.IDsOf("bucket", ids)
	}
	return nil
}
