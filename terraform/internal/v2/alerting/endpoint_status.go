package alerting

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/attrs"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/crud"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx/influxv2"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/report"
)

// The server sends to an inactive endpoint as to any other. So switching one off pauses its rules, and no program may
// declare an active rule on it.

// endpointStatus is what a run gives an endpoint that it makes, whose id is empty, or that it switches.
type endpointStatus struct{ id, name, status string }

func planEndpointStatus(ctx context.Context, c *influxv2.Client, change *crud.Change[endpointModel]) {
	plan := change.Plan
	planned := endpointStatus{name: plan.Name.ValueString(), status: plan.Status.ValueString()}
	switch {
	case crud.Comparing(ctx):
	case change.Creating || change.Replacing():
		crud.Note(ctx, planned)
	case !plan.Status.Equal(change.Prior.Status):
		planned.id = change.Prior.ID.ValueString()
		crud.Note(ctx, planned)
		if planned.status != "inactive" || !change.ServerIsUp(ctx) {
			return
		}
		if names := activeRules(ctx, c, change.Prior); names != "" {
			report.Warn(ctx, "rules-paused", "An endpoint's rules are paused",
				"Making the endpoint %s inactive pauses its rules %s. Making it active again resumes them, "+
					"except for those that a program declares inactive.",
				plan.Name, names)
		}
	}
}

// warnOfActiveRules is for a refresh, which may find a rule that was made or resumed by hand.
func warnOfActiveRules(ctx context.Context, c *influxv2.Client, m endpointModel) {
	if m.Status.ValueString() != "inactive" {
		return
	}
	if names := activeRules(ctx, c, m); names != "" {
		report.Warn(ctx, InactiveEndpointAlerts, "An inactive endpoint still gets alerts",
			"The rules %s send to %s whatever its `status`. Make them inactive, or the endpoint active.", names, m.Name)
	}
}

func activeRules(ctx context.Context, c *influxv2.Client, m endpointModel) string {
	all, _ := c.RulesOf(ctx, m.OrgID.ValueString(), m.ID.ValueString()) // A warning is not worth a failure.
	var names []string
	for _, rule := range all {
		if rule.Status == "active" {
			names = append(names, fmt.Sprintf("%q", rule.Name))
		}
	}
	return strings.Join(names, ", ")
}

// plannedStatus tells what the run does with the status of a rule's endpoint, which an engine plans before the rule.
func (m *ruleModel) plannedStatus(ctx context.Context) (planned endpointStatus, changes bool) {
	// An ID that is not known yet reads as empty, like that of each new endpoint.
	candidates := slices.DeleteFunc(crud.Notes[endpointStatus](ctx), func(e endpointStatus) bool {
		return e.id != m.EndpointID.ValueString()
	})
	differs := func(e endpointStatus) bool { return e.status != candidates[0].status }
	if len(candidates) == 0 || slices.ContainsFunc(candidates, differs) {
		return planned, false
	}
	planned = candidates[0]
	if !attrs.Given(m.EndpointID) {
		planned.name = ""
	}
	return planned, true
}

func (m *ruleModel) suitsStatus(endpoint endpointStatus) error {
	if !m.isActive() || endpoint.status != "inactive" {
		return nil
	}
	which := "its new endpoint"
	if endpoint.name != "" {
		which = fmt.Sprintf("its endpoint %q", endpoint.name)
	}
	return report.Refuse(InactiveEndpointAlerts, "status",
		"is active, but %s is inactive, and the server would send to it all the same: "+
			"make the rule inactive too, or the endpoint active", which)
}
