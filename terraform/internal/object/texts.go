package object

import "github.com/hashicorp/terraform-plugin-go/tftypes"

// Respelled returns a copy with each string and each key of a map edited, at any depth.
func Respelled(value tftypes.Value, edit func(string) string) tftypes.Value {
	if value.Type() == nil || !value.IsKnown() || value.IsNull() {
		return value
	}
	switch valueType := value.Type().(type) {
	case tftypes.List, tftypes.Set:
		var elements []tftypes.Value
		_ = value.As(&elements) // The type was just checked.
		edited := make([]tftypes.Value, len(elements))
		for i, element := range elements {
			edited[i] = Respelled(element, edit)
		}
		return tftypes.NewValue(valueType, edited)
	case tftypes.Map, tftypes.Object:
		_, isMap := valueType.(tftypes.Map)
		edited := map[string]tftypes.Value{}
		for key, entry := range Of(value) {
			if isMap {
				key = edit(key)
			}
			edited[key] = Respelled(entry, edit)
		}
		return tftypes.NewValue(valueType, edited)
	}
	if value.Type().Is(tftypes.String) {
		return tftypes.NewValue(tftypes.String, edit(TextOf(value)))
	}
	return value
}

// Elements returns a copy of a list or set, which is empty if that is null or unknown.
func (f Fields) Elements(name string) []tftypes.Value {
	var shared []tftypes.Value
	if f.Given(name) {
		_ = f[name].As(&shared) // Only lists and sets come here.
	}
	return append([]tftypes.Value{}, shared...)
}

// Texts lists the values of the top-level string attributes of some objects.
func Texts(objects ...Fields) []string {
	var texts []string
	for _, f := range objects {
		for _, value := range f {
			if text := TextOf(value); text != "" {
				texts = append(texts, text)
			}
		}
	}
	return texts
}
