package v2kind

import (
	"fmt"

	"github.com/hashicorp/terraform-plugin-framework-validators/setvalidator"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/attrs"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx/influxv2"
)

// IsID refuses a malformed ID, which is usually a name given in its place.
var IsID = attrs.Check(func(text string) error {
	if influxv2.IsID(text) {
		return nil
	}
	return fmt.Errorf(
		"%q is not an ID: give the object's id, which is 16 lower-case hexadecimal digits, not its name",
		text,
	)
})

// ID is the "id" attribute.
func ID() schema.StringAttribute {
	return attrs.Computed("The ID that the server gave the object: 16 hexadecimal digits.")
}

// OrgID is the "org_id" attribute. It goes with InOrg.
func OrgID() schema.StringAttribute {
	return attrs.Reported("The ID of the organization that owns the object. Defaults to the provider's `org`.", IsID)
}

// Description is the "description" attribute.
func Description() schema.StringAttribute {
	return attrs.Defaulted("", "Free text that the server shows beside the object. Leaving it out clears it.")
}

// Status is the "status" attribute. The sentence says what being inactive does.
func Status(inactive string) schema.StringAttribute {
	return attrs.Defaulted(
		"active",
		"Either `active` or `inactive`. "+inactive+" Defaults to `active`.",
		attrs.OneOf("active", "inactive"),
	)
}

// CreatedAt is the "created_at" attribute.
func CreatedAt() schema.StringAttribute {
	return attrs.Computed("When the object was created, in RFC 3339 form.")
}

// UpdatedAt is the "updated_at" attribute, which is Volatile.
func UpdatedAt() schema.StringAttribute {
	return attrs.Computed("When the object was last changed, in RFC 3339 form.")
}

// IDs is an optional set of IDs.
func IDs(description string) schema.SetAttribute {
	return schema.SetAttribute{
		Optional: true, ElementType: types.StringType, MarkdownDescription: description,
		Validators: []validator.Set{setvalidator.NoNullValues(), setvalidator.ValueStringsAre(IsID)},
	}
}
