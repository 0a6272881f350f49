package migrate

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/blueprint"
)

// listAlerts writes down all that it takes to build each check again elsewhere, with the rules that pass it on.
func (s *setup) listAlerts(checks, rules, endpoints []*blueprint.Resource) {
	listed := map[*blueprint.Resource]bool{}
	route := func(rule *blueprint.Resource) string {
		listed[rule] = true
		to := "an endpoint that could not be read"
		for _, endpoint := range endpoints {
			if endpoint.ID == rule.Inputs.Text("endpoint_id") {
				listed[endpoint], to = true, s.endpointText(endpoint)
			}
		}
		return s.ruleText(rule, to)
	}
	for _, check := range checks {
		lines := s.checkLines(check)
		passing := where(rules, func(rule *blueprint.Resource) bool { return mayPassOn(rule, check) })
		for _, rule := range passing {
			lines = append(lines, route(rule))
		}
		if len(passing) == 0 {
			lines = append(lines, "No notification rule sends its statuses anywhere.")
		}
		s.alerts = append(s.alerts, strings.Join(lines, "\n  - "))
	}
	for _, rule := range rules {
		if !listed[rule] {
			s.alerts = append(s.alerts, route(rule)+" Its tags match no check.")
		}
	}
	for _, endpoint := range endpoints {
		if !listed[endpoint] {
			s.alerts = append(s.alerts, sentence("%s, which no rule uses.", s.endpointText(endpoint)))
		}
	}
	if len(s.alerts) > 0 {
		s.alerts = slices.Insert(s.alerts, 0, "**InfluxDB 3 has no checks, and those of the old server will not see "+
			"the points of a client that has moved.** Build these alerts again in Grafana, or as plugins, before the "+
			"clients move.")
	}
}

func (s *setup) checkLines(check *blueprint.Resource) []string {
	lines := []string{sentence("%s%s%s.", describe(check, "check"), stateOf(check), scheduleOf(check))}
	for _, threshold := range objectsOf(check.Inputs["thresholds"]) {
		lines = append(lines, threshold.Text("level")+" if the value is "+boundsOf(threshold)+".")
	}
	if deadman, is := check.Inputs["deadman"].(blueprint.Fields); is {
		lines = append(lines, fmt.Sprintf("%s if a series is silent for %s, until it is forgotten after %s.",
			cmp.Or(deadman.Text("level"), "CRIT"), deadman.Text("time_since"), deadman.Text("stale_time")))
	}
	for _, part := range [][2]string{{"Query", "query"}, {"Message", "status_message_template"}} {
		if text := check.Inputs.Text(part[1]); text != "" {
			lines = append(lines, part[0]+":\n\n"+indented(s.old.Clean(text))+"\n")
		}
	}
	return lines
}

// indented is a block of code within an item of the second level.
func indented(text string) string {
	const margin = "        "
	lines := strings.FieldsFunc(strings.TrimSpace(text), func(c rune) bool { return c == '\n' || c == '\r' })
	return margin + strings.Join(lines, "\n"+margin)
}

func boundsOf(threshold blueprint.Fields) string {
	number := func(name string) string {
		value, _ := threshold[name].(float64)
		return strconv.FormatFloat(value, 'f', -1, 64)
	}
	switch {
	case threshold.Text("type") == "greater":
		return "above " + number("value")
	case threshold.Text("type") == "lesser":
		return "below " + number("value")
	case threshold["within"] == true:
		return "between " + number("min") + " and " + number("max")
	}
	return "below " + number("min") + " or above " + number("max")
}

func stateOf(r *blueprint.Resource) string {
	if isInactive(r) {
		return " (inactive)"
	}
	return ""
}

// scheduleOf is empty for a check or a rule that could not be read.
func scheduleOf(r *blueprint.Resource) string {
	if every := r.Inputs.Text("every"); every != "" {
		return ", every " + every
	}
	return ""
}

func tagsOf(r *blueprint.Resource) blueprint.Map {
	tags, _ := r.Inputs["tags"].(blueprint.Map)
	return tags
}

// mayPassOn lets a tag pass that the check does not give, since its points may.
func mayPassOn(rule, check *blueprint.Resource) bool {
	given := blueprint.Map{"_check_id": check.ID, "_check_name": check.Name}
	maps.Copy(given, tagsOf(check))
	for key, wanted := range tagsOf(rule) {
		if given[key] != nil && given[key] != wanted {
			return false
		}
	}
	return rule.Parent == check.Parent
}

func (s *setup) ruleText(rule *blueprint.Resource, endpoint string) string {
	var levels, tags []string
	for _, status := range objectsOf(rule.Inputs["status_rules"]) {
		level := status.Text("current_level")
		if previous := status.Text("previous_level"); previous != "" {
			level = "a change from " + previous + " to " + level
		}
		levels = append(levels, level)
	}
	sent := cmp.Or(strings.Join(levels, " or "), "statuses")
	for _, key := range slices.Sorted(maps.Keys(tagsOf(rule))) {
		tags = append(tags, code(s.old.Clean(fmt.Sprint(key, "=", tagsOf(rule)[key]))))
	}
	if len(tags) > 0 {
		sent += " with " + strings.Join(tags, " and ")
	}
	if channel := rule.Inputs.Text("channel"); channel != "" {
		endpoint += ", in " + code(channel)
	}
	return fmt.Sprintf("The rule %s%s sends %s to %s%s.",
		code(rule.Name), stateOf(rule), sent, endpoint, scheduleOf(rule))
}

// endpointText has no URL of Slack's, which is a secret.
func (s *setup) endpointText(endpoint *blueprint.Resource) string {
	services := map[string]string{"http": "HTTP", "slack": "Slack", "pagerduty": "PagerDuty", "telegram": "Telegram"}
	for name, title := range services {
		service, is := endpoint.Inputs[name].(blueprint.Fields)
		if !is {
			continue
		}
		text := "the " + title + " endpoint " + code(endpoint.Name) + stateOf(endpoint)
		if place := cmp.Or(service.Text("url"), service.Text("channel")); place != "" && name != "slack" {
			text += " at " + code(s.old.Clean(place))
		}
		return text
	}
	return "the endpoint " + code(endpoint.Name)
}
