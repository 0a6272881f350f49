package provider

import (
	"strings"

	"github.com/pulumi/pulumi-terraform-bridge/v3/pkg/tfbridge/info"
	tfshim "github.com/pulumi/pulumi-terraform-bridge/v3/pkg/tfshim"
)

const indexModule = "index"

// PropertyName turns force_destroy into forceDestroy.
func PropertyName(attribute string) string {
	first, rest, _ := strings.Cut(attribute, "_")
	return first + pascalCase(rest)
}

// resourceToken turns influxdb_v3_database into influxdb:v3/database:Database.
func resourceToken(typeName string) string {
	module, name := splitModule(typeName)
	return Name + ":" + module + "/" + PropertyName(name) + ":" + pascalCase(name)
}

// functionToken turns influxdb_buckets into influxdb:index/getBuckets:getBuckets.
func functionToken(typeName string) string {
	module, name := splitModule(typeName)
	function := "get" + pascalCase(name)
	return Name + ":" + module + "/" + function + ":" + function
}

// nameInCode turns influxdb:v3/database:Database into influxdb.v3.Database.
func nameInCode(token string) string {
	path, _, _ := strings.Cut(token, "/")
	qualifier := strings.TrimSuffix(path, ":"+indexModule)
	return strings.ReplaceAll(qualifier, ":", ".") + "." + token[strings.LastIndex(token, ":")+1:]
}

func splitModule(typeName string) (module, name string) {
	name = strings.TrimPrefix(typeName, Name+"_")
	if generation, rest, _ := strings.Cut(name, "_"); generation == "v1" || generation == "v3" {
		return generation, rest
	}
	return indexModule, name
}

func pascalCase(snakeCase string) string {
	var name strings.Builder
	for word := range strings.SplitSeq(snakeCase, "_") {
		if word != "" {
			name.WriteString(strings.ToUpper(word[:1]) + word[1:])
		}
	}
	return name.String()
}

// unpluralised pins the name of every list and set, at any depth. The bridge would otherwise pluralise them, and
// `selected` would become `selecteds`.
func unpluralised(attributes tfshim.SchemaMap) map[string]*info.Schema {
	fields := map[string]*info.Schema{}
	for name, attribute := range attributes.Range {
		field := &info.Schema{Elem: unpluralisedElement(attribute)}
		if kind := attribute.Type(); kind == tfshim.TypeList || kind == tfshim.TypeSet {
			field.Name = PropertyName(name)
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
