package v3

import (
	"fmt"
	"regexp"

	"github.com/hashicorp/terraform-plugin-framework-validators/listvalidator"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/attrs"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/crud"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/duration"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx/influxv3"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/rules"
)

const escapes = " Within a part, write `/` as `%2F` and `%` as `%25`."

var databaseNamePattern = regexp.MustCompile(`^[a-zA-Z0-9][\w-]*(/[\w-]+)?$`)

var isDatabaseName = attrs.Check(func(text string) error {
	if !databaseNamePattern.MatchString(text) || len(text) > 511 {
		return fmt.Errorf(
			"%q is not a database name: use ASCII letters, digits, _ and -, starting with a letter or digit, "+
				"with at most one / inside",
			text,
		)
	}
	return nil
})

var inDatabase = crud.Attr{Ref: rules.Ref{Kind: "v3_database", Within: true}, Replace: true}

// ownerDatabase is the "database" attribute of what a database holds.
func ownerDatabase(what string) schema.StringAttribute {
	return attrs.Required("The name of the database that holds the "+what+".", isDatabaseName)
}

// withoutOverflow refuses a retention that the server would accept and then take for one that keeps nothing.
var withoutOverflow = attrs.Check(func(text string) error {
	if value, _ := duration.ParseRetention(text); value > influxv3.LongestRetention {
		return fmt.Errorf(
			`%q is over 290 years, which would overflow on the server and hide every point: use "forever"`,
			text,
		)
	}
	return nil
})

// columnList is an optional list of column names, each given once.
func columnList(description string, validators ...validator.String) schema.ListAttribute {
	return schema.ListAttribute{
		Optional:            true,
		ElementType:         types.StringType,
		MarkdownDescription: description,
		Validators: []validator.List{
			listvalidator.NoNullValues(),
			listvalidator.UniqueValues(),
			listvalidator.ValueStringsAre(append(validators, attrs.NotBlank)...),
		},
	}
}

// listLike is null for no elements, unless the current value is a list already.
func listLike(current types.List, elements []string) types.List {
	if current.IsNull() && len(elements) == 0 {
		return current
	}
	return attrs.StringList(elements)
}

// mapLike is listLike for maps.
func mapLike(current types.Map, entries map[string]string) types.Map {
	if current.IsNull() && len(entries) == 0 {
		return current
	}
	return attrs.StringMap(entries)
}
