package provider

import (
	"github.com/pulumi/pulumi-terraform-bridge/v3/pkg/tfbridge/info"
	tfshim "github.com/pulumi/pulumi-terraform-bridge/v3/pkg/tfshim"

	"github.com/seriesops/pulumi-influxdb/provider/internal/names"
)

// unpluralised pins the name of every list and set, at any depth. The bridge would otherwise pluralise them, and
// `selected` would become `selecteds`.
func unpluralised(attributes tfshim.SchemaMap) map[string]*info.Schema {
	fields := map[string]*info.Schema{}
	for name, attribute := range attributes.Range {
		field := &info.Schema{Elem: unpluralisedElement(attribute)}
		if kind := attribute.Type(); kind == tfshim.TypeList || kind == tfshim.TypeSet {
			field.Name = names.Property(name)
		}
		if field.Name != "" || field.Elem != nil {
			fields[name] = field
		}
	}
	return fields
}

func unpluralisedElement(attribute tfshim.Schema) *info.Schema {
	switch element := attribute.Elem().(type) {
	case tfshim.Resource:
		if fields := unpluralised(element.Schema()); len(fields) > 0 {
			return &info.Schema{Fields: fields}
		}
	case tfshim.Schema:
		if inner := unpluralisedElement(element); inner != nil {
			return &info.Schema{Elem: inner}
		}
	}
	return nil
}

// renameForCSharp gives an attribute that is named like its resource the suffix "Value" in C#, where no member may have
// its class's name: Token.Token becomes Token.TokenValue.
func renameForCSharp(resource *info.Resource, typeName string, attributes tfshim.SchemaMap) {
	_, namesake := names.SplitModule(typeName)
	if _, found := attributes.GetOk(namesake); found {
		field(resource.Fields, namesake).CSharpName = resource.Tok.Name().String() + "Value"
	}
}

// NestedAttributes returns the attributes of the objects that an attribute holds, directly or in a collection, and
// nil if it holds none.
func NestedAttributes(attribute tfshim.Schema) tfshim.SchemaMap {
	switch element := attribute.Elem().(type) {
	case tfshim.Resource:
		return element.Schema()
	case tfshim.Schema:
		return NestedAttributes(element)
	default:
		return nil
	}
}
