package crud

import (
	"context"
	"reflect"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
)

// defaultOf is nil for an attribute without a default. The framework's defaults share no interface, only a shape:
// one method DefaultTYPE(ctx, request, *response).
func defaultOf(ctx context.Context, attribute schema.Attribute) attr.Value {
	source := reflect.ValueOf(attribute).FieldByName("Default")
	if source.IsNil() {
		return nil
	}
	method := source.MethodByName("Default" + source.Type().Name())
	response := reflect.New(method.Type().In(2).Elem())
	method.Call([]reflect.Value{reflect.ValueOf(ctx), reflect.Zero(method.Type().In(1)), response})
	return response.Elem().FieldByName("PlanValue").Interface().(attr.Value) // Every response has one.
}
