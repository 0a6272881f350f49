package templates

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/attrs"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/crud"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/crud/report"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx/influxv2"
)

// rehearsal is a dry run that found nothing to refuse. Every application of a template follows one.
type rehearsal struct {
	influxv2.Impact
	stack    influxv2.Stack
	template influxv2.Template
	entries  []entry
}

type dryRun func(context.Context, influxv2.Stack, influxv2.Template) (influxv2.Impact, error)

// unansweredError is a dry run that failed for another reason than the template.
type unansweredError struct{ error }

func (e unansweredError) Unwrap() error { return e.error }

func dryRunOf(ctx context.Context, run dryRun, stack influxv2.Stack, m stackModel) (rehearsal, error) {
	r := rehearsal{stack: stack, template: influxv2.Template{Parameters: map[string]any{}}}
	entries, err := parseTemplate(m.Template.ValueString())
	if err != nil {
		return r, report.Invalid("template", "cannot be read: %w", err)
	}
	for _, e := range entries {
		r.template.Objects = append(r.template.Objects, e.value)
	}
	for key, text := range attrs.Entries(m.Parameters) {
		r.template.Parameters[key] = text
	}
	r.Impact, err = run(ctx, stack, r.template)
	if invalid, ok := errors.AsType[*influxv2.InvalidTemplateError](err); ok {
		return r, report.Invalid("template", "is refused by the server: %s", describeFaults(invalid.Faults, entries))
	} else if err != nil {
		return r, unansweredError{err}
	}
	r.entries = entries
	return r, nil
}

func rehearse(ctx context.Context, c *influxv2.Client, run dryRun, stack influxv2.Stack, m stackModel) (rehearsal, error) {
	r, err := dryRunOf(ctx, run, stack, m)
	if err != nil {
		return r, err
	}
	if err := errors.Join(r.typeParameters(r.entries), r.refuseTakeovers(), refuseIgnoredSchemas(ctx, c, r.entries)); err != nil {
		return r, err
	}
	var removed []influxv2.StackObject
	for _, change := range r.Changes {
		if change.Removes() {
			removed = append(removed, change.StackObject)
		}
	}
	stores, err := storesAmong(ctx, c, removed)
	if err != nil {
		return r, err
	}
	return r, crud.Guard(ctx, stores)
}

// perform applies the template, and records the objects as it leaves them.
func (r rehearsal) perform(ctx context.Context, c *influxv2.Client, m *stackModel) error {
	stack, err := c.ApplyTemplate(ctx, r.stack, r.template, r.Changes)
	if err != nil {
		return err
	}
	sums, err := checksums(ctx, c, stack)
	m.fromAPI(stack)
	m.Checksums, m.Drifts = attrs.StringMap(sums), attrs.StringList(nil)
	return err
}

func describeFaults(faults []influxv2.TemplateFault, entries []entry) string {
	var descriptions []string
	for _, fault := range faults {
		var subject string
		var path []string
		for i, field := range fault.Fields {
			switch indexed := i < len(fault.Indexes) && fault.Indexes[i] != nil && *fault.Indexes[i] >= 0; {
			case indexed && field == "root" && *fault.Indexes[i] < len(entries):
				subject = entries[*fault.Indexes[i]].String() + " "
			case indexed:
				path = append(path, fmt.Sprintf("%s[%d]", field, *fault.Indexes[i]))
			default:
				path = append(path, field)
			}
		}
		descriptions = append(descriptions, strings.TrimPrefix(subject+strings.Join(path, ".")+": "+fault.Reason, ": "))
	}
	return strings.Join(descriptions, "; ")
}

func parametersOf(entries []entry) map[string]bool {
	required := map[string]bool{}
	for _, e := range entries {
		requiredParameters(e.value, required)
	}
	return required
}

// typeParameters converts the values that stand for numbers and booleans in Flux, where the server would read text as zero.
func (r rehearsal) typeParameters(entries []entry) error {
	named := parametersOf(entries)
	for _, key := range slices.Sorted(maps.Keys(r.template.Parameters)) {
		text, _ := r.template.Parameters[key].(string)
		kind, inQuery := r.ParameterTypes[key]
		_, inField := named[key]
		var err error
		switch {
		case !inQuery && !inField:
			known := slices.Concat(slices.Collect(maps.Keys(named)), slices.Collect(maps.Keys(r.ParameterTypes)))
			slices.Sort(known)
			return report.Invalid("parameters", "has %q, which the template does not use: remove it, or use one of %q", key, slices.Compact(known))
		case strings.HasPrefix(kind, "int"):
			r.template.Parameters[key], err = strconv.ParseInt(text, 10, 54) // The server reads it as a 64-bit float.
		case strings.HasPrefix(kind, "float"):
			r.template.Parameters[key], err = strconv.ParseFloat(text, 64)
		case strings.HasPrefix(kind, "bool"):
			r.template.Parameters[key], err = strconv.ParseBool(text)
		}
		if err != nil {
			return report.Invalid("parameters", "has %q for %q: give a value of the type %s", text, key, strings.TrimSuffix(kind, "literal"))
		}
	}
	return nil
}

// refuseTakeovers catches each object that the server matched by its name rather than through the stack.
func (r rehearsal) refuseTakeovers() error {
	owned, keyOf := r.stack.ObjectIDs(), map[string]string{}
	for key, id := range owned {
		keyOf[id] = key
	}
	var refusals []error
	for _, change := range r.Changes {
		switch {
		case change.Old == nil || owned[change.Key()] == change.ID:
		case keyOf[change.ID] != "":
			refusals = append(refusals, report.Invalid("template", "has %s with the name %q, which the stack holds as %s. The server would take them for one object, "+
				"and could delete it: keep the earlier metadata.name, or remove or rename %[3]s in a run of its own first", change.Key(), change.Old.Name, keyOf[change.ID]))
		default:
			refusals = append(refusals, report.Invalid("template", "has %s with the name %q, which exists outside this stack, with the ID %s. The stack would take it over, "+
				"and delete it with itself: choose another name, leave it out of the template, or import the stack that owns it", change.Key(), change.Old.Name, change.ID))
		}
	}
	return errors.Join(refusals...)
}

func refuseIgnoredSchemas(ctx context.Context, c *influxv2.Client, entries []entry) error {
	for _, e := range entries {
		if at(e.value, "spec", "schemaType") != "explicit" {
			continue
		}
		server, err := c.Server(ctx)
		if err == nil && !server.IsCloud() {
			err = report.Invalid("template", "gives %s an explicit schema, which only InfluxDB Cloud enforces: remove its schemaType", e)
		}
		return err
	}
	return nil
}
