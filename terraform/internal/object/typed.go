package object

import (
	"encoding/json"
	"math/big"

	"github.com/hashicorp/terraform-plugin-go/tftypes"
)

// Typed gives decoded JSON its type. Word spells an attribute's name as the JSON does. What does not fit is unknown,
// and so never taken for harmless.
func Typed(word func(attribute string) string, to tftypes.Type, value any) tftypes.Value {
	if text, isText := value.(string); isText && !to.Is(tftypes.String) {
		// Pulumi's configuration holds every setting as text.
		_ = json.Unmarshal([]byte(text), &value)
	}
	converted := value
	switch value := value.(type) {
	case float64:
		converted = big.NewFloat(value)
	case []any:
		elements := make([]tftypes.Value, len(value))
		for i, element := range value {
			elements[i] = Typed(word, elementOf(to), element)
		}
		converted = elements
	case map[string]any:
		entries := map[string]tftypes.Value{}
		if attributes, isObject := to.(tftypes.Object); isObject {
			for name, attributeType := range attributes.AttributeTypes {
				entries[name] = Typed(word, attributeType, value[word(name)])
			}
		} else {
			for key, entry := range value {
				entries[key] = Typed(word, elementOf(to), entry)
			}
		}
		converted = entries
	}
	if tftypes.ValidateValue(to, converted) != nil {
		converted = tftypes.UnknownValue
	}
	return tftypes.NewValue(to, converted)
}

func elementOf(collection tftypes.Type) tftypes.Type {
	switch collection := collection.(type) {
	case tftypes.List:
		return collection.ElementType
	case tftypes.Set:
		return collection.ElementType
	case tftypes.Map:
		return collection.ElementType
	}
	return tftypes.String
}
