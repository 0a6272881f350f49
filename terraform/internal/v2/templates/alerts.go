package templates

import (
	"context"
	"errors"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/attrs"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/crud"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx/influxv2"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/report"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/rules"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/v2/alerting"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/v2/v2kind"
)

// alerts are a template's objects, for judging its checks and rules as the resources of those kinds are judged. A flaw
// that the last template had too only draws a warning, so that it does not hold up the stack's other changes.
type alerts struct {
	orgID      string
	entries    map[string]entry
	parameters map[string]string
}

// alertsOf is empty for a template that is not known yet, or not given.
func alertsOf(m stackModel) alerts {
	if !attrs.Given(m.Template) || !attrs.Known(m.Parameters) {
		return alerts{}
	}
	entries, _ := parseTemplate(m.Template.ValueString()) // Validated.
	parameters := attrs.Entries(m.Parameters)
	return alerts{m.OrgID.ValueString(), byKey(entries, parameters), parameters}
}

// planAlerts is for a template that is about to be applied.
func planAlerts(ctx context.Context, c *influxv2.Client, change *crud.Change[stackModel]) error {
	if crud.Comparing(ctx) {
		return nil
	}
	planned, prior := alertsOf(change.Plan), alertsOf(change.Prior)
	if err := planned.refuseFlaws(ctx, prior); err != nil {
		return err
	}
	for _, name := range planned.bucketNames() {
		v2kind.NoteComingBucket(ctx, name)
	}
	changed := planned.changedChecks(prior)
	if len(changed) == 0 || change.Reviewing() || !change.ServerIsUp(ctx) {
		return nil
	}
	for _, key := range changed {
		refusal := planned.try(ctx, c, prior, key)
		if missing, lacksBucket := errors.AsType[alerting.MissingBucketError](refusal); lacksBucket {
			missing.Foretell(ctx, refusal)
		} else if refusal != nil {
			return refusal
		}
	}
	return nil
}

// tryAlerts comes before an apply's first change. Its plan has given the warnings.
func tryAlerts(ctx context.Context, c *influxv2.Client, prior, m stackModel) error {
	planned, stored := alertsOf(m), alertsOf(prior)
	for _, key := range planned.changedChecks(stored) {
		err := alerting.AwaitBucket(ctx, func() error { return planned.try(report.Muted(ctx), c, stored, key) })
		if err != nil {
			return err
		}
	}
	return nil
}

func (a alerts) keysOf(family string) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(a.entries)), func(key string) bool {
		return a.entries[key].object(a.parameters).Family() != family
	})
}

// refuseFlaws makes no request.
func (a alerts) refuseFlaws(ctx context.Context, prior alerts) error {
	var refusals []error
	for _, key := range slices.Concat(a.keysOf(influxv2.CheckKind), a.keysOf(influxv2.RuleKind)) {
		refusals = append(refusals, a.judge(ctx, prior, key, func(of alerts) error { return of.flawOf(ctx, key) }))
	}
	return errors.Join(refusals...)
}

func (a alerts) flawOf(ctx context.Context, key string) error {
	e := a.entries[key]
	if e.kind() != influxv2.RuleKind {
		return alerting.FlawOfCheck(a.check(e))
	}
	var checks []influxv2.CheckBody
	for _, other := range a.keysOf(influxv2.CheckKind) {
		checks = append(checks, a.check(a.entries[other]))
	}
	endpoint := a.entries[influxv2.EndpointKind+"/"+resolve(at(e.value, "spec", "endpointName"), a.parameters)]
	if isActive(e) && !isActive(endpoint) {
		return report.Refuse(alerting.InactiveEndpointAlerts, "status",
			"is active, but its endpoint is inactive, and would still get the alerts: make the rule inactive too")
	}
	return alerting.FlawOfRule(ctx, a.rule(e, endpoint), checks)
}

// changedChecks are the keys of those that are new or differ. It is empty while their organization is yet to be made.
func (a alerts) changedChecks(prior alerts) []string {
	return slices.DeleteFunc(a.keysOf(influxv2.CheckKind), func(key string) bool {
		return a.orgID == "" || reflect.DeepEqual(a.check(a.entries[key]), prior.check(prior.entries[key]))
	})
}

// try has the server try one check.
func (a alerts) try(ctx context.Context, c *influxv2.Client, prior alerts, key string) error {
	return a.judge(ctx, prior, key, func(of alerts) error {
		flaw := alerting.TryCheck(ctx, c, of.check(of.entries[key]))
		missing, lacksBucket := errors.AsType[alerting.MissingBucketError](flaw)
		if lacksBucket && slices.Contains(of.bucketNames(), missing.Bucket) {
			return nil
		}
		return flaw
	})
}

