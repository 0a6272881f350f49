package attrs

import (
	"context"
	"fmt"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/types"
)

// Given tells whether a value is neither null nor unknown.
func Given(value attr.Value) bool { return !value.IsNull() && !value.IsUnknown() }

// Known tells whether the values hold no unknown at any depth. Null is known.
func Known(values ...attr.Value) bool {
	for _, value := range values {
		if raw, err := value.ToTerraformValue(context.Background()); err != nil || !raw.IsFullyKnown() {
			return false
		}
	}
	return true
}

// Value is the server's text for state, in the current spelling if that means the same.
func (same SameWhen) Value(current types.String, actual string) types.String {
	if Given(current) && same(current.ValueString(), actual) {
		return current
	}
	return types.StringValue(actual)
}

// OrNull is null for the empty string.
func OrNull(text string) types.String {
	if text == "" {
		return types.StringNull()
	}
	return types.StringValue(text)
}

// Time is RFC 3339 in UTC, or empty for the zero time.
func Time(moment time.Time) types.String {
	if moment.IsZero() {
		return types.StringValue("")
	}
	return types.StringValue(moment.UTC().Format(time.RFC3339Nano))
}

// Collection is a list or a set.
type Collection interface{ Elements() []attr.Value }

// Strings reads a list or set of strings. Unknown elements are empty.
func Strings(collection Collection) []string {
	texts := []string{}
	for _, element := range collection.Elements() {
		text, _ := element.(types.String)
		texts = append(texts, text.ValueString())
	}
	return texts
}

// StringList is never null.
func StringList(texts []string) types.List {
	return must(types.ListValueFrom(context.Background(), types.StringType, append([]string{}, texts...)))
}

// StringSet is never null. It drops repeats itself, since the framework's conversion seeks them by comparing every
// pair.
func StringSet(texts []string) types.Set {
	elements := make([]attr.Value, 0, len(texts))
	seen := make(map[string]bool, len(texts))
	for _, text := range texts {
		if !seen[text] {
			elements = append(elements, types.StringValue(text))
		}
		seen[text] = true
	}
	return must(types.SetValue(types.StringType, elements))
}

// Entries reads a map of strings. Unknown values are empty.
func Entries(value types.Map) map[string]string {
	entries := map[string]string{}
	for key, element := range value.Elements() {
		text, _ := element.(types.String)
		entries[key] = text.ValueString()
	}
	return entries
}

// StringMap is never null.
func StringMap(entries map[string]string) types.Map {
	if entries == nil {
		entries = map[string]string{}
	}
	return must(types.MapValueFrom(context.Background(), types.StringType, entries))
}

// Struct reads an object into a model struct, which is zero for a null or unknown object.
func Struct[T any](object types.Object) T { return Model[T](object.Attributes()) }

// Structs reads a list or set of objects.
func Structs[T any](collection Collection) []T {
	var models []T
	for _, element := range collection.Elements() {
		object, _ := element.(types.Object)
		models = append(models, Struct[T](object))
	}
	return models
}

// Object builds an object with the type of like, which may be null. A model's fields always carry their types.
func Object[T any](like types.Object, model T) types.Object {
	return objectOf(like.Type(context.Background()), model)
}

// ObjectList builds a list with the type of like. It is never null.
func ObjectList[T any](like types.List, models []T) types.List {
	return must(types.ListValue(objectsOf(like.ElementType(context.Background()), models)))
}

// ObjectSet builds a set with the type of like. It is never null.
func ObjectSet[T any](like types.Set, models []T) types.Set {
	return must(types.SetValue(objectsOf(like.ElementType(context.Background()), models)))
}

// must panics only if a model disagrees with its schema, which no input can cause.
func must[T any](value T, diagnostics diag.Diagnostics) T {
	if diagnostics.HasError() {
		panic(fmt.Sprintf("a model does not match its schema: %v", diagnostics.Errors()))
	}
	return value
}
