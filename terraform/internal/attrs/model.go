package attrs

import (
	"reflect"
	"sync"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/types"
)

// The framework can convert models too, but it compiles a regular expression for each field each time. A model here is
// a struct whose tagged fields are the framework's values, or further models.

var (
	fieldIndexes sync.Map
	valueType    = reflect.TypeFor[attr.Value]()
)

func fieldsByName(model reflect.Type) map[string][]int {
	if known, found := fieldIndexes.Load(model); found {
		return known.(map[string][]int)
	}
	indexes := map[string][]int{}
	for _, field := range reflect.VisibleFields(model) {
		if name := field.Tag.Get("tfsdk"); name != "" {
			indexes[name] = field.Index
		}
	}
	fieldIndexes.Store(model, indexes)
	return indexes
}

// Model fills a model with attributes. It panics if the model lacks one, which no input can cause.
func Model[T any](attributes map[string]attr.Value) T {
	var model T
	fill(reflect.ValueOf(&model).Elem(), attributes)
	return model
}

func fill(model reflect.Value, attributes map[string]attr.Value) {
	indexes := fieldsByName(model.Type())
	for name, value := range attributes {
		if field := model.FieldByIndex(indexes[name]); field.Type().Implements(valueType) {
			field.Set(reflect.ValueOf(value))
		} else {
			fill(field, value.(types.Object).Attributes())
		}
	}
}

// Attributes undoes Model.
func Attributes(model any, attributeTypes map[string]attr.Type) map[string]attr.Value {
	fields := reflect.ValueOf(model)
	attributes := make(map[string]attr.Value, len(attributeTypes))
	for name, index := range fieldsByName(fields.Type()) {
		field := fields.FieldByIndex(index).Interface()
		if value, isValue := field.(attr.Value); isValue {
			attributes[name] = value
		} else {
			attributes[name] = objectOf(attributeTypes[name], field)
		}
	}
	return attributes
}

func objectOf(objectType attr.Type, model any) types.Object {
	attributeTypes := objectType.(types.ObjectType).AttrTypes
	return must(types.ObjectValue(attributeTypes, Attributes(model, attributeTypes)))
}

func objectsOf[T any](elementType attr.Type, models []T) (attr.Type, []attr.Value) {
	elements := make([]attr.Value, len(models))
	for i, model := range models {
		elements[i] = objectOf(elementType, model)
	}
	return elementType, elements
}
