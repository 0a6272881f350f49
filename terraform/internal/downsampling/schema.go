package downsampling

import (
	"errors"
	"fmt"
	"maps"
	"strings"
	"time"
	"unicode"

	"github.com/hashicorp/terraform-plugin-framework-validators/listvalidator"
	"github.com/hashicorp/terraform-plugin-framework-validators/setvalidator"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/setdefault"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/attrs"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/duration"
)

// Result is the part of each generation's description that says what is written.
const Result = "Measurements and tags are kept. By default each field gives one field for each aggregate, such as " +
	"`mean_temperature`, with the start of its window as the timestamp. The server does the work, and catches up on " +
	"windows that it missed. Deleting the resource keeps the points that it wrote."

// Attributes adds the Model's to a generation's own, which include "id". The checks are its rules for names.
func Attributes(own map[string]schema.Attribute, isName ...validator.String) map[string]schema.Attribute {
	isName = append(isName, attrs.NotBlank)
	set := func(description string, checks ...validator.String) schema.SetAttribute {
		return schema.SetAttribute{
			Optional:            true,
			ElementType:         types.StringType,
			MarkdownDescription: description,
			Validators: []validator.Set{
				setvalidator.SizeAtLeast(1),
				setvalidator.NoNullValues(),
				setvalidator.ValueStringsAre(checks...),
			},
		}
	}
	aggregates := set("What to compute of each field: any of `mean`, `min`, `max`, `sum`, `count`, `first` and `last`. " +
		"Strings and booleans get only the last three, and on InfluxDB 1 booleans also `min` and `max`. " +
		"Defaults to `mean`, unless `fields` is set.")
	aggregates.Validators = append(aggregates.Validators, attrs.OneOf(Aggregates...))
	aggregates.Computed, aggregates.Default = true, setdefault.StaticValue(attrs.StringSet([]string{"mean"}))
	all := map[string]schema.Attribute{
		"name": attrs.Required("The name of the downsampling.", isName...),
		"every": attrs.Duration(attrs.Required("The length of a window, such as `1h`. From `1s` to `365d`. "+
			"Windows count from the Unix epoch, so days begin at midnight UTC and weeks on Thursday.", withinAYear), time.Second),
		"aggregates": aggregates,
		"keep_field_names": schema.BoolAttribute{
			Optional: true,
			MarkdownDescription: "Whether each result keeps its field's name, such as `temperature` in place of " +
				"`mean_temperature`. `aggregates` may then have only one entry. If that aggregate needs numbers, " +
				"strings and booleans get `last`.",
		},
		"fields": fieldsAttribute(),
		"stamp_at": attrs.Defaulted(
			stampAtStart,
			"Which end of its window is a result's timestamp: `start`, or `end` as with Flux's `aggregateWindow`. "+
				"Defaults to `start`, the only choice on InfluxDB 1.",
			attrs.OneOf(stampAtStart, stampAtEnd),
		),
		"measurements": set(
			"The exact names of the measurements to roll up. When left out, all are rolled up, including those that "+
				"appear later.",
			isName...),
		"lateness": attrs.Duration(
			attrs.Defaulted(
				duration.Format(DefaultLateness),
				"How long after the end of its window a point may arrive and still count. Defaults to `10m`.",
				withinAYear,
			),
			0,
		),
		"backfill": attrs.SameDuration.On(attrs.Optional("How far back to roll up the points that the source already "+
			"has, such as `30d` or `forever`. Creating the resource waits for this, and so does adding an aggregate, "+
			"field or measurement later. It changes no value that the target already has. When left out, there is no "+
			"backfill.", isBackfill)),
		"covered_since": attrs.Computed(
			"The time since which no window is missing from the target, in RFC 3339 form. A backfill moves it back, " +
				"with `forever` to the year 1679, " +
				"and a missing window moves it forward.",
		),
		"covered_until": attrs.Computed(
			"The time up to which no window is missing from the target, in RFC 3339 form, as of the last refresh or " +
				"update.",
		),
		"drifts": schema.ListAttribute{
			Computed:    true,
			ElementType: types.StringType,
			MarkdownDescription: "What was changed by hand or is missing from the target, as of the last refresh. " +
				"The next update fixes it.",
		},
	}
	maps.Copy(all, own)
	return all
}

const stampAtStart, stampAtEnd = "start", "end"

func fieldsAttribute() schema.ListNestedAttribute {
	return schema.ListNestedAttribute{
		Optional: true,
		MarkdownDescription: "The only fields to roll up, each with its `source` name, an `aggregate` and its " +
			"`target` name. It cannot be used with `aggregates` or `keep_field_names`.",
		Validators: []validator.List{listvalidator.SizeAtLeast(1), listvalidator.NoNullValues()},
		NestedObject: schema.NestedAttributeObject{Attributes: map[string]schema.Attribute{
			"source": attrs.Required("The field's name in the source."),
			"aggregate": attrs.Required(
				"What to compute of it: `mean`, `min`, `max`, `sum`, `count`, `first` or `last`. "+
					"Strings and booleans get only the last three.",
				attrs.OneOf(Aggregates...),
			),
			"target": attrs.Required("The result's name in the target."),
		}},
	}
}

func checkFieldName(name string) error {
	switch {
	case name == "time":
		return errors.New(`no field can be called "time": choose another name`)
	case strings.ContainsFunc(name, unicode.IsControl) || strings.HasSuffix(name, `\`):
		return fmt.Errorf(
			"%q has a control character or ends with a backslash, which line protocol cannot carry: choose another "+
				"name",
			name,
		)
	}
	return attrs.NotBlank(name)
}

// DefaultLateness is that of a program which gives none.
const DefaultLateness = 10 * time.Minute

const year = 365 * duration.Day

// FitsWindow tells whether `every` may be that long.
func FitsWindow(length time.Duration) bool { return time.Second <= length && length <= year }

var withinAYear = attrs.Check(func(text string) error {
	if value, _ := duration.Parse(text); value > year {
		return fmt.Errorf(`%q is too long: use at most "365d"`, text)
	}
	return nil
})

var isBackfill = attrs.Check(func(text string) error {
	switch backfill, err := parseBackfill(text); {
	case err != nil:
		return fmt.Errorf(`%w; "forever" is all history`, err)
	case backfill < time.Second:
		return errors.New(`it spans no time: leave it out for no history, or write "forever" for all`)
	}
	return nil
})
