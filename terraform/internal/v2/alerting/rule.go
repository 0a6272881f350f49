package alerting

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework-validators/listvalidator"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/attrs"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/crud"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/duration"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx/influxv2"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/lookup"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/report"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/rules"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/v2/v2kind"
)

const defaultMessage = "${r._message}"

type ruleModel struct {
	monitorModel
	EndpointID      types.String `tfsdk:"endpoint_id"`
	Type            types.String `tfsdk:"type"`
	StatusRules     types.List   `tfsdk:"status_rules"`
	MessageTemplate types.String `tfsdk:"message_template"`
	Channel         types.String `tfsdk:"channel"`
}

type statusRuleModel struct {
	CurrentLevel  types.String `tfsdk:"current_level"`
	PreviousLevel types.String `tfsdk:"previous_level"`
}

func (s statusRuleModel) body() influxv2.StatusRule {
	return influxv2.StatusRule{CurrentLevel: levelOf(s.CurrentLevel), PreviousLevel: levelOf(s.PreviousLevel)}
}

func (m *ruleModel) body(kind string) influxv2.NotificationRuleBody {
	body := influxv2.NotificationRuleBody{
		Monitor: m.monitor(
			kind,
		),
		EndpointID: m.EndpointID.ValueString(),
		TagRules:   m.tags("equal"),
		Channel:    m.Channel.ValueString(),
	}
	if kind != typeHTTP { // PagerDuty rules must have a template too, although they never use it.
		body.MessageTemplate = cmp.Or(m.MessageTemplate.ValueString(), defaultMessage)
	}
	for _, status := range attrs.Structs[statusRuleModel](m.StatusRules) {
		body.StatusRules = append(body.StatusRules, status.body())
	}
	return body
}

// address finds what a failed run quotes of a Slack webhook or of Telegram's API, whose paths are credentials.
var address = regexp.MustCompile(`(https?://)(?:[^\s/"@]*@)?([^\s/?"]*)[^\s"]*`)

func withoutCredentials(kind, failure string) string {
	if kind == typeHTTP {
		return failure
	}
	return address.ReplaceAllString(failure, "$1$2/…")
}

func (m *ruleModel) fromAPI(r influxv2.NotificationRule) {
	if r.HasOwnSpelling() {
		r.Every = duration.Format(rhythmOfRule(r.ID, r.NotificationRuleBody).every)
	}
	m.fromMonitor(r.ID, r.TaskID, r.Monitor, r.TagRules, r.Labels)
	r.LastRunError = withoutCredentials(r.Type, r.LastRunError)
	m.LastRun = v2kind.LastRunOf(r.LastRun)
	m.EndpointID, m.Type, m.Channel = types.StringValue(r.EndpointID), types.StringValue(r.Type), attrs.OrNull(r.Channel)
	if r.Type == typePagerDuty || m.MessageTemplate.IsNull() && r.MessageTemplate == defaultMessage {
		r.MessageTemplate = ""
	}
	m.MessageTemplate = attrs.OrNull(r.MessageTemplate)
	statuses := resized[statusRuleModel](m.StatusRules, len(r.StatusRules))
	for i, status := range r.StatusRules {
		read := statusRuleModel{CurrentLevel: sameLevel.Value(statuses[i].CurrentLevel, status.CurrentLevel)}
		if status.PreviousLevel != "" {
			read.PreviousLevel = sameLevel.Value(statuses[i].PreviousLevel, status.PreviousLevel)
		}
		statuses[i] = read
	}
	m.StatusRules = attrs.ObjectList(m.StatusRules, statuses)
}

