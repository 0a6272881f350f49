package templates

import (
	"errors"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/report"
)

// resolve is the text that the server makes of a name, or of an envRef in its place.
func resolve(value any, parameters map[string]string) string {
	key, refers := textOf(at(value, "envRef", "key"))
	if !refers {
		text, _ := textOf(value)
		return text
	}
	if text := parameters[key]; text != "" {
		return text
	}
	text, _ := textOf(at(value, "envRef", "default"))
	return text
}

// parametersOf lists the envRef keys of a template, and tells for each whether some use of it lacks a default.
func parametersOf(entries []entry) map[string]bool {
	required := map[string]bool{}
	for _, e := range entries {
		walk(e.value, func(value any) {
			if key, refers := textOf(at(value, "envRef", "key")); refers {
				required[key] = required[key] || at(value, "envRef", "default") == nil
			}
		})
	}
	return required
}

// typeParameters converts the values that stand for literals in Flux, where the server reads anything else as zero.
// Its messages quote no value, since the program may hold one secret.
func (r *rehearsal) typeParameters() error {
	named := parametersOf(slices.Collect(maps.Values(r.entries)))
	for _, key := range slices.Sorted(maps.Keys(r.ParameterTypes)) {
		if _, inField := named[key]; !inField && r.ParameterTypes[key] == "" && strings.Contains(key, ".params.") {
			return report.Invalid(
				"template",
				"has a query's parameter %s, whose value the server would drop: give it a type and a default under params, "+
					"beside the query",
				key,
			)
		}
	}
	for _, key := range slices.Sorted(maps.Keys(r.parameters)) {
		text := r.parameters[key]
		kind, inQuery := r.ParameterTypes[key]
		_, inField := named[key]
		var err error
		switch {
		case !inQuery && !inField:
			known := slices.Concat(slices.Collect(maps.Keys(named)), slices.Collect(maps.Keys(r.ParameterTypes)))
			slices.Sort(known)
			return report.Invalid(
				"parameters",
				"has %q, which the template does not use: remove it, or use one of %q",
				key,
				slices.Compact(known),
			)
		case inField && text == "":
			return report.Invalid(
				"parameters",
				"has an empty value for %q, in whose place the server would use a default: give a value, or remove it",
				key,
			)
		case inField:
		case strings.HasPrefix(kind, "int"):
			r.typed[key], err = strconv.ParseInt(text, 10, 54) // The server reads it as a 64-bit float.
		case kind == "float":
			r.typed[key], err = strconv.ParseFloat(text, 64)
		case kind == "bool":
			r.typed[key], err = strconv.ParseBool(text)
		case kind == "duration" && !fluxDuration.MatchString(text):
			err = errors.ErrUnsupported
		case kind == "time" && text != "now()":
			if _, err = time.Parse(time.RFC3339Nano, text); err != nil {
				_, err = time.Parse(time.DateOnly, text)
			}
		}
		if err != nil {
			return report.Invalid(
				"parameters",
				"has a value for %q that the server would misread: give a value of the type %s",
				key,
				kind,
			)
		}
	}
	return nil
}
