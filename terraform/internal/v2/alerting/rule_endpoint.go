package alerting

import (
	"cmp"
	"context"

	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/attrs"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/crud"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx/influxv2"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/report"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/rules"
)

// ruleFlaws find what the inputs alone show.
var ruleFlaws = []func(ruleModel) error{flawOfStatusRules, flawOfRuleMessage}

func planRule(ctx context.Context, c *influxv2.Client, change *crud.Change[ruleModel]) error {
	change.Plan.Drifts = attrs.StringList(nil)
	if err := refuseFlaws(ctx, change, ruleFlaws...); err != nil {
		return err
	}
	if err := planRuleRhythm(ctx, c, change); err != nil {
		return err
	}
	return planRuleEndpoint(ctx, c, change)
}

// planRuleEndpoint refuses a rule that does not suit its endpoint, as soon as the endpoint is known.
func planRuleEndpoint(ctx context.Context, c *influxv2.Client, change *crud.Change[ruleModel]) error {
	plan := &change.Plan
	moves := change.Creating || !plan.EndpointID.Equal(change.Prior.EndpointID)
	if moves {
		plan.Type = types.StringUnknown()
	} else if err := plan.suitsType(change.Prior.Type.ValueString()); err != nil {
		return err
	}
	if crud.Comparing(ctx) {
		return nil
	}
	planned, switches := plan.plannedStatus(ctx)
	if err := plan.suitsStatus(planned); err != nil {
		return err
	}
	needsType := moves && (attrs.Given(plan.MessageTemplate) || attrs.Given(plan.Channel))
	needsStatus := plan.isActive() && (moves || starts(change)) && !switches && !change.Reviewing()
	if !needsType && !needsStatus || !attrs.Given(plan.EndpointID) || !change.ServerIsUp(ctx) {
		return nil
	}
	endpoint, _ := c.NotificationEndpoints().Get(ctx, plan.EndpointID.ValueString())
	switch {
	case endpoint.ID == "":
		// The apply asks again, and reports the failure.
		return nil
	case needsStatus:
		return plan.suits(endpoint)
	}
	return plan.suitsType(endpoint.Type)
}

func (m *ruleModel) suits(endpoint influxv2.NotificationEndpoint) error {
	return cmp.Or(m.suitsType(endpoint.Type), m.suitsStatus(endpointStatus{endpoint.ID, endpoint.Name, endpoint.Status}))
}

func (m *ruleModel) suitsType(kind string) error {
	switch {
	case attrs.Given(m.MessageTemplate) && (kind == typeHTTP || kind == typePagerDuty):
		return report.Invalid(
			"message_template",
			"has no effect on an endpoint of the type %s, which gets the check's message: "+
				"remove it, and set the check's `status_message_template`",
			kind,
		)
	case attrs.Given(m.Channel) && kind != typeSlack:
		return report.Invalid(
			"channel",
			"has no effect on an endpoint of the type %s: remove it. A Telegram channel is set on the endpoint",
			kind,
		)
	}
	return nil
}

// endpointType asks for the type that the rule must have, and checks that the rule suits the endpoint.
func (m *ruleModel) endpointType(ctx context.Context, c *influxv2.Client) (string, error) {
	endpoint, err := c.NotificationEndpoints().Get(ctx, m.EndpointID.ValueString())
	if err != nil {
		return "", m.explainLostEndpoint(err)
	}
	return endpoint.Type, m.suits(endpoint)
}

// explainLostEndpoint drops the cause, so that nothing takes this 404 to be about the rule.
func (m *ruleModel) explainLostEndpoint(err error) error {
	if influxv2.LacksEndpoint(err) {
		return report.Refuse(rules.MissingReference, "endpoint_id",
			"is %s, but no such endpoint exists: name another, or refresh to have a deleted one made again",
			m.EndpointID)
	}
	return err
}
