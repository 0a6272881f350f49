package attrs

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math/big"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
)

const largestFile = 16 << 20

// NotHuge refuses the text of a file that is too large to be meant. Run it before any parser.
var NotHuge = Check(func(text string) error {
	if len(text) > largestFile {
		return fmt.Errorf(
			"it holds %d bytes, above the limit of %d MiB: check that it is the right file, or split it",
			len(text),
			largestFile>>20,
		)
	}
	return nil
})

// SameJSON compares JSON texts by meaning.
var SameJSON = SameWhen(func(stored, configured string) bool {
	if stored == configured {
		return true
	}
	a, errA := ParseJSON(stored)
	b, errB := ParseJSON(configured)
	return errA == nil && errB == nil && EqualJSON(a, b)
})

// JSON makes an attribute a File of JSON that compares by meaning. The checks see its parsed value.
func JSON(attribute schema.StringAttribute, checks ...func(value any) error) schema.StringAttribute {
	attribute.Validators = append(attribute.Validators, Check(func(text string) error {
		value, err := ParseJSON(text)
		for _, check := range checks {
			if err == nil {
				err = check(value)
			}
		}
		return err
	}))
	return File(SameJSON.On(attribute))
}

// ParseJSON reads one JSON value. Numbers are json.Number, so that none is rounded.
func ParseJSON(text string) (any, error) {
	if err := NotHuge(text); err != nil {
		return nil, err
	}
	// Unlike a Decoder, Unmarshal also gives the position of trailing text and of an early end.
	if syntax, broken := errors.AsType[*json.SyntaxError](json.Unmarshal([]byte(text), new(json.RawMessage))); broken {
		before := text[:max(syntax.Offset-1, 0)]
		line, column := strings.Count(
			before,
			"\n",
		)+1, utf8.RuneCountInString(
			before[strings.LastIndexByte(before, '\n')+1:],
		)+1
		return nil, fmt.Errorf("it is not valid JSON: line %d, column %d: %w", line, column, syntax)
	}
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	var value any
	err := decoder.Decode(&value)
	return value, err
}

// FormatJSON writes a parsed value on one line, with sorted keys and with Flux's |> left readable.
func FormatJSON(value any) string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // What ParseJSON returns always encodes.
	return strings.TrimSuffix(text.String(), "\n")
}

// EqualJSON compares parsed values, and numbers by their exact value: 1, 1.0 and 1e0 are equal.
func EqualJSON(a, b any) bool {
	switch a := a.(type) {
	case map[string]any:
		b, ok := b.(map[string]any)
		return ok && maps.EqualFunc(a, b, EqualJSON)
	case []any:
		b, ok := b.([]any)
		return ok && slices.EqualFunc(a, b, EqualJSON)
	case json.Number:
		b, ok := b.(json.Number)
		return ok && (a == b || equalNumbers(a, b))
	}
	return a == b
}

func equalNumbers(a, b json.Number) bool {
	x, okX := new(big.Rat).SetString(a.String())
	y, okY := new(big.Rat).SetString(b.String())
	return okX && okY && x.Cmp(y) == 0
}
