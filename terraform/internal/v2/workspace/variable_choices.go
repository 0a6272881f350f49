package workspace

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/attrs"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx/influxv2"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/report"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/rules"
)

// choices is the API's arguments, from whichever form the program uses.
func (m *variableModel) choices() any {
	switch {
	case !m.Constants.IsNull():
		return influxv2.VariableArguments{Type: "constant", Values: attrs.Strings(m.Constants)}
	case !m.Map.IsNull():
		return influxv2.VariableArguments{Type: "map", Values: attrs.Entries(m.Map)}
	case !m.Query.IsNull():
		return influxv2.VariableArguments{
			Type:   "query",
			Values: map[string]string{"language": "flux", "query": m.Query.ValueString()},
		}
	}
	parsed, _ := attrs.ParseJSON(m.Arguments.ValueString()) // Already validated.
	return parsed
}

// setChoices keeps the program's form while that means what the server holds. Otherwise it fills one form, so that
// imported code does not conflict with itself; only a lookup gets the JSON beside the readable form.
func (m *variableModel) setChoices(actual influxv2.VariableArguments, bothForms bool) {
	text := attrs.FormatJSON(actual)
	if attrs.SameJSON(attrs.FormatJSON(m.choices()), text) {
		return
	}
	m.Constants, m.Map, m.Query = types.ListNull(types.StringType), types.MapNull(types.StringType), types.StringNull()
	if !m.Arguments.IsNull() || !m.setReadableForm(actual) || bothForms {
		m.Arguments = types.StringValue(text)
	}
}

// setReadableForm declines empty choices, because Pulumi leaves empty values out of imported code.
func (m *variableModel) setReadableForm(actual influxv2.VariableArguments) bool {
	list, _ := textList(actual.Values)
	entries, _ := textEntries(actual.Values)
	switch {
	case actual.Type == "constant" && len(list) > 0:
		m.Constants = attrs.StringList(list)
	case actual.Type == "map" && len(entries) > 0:
		m.Map = attrs.StringMap(entries)
	case actual.Type == "query" && entries["language"] == "flux" && strings.TrimSpace(entries["query"]) != "":
		m.Query = types.StringValue(entries["query"])
	default:
		return false
	}
	return true
}

func validateChoices(_ context.Context, config variableModel) error {
	var given []string
	possible := false
	for name, value := range map[string]attr.Value{"constants": config.Constants, "map": config.Map, "query": config.Query, "arguments": config.Arguments} {
		if attrs.Given(value) {
			given = append(given, name)
		}
		possible = possible || !value.IsNull()
	}
	slices.Sort(given)
	switch {
	case !possible:
		return report.Fail(rules.InvalidInput,
			"the variable has no choices: give one of `constants`, `map`, `query` and `arguments`")
	case len(given) > 1:
		return report.Invalid(given[0], "conflicts with `%s`: keep one of the two", given[1])
	}
	return nil
}

// checkArguments also refuses the further keys that the server would silently drop.
func checkArguments(parsed any) error {
	object, _ := parsed.(map[string]any)
	_, isList := textList(object["values"])
	entries, isMap := textEntries(object["values"])
	_, hasQuery := entries["query"]
	_, hasLanguage := entries["language"]
	shapes := map[string]struct {
		fits    bool
		example string
	}{
		"constant": {isList, `["a", "b"]`},
		"map":      {isMap, `{"shown": "value"}`},
		"query":    {isMap && hasQuery && hasLanguage && len(entries) == 2, `{"language": "flux", "query": "buckets()"}`},
	}
	kind, _ := object["type"].(string)
	shape, known := shapes[kind]
	switch {
	case !known:
		return errors.New(`give an object whose "type" is "constant", "map" or "query"`)
	case !shape.fits || len(object) != 2:
		return fmt.Errorf(`write it in the form {"type": %q, "values": %s}, with only strings as values`, kind, shape.example)
	}
	return nil
}

func textList(parsed any) (texts []string, ok bool) {
	elements, ok := parsed.([]any)
	for _, element := range elements {
		text, isText := element.(string)
		texts, ok = append(texts, text), ok && isText
	}
	return texts, ok
}

func textEntries(parsed any) (map[string]string, bool) {
	object, ok := parsed.(map[string]any)
	entries := make(map[string]string, len(object))
	for key, element := range object {
		text, isText := element.(string)
		entries[key], ok = text, ok && isText
	}
	return entries, ok
}