func ruleSchema() schema.Schema {
	levels := slices.Concat(checkLevels, []string{"UNKNOWN", "ANY"})
	return schema.Schema{
		MarkdownDescription: "A notification rule of InfluxDB 2. On a schedule, it sends the matching statuses of its " +
			"organization's checks to an endpoint.\n\n" +
			"Some fields of the API are not offered, because the server stores or accepts them but never acts on them: " +
			"`limit`, `limitEvery`, `sleepUntil`, " +
			"`runbookLink`, a status rule's `count` and `period`, and tag operators other than equality. " +
			"An update keeps those that the server has.\n\n" +
			"Import by ID.",
		Attributes: monitorAttributes("rule", map[string]schema.Attribute{
			"name": attrs.Required(
				"The rule's name. It need not be unique, and may not contain `${`.",
				attrs.NotBlank,
				staysText,
			),
			"endpoint_id": attrs.Required(
				"The ID of the endpoint that receives the alerts, in the same organization. "+
					"An active rule needs an active endpoint.",
				v2kind.IsID,
			),
			"type": attrs.Computed("The type of the rule's endpoint: `http`, `slack`, `pagerduty` or `telegram`."),
			"status_rules": schema.ListNestedAttribute{
				Required: true, Validators: []validator.List{listvalidator.SizeAtLeast(1), listvalidator.NoNullValues()},
				MarkdownDescription: "The levels, or changes of level, that are sent. A status needs to match only one entry.",
				NestedObject: schema.NestedAttributeObject{Attributes: map[string]schema.Attribute{
					"current_level": level(
						attrs.Required("The level of the status: `CRIT`, `WARN`, `INFO`, `OK`, `UNKNOWN` or `ANY`."),
						levels...),
					"previous_level": level(
						attrs.Optional(
							"The level that the series must have had before. With it only the change is sent; without it, every status is. "+
								"The rule then looks back to the previous status of the slowest check that its `tags` may select.",
						),
						levels...),
				}},
			},
			"tags": tagsAttribute(
				"The tags that a status must have, each with exactly this value. "+
					"Neither keys nor values may contain `${`.",
				attrs.NotBlank,
				staysText,
			),
			"message_template": attrs.Optional(
				"The text sent to a Slack or Telegram endpoint, where `${r.name}` stands for a column of the status. "+
					"Defaults to the check's message, which is what the other endpoints always get.",
				attrs.NotBlank,
				isTemplate,
			),
			"channel": attrs.Optional(
				"The channel that a Slack endpoint posts to, such as `#alerts`. Defaults to the webhook's own.",
				attrs.NotBlank,
				staysText,
			),
		}),
	}
}

func notificationRule() crud.Kind {
	return v2kind.Define(crud.Spec[*influxv2.Client, ruleModel]{
		Name:   "notification_rule",
		Schema: ruleSchema,
		Attrs: crud.Attrs{
			"org_id":          v2kind.InOrg,
			"endpoint_id":     {Ref: rules.Ref{Kind: "notification_endpoint", SameOrg: true, Pins: true}},
			"last_run_status": {Volatile: true},
			"last_run_error":  {Volatile: true, DerivedFrom: []string{"message_template", "endpoint_id.http"}},
		},
		Links:    crud.Links[*influxv2.Client, ruleModel]{Uses: v2kind.RunsAsOwner(crud.Uses[ruleModel]{})},
		Labels:   v2kind.Labelled((*influxv2.Client).NotificationRules),
		Needs:    crud.Needs{ToList: []string{"notificationRules"}},
		Validate: validateRule,
		Plan:     planRule,
		Create:   createRule,
		Read:     readRule,
		Update:   updateRule,
		Delete: func(ctx context.Context, c *influxv2.Client, m ruleModel) error {
			err := c.NotificationRules().Delete(ctx, m.ID.ValueString())
			return influxv2.ExplainLostTask(c.GoneWithOrg(ctx, m.OrgID.ValueString(), err))
		},
		LastFailure: func(ctx context.Context, c *influxv2.Client, m ruleModel) (string, error) {
			if failure := m.Failure(m.Status); failure != "" {
				return failure, nil
			}
			return HiddenFailureOfRule(ctx, c, m.ID.ValueString())
		},
		List: func(ctx context.Context, c *influxv2.Client, l *crud.Listing[ruleModel]) error {
			all, err := c.NotificationRules().ListByOrg(ctx, l.Filter("org_id"))
			for _, found := range all {
				item := l.Add(found.Name)
				item.Model.fromAPI(found)
				item.Uses = v2kind.UsesOfOwner(found.OrgID, found.OwnerID)
				item.Skip = item.Model.inexpressible(found.TagRules)
				if len(found.StatusRules) == 0 {
					item.Skip = "it has no status rule, so it cannot run"
				}
			}
			return err
		},
		Lookup: lookup.Spec{
			Plural: "notification_rules", Optional: []string{"id", "name", "org_id"}, Filters: []string{"org_id", "endpoint_id"},
			Omit: []string{"drifts"},
			One:  "Finds a notification rule of InfluxDB 2 by its ID or name. A name that several rules have is an error.",
			All:  "Lists the notification rules of InfluxDB 2.",
		},
	})
}

