package schemagen

import (
	"fmt"
	"strings"

	"github.com/pulumi/pulumi/pkg/v3/codegen/schema"
)

// renameForCSharp gives a property that is named like its class the suffix "Value" in C#, which forbids such members:
// Token.Token becomes Token.TokenValue.
func renameForCSharp(spec *schema.PackageSpec) {
	for token, resource := range spec.Resources {
		renameNamesake(token, resource.Properties, resource.InputProperties, resource.StateInputs.Properties)
	}
	for token, object := range spec.Types {
		renameNamesake(token, object.Properties)
	}
}

func renameNamesake(token string, propertySets ...map[string]schema.PropertySpec) {
	class := token[strings.LastIndex(token, ":")+1:]
	namesake := strings.ToLower(class[:1]) + class[1:]
	for _, properties := range propertySets {
		if property, found := properties[namesake]; found {
			property.Language = map[string]schema.RawMessage{"csharp": fmt.Appendf(nil, `{"name":%q}`, class+"Value")}
			properties[namesake] = property
		}
	}
}
