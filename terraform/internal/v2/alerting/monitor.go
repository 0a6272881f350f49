package alerting

import (
	"context"
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/hashicorp/terraform-plugin-framework-validators/mapvalidator"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/attrs"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/crud"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/duration"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx/influxv2"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/report"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/v2/v2kind"
)

// monitorModel is what checks and rules share.
type monitorModel struct {
	v2kind.LastRun
	ID          types.String `tfsdk:"id"`
	OrgID       types.String `tfsdk:"org_id"`
	Name        types.String `tfsdk:"name"`
	Description types.String `tfsdk:"description"`
	Status      types.String `tfsdk:"status"`
	Every       types.String `tfsdk:"every"`
	Offset      types.String `tfsdk:"offset"`
	Tags        types.Map    `tfsdk:"tags"`
	LabelIDs    types.Set    `tfsdk:"label_ids"`
	TaskID      types.String `tfsdk:"task_id"`
	Drifts      types.List   `tfsdk:"drifts"`
}

// monitorAttributes adds the shared attributes to those of a check or a rule.
func monitorAttributes(what string, own map[string]schema.Attribute) map[string]schema.Attribute {
	maps.Copy(own, map[string]schema.Attribute{
		"id":          v2kind.ID(),
		"org_id":      v2kind.OrgID(),
		"description": v2kind.Description(),
		"status":      v2kind.Status("An inactive " + what + " does not run."),
		"every":       attrs.Duration(attrs.Required("How often the "+what+" runs, such as `1m`."), time.Second),
		"offset": attrs.Duration(
			attrs.Defaulted(
				"0s",
				"How long each run waits for late data, such as `10s`. Shorter than `every`. Defaults to `0s`.",
			),
			0,
		),
		"task_id": attrs.Computed(
			"The ID of the hidden task that runs the " + what + ", whose logs show any failure. " +
				"Never manage that task separately.",
		),
		"drifts": schema.ListAttribute{
			Computed:    true,
			ElementType: types.StringType,
			MarkdownDescription: "Why the " + what + " does not work as declared, as of the last refresh. " +
				"The next update fixes it.",
		},
		"last_run_status": v2kind.LastRunStatus(),
		"last_run_error":  v2kind.LastRunError(),
	})
	return own
}

func tagsAttribute(description string, keys ...validator.String) schema.MapAttribute {
	return schema.MapAttribute{
		Optional:            true,
		ElementType:         types.StringType,
		MarkdownDescription: description,
		Validators: []validator.Map{
			mapvalidator.NoNullValues(),
			mapvalidator.KeysAre(keys...),
			mapvalidator.ValueStringsAre(attrs.NotBlank, staysText),
		},
	}
}

func (m monitorModel) isActive() bool { return m.Status.ValueString() == "active" }

func (m *monitorModel) validateSchedule() error {
	if every := attrs.DurationOf(m.Every); every > 0 && attrs.DurationOf(m.Offset) >= every {
		return report.Invalid("offset", "is %s, but must be shorter than `every`, which is %s", m.Offset, m.Every)
	}
	return nil
}

func (m *monitorModel) monitor(kind string) influxv2.Monitor {
	monitor := influxv2.Monitor{
		OrgID: m.OrgID.ValueString(), Name: m.Name.ValueString(), Description: m.Description.ValueString(),
		Status: m.Status.ValueString(), Type: kind, Every: fluxDuration(m.Every),
	}
	switch offset := attrs.DurationOf(m.Offset); {
	case offset >= duration.Day:
		monitor.Offset = offset.String() // A task's offset knows no unit above the hour.
	case offset > 0:
		monitor.Offset = fluxDuration(m.Offset)
	}
	return monitor
}

var singleUnit = regexp.MustCompile(`^[0-9]+[smhdw]$`)

// fluxDuration keeps the program's spelling, which the server shows, where Flux is sure to read it.
func fluxDuration(value types.String) string {
	if singleUnit.MatchString(value.ValueString()) {
		return value.ValueString()
	}
	return duration.Format(attrs.DurationOf(value))
}

func (m *monitorModel) tags(operator string) []influxv2.Tag {
	entries := attrs.Entries(m.Tags)
	var tags []influxv2.Tag
	for _, key := range slices.Sorted(maps.Keys(entries)) {
		tags = append(tags, influxv2.Tag{Key: key, Value: entries[key], Operator: operator})
	}
	return tags
}

func (m *monitorModel) fromMonitor(
	id, taskID string,
	monitor influxv2.Monitor,
	tags []influxv2.Tag,
	labels influxv2.Labels,
) {
	m.LabelIDs, m.Drifts = attrs.StringSet(labels.IDs()), attrs.StringList(nil)
	m.ID, m.TaskID, m.OrgID = types.StringValue(id), types.StringValue(taskID), types.StringValue(monitor.OrgID)
	m.Name, m.Description, m.Status = types.StringValue(
		monitor.Name,
	), types.StringValue(
		monitor.Description,
	), types.StringValue(
		monitor.Status,
	)
	if monitor.Offset == "" {
		monitor.Offset = "0s"
	}
	m.Every, m.Offset = attrs.SameDuration.Value(
		m.Every,
		monitor.Every,
	), attrs.SameDuration.Value(
		m.Offset,
		monitor.Offset,
	)
	if len(tags) > 0 || !m.Tags.IsNull() {
		m.Tags = attrs.StringMap(tagMap(tags))
	}
}

func tagMap(tags []influxv2.Tag) map[string]string {
	entries := map[string]string{}
	for _, tag := range tags {
		entries[tag.Key] = tag.Value
	}
	return entries
}

// finishMonitor gives a new check or rule, which starts dormant if it is to be inactive, its own status and schedule.
func finishMonitor[T influxv2.Object](
	ctx context.Context,
	all influxv2.Collection[T],
	m *monitorModel,
	id string,
	made T,
	body any,
) (T, error) {
	m.ID = types.StringValue(id)
	if m.isActive() {
		return made, nil
	}
	finished, err := all.Put(ctx, id, body)
	return finished, crud.HalfMade(err)
}

// inexpressible says why no program can describe the object as it is, or is empty.
func (m *monitorModel) inexpressible(tags []influxv2.Tag) string {
	if _, err := duration.Parse(m.Every.ValueString()); err != nil {
		return "its schedule is not a fixed duration"
	}
	if len(tags) != len(m.Tags.Elements()) {
		return "it has two tags with one key"
	}
	return ""
}

var (
	checkLevels = []string{"CRIT", "WARN", "INFO", "OK"}
	sameLevel   = attrs.SameWhen(strings.EqualFold)
)

// level makes an attribute one of the levels, in any case. The server would store a misspelt one as UNKNOWN.
func level(attribute schema.StringAttribute, levels ...string) schema.StringAttribute {
	inAnyCase := func(text string) error { return attrs.OneOf(levels...).Check(strings.ToUpper(text)) }
	attribute.Validators = append(attribute.Validators, attrs.Choice{Values: levels, Check: inAnyCase})
	return sameLevel.On(attribute)
}

func levelOf(value types.String) string { return strings.ToUpper(value.ValueString()) }

// resized holds a list's current elements, for their spelling, at the length that the server's list has.
func resized[T any](list types.List, length int) []T {
	models := make([]T, length)
	copy(models, attrs.Structs[T](list))
	return models
}
