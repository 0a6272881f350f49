package crud

import (
	"maps"

	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/attrs"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/object"
)

// withoutByteOrderMarks is an object as its model holds it.
func (k *kind[C, M]) withoutByteOrderMarks(f object.Fields) object.Fields {
	return editFiles(k.schema().Attributes, f, f, func(text, _ string) string { return attrs.FileText(text) })
}

// savedAs puts back each byte-order mark that the given object has before the same text. Engines compare state with the
// program.
func (k *kind[C, M]) savedAs(given, f object.Fields) object.Fields {
	return editFiles(k.schema().Attributes, f, given, func(text, saved string) string {
		if saved != "" && attrs.FileText(saved) == text {
			return saved
		}
		return text
	})
}

// editFiles returns a copy with each attrs.File edited, also in a list of objects. The edit also sees the text at the
// same place of the other object.
func editFiles(
	attributes map[string]schema.Attribute,
	f, other object.Fields,
	edit func(text, other string) string,
) object.Fields {
	edited := maps.Clone(f)
	for name, attribute := range attributes {
		if !f.Given(name) {
			continue
		}
		if attrs.IsFile(attribute) {
			edited[name] = tftypes.NewValue(tftypes.String, edit(f.Text(name), other.Text(name)))
		} else if list, is := attribute.(schema.ListNestedAttribute); is {
			elements, others := f.Elements(name), other.Elements(name)
			for i, element := range elements {
				if element.IsKnown() && !element.IsNull() && i < len(others) && others[i].IsKnown() {
					fields := editFiles(list.NestedObject.Attributes, object.Of(element), object.Of(others[i]), edit)
					elements[i] = fields.As(element.Type())
				}
			}
			edited[name] = tftypes.NewValue(f[name].Type(), elements)
		}
	}
	return edited
}
