package middleware

import (
	"context"
	"strings"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"github.com/seriesops/pulumi-influxdb/provider/internal/names"
	"github.com/seriesops/pulumi-influxdb/provider/internal/pulumistate"
	"github.com/seriesops/pulumi-influxdb/terraform/shim"
)

// replacingUpdate refuses an Update whose plan is a replacement. `pulumi do --stateless` calls Update whatever Diff has
// said, and the bridge would apply that plan in place, so that the change is reported and never sent.
type replacingUpdate struct{ frameworkServer }

func (l replacingUpdate) PlanResourceChange(
	ctx context.Context, req *tfprotov6.PlanResourceChangeRequest,
) (*tfprotov6.PlanResourceChangeResponse, error) {
	resp, err := l.frameworkServer.PlanResourceChange(ctx, req)
	if err != nil || !stepOf(ctx).updating || len(resp.RequiresReplace) == 0 {
		return resp, err
	}
	states, err := decode(ctx, l, req.TypeName, req.PriorState, resp.PlannedState)
	if err != nil {
		return nil, err
	}
	if replacing := changedAmong(resp.RequiresReplace, states[0], states[1]); len(replacing) > 0 {
		resp.Diagnostics = []*tfprotov6.Diagnostic{{
			Severity: tfprotov6.DiagnosticSeverityError,
			Summary:  shim.Summary(shim.CannotChange, "Cannot update the "+pulumistate.Respell(req.TypeName)),
			Detail: "a change of " + strings.Join(replacing, " or ") + " needs a new object, " +
				"so nothing was changed. Create one with the new values and then delete this one, " +
				"or let `pulumi up` replace it.",
		}}
	}
	return resp, nil
}

// changedAmong names the properties that differ, since only those make the bridge's Diff a replacement.
func changedAmong(paths []*tftypes.AttributePath, prior, planned tftypes.Value) (properties []string) {
	before, after := attributesOf(prior), attributesOf(planned)
	for _, path := range paths {
		name, _ := path.NextStep().(tftypes.AttributeName) // A path into an object starts with one.
		if !before[string(name)].Equal(after[string(name)]) {
			properties = append(properties, "`"+names.Property(string(name))+"`")
		}
	}
	return properties
}
