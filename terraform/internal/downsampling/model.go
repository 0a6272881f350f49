package downsampling

import (
	"slices"
	"strings"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/attrs"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/report"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/rules"
)

// Model is embedded in each generation's model.
type Model struct {
	ID             types.String `tfsdk:"id"`
	Name           types.String `tfsdk:"name"`
	Every          types.String `tfsdk:"every"`
	Aggregates     types.Set    `tfsdk:"aggregates"`
	KeepFieldNames types.Bool   `tfsdk:"keep_field_names"`
	Fields         types.List   `tfsdk:"fields"`
	StampAt        types.String `tfsdk:"stamp_at"`
	Measurements   types.Set    `tfsdk:"measurements"`
	Lateness       types.String `tfsdk:"lateness"`
	Backfill       types.String `tfsdk:"backfill"`
	CoveredSince   types.String `tfsdk:"covered_since"`
	CoveredUntil   types.String `tfsdk:"covered_until"`
	Drifts         types.List   `tfsdk:"drifts"`
}

type fieldModel struct {
	Source    types.String `tfsdk:"source"`
	Aggregate types.String `tfsdk:"aggregate"`
	Target    types.String `tfsdk:"target"`
}

func (m Model) rule() Rule {
	rule := Rule{
		Every: attrs.DurationOf(m.Every), Lateness: attrs.DurationOf(m.Lateness),
		Aggregates: sortedSet(attrs.Strings(m.Aggregates)), Measurements: sortedSet(attrs.Strings(m.Measurements)),
		KeepFieldNames: m.KeepFieldNames.ValueBool(), StampAtEnd: m.StampAt.ValueString() == stampAtEnd,
	}
	for _, f := range attrs.Structs[fieldModel](m.Fields) {
		rule.Fields = append(rule.Fields, Field{f.Source.ValueString(), f.Aggregate.ValueString(), f.Target.ValueString()})
	}
	return rule
}

func (m Model) backfill() time.Duration {
	backfill, _ := parseBackfill(m.Backfill.ValueString()) // Null is none.
	return backfill
}

// BackfillSpan is how far back `backfill` reaches. It is zero for none.
func (m Model) BackfillSpan() time.Duration { return m.backfill() }

// covered is what state says of the complete windows. State from before `covered_until` knows only where they start.
func (m Model) covered() (covered Span, known bool) {
	since, err := time.Parse(time.RFC3339, m.CoveredSince.ValueString())
	until, _ := time.Parse(time.RFC3339, m.CoveredUntil.ValueString())
	return Span{since, later(since, until)}, err == nil
}

// coveredAfter is the newer of what state and a Record say. After a refresh that found a gap it is the Record's, since
// the gap may have closed.
func (m Model) coveredAfter(d Definition) Span {
	covered, known := m.covered()
	hadGap := slices.ContainsFunc(attrs.Strings(m.Drifts), func(drift string) bool {
		return strings.HasPrefix(drift, gapPrefix)
	})
	if !known || hadGap || !covered.Stop.After(d.CoveredUntil) {
		return Span{d.CoveredSince, d.CoveredUntil}
	}
	return Span{later(covered.Start, d.CoveredSince), covered.Stop}
}

func (m *Model) showCovered(covered Span) {
	m.CoveredSince, m.CoveredUntil = attrs.Time(covered.Start), attrs.Time(covered.Stop)
}

// Show puts a Definition into the model, with what differs from it on the server.
func (m *Model) Show(d Definition, drifts []string) {
	m.Every, m.Lateness = attrs.DurationValue(m.Every, d.Every), attrs.DurationValue(m.Lateness, d.Lateness)
	m.Aggregates, m.Measurements = setOrNull(d.Aggregates), setOrNull(d.Measurements)
	m.Fields = fieldsOrNull(m.Fields, d.Fields)
	if d.KeepFieldNames || m.KeepFieldNames.ValueBool() {
		m.KeepFieldNames = types.BoolValue(d.KeepFieldNames)
	}
	m.StampAt = types.StringValue(stampAtStart)
	if d.StampAtEnd {
		m.StampAt = types.StringValue(stampAtEnd)
	}
	if m.backfill() != d.Backfill {
		m.Backfill = attrs.OrNull(formatBackfill(d.Backfill))
	}
	if d.Outdated() {
		drifts = []string{"it was made by version 2.0, and does not make up missed windows"}
	}
	m.Drifts = attrs.StringList(drifts)
	m.showCovered(Span{d.CoveredSince, d.CoveredUntil})
}

func setOrNull(texts []string) types.Set {
	if len(texts) == 0 {
		return types.SetNull(types.StringType)
	}
	return attrs.StringSet(texts)
}

func fieldsOrNull(like types.List, fields []Field) types.List {
	if len(fields) == 0 {
		return types.ListNull(fieldsAttribute().NestedObject.Type())
	}
	models := make([]fieldModel, len(fields))
	for i, f := range fields {
		models[i] = fieldModel{types.StringValue(f.Source), types.StringValue(f.Aggregate), types.StringValue(f.Target)}
	}
	return attrs.ObjectList(like, models)
}

// ShowRewritten is for an object that holds no Record. If state knows it, it was rewritten by hand and the next update
// restores it. Otherwise it is of the other kind.
func (m *Model) ShowRewritten(what, otherKind string) error {
	if m.Every.IsNull() {
		return report.Fail(rules.NotManageable, "the %s was not made for downsampling: import it as an `%s`", what, otherKind)
	}
	m.Drifts = attrs.StringList([]string{"the " + what + " was rewritten"})
	return nil
}

// PartOfOne is why adoption skips the task, trigger, plugin file or continuous queries of a downsampling.
const PartOfOne = "part of a downsampling"