func validateRule(_ context.Context, config ruleModel) error {
	seen := map[influxv2.StatusRule]bool{}
	for i, status := range attrs.Structs[statusRuleModel](config.StatusRules) {
		if !attrs.Given(status.CurrentLevel) || status.PreviousLevel.IsUnknown() {
			continue
		}
		if seen[status.body()] {
			return report.Invalid(
				"status_rules",
				"has an entry, number %d, that repeats an earlier one, which the server cannot run: remove it",
				i+1,
			)
		}
		seen[status.body()] = true
	}
	return config.validateSchedule()
}

// flawOfStatusRules finds a change of level that the server's script can never report.
func flawOfStatusRules(m ruleModel) error {
	selected, selectsLevel := attrs.Entries(m.Tags)["_level"]
	if stored := strings.ToLower(selected); selected != stored {
		return report.Refuse(RuleMissesChanges, "tags", "has the _level %q, which no status has: write %q", selected, stored)
	}
	for i, status := range m.body("").StatusRules {
		switch status.PreviousLevel {
		case "":
			continue
		case "ANY":
		case status.CurrentLevel:
			return report.Refuse(RuleMissesChanges, "status_rules",
				"has an entry, number %d, from %s to %[2]s, which is no change and so never matches: "+
					"remove its `previous_level` to send every such status", i+1, status.CurrentLevel)
		}
		if selectsLevel {
			return report.Refuse(RuleMissesChanges, "tags",
				"selects one _level, so the rule never sees a change of level: remove that tag")
		}
	}
	return nil
}

func createRule(ctx context.Context, c *influxv2.Client, m *ruleModel) error {
	kind, err := m.endpointType(ctx, c)
	if err != nil {
		return err
	}
	body := m.body(kind)
	if body.ComparesLevels() {
		defer c.LockRules(body.OrgID)()
	}
	body, err = lookingBack(ctx, c, body)
	if err != nil {
		return err
	}
	made, err := c.CreateNotificationRule(ctx, body)
	if err != nil {
		return err
	}
	made, err = finishMonitor(ctx, c.NotificationRules(), &m.monitorModel, made.ID, made, body)
	if err != nil {
		return err
	}
	m.fromAPI(made)
	v2kind.WarnIfRunsCannotWrite(ctx, c, "rule", made.OwnerID, made.OrgID)
	return nil
}

func readRule(ctx context.Context, c *influxv2.Client, m *ruleModel, why crud.Reason) error {
	found, err := c.NotificationRules().Get(ctx, m.ID.ValueString())
	if err != nil {
		return influxv2.ExplainLostTask(c.GoneWithOrg(ctx, m.OrgID.ValueString(), err))
	}
	found.LastRun = c.ExplainRun(ctx, found.TaskID, found.LastRun)
	m.fromAPI(found)
	m.WarnIfFailing(ctx, why, "rule", m.Name, m.ID, m.Status)
	for _, tag := range found.TagRules {
		if tag.Operator != "equal" {
			report.Warn(ctx, "input-has-no-effect", "A tag operator has no effect",
				"The rule %s compares %q by %s, but the server runs every comparison as equality, and `tags` shows it so.",
				m.Name, tag.Key, tag.Operator)
		}
	}
	if why != crud.Refresh {
		return nil
	}
	drifts, err := shortfalls(ctx, c, found)
	if err != nil {
		return err
	}
	edits, err := scriptDrifts(ctx, c.NotificationRules(), m.monitorModel)
	m.Drifts = attrs.StringList(append(drifts, edits...))
	return err
}

func updateRule(ctx context.Context, c *influxv2.Client, prior ruleModel, m *ruleModel) error {
	defer c.LockRules(m.OrgID.ValueString())()
	id, kind := m.ID.ValueString(), prior.Type.ValueString()
	current, err := c.NotificationRules().Get(ctx, id)
	if err != nil {
		return influxv2.ExplainLostTask(err)
	}
	if !m.EndpointID.Equal(prior.EndpointID) || m.isActive() && current.Status != "active" {
		kind, err = m.endpointType(ctx, c)
		if err != nil {
			return err
		}
	}
	body, err := lookingBack(ctx, c, m.body(kind).Keeping(current.NotificationRuleBody))
	if err != nil {
		return err
	}
	updated, err := c.NotificationRules().Put(ctx, id, body)
	if err != nil {
		return influxv2.ExplainLostTask(m.explainLostEndpoint(err))
	}
	m.fromAPI(updated)
	return nil
}
