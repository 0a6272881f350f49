package templates

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/attrs"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx/influxv2"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/report"
)

var knownKind = attrs.OneOf(kinds...).Check

// isTemplate refuses what is no template, and what the server would accept but misread.
var isTemplate = attrs.Check(func(text string) error {
	entries, err := parseTemplate(text)
	if err != nil {
		return err
	}
	for _, e := range entries {
		if at(e.value, "meta") != nil && at(e.value, "content", "data") != nil {
			return errors.New(
				`it is an export of the older web UI, with "meta" and "content", which the server no longer reads: export the object again with influx export, ` +
					"or write a dashboard as a dashboard resource, with a cell for each view in content.included and that view's " +
					"attributes.properties as the cell's view",
			)
		}
		if e.kind() == "" || at(e.value, "metadata", "name") == nil {
			return fmt.Errorf(
				"%s needs a kind and a metadata.name: give the text that influx export writes, not a file's name",
				e.position,
			)
		}
		if err := knownKind(e.kind()); err != nil {
			return fmt.Errorf("%s: the kind %w", e.position, err)
		}
	}
	if lines := describeFindings(entries, true, anObject); len(lines) > 0 {
		return errors.New(strings.Join(lines, "\n"))
	}
	return nil
})

// warnOfIgnored names all that the server would leave out.
func warnOfIgnored(ctx context.Context, m stackModel) {
	entries, _ := parseTemplate(m.Template.ValueString()) // Validated, or unknown.
	parameters, endpointKinds := attrs.Entries(m.Parameters), map[string]string{}
	for _, e := range entries {
		if kind, isEndpoint := strings.CutPrefix(e.kind(), influxv2.EndpointKind); isEndpoint {
			endpointKinds[e.object(parameters).TemplateName] = kind
		}
	}
	lines := describeFindings(entries, false, func(e entry) []finding {
		return slices.Concat(
			anObject(e),
			unsentBy(e, endpointKinds[resolve(at(e.value, "spec", "endpointName"), parameters)]),
			missedBy(e, entries),
		)
	})
	if len(lines) > 0 {
		report.Warn(ctx, "input-has-no-effect", "Part of `template` has no effect",
			"%s", strings.Join(lines, "\n"))
	}
}

// unsentBy finds what a rule says although its kind of endpoint has no use for it.
func unsentBy(rule entry, endpointKind string) (found []finding) {
	for _, key := range map[string][]string{"HTTP": {"channel", "messageTemplate"}, "PagerDuty": {"channel"}}[endpointKind] {
		found = append(
			found,
			unused(
				"has no effect with an endpoint of the type "+endpointKind+": remove it",
			)(
				"spec."+key,
				at(rule.value, "spec", key),
			)...)
	}
	return found
}

var index = regexp.MustCompile(`\[\d+]`)

// describeFindings gives one line to a flaw, however many elements of an object's lists repeat it.
func describeFindings(entries []entry, grave bool, inspect func(entry) []finding) (lines []string) {
	const mostLines, mostRepeats = 200, 5
	for _, e := range entries {
		var flaws []finding
		paths := map[finding][]string{}
		for _, f := range inspect(e) {
			flaw := finding{index.ReplaceAllString(f.path, ""), f.problem, f.grave}
			paths[flaw] = append(paths[flaw], f.path)
			if len(paths[flaw]) == 1 && f.grave == grave {
				flaws = append(flaws, flaw)
			}
		}
		for _, flaw := range flaws {
			line, repeats := fmt.Sprintf("%s: %s %s", e, paths[flaw][0], flaw.problem), paths[flaw][1:]
			if len(repeats) > mostRepeats {
				line += fmt.Sprintf(" (and in %d more places)", len(repeats))
			} else if len(repeats) > 0 {
				line += " (and " + strings.Join(repeats, ", ") + ")"
			}
			lines = append(lines, line)
		}
	}
	if len(lines) > mostLines {
		lines = append(lines[:mostLines], fmt.Sprintf("%d more will show once these are fixed", len(lines)-mostLines))
	}
	return lines
}
