// Package attrs holds the attributes, validators and value conversions that resources of every generation share.
package attrs

import (
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/stringdefault"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
)

// Computed is a string that only the server or the provider sets.
func Computed(description string) schema.StringAttribute {
	return schema.StringAttribute{Computed: true, MarkdownDescription: description}
}

// Required is a string that the program must set.
func Required(description string, validators ...validator.String) schema.StringAttribute {
	return schema.StringAttribute{Required: true, MarkdownDescription: description, Validators: validators}
}

// Optional is a string that is null unless the program sets it.
func Optional(description string, validators ...validator.String) schema.StringAttribute {
	return schema.StringAttribute{Optional: true, MarkdownDescription: description, Validators: validators}
}

// Reported is a string that the program may set, and that otherwise holds whatever the server has.
func Reported(description string, validators ...validator.String) schema.StringAttribute {
	return schema.StringAttribute{Optional: true, Computed: true, MarkdownDescription: description, Validators: validators}
}

// Defaulted is a string that returns to its default when the program drops it. The description must name the default.
func Defaulted(value, description string, validators ...validator.String) schema.StringAttribute {
	attribute := Reported(description, validators...)
	attribute.Default = stringdefault.StaticString(value)
	return attribute
}

// Secret marks a string as sensitive.
func Secret(attribute schema.StringAttribute) schema.StringAttribute {
	attribute.Sensitive = true
	return attribute
}
