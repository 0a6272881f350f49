package templates

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/attrs"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx/influxv2"
)

// entry is one object of a template.
type entry struct {
	// value is what attrs.ParseJSON makes of it.
	value any
	// position says where it starts in the file, for messages.
	position string
}

// parseTemplate reads a JSON array, or YAML documents that are each an object or a list of objects.
func parseTemplate(text string) ([]entry, error) {
	if err := attrs.NotHuge(text); err != nil {
		return nil, err
	}
	parse := parseYAML
	if start := strings.TrimSpace(text); strings.HasPrefix(start, "[") || strings.HasPrefix(start, "{") {
		parse = parseJSON
	}
	entries, err := parse(text)
	if err == nil && len(entries) == 0 {
		err = errors.New("it has no objects, so applying it would delete all that the template stack has: " +
			"give the text of a template")
	}
	return entries, err
}

func parseJSON(text string) ([]entry, error) {
	value, err := attrs.ParseJSON(text)
	if err == nil {
		decoder := json.NewDecoder(strings.NewReader(text))
		decoder.UseNumber()
		err = refuseRepeatedKeys(decoder, text)
	}
	values, isList := value.([]any)
	if !isList {
		values = []any{value}
	}
	entries := make([]entry, len(values))
	for i, value := range values {
		entries[i] = entry{value, fmt.Sprintf("object %d", i+1)}
	}
	return entries, err
}

// refuseRepeatedKeys reads one value of a valid text. Of two equal keys, decoding would keep only the last.
func refuseRepeatedKeys(decoder *json.Decoder, text string) error {
	opening, _ := decoder.Token()
	if _, nests := opening.(json.Delim); !nests {
		return nil
	}
	for seen := map[json.Token]bool{}; decoder.More(); {
		if opening == json.Delim('{') {
			key, _ := decoder.Token()
			if seen[key] {
				return fmt.Errorf(
					"line %d repeats the key %q, of which only the last would count: remove one",
					strings.Count(text[:decoder.InputOffset()], "\n")+1,
					key,
				)
			}
			seen[key] = true
		}
		if err := refuseRepeatedKeys(decoder, text); err != nil {
			return err
		}
	}
	_, err := decoder.Token()
	return err
}

func parseYAML(text string) ([]entry, error) {
	// A missing last line end would otherwise change a closing block of text.
	decoder := yaml.NewDecoder(strings.NewReader(text + "\n"))
	var entries []entry
	for {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			return entries, nil
		} else if err != nil {
			return nil, notYAML(err)
		}
		keepAsText(&document)
		nodes := document.Content
		if len(nodes) == 1 && nodes[0].Kind == yaml.SequenceNode {
			nodes = nodes[0].Content
		}
		for _, node := range nodes {
			value, err := valueOf(node)
			if err != nil {
				return nil, err
			}
			if value != nil {
				entries = append(entries, entry{value, fmt.Sprintf("line %d", node.Line)})
			}
		}
	}
}

func notYAML(err error) error {
	reason := strings.Join(strings.Fields(strings.TrimPrefix(err.Error(), "yaml:")), " ")
	// The library numbers every line of a syntax error but the first.
	if strings.HasPrefix(reason, "found ") || strings.HasPrefix(reason, "did not find ") ||
		strings.HasPrefix(reason, "mapping values ") {
		reason = "line 1: " + reason
	}
	return fmt.Errorf("it is not valid YAML: %s", reason)
}

// keepAsText retags what JSON has no form for: dates, and keys that look like numbers.
func keepAsText(node *yaml.Node) {
	for i, child := range node.Content {
		isKey := node.Kind == yaml.MappingNode && i%2 == 0 && child.Tag != "!!merge"
		if child.Kind == yaml.ScalarNode && (isKey || child.Tag == "!!timestamp") {
			child.Tag = "!!str"
		}
		keepAsText(child)
	}
}

func valueOf(node *yaml.Node) (any, error) {
	var value any
	if err := node.Decode(&value); err != nil {
		return nil, notYAML(err)
	}
	text, err := json.Marshal(value)
	if err != nil {
		return nil, fmt.Errorf("the object at line %d holds a value that the server cannot take: %w", node.Line, err)
	}
	return attrs.ParseJSON(string(text))
}

// at follows keys into a parsed value, and is nil where they lead nowhere.
func at(value any, keys ...string) any {
	for _, key := range keys {
		object, _ := value.(map[string]any)
		value = object[key]
	}
	return value
}

func listAt(value any, keys ...string) []any {
	list, _ := at(value, keys...).([]any)
	return list
}

// walk visits a parsed value and all that it contains.
func walk(value any, visit func(any)) {
	visit(value)
	inner := listAt(value)
	if object, isObject := value.(map[string]any); isObject {
		inner = slices.Collect(maps.Values(object))
	}
	for _, element := range inner {
		walk(element, visit)
	}
}

// withSpec is a copy of a template's object with some keys of its spec changed.
func withSpec(object any, changes map[string]any) any {
	original, _ := object.(map[string]any)
	given, _ := original["spec"].(map[string]any)
	changed, spec := maps.Clone(original), map[string]any{}
	maps.Copy(spec, given)
	maps.Copy(spec, changes)
	changed["spec"] = spec
	return changed
}

func (e entry) kind() string {
	kind, _ := at(e.value, "kind").(string)
	return kind
}

func (e entry) String() string {
	if name, named := at(e.value, "metadata", "name").(string); named {
		return fmt.Sprintf("%s %q (%s)", e.kind(), name, e.position)
	}
	return strings.TrimSpace(e.kind() + " (" + e.position + ")")
}

// object is the entry as a stack names it, without an ID.
func (e entry) object(parameters map[string]string) influxv2.StackObject {
	return influxv2.StackObject{Kind: e.kind(), TemplateName: resolve(at(e.value, "metadata", "name"), parameters)}
}

// name is the one that the object has on the server.
func (e entry) name(parameters map[string]string) string {
	return cmp.Or(resolve(at(e.value, "spec", "name"), parameters), e.object(parameters).TemplateName)
}

// labelKey is the key of the label that an element of spec.associations names.
func labelKey(association any, parameters map[string]string) string {
	kind, _ := at(association, "kind").(string)
	return influxv2.StackObject{Kind: kind, TemplateName: resolve(at(association, "name"), parameters)}.Key()
}

// labelIDs are those of the entry's labels, given the IDs of its stack's objects.
func (e entry) labelIDs(parameters, objectIDs map[string]string) (ids []string) {
	for _, association := range listAt(e.value, "spec", "associations") {
		if id := objectIDs[labelKey(association, parameters)]; id != "" && at(association, "kind") == influxv2.LabelKind {
			ids = append(ids, id)
		}
	}
	return ids
}

func byKey(entries []entry, parameters map[string]string) map[string]entry {
	keyed := map[string]entry{}
	for _, e := range entries {
		keyed[e.object(parameters).Key()] = e
	}
	return keyed
}

// sameTemplate ignores the order of the objects too, as the server does.
var sameTemplate = attrs.SameWhen(func(stored, configured string) bool {
	if stored == configured {
		return true
	}
	a, errA := parseTemplate(stored)
	b, errB := parseTemplate(configured)
	identity := func(e entry) string { return e.kind() + attrs.FormatJSON(at(e.value, "metadata", "name")) }
	for _, entries := range [][]entry{a, b} {
		slices.SortFunc(entries, func(x, y entry) int { return strings.Compare(identity(x), identity(y)) })
	}
	return errA == nil && errB == nil && slices.EqualFunc(a, b, func(x, y entry) bool {
		return attrs.EqualJSON(x.value, y.value)
	})
})
