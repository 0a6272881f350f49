package middleware

import (
	"context"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/seriesops/pulumi-influxdb/provider/internal/pulumistate"
	"github.com/seriesops/pulumi-influxdb/terraform/shim"
)

// attrsOf is empty for a token that this plugin does not know. The bridge refuses those.
func attrsOf(token string) shim.Attrs {
	kind := pulumistate.Kind(token)
	if kind == nil {
		return nil
	}
	return kind.Attrs()
}

func metaOf(state *structpb.Struct) pulumistate.Meta {
	return pulumistate.ParseMeta(state.GetFields()[pulumistate.MetaKey].GetStringValue())
}

// decode reads values of a resource's type. Finding that type takes a while, so it is for rare cases.
func decode(
	ctx context.Context, server frameworkServer, typeName string, encoded ...*tfprotov6.DynamicValue,
) ([]tftypes.Value, error) {
	schemas, err := server.GetProviderSchema(ctx, &tfprotov6.GetProviderSchemaRequest{})
	if err != nil {
		return nil, err
	}
	values := make([]tftypes.Value, len(encoded))
	for i, value := range encoded {
		values[i], err = value.Unmarshal(schemas.ResourceSchemas[typeName].ValueType())
		if err != nil {
			return nil, err
		}
	}
	return values, nil
}

// attributesOf is empty for an object that is missing, null or unknown.
func attributesOf(object tftypes.Value) (attributes map[string]tftypes.Value) {
	if object.IsKnown() && !object.IsNull() {
		_ = object.As(&attributes) // The caller knows the type.
	}
	return attributes
}

// elementsOf is the same for a list or a set.
func elementsOf(list tftypes.Value) (elements []tftypes.Value) {
	if list.IsKnown() && !list.IsNull() {
		_ = list.As(&elements) // The caller knows the type.
	}
	return elements
}
