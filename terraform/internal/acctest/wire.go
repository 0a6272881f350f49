package acctest

import (
	"encoding/json"
	"fmt"
	"math/big"
	"strings"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
)

// Unknown stands for a value that is not known until apply.
const Unknown = "(known after apply)"

// propose merges a configuration with the prior state's computed attributes, as the engines do before a plan.
func propose(schema *tfprotov6.Schema, prior, config Values) Values {
	proposed := With(Values{}, config)
	for _, attribute := range schema.Block.Attributes {
		if attribute.Computed && config[attribute.Name] == nil {
			proposed[attribute.Name] = prior[attribute.Name]
		}
	}
	return proposed
}

func encode(schema *tfprotov6.Schema, values Values) *tfprotov6.DynamicValue {
	var plain any
	decoder := json.NewDecoder(strings.NewReader(string(answer(json.Marshal(values)))))
	decoder.UseNumber()
	_ = decoder.Decode(&plain)
	if object, ok := plain.(Values); ok {
		if _, own := object[Private]; own && len(object) == 1 {
			plain = nil
		}
		delete(object, Private)
		// The engines send an absent list or set of blocks as an empty one.
		for _, block := range schema.Block.BlockTypes {
			if object[block.TypeName] == nil && block.Nesting != tfprotov6.SchemaNestedBlockNestingModeSingle {
				object[block.TypeName] = []any{}
			}
		}
	}
	return new(answer(tfprotov6.NewDynamicValue(schema.ValueType(), typed(schema.ValueType(), plain))))
}

func typed(valueType tftypes.Type, plain any) tftypes.Value {
	if text, _ := plain.(string); text == Unknown {
		return tftypes.NewValue(valueType, tftypes.UnknownValue)
	}
	switch plain := plain.(type) {
	case json.Number:
		number, _, _ := big.ParseFloat(plain.String(), 10, 512, big.ToNearestEven)
		return tftypes.NewValue(valueType, number)
	case []any:
		elementType := answer(valueType.ApplyTerraform5AttributePathStep(stepInto(valueType))).(tftypes.Type)
		elements := make([]tftypes.Value, len(plain))
		for i, element := range plain {
			elements[i] = typed(elementType, element)
		}
		return tftypes.NewValue(valueType, elements)
	case Values:
		return tftypes.NewValue(valueType, typedEntries(valueType, plain))
	}
	return tftypes.NewValue(valueType, plain)
}

func stepInto(collection tftypes.Type) tftypes.AttributePathStep {
	if collection.Is(tftypes.Set{}) {
		return tftypes.ElementKeyValue{}
	}
	return tftypes.ElementKeyInt(0)
}

func typedEntries(valueType tftypes.Type, plain Values) map[string]tftypes.Value {
	entries := map[string]tftypes.Value{}
	if mapType, ok := valueType.(tftypes.Map); ok {
		for key, entry := range plain {
			entries[key] = typed(mapType.ElementType, entry)
		}
		return entries
	}
	attributeTypes := valueType.(tftypes.Object).AttributeTypes
	for name := range plain {
		if attributeTypes[name] == nil {
			panic(fmt.Sprintf("the schema has no attribute %q", name))
		}
	}
	for name, attributeType := range attributeTypes {
		entries[name] = typed(attributeType, plain[name])
	}
	return entries
}

func valueOf(schema *tfprotov6.Schema, wire *tfprotov6.DynamicValue) tftypes.Value {
	return answer(wire.Unmarshal(schema.ValueType()))
}

func decode(schema *tfprotov6.Schema, wire *tfprotov6.DynamicValue) Values {
	values, _ := untyped(valueOf(schema, wire)).(Values)
	return values
}

func untyped(value tftypes.Value) any {
	var (
		text     string
		flag     bool
		number   big.Float
		elements []tftypes.Value
		entries  map[string]tftypes.Value
	)
	switch {
	case !value.IsKnown():
		return Unknown
	case value.IsNull():
		return nil
	case value.As(&text) == nil:
		return text
	case value.As(&flag) == nil:
		return flag
	case value.As(&number) == nil:
		return json.Number(number.Text('f', -1))
	case value.As(&elements) == nil:
		plain := make([]any, len(elements))
		for i, element := range elements {
			plain[i] = untyped(element)
		}
		return plain
	}
	_ = value.As(&entries)
	plain := Values{}
	for name, entry := range entries {
		plain[name] = untyped(entry)
	}
	return plain
}
