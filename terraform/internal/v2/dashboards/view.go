package dashboards

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/attrs"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx/influxv2"
)

// view is a cell's properties without their shape, which is always the same. It is nil for an empty cell.
type view map[string]any

const viewShape = "chronograf-v2"

var knownViewType = attrs.OneOf(
	"band",
	"check",
	"gauge",
	"geo",
	"heatmap",
	"histogram",
	"line-plus-single-stat",
	"log-viewer",
	"markdown",
	"mosaic",
	"scatter",
	"simple-table",
	"single-stat",
	"table",
	"xy",
)

var isView = attrs.Check(func(text string) error {
	_, err := parseView(text)
	return err
})

var sameView = attrs.SameWhen(func(stored, configured string) bool {
	a, errA := parseView(stored)
	b, errB := parseView(configured)
	return errA == nil && errB == nil && attrs.EqualJSON(map[string]any(a), map[string]any(b))
})

func parseView(text string) (view, error) {
	value, err := attrs.ParseJSON(text)
	if err != nil {
		return nil, err
	}
	v, _ := value.(map[string]any)
	kind, typed := v["type"].(string)
	if !typed && v["meta"] != nil && v["content"] != nil {
		return nil, errors.New(
			`it is a whole dashboard as the older web UI exported it, with "meta" and "content": give a cell for each view in content.included, ` +
				`with only that view's attributes.properties here`,
		)
	}
	if !typed {
		return nil, errors.New(
			`it must be a JSON object with a "type", such as {"type": "markdown", "note": "Hello"}; of a saved cell, give only its "properties"`,
		)
	}
	if err := knownViewType.Check(kind); err != nil {
		return nil, fmt.Errorf("the type %w", err)
	}
	if shape, given := v["shape"]; given && shape != viewShape {
		return nil, fmt.Errorf(`its "shape" must be %q, or left out`, viewShape)
	}
	delete(v, "shape")
	_, err = retyped("", v)
	return v, err
}

func configuredView(text types.String) view {
	v, _ := parseView(text.ValueString()) // Validated, or null.
	return v
}

func heldView(held influxv2.View) view {
	value, _ := attrs.ParseJSON(string(held.Properties)) // Part of a decoded reply, or absent.
	v, _ := value.(map[string]any)
	if v["type"] == nil {
		return nil
	}
	delete(v, "shape")
	return v
}

func (v view) properties() json.RawMessage {
	shaped := map[string]any{"shape": viewShape}
	if v == nil {
		shaped["shape"] = "empty"
	}
	maps.Copy(shaped, v)
	return json.RawMessage(attrs.FormatJSON(shaped))
}

// viewValue is the server's view for state, in the current spelling while the keys which that names still hold.
func viewValue(current types.String, held view) types.String {
	switch {
	case configuredView(current).shownBy(held):
		return current
	case held == nil:
		return types.StringNull()
	}
	return types.StringValue(attrs.FormatJSON(withoutBlanks(map[string]any(held))))
}

func (v view) shownBy(held view) bool {
	changed, _ := v.compare(held)
	return len(changed) == 0
}

// compare gives the paths of the keys for which the server holds another value, and of those that it does not know.
func (v view) compare(held view) (changed, dropped []string) {
	if v["type"] != held["type"] {
		return []string{"type"}, nil
	}
	var c comparison
	c.walk("", map[string]any(v), map[string]any(held))
	return c.changed, c.dropped
}

// omittedWhenBlank matches the keys that the server knows but leaves out once they are cleared.
var omittedWhenBlank = regexp.MustCompile(
	`^([xy]Domain|axes\.[^.]+|staticLegend\.(colorizeRows|heightRatio|show|opacity|orientationThreshold|valueAxis|widthRatio))$`,
)

type comparison struct{ changed, dropped []string }

func (c *comparison) walk(path string, configured, held any) {
	var same bool
	switch configured := configured.(type) {
	case map[string]any:
		entries, _ := held.(map[string]any)
		for _, key := range slices.Sorted(maps.Keys(configured)) {
			inner := strings.TrimPrefix(path+"."+key, ".")
			if value, kept := entries[key]; kept || omittedWhenBlank.MatchString(inner) {
				c.walk(inner, configured[key], value)
			} else if !blank(configured[key]) && held == nil {
				c.changed = append(c.changed, inner)
			} else if !blank(configured[key]) {
				c.dropped = append(c.dropped, inner)
			}
		}
		return
	case []any:
		elements, _ := held.([]any)
		same = len(elements) == len(configured)
		if same {
			for i, element := range configured {
				c.walk(fmt.Sprintf("%s[%d]", path, i), element, elements[i])
			}
		}
	case json.Number:
		// The server keeps a view's numbers as 64-bit floats.
		number, _ := held.(json.Number)
		a, _ := configured.Float64()
		b, _ := number.Float64()
		same = a == b
	default:
		same = configured == held || blank(configured) && blank(held)
	}
	if !same {
		c.changed = append(c.changed, path)
	}
}

// blank tells whether a value is one that the server fills in for a key that was left out.
func blank(value any) bool {
	switch value := value.(type) {
	case map[string]any:
		for _, entry := range value {
			if !blank(entry) {
				return false
			}
		}
		return true
	case []any:
		return len(value) == 0
	case json.Number:
		number, _ := value.Float64()
		return number == 0
	}
	return value == nil || value == "" || value == false
}

// withoutBlanks keeps imported code short. Blank axes stay, because the server would not put them back.
func withoutBlanks(value any) any {
	switch value := value.(type) {
	case map[string]any:
		kept := map[string]any{}
		for key, entry := range value {
			if axes, _ := entry.(map[string]any); key == "axes" && len(axes) > 0 {
				named := map[string]any{}
				for name, axis := range axes {
					named[name] = withoutBlanks(axis)
				}
				kept[key] = named
			} else if !blank(entry) {
				kept[key] = withoutBlanks(entry)
			}
		}
		return kept
	case []any:
		kept := make([]any, len(value))
		for i, element := range value {
			kept[i] = withoutBlanks(element)
		}
		return kept
	}
	return value
}
