package templates

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/attrs"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx/influxv2"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/report"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/rules"
)

// rehearsal is a dry run that found nothing to refuse. Every application of a template follows one.
type rehearsal struct {
	influxv2.Impact
	stack influxv2.Stack
	// title is the name and description of a stack that the credentials may not name.
	title   influxv2.StackBody
	entries map[string]entry
	// parameters are the program's, and typed are the same as the server gets them.
	parameters map[string]string
	typed      map[string]any
	// before is the dry run of the template that was applied last, if state has one.
	before func() ([]influxv2.TemplateChange, error)

	// dropped are the buckets that the template no longer has.
	dropped []rules.Store
	commons commons
	loans   []loan
	kept    []common
}

// unansweredError is a dry run that failed for another reason than the template.
type unansweredError struct{ error }

func (e unansweredError) Unwrap() error { return e.error }

func dryRun(ctx context.Context, c *influxv2.Client, stack influxv2.Stack, m stackModel) (*rehearsal, error) {
	r := &rehearsal{stack: stack, parameters: attrs.Entries(m.Parameters), typed: map[string]any{}}
	entries, err := parseTemplate(m.Template.ValueString())
	if err != nil {
		return r, report.Invalid("template", "cannot be read: %w", err)
	}
	for key, text := range r.parameters {
		r.typed[key] = text
	}
	template := influxv2.Template{Parameters: r.typed}
	for _, e := range entries {
		template.Objects = append(template.Objects, e.value)
	}
	r.entries = byKey(entries, r.parameters)
	r.Impact, err = c.DryRun(ctx, stack, template)
	if invalid, ok := errors.AsType[*influxv2.InvalidTemplateError](err); ok {
		return r, report.Invalid("template", "is refused by the server: %s", describeFaults(invalid.Faults, entries))
	} else if err != nil {
		return r, unansweredError{err}
	}
	return r, nil
}

func rehearse(ctx context.Context, c *influxv2.Client, stack influxv2.Stack, prior, m stackModel) (*rehearsal, error) {
	variables, err := c.VariablesForTemplates(ctx, stack.OrgID)
	if errors.Is(err, influxv2.ErrTooManyVariables) {
		return nil, err
	} else if err != nil {
		return nil, unansweredError{err}
	}
	r, err := dryRun(ctx, c, stack, m)
	if err != nil {
		return nil, err
	}
	r.before = sync.OnceValues(func() ([]influxv2.TemplateChange, error) {
		if prior.Template.IsNull() {
			return nil, nil
		}
		before, err := dryRun(ctx, c, stack, prior)
		return before.Changes, err
	})
	if err := errors.Join(
		r.typeParameters(),
		r.refuseTakeovers(),
		r.refuseMovedRules(),
		r.refuseIgnoredSchemas(ctx, c),
	); err != nil {
		return nil, err
	}
	if err := r.share(ctx, c, variables); err != nil {
		return nil, err
	}
	var removed []influxv2.StackObject
	for _, change := range r.Changes {
		if change.Removes() {
			removed = append(removed, change.StackObject)
		}
	}
	r.dropped, err = storesAmong(ctx, c, removed)
	return r, err
}

// toSend is the template as the server gets it, with stand-ins for the objects under some keys.
func (r *rehearsal) toSend(parkedKeys []string) influxv2.Template {
	t := influxv2.Template{
		Parameters: r.typed,
		Notes:      influxv2.StackNotes{Name: r.title.Name, Description: r.title.Description},
	}
	for _, l := range r.loans {
		t.Notes.Borrowed = append(t.Notes.Borrowed, l.StackObject)
	}
	var staying []influxv2.StackObject
	for _, change := range r.Changes {
		if change.Removes() {
			continue
		}
		object := r.withoutLoans(r.entries[change.Key()])
		// The server looks up no parameter for a variable's choice.
		if change.Kind == influxv2.VariableKind {
			object = withSpec(object, map[string]any{"selected": r.wanted(change).selected})
		}
		if slices.Contains(parkedKeys, change.Key()) {
			object = parked(object)
		}
		t.Objects, staying = append(t.Objects, object), append(staying, change.StackObject)
	}
	keep(&t, r.kept, staying)
	return t
}

// perform applies the template, and records the objects as it leaves them.
func (r *rehearsal) perform(ctx context.Context, c *influxv2.Client, m *stackModel) error {
	if err := r.refuseUnreadableConfigs(ctx, c); err != nil {
		return err
	}
	r.warnOfTwins(ctx, c)
	stack, err := r.apply(ctx, c)
	if stack.ID != "" {
		m.ID = types.StringValue(stack.ID)
	}
	if err != nil {
		return err
	}
	err = r.finishLoans(ctx, c, stack)
	sweep(ctx, c, stack.OrgID, slices.DeleteFunc(r.stack.Notes().Borrowed, stack.Uses))
	if err != nil {
		return err
	}
	m.fromAPI(stack)
	sums, _, err := inspect(ctx, c, stack, *m)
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

// refuseTakeovers catches each object that the server matched by its name rather than through the stack.
func (r *rehearsal) refuseTakeovers() error {
	var refusals []error
	held := r.stack.Current().Objects
	for _, change := range r.Changes {
		switch at := slices.IndexFunc(held, change.Is); {
		case change.Old == nil || shareable(change.StackObject) || at >= 0 && held[at].Key() == change.Key():
		case at >= 0:
			refusals = append(refusals, report.Refuse(rules.KeyTaken, "template",
				"has %s with the name %q, which the earlier template gave to %s. The server would take the two for "+
					"one object, and could delete it: keep the earlier metadata.name, or first rename or remove "+
					"%[3]s in a run of its own", change.Key(), change.Old.Name, held[at].Key()))
		default:
			refusals = append(refusals, report.Refuse(rules.TakesOver, "template",
				"has %s with the name %q, which exists outside this template stack, with the ID %s. The server would "+
					"add that object to the template stack, and later delete it with it: choose another name, "+
					"leave it out of the template, "+
					"or import the template stack that owns it", change.Key(), change.Old.Name, change.ID))
		}
	}
	return errors.Join(refusals...)
}

// refuseMovedRules catches a rule that names another endpoint than before.
func (r *rehearsal) refuseMovedRules() error {
	for _, change := range r.Changes {
		if change.Kind != influxv2.RuleKind || change.Removes() || change.New.EndpointName == "" {
			continue
		}
		if wanted := resolve(
			at(r.entries[change.Key()].value, "spec", "endpointName"),
			r.parameters,
		); wanted != change.New.EndpointName {
			return report.Refuse(rules.CannotChange, "template",
				"gives %s another spec.endpointName, but the server would leave it with the endpoint %s: give "+
					"the rule a new metadata.name too, so that it is made again",
				change.Key(), change.New.EndpointName)
		}
	}
	return nil
}

func (r *rehearsal) refuseIgnoredSchemas(ctx context.Context, c *influxv2.Client) error {
	for _, key := range slices.Sorted(maps.Keys(r.entries)) {
		e := r.entries[key]
		if word(at(e.value, "spec", "schemaType")) != "explicit" && blank(at(e.value, "spec", "measurementSchemas")) {
			continue
		}
		server, err := c.Server(ctx)
		if err == nil && !server.IsCloud() {
			err = report.Refuse(rules.Unsupported, "template",
				"gives %s an explicit schema, which only InfluxDB Cloud enforces: remove its schemaType and "+
					"measurementSchemas", e)
		}
		return err
	}
	return nil
}