// judge refuses the flaw that is found in an object, unless the prior template has run with it.
func (a alerts) judge(ctx context.Context, prior alerts, key string, flawOf func(alerts) error) error {
	flaw := flawOf(a)
	if flaw == nil {
		return nil
	}
	e, code := a.entries[key], rules.FindingOf(flaw).Code
	refusal := report.Refuse(code, "template", "has %s, whose %w", e, respelt{flaw})
	before, existed := prior.entries[key]
	if !existed || isActive(e) && !isActive(before) {
		return refusal
	}
	if stored := flawOf(prior); stored == nil || stored.Error() != flaw.Error() {
		return refusal
	}
	if isActive(e) {
		report.Warn(ctx, code, "Part of `template` cannot work as written", "%s.", refusal)
	}
	return nil
}

// respelt is the refusal of a resource's attribute, with the keys of a template.
type respelt struct{ error }

var templateKeys = strings.NewReplacer(
	"`name`", "spec.name", "`status`", "spec.status", "`every`", "spec.every", "`offset`", "spec.offset",
	"`query`", "spec.query", "`tags`", "spec.tags", "`thresholds`", "spec.thresholds", "`min`", "min", "`max`", "max",
	"`status_message_template`", "spec.statusMessageTemplate", "`message_template`", "spec.messageTemplate",
	"`deadman`", "spec.staleTime", "`stale_time`", "spec.staleTime", "`time_since`", "spec.timeSince",
	"`status_rules`", "spec.statusRules", "`previous_level`", "previousLevel",
)

func (r respelt) Error() string { return templateKeys.Replace(r.error.Error()) }

func (r respelt) Unwrap() error { return r.error }

func (a alerts) bucketNames() (names []string) {
	for _, key := range a.keysOf(influxv2.BucketKind) {
		names = append(names, a.entries[key].name(a.parameters))
	}
	return names
}

func isActive(e entry) bool { return word(at(e.value, "spec", "status")) != "inactive" }

func (a alerts) monitor(e entry) influxv2.Monitor {
	monitor := influxv2.Monitor{
		OrgID: a.orgID, Name: e.name(a.parameters), Status: "inactive",
		Every: word(at(e.value, "spec", "every")), Offset: word(at(e.value, "spec", "offset")),
	}
	if isActive(e) {
		monitor.Status = "active"
	}
	return monitor
}

func (a alerts) check(e entry) influxv2.CheckBody {
	spec := at(e.value, "spec")
	check := influxv2.CheckBody{
		Monitor:               a.monitor(e),
		Query:                 influxv2.CheckQuery{Text: textAt(spec, "query")},
		StatusMessageTemplate: textAt(spec, "statusMessageTemplate"),
		Tags:                  tagsAt(spec, "tags"),
	}
	if e.kind() == "CheckDeadman" {
		check.Type, check.Level = "deadman", levelAt(spec, "level")
		check.TimeSince, check.StaleTime = word(at(spec, "timeSince")), word(at(spec, "staleTime"))
		return check
	}
	check.Type = "threshold"
	for _, given := range listAt(spec, "thresholds") {
		kind := word(at(given, "type"))
		threshold := influxv2.Threshold{
			Level: levelAt(given, "level"), Type: kind, Within: kind == "inside_range",
			Value: numberAt(given, "value"), Min: numberAt(given, "min"), Max: numberAt(given, "max"),
		}
		if strings.HasSuffix(kind, "_range") {
			threshold.Type = "range"
		}
		check.Thresholds = append(check.Thresholds, threshold)
	}
	return check
}

func (a alerts) rule(e, endpoint entry) influxv2.NotificationRuleBody {
	spec := at(e.value, "spec")
	rule := influxv2.NotificationRuleBody{Monitor: a.monitor(e), TagRules: tagsAt(spec, "tagRules")}
	// The other endpoints get the check's message.
	if endpoint.kind() == "NotificationEndpointSlack" {
		rule.MessageTemplate = textAt(spec, "messageTemplate")
	}
	for _, given := range listAt(spec, "statusRules") {
		rule.StatusRules = append(rule.StatusRules, influxv2.StatusRule{
			CurrentLevel: levelAt(given, "currentLevel"), PreviousLevel: levelAt(given, "previousLevel"),
		})
	}
	return rule
}

func textAt(value any, key string) string {
	text, _ := textOf(at(value, key))
	return text
}

func levelAt(value any, key string) string { return strings.ToUpper(word(at(value, key))) }

func numberAt(value any, key string) float64 {
	number, _ := strconv.ParseFloat(textAt(value, key), 64) // The server takes a missing one for zero too.
	return number
}

func tagsAt(value any, key string) (tags []influxv2.Tag) {
	for _, tag := range listAt(value, key) {
		tags = append(tags, influxv2.Tag{Key: textAt(tag, "key"), Value: textAt(tag, "value")})
	}
	return tags
}
