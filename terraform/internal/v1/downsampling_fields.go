package v1

import (
	"maps"
	"slices"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/downsampling"
)

// sourceFields are a source's fields by measurement and name. A statement gives a name one type in all the measurements
// that it reads, and can only cast or rename a field that it lists, so a downsampling's queries depend on them.
type sourceFields map[string]map[string]sourceField

type sourceField struct {
	// Types has more than one if the type differs between shards.
	Types []downsampling.Type `json:"t"`
	// Large tells that it is an integer whose sums come near the largest one.
	Large bool `json:"large,omitempty"`
	// AsFloat tells that it is an integer whose results the target holds as floats.
	AsFloat bool `json:"asFloat,omitempty"`
	// Apart tells that the target may refuse its results, and with them all others in the same statement.
	Apart bool `json:"apart,omitempty"`
}

func (f sourceField) is(kind downsampling.Type) bool { return slices.Contains(f.Types, kind) }

func (f sourceField) isNumber() bool {
	return !slices.ContainsFunc(f.Types, func(kind downsampling.Type) bool { return !kind.IsNumber() })
}

// special tells that the field needs statements of its own.
func (f sourceField) special(rule downsampling.Rule) bool {
	return f.Apart || f.AsFloat || f.Large && rule.Uses("sum") || rule.KeepFieldNames && len(f.Types) > 1
}

// fitTo notes how the field's results suit the types that the target holds under their names.
func (f sourceField) fitTo(
	name string,
	outputs func(string, downsampling.Type) []downsampling.Field,
	held map[string]sourceField,
) sourceField {
	for _, kind := range f.Types {
		for _, output := range outputs(name, kind) {
			written := kind.Aggregated(output.Aggregate)
			for _, other := range held[output.Target].Types {
				if written == downsampling.Integer && other == downsampling.Float && output.Aggregate != "count" && f.isNumber() {
					f.AsFloat = true
				} else if other != written {
					f.Apart = true
				}
			}
		}
	}
	return f
}

// onlyMeans tells that every result is a float, so that one statement can serve all measurements.
func onlyMeans(rule downsampling.Rule) bool {
	other := func(aggregate string) bool { return aggregate != "mean" && rule.Uses(aggregate) }
	return !rule.KeepFieldNames && !slices.ContainsFunc(downsampling.Aggregates, other)
}

func (s sourceFields) measurements() []string { return slices.Sorted(maps.Keys(s)) }

// groups splits the measurements into sets that agree on the type of each name. Those that stay alone come last.
func (s sourceFields) groups(alone func(measurement string) bool) [][]string {
	var groups, singles [][]string
	var types []map[string]sourceField
	for _, measurement := range s.measurements() {
		if alone(measurement) {
			singles = append(singles, []string{measurement})
			continue
		}
		at := slices.IndexFunc(types, func(known map[string]sourceField) bool { return agree(known, s[measurement]) })
		if at < 0 {
			at, groups, types = len(groups), append(groups, nil), append(types, map[string]sourceField{})
		}
		groups[at] = append(groups[at], measurement)
		maps.Copy(types[at], s[measurement])
	}
	return append(groups, singles...)
}

func agree(known, fields map[string]sourceField) bool {
	for name, field := range fields {
		if other, found := known[name]; found && !slices.Equal(other.Types, field.Types) {
			return false
		}
	}
	return true
}

// hasSpecial returns the function that tells whether a measurement has a field that needs statements of its own.
func (s sourceFields) hasSpecial(rule downsampling.Rule) func(string) bool {
	return func(measurement string) bool {
		return slices.ContainsFunc(slices.Collect(maps.Values(s[measurement])), func(f sourceField) bool {
			return f.special(rule)
		})
	}
}

// unserved lists the live fields that queries made for these would not roll up exactly.
func (s sourceFields) unserved(rule downsampling.Rule, live sourceFields) (columns []downsampling.Column) {
	type place struct {
		group int
		field string
	}
	// Group zero has the measurements that came later.
	groupOf, types := map[string]int{}, map[place]map[downsampling.Type]bool{}
	for i, group := range s.groups(s.hasSpecial(rule)) {
		for _, measurement := range group {
			groupOf[measurement] = i + 1
		}
	}
	for measurement, fields := range live {
		for name, field := range fields {
			at := place{groupOf[measurement], name}
			if types[at] == nil {
				types[at] = map[downsampling.Type]bool{}
			}
			for _, kind := range field.Types {
				types[at][kind] = true
			}
		}
	}
	means := onlyMeans(rule)
	for _, measurement := range live.measurements() {
		for _, name := range slices.Sorted(maps.Keys(live[measurement])) {
			was, is := s[measurement][name], live[measurement][name]
			retyped := slices.ContainsFunc(is.Types, func(kind downsampling.Type) bool { return !was.is(kind) })
			mixed := len(types[place{groupOf[measurement], name}]) > 1
			unlisted := rule.KeepFieldNames || len(rule.Fields) > 0 && !is.isNumber() && !means
			uncast := is.Large && (rule.Uses("sum") && !was.Large || len(rule.Fields) == 0 && !was.is(downsampling.Integer))
			refused := is.Apart && !was.Apart || is.AsFloat && !was.AsFloat
			if retyped && (unlisted || mixed && !means) || uncast || refused {
				columns = append(columns, downsampling.Column{Measurement: measurement, Field: name})
			}
		}
	}
	return columns
}
