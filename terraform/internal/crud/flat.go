package crud

import (
	"maps"

	"github.com/hashicorp/terraform-plugin-framework/resource/schema"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/dialect"
)

// flattened gives a list of nested attributes its plain type, where protocol 5 must serve it. A program spells both
// alike, but the plain one has no validators within, so the kind's Validate must check the entries.
func (r *managed[C, M]) flattened(s schema.Schema) schema.Schema {
	if _, isTerraform := r.engine.(dialect.Terraform); !isTerraform || !r.generation.Flat {
		return s
	}
	s.Attributes = maps.Clone(s.Attributes)
	for name, attribute := range s.Attributes {
		if list, nested := attribute.(schema.ListNestedAttribute); nested {
			s.Attributes[name] = schema.ListAttribute{
				ElementType: list.NestedObject.Type(), Required: list.Required, Optional: list.Optional, Computed: list.Computed,
				MarkdownDescription: list.MarkdownDescription, Validators: list.Validators,
			}
		}
	}
	return s
}
