package v1

import (
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/attrs"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/crud"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx/influxv1"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/rules"
)

var (
	isName        = attrs.Check(influxv1.CheckText)
	isStorageName = attrs.Check(influxv1.CheckStorageName)
)

var inDatabase = crud.Attr{Ref: rules.Ref{Kind: "v1_database", Within: true}, Replace: true}

// compositeID is the "id" attribute of an object that only its parents' names identify.
func compositeID(form string) schema.StringAttribute {
	return attrs.Computed("The names that identify the object, as `" + form + "`.")
}

// importBy ends the description of a resource with a compositeID.
func importBy(form string) string {
	return "\n\nImport by `" + form + "`. Within a name, write `%` as `%25` and `/` as `%2F`."
}

// keyword makes an attribute one of InfluxQL's words, which compare by what they parse to.
func keyword[T comparable](
	attribute schema.StringAttribute,
	words []string,
	parse func(string) (T, error),
) schema.StringAttribute {
	attribute.Validators = append(attribute.Validators, attrs.Choice{Values: words, Check: func(text string) error {
		_, err := parse(text)
		return err
	}})
	return sameKeyword(parse).On(attribute)
}

func sameKeyword[T comparable](parse func(string) (T, error)) attrs.SameWhen {
	return func(stored, configured string) bool {
		a, errA := parse(stored)
		b, errB := parse(configured)
		return errA == nil && errB == nil && a == b
	}
}
