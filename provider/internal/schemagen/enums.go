package schemagen

import (
	"fmt"
	"path"
	"reflect"
	"slices"
	"strings"

	"github.com/pulumi/pulumi/pkg/v3/codegen/schema"

	"github.com/seriesops/pulumi-influxdb/provider/internal/names"
)

// addEnums lets each input with fixed values be its enum or any string. Package enums undoes that for some readers.
func addEnums(spec *schema.PackageSpec, choices []choice) error {
	for _, c := range choices {
		input := strings.TrimPrefix(strings.Join(c.path, "."), names.Package+"_")
		at := slices.IndexFunc(enumNames, func(e enum) bool { return e.covers(input) })
		if at < 0 {
			return fmt.Errorf("%s has fixed values but no enum: name one in schemagen's enum_names.go", input)
		}
		token, enumType := enumNames[at].typeSpec(c.values)
		if other, found := spec.Types[token]; found && !reflect.DeepEqual(other, enumType) {
			return fmt.Errorf("%s has other values than the rest of %s: give it an enum of its own", input, token)
		}
		spec.Types[token] = enumType

		resource := spec.Resources[names.ResourceToken(c.path[0])]
		for _, properties := range []map[string]schema.PropertySpec{
			resource.InputProperties, resource.StateInputs.Properties,
		} {
			for _, attribute := range c.path[1 : len(c.path)-1] {
				properties = objectIn(spec.Types, properties[names.Property(attribute)].TypeSpec)
			}
			name := names.Property(c.path[len(c.path)-1])
			property, found := properties[name]
			if !found {
				return fmt.Errorf("%s has fixed values, but is no input in Pulumi's schema", input)
			}
			property.TypeSpec = orEnum(property.TypeSpec, token)
			properties[name] = property
		}
	}
	return nil
}

func (e enum) covers(input string) bool {
	return slices.ContainsFunc(e.inputs, func(pattern string) bool {
		matches, _ := path.Match(pattern, input)
		return matches
	})
}

func (e enum) typeSpec(values []string) (token string, enumType schema.ComplexTypeSpec) {
	enumType.Type, enumType.Description = "string", e.description
	for _, value := range values {
		enumType.Enum = append(enumType.Enum, schema.EnumValueSpec{Name: memberName(value), Value: value})
	}
	return names.Package + ":" + e.module + "/" + e.name + ":" + e.name, enumType
}

// memberName turns CRIT into Crit, and notificationRules into NotificationRules.
func memberName(value string) string {
	if value == strings.ToUpper(value) {
		value = strings.ToLower(value)
	}
	return strings.ToUpper(value[:1]) + value[1:]
}

// orEnum widens a string, or the strings of a collection.
func orEnum(value schema.TypeSpec, token string) schema.TypeSpec {
	switch {
	case value.Items != nil:
		*value.Items = orEnum(*value.Items, token)
	case value.AdditionalProperties != nil:
		*value.AdditionalProperties = orEnum(*value.AdditionalProperties, token)
	default:
		value.OneOf = []schema.TypeSpec{{Type: "string"}, {Ref: "#/types/" + token}}
	}
	return value
}
