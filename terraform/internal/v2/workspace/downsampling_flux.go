package workspace

import (
	_ "embed"
	"regexp"
	"slices"
	"strings"
	"sync"
	"text/template"
	"time"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/duration"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/flux"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/rollup"
)

//go:embed downsampling.flux.tmpl
var downsamplingFlux string

var downsamplingScripts = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("").Funcs(template.FuncMap{
		"string": flux.String, "duration": duration.Format, "needsNumbers": rollup.NeedsNumbers,
		"time": func(moment time.Time) string { return moment.Format(time.RFC3339) },
	}).Parse(downsamplingFlux))
})

// downsamplingScript is what the templates draw on. Only a task has a Name, and only a query a Span.
type downsamplingScript struct {
	rollup.Definition
	OrgID, Name string
	Span        rollup.Span
}

func (s downsamplingScript) write(template string) string {
	var script strings.Builder
	if err := downsamplingScripts().ExecuteTemplate(&script, template, s); err != nil {
		panic(err) // No input can make a template fail.
	}
	return script.String()
}

// MeasurementPattern matches the exact names. A chain of comparisons would pass Flux's limit on nesting.
func (s downsamplingScript) MeasurementPattern() string {
	quoted := make([]string, len(s.Measurements))
	for i, name := range s.Measurements {
		quoted[i] = regexp.QuoteMeta(name)
	}
	return "^(?:" + strings.Join(quoted, "|") + ")$"
}

// AnyNeedsNumbers tells whether the script must tell the fields' types apart.
func (s downsamplingScript) AnyNeedsNumbers() bool {
	return slices.ContainsFunc(s.Aggregates, rollup.NeedsNumbers)
}

// recordIn finds the Definition in a task's script.
func recordIn(script string) (rollup.Definition, bool) {
	for line := range strings.Lines(script) {
		if d, found := rollup.ParseRecord(strings.TrimPrefix(line, "// ")); found {
			return d, true
		}
	}
	return rollup.Definition{}, false
}
