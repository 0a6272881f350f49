package alerting

import (
	"cmp"
	"context"

	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/attrs"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx/influxv2"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/report"
)

// A template holds checks and rules too, and they get the refusals that the resources have. Those name the resources'
// attributes.

func modelOfCheck(body influxv2.CheckBody) checkModel {
	m := checkModel{
		Thresholds: types.ListNull(thresholdsAttribute().NestedObject.Type()),
		Deadman:    types.ObjectNull(deadmanAttribute().GetType().(types.ObjectType).AttrTypes),
	}
	m.Tags = types.MapNull(types.StringType)
	m.fromAPI(influxv2.Check{CheckBody: body})
	return m
}

func modelOfRule(body influxv2.NotificationRuleBody) ruleModel {
	statusRules := ruleSchema().Attributes["status_rules"].GetType().(types.ListType)
	m := ruleModel{StatusRules: types.ListNull(statusRules.ElemType)}
	m.Tags = types.MapNull(types.StringType)
	m.fromAPI(influxv2.NotificationRule{NotificationRuleBody: body})
	return m
}

// FlawOfCheck refuses a check whose inputs show that it cannot work.
func FlawOfCheck(body influxv2.CheckBody) error {
	m := modelOfCheck(body)
	flaws := []error{
		flawOfTexts(body.Name, body.Tags, isIdentifier),
		flawOfText("query", body.Query.Text, isCheckQuery),
		flawOfText("status_message_template", body.StatusMessageTemplate, isTemplate),
		m.validateSchedule(),
		m.validateCondition(),
	}
	if body.Type == "deadman" && m.runSpan() == 0 {
		flaws = append(flaws, report.Refuse(CheckNeverFires, "deadman",
			"is missing or zero, so every run would fail: make it at least `time_since` and `every` together"))
	}
	for _, flawOf := range checkFlaws {
		flaws = append(flaws, flawOf(m))
	}
	return cmp.Or(flaws...)
}

// TryCheck refuses a check that fails when the server tries it, or returns a MissingBucketError.
func TryCheck(ctx context.Context, c *influxv2.Client, body influxv2.CheckBody) error {
	m := modelOfCheck(body)
	if !m.isActive() || m.runSpan() == 0 {
		return nil
	}
	return m.try(ctx, c)
}

// FlawOfRule refuses a rule whose inputs show that it cannot work, or cannot follow one of the checks.
func FlawOfRule(ctx context.Context, body influxv2.NotificationRuleBody, checks []influxv2.CheckBody) error {
	m := modelOfRule(body)
	flaws := []error{
		flawOfTexts(body.Name, body.TagRules, staysText),
		flawOfText("message_template", body.MessageTemplate, isTemplate),
		validateRule(ctx, m),
	}
	for _, flawOf := range ruleFlaws {
		flaws = append(flaws, flawOf(m))
	}
	rule := rhythmOfRule("", body)
	for _, other := range checks {
		check := checkRhythm{storedRhythm("", other.Monitor, other.Tags)}
		attribute, why := rule.clashWith(check)
		if why != "" && m.isActive() && other.Status == "active" && rule.matches(check) {
			flaws = append(flaws, errLosesAlerts(attribute, why))
		}
	}
	return cmp.Or(flaws...)
}

func flawOfTexts(name string, tags []influxv2.Tag, checkKey attrs.Check) error {
	flaws := []error{flawOfText("name", name, staysText)}
	for _, tag := range tags {
		flaws = append(flaws, flawOfText("tags", tag.Key, checkKey), flawOfText("tags", tag.Value, staysText))
	}
	return cmp.Or(flaws...)
}

func flawOfText(attribute, text string, check attrs.Check) error {
	if err := check(text); err != nil {
		return report.Invalid(attribute, "cannot be used, as %w", err)
	}
	return nil
}
