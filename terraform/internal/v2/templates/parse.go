package templates

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/attrs"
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
		err = errors.New("it holds no object, and would empty the stack: give the text of a template")
	}
	return entries, err
}

func parseJSON(text string) ([]entry, error) {
	value, err := attrs.ParseJSON(text)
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
	if strings.HasPrefix(reason, "found ") || strings.HasPrefix(reason, "did not find ") || strings.HasPrefix(reason, "mapping values ") {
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

// requiredParameters lists the envRef keys of a value, and tells for each whether some use of it lacks a default.
func requiredParameters(value any, into map[string]bool) {
	switch value := value.(type) {
	case map[string]any:
		if key, refers := at(value, "envRef", "key").(string); refers {
			into[key] = into[key] || at(value, "envRef", "default") == nil
		}
		requiredParameters(slices.Collect(maps.Values(value)), into)
	case []any:
		for _, element := range value {
			requiredParameters(element, into)
		}
	}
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
	return errA == nil && errB == nil && slices.EqualFunc(a, b, func(x, y entry) bool { return attrs.EqualJSON(x.value, y.value) })
})

var knownKind = attrs.OneOf("Bucket", "CheckDeadman", "CheckThreshold", "Dashboard", "Label", "NotificationEndpointHTTP",
	"NotificationEndpointPagerDuty", "NotificationEndpointSlack", "NotificationRule", "Task", "Telegraf", "Variable")

// checkNumbers covers the numbers that the server would silently read as zero if they came as text.
func checkNumbers(e entry) error {
	for list, keys := range map[string][]string{"thresholds": {"value", "min", "max"}, "charts": {"xPos", "yPos"}} {
		elements, _ := at(e.value, "spec", list).([]any)
		for i, element := range elements {
			for _, key := range keys {
				if text, isText := at(element, key).(string); isText {
					return fmt.Errorf("%s has the text %q as spec.%s[%d].%s: give a number, without quotes", e, text, list, i, key)
				}
			}
		}
	}
	return nil
}

// isTemplate refuses what is no template, and what the server would accept but not do.
var isTemplate = attrs.Check(func(text string) error {
	entries, err := parseTemplate(text)
	if err != nil {
		return err
	}
	for _, e := range entries {
		if e.kind() == "" || at(e.value, "metadata", "name") == nil {
			return fmt.Errorf("%s needs a kind and a metadata.name: give the text that influx export writes, not a file's name", e.position)
		}
		if err := knownKind(e.kind()); err != nil {
			return fmt.Errorf("%s: the kind %w", e.position, err)
		}
		if err := checkNumbers(e); err != nil {
			return err
		}
		rules, _ := at(e.value, "spec", "tagRules").([]any)
		for _, rule := range rules {
			if operator, _ := at(rule, "operator").(string); !strings.EqualFold(strings.TrimSpace(operator), "equal") {
				return fmt.Errorf("%s has the tag operator %q, which the server would run as equal: use only equal", e, operator)
			}
		}
	}
	return nil
})
