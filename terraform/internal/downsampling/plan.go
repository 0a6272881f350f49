package downsampling

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/attrs"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/caller"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/crud"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/report"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/rules"
)

// validate takes the program's own values, any of which may be unknown.
func (j Job) validate() error {
	m := j.Model
	switch {
	case attrs.Given(j.Source.Value) && j.Source.Value.Equal(j.Target.Value):
		return report.Refuse(
			rules.WriteLoop,
			j.Target.Attribute,
			"is the same as `%s`, so each run would roll up the results of the last: choose another target",
			j.Source.Attribute,
		)
	case j.StampsOnlyAtStart && m.StampAt.ValueString() == stampAtEnd:
		return report.Refuse(
			rules.Unsupported,
			"stamp_at",
			"cannot be \"end\" on this server, whose queries stamp each window with its start: leave it out",
		)
	case attrs.Given(m.Fields) && attrs.Given(m.Aggregates):
		return report.Invalid("fields", "cannot be used with `aggregates`, since each entry has its own `aggregate`: "+
			"remove one of the two")
	case attrs.Given(m.Fields) && m.KeepFieldNames.ValueBool():
		return report.Invalid(
			"fields",
			"cannot be used with `keep_field_names`, since each entry has its own `target`: remove one of the two",
		)
	case m.KeepFieldNames.ValueBool() && len(m.Aggregates.Elements()) > 1:
		return report.Invalid(
			"keep_field_names",
			"allows only one aggregate, since several would be written to the same field: keep one in `aggregates`, "+
				"or name each result with `fields`",
		)
	}
	return validateFields(attrs.Structs[fieldModel](m.Fields))
}

// validateFields repeats the schema's checks, since the oldest plugin protocol cannot carry those.
func validateFields(fields []fieldModel) error {
	taken := map[string]bool{}
	for i, f := range fields {
		var err error
		target := f.Target.ValueString()
		switch {
		case f.Source.IsNull() != f.Target.IsNull() || f.Source.IsNull() != f.Aggregate.IsNull():
			err = errors.New("give all of `source`, `aggregate` and `target`")
		case attrs.Given(f.Aggregate) && !slices.Contains(Aggregates, f.Aggregate.ValueString()):
			err = attrs.OneOf(Aggregates...).Check(f.Aggregate.ValueString())
		case attrs.Given(f.Source) && checkFieldName(f.Source.ValueString()) != nil:
			err = checkFieldName(f.Source.ValueString())
		case attrs.Given(f.Target) && checkFieldName(target) != nil:
			err = checkFieldName(target)
		case attrs.Given(f.Target) && taken[target]:
			err = fmt.Errorf("an earlier entry has the `target` %q too: give each its own", target)
		}
		if err != nil {
			return report.Invalid("fields", "has a mistake in entry %d: %w", i+1, err)
		}
		taken[target] = true
	}
	return nil
}

// plan takes the Job of the prior state, which is nil for a create. It asks the server only about a change, and only if
// it is up. If a backfill is to come, it returns the check for a shorter retention of the source.
func (j Job) plan(ctx context.Context, prior *Job, replacing bool, up func(context.Context) bool) (rules.Loses, error) {
	m := j.Model
	m.Drifts = attrs.StringList(nil)
	if m.Fields.IsUnknown() {
		m.Aggregates = types.SetUnknown(types.StringType)
	} else if !m.Fields.IsNull() {
		m.Aggregates = types.SetNull(types.StringType)
	}
	if caller.Of(ctx).Comparing || !attrs.Known(m.Every, m.Lateness) {
		return nil, nil
	}
	var before *Model
	if prior != nil && !replacing {
		before = prior.Model
	}
	d := j.declared(time.Now())
	changing := before == nil || !d.equal(before.rule()) || d.Backfill != before.backfill()
	if j.known() {
		if err := j.refusePlanned(ctx, d, prior.id(), changing); err != nil {
			return nil, err
		}
	}
	if !changing {
		return nil, nil
	}
	if err := planWindows(ctx, before, d.Rule); err != nil || !up(ctx) {
		return nil, err
	}
	if j.known() && (before == nil || d.reachesBeyond(before.rule())) {
		if err := j.rehearse(crud.Interruptible(ctx), d, prior, replacing); report.IsInvalid(err) {
			return nil, err
		}
	}
	// Names that are not known yet could be any.
	if !attrs.Known(m.Measurements) {
		d.Measurements = nil
	}
	if history := backfillToCome(before, d); !history.empty() {
		return j.needsHistory(d, history), nil
	}
	return nil, nil
}

// id is empty for no Job.
func (j *Job) id() string {
	if j == nil {
		return ""
	}
	return j.Model.ID.ValueString()
}

func planWindows(ctx context.Context, before *Model, rule Rule) error {
	const manyWindows = 1000
	if windows := rule.Lateness / rule.Every; windows > manyWindows {
		report.Warn(
			ctx,
			"many-windows-per-run",
			"Each run computes many windows",
			"`lateness` spans %d windows, all of which are computed again on every run. Shorten it, or lengthen `every`.",
			windows,
		)
	}
	if before == nil {
		return nil
	}
	if _, fits := commonLength(before.rule().Every, rule.Every); !fits {
		return errSeldom(before.rule().Every, rule.Every)
	}
	return nil
}

// rehearse makes those of the apply's checks that are quick. The run may yet make or mend what they ask about, so only
// the refusal of an input counts, and none that is about the stores.
func (j Job) rehearse(ctx context.Context, d Definition, prior *Job, replacing bool) error {
	w, err := j.open(ctx)
	if err != nil {
		return errors.New(err.Error())
	}
	w, err = w.admit(ctx, d, prior.id())
	if err != nil {
		return err
	}
	if prior == nil || replacing {
		own := w.succeed(ctx, &d)
		since := d.Since
		// A replacement may delete first, so all that could refuse its create is looked at now.
		if replacing && d.Backfill > 0 {
			since = d.backfillStart(d.Made)
		}
		return w.refuseForeign(ctx, d, since, own)
	}
	old, err := prior.installed(ctx, d.Made)
	if err != nil {
		return err
	}
	d.Earlier = old.Earlier
	return w.refuseEdit(ctx, old, d, Span{})
}
