package templates

import (
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/agext/levenshtein"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/attrs"
)

// finding is a part of a template that the server would not apply as it is written.
type finding struct {
	path, problem string
	// grave tells a value that the server would misread from one that it only leaves out.
	grave bool
}

// shape says what the server reads at one place of a template. It reads a value of any other form as if there were
// none, and reports nothing. A shape never sees null, which is the same as no value.
type shape func(path string, value any) []finding

func ignored(path, problem string) []finding { return []finding{{path: path, problem: problem}} }

func misread(path string, value any, wanted string) []finding {
	form := "text"
	switch value := value.(type) {
	case map[string]any:
		form = "a mapping"
		for _, reference := range []string{"envRef", "secretRef"} {
			if value[reference] != nil {
				return []finding{
					{path, fmt.Sprintf("has %s, which the server does not resolve there: give %s", reference, wanted), true},
				}
			}
		}
	case []any:
		form = "a list"
	case json.Number:
		form = "a number"
	case bool:
		form = "true or false"
	}
	return []finding{
		{path, fmt.Sprintf("is %s that the server cannot read: give %s", form, wanted), value == false || !blank(value)},
	}
}

// blank tells a value that asks for nothing.
func blank(value any) bool {
	switch value := value.(type) {
	case map[string]any:
		return !slices.ContainsFunc(slices.Collect(maps.Values(value)), func(v any) bool { return !blank(v) })
	case []any:
		return len(value) == 0
	case json.Number:
		return attrs.EqualJSON(value, json.Number("0"))
	}
	return value == nil || value == "" || value == false
}

// textOf is the text that the server makes of a value. It holds a number as a 64-bit float first.
func textOf(value any) (string, bool) {
	if number, isNumber := value.(json.Number); isNumber {
		float, _ := number.Float64()
		return strconv.FormatFloat(float, 'f', -1, 64), true
	}
	text, isText := value.(string)
	return text, isText
}

// word is a keyword as the server compares it.
func word(value any) string {
	text, _ := textOf(value)
	return strings.ToLower(strings.TrimSpace(text))
}

func scalar(wanted string, reads func(value any) bool) shape {
	return func(path string, value any) []finding {
		if reads(value) {
			return nil
		}
		return misread(path, value, wanted)
	}
}

var (
	fluxDuration  = regexp.MustCompile(`^-?([0-9]+(y|mo|w|d|h|m|s|ms|us|µs|ns))+$`)
	fixedDuration = regexp.MustCompile(`^([0-9]+(w|d|h|m|s|ms))+$`)

	anything = scalar("", func(any) bool { return true })
	aText    = scalar("text, in quotes", func(value any) bool {
		text, readable := textOf(value)
		number, isNumber := value.(json.Number)
		return readable && (!isNumber || attrs.EqualJSON(number, json.Number(text)))
	})
	aFlag = scalar("true or false, without quotes", func(value any) bool {
		_, isFlag := value.(bool)
		return isFlag
	})
	aNumber = scalar("a number, without quotes", func(value any) bool {
		_, isNumber := value.(json.Number)
		return isNumber
	})
	aWholeNumber = scalar("a whole number, without quotes", func(value any) bool {
		number, _ := value.(json.Number)
		float, err := number.Float64()
		return err == nil && float == math.Trunc(float)
	})
)

// aDuration covers what the server alters too: it fixes the length of months and years, and drops a negative duration.
func aDuration(path string, value any) []finding {
	switch text, _ := value.(string); {
	case fixedDuration.MatchString(text) || blank(value):
		return nil
	case fluxDuration.MatchString(text):
		problem := "is negative, or in a unit that the server does not keep: " +
			"give a positive duration in weeks, days, hours, minutes or seconds"
		return []finding{{path: path, problem: problem, grave: true}}
	}
	return misread(path, value, "a duration with its unit, such as 30s")
}

func oneOf(words ...string) shape {
	return scalar("one of "+strings.Join(words, ", "), func(value any) bool {
		return value == "" || slices.ContainsFunc(words, func(w string) bool { return strings.EqualFold(w, word(value)) })
	})
}

// textOr is text, or a reference of the one kind that the server resolves there.
func textOr(reference string, keys fields) shape {
	return func(path string, value any) []finding {
		if at(value, reference, "key") == nil {
			return aText(path, value)
		}
		return record(fields{reference: record(keys)})(path, value)
	}
}

func listOf(element shape) shape {
	return func(path string, value any) (found []finding) {
		elements, isList := value.([]any)
		if !isList {
			return misread(path, value, "a list, with a dash before each element")
		}
		for i, value := range elements {
			if value != nil {
				found = append(found, element(fmt.Sprintf("%s[%d]", path, i), value)...)
			}
		}
		return found
	}
}

// mappingOf is a mapping whose keys are the user's own.
func mappingOf(element shape) shape {
	return func(path string, value any) []finding {
		entries, _ := value.(map[string]any)
		keys := fields{}
		for key := range entries {
			keys[key] = element
		}
		return record(keys)(path, value)
	}
}

type fields map[string]shape

func joined(sets ...fields) fields {
	all := fields{}
	for _, set := range sets {
		maps.Copy(all, set)
	}
	return all
}

func record(keys fields) shape {
	return func(path string, value any) (found []finding) {
		entries, isMapping := value.(map[string]any)
		if !isMapping {
			return misread(path, value, "a mapping of keys to values")
		}
		for _, key := range slices.Sorted(maps.Keys(entries)) {
			inner := strings.TrimPrefix(path+"."+key, ".")
			if read, known := keys[key]; !known {
				found = append(found, ignored(inner, "is not a key that the server reads: "+keys.suggestion(key))...)
			} else if entries[key] != nil {
				found = append(found, read(inner, entries[key])...)
			}
		}
		return found
	}
}

func (keys fields) suggestion(misspelt string) string {
	remedy, least := "remove it", min(3, len(misspelt)/2+1)
	for _, key := range slices.Sorted(maps.Keys(keys)) {
		if edits := levenshtein.Distance(strings.ToLower(misspelt), strings.ToLower(key), nil); edits < least {
			remedy, least = "write "+key+", or remove it", edits
		}
	}
	return remedy
}

// unused is a key that the server knows, but does nothing with at this place.
func unused(problem string) shape {
	return func(path string, value any) []finding {
		if blank(value) {
			return nil
		}
		return ignored(path, problem)
	}
}

// variants is a record whose further keys depend on the word under one of them. The server refuses any other word.
func variants(selector string, always fields, byWord map[string]fields) shape {
	shapes := map[string]shape{}
	for chosen, own := range byWord {
		others := joined(slices.Collect(maps.Values(byWord))...)
		for key := range others {
			others[key] = unused(fmt.Sprintf("has no effect with the %s %s: remove it", selector, chosen))
		}
		shapes[chosen] = record(joined(others, always, own, fields{selector: aText}))
	}
	known := oneOf(slices.Sorted(maps.Keys(byWord))...)
	return func(path string, value any) []finding {
		if chosen, found := shapes[word(at(value, selector))]; found {
			return chosen(path, value)
		}
		if _, isMapping := value.(map[string]any); !isMapping {
			return record(nil)(path, value)
		}
		if at(value, selector) == nil {
			return []finding{{path, "lacks its " + selector + ": add it", true}}
		}
		return known(path+"."+selector, at(value, selector))
	}
}
