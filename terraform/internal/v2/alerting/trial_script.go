package alerting

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/attrs"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/duration"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/flux"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx/influxv2"
)

// The server shows a check's script only once the check exists, and runs. So a trial writes the same script, as
// notification/check does in the server's source, but has monitor.check return its statuses in place of writing them.

// runSpan is how far back each run reads.
func (m checkModel) runSpan() time.Duration {
	if m.Deadman.IsNull() {
		return attrs.DurationOf(m.Every)
	}
	return attrs.DurationOf(attrs.Struct[deadmanModel](m.Deadman).StaleTime)
}

// recentSpan also finds the points of a series that reports less often than the check runs.
func (m checkModel) recentSpan() time.Duration { return max(time.Hour, m.runSpan()) }

// onlyReads tells whether a trial may run the check's own Flux.
func (m checkModel) onlyReads() bool {
	return flux.OnlyReads(m.Query.ValueString() + "\n" + messageLiteral(m.StatusMessageTemplate.ValueString()))
}

// trialScript has a row for each level that a run over the span gives. A span beyond the check's own is thinned out.
// Flux that may write or send is only compiled, and the script is empty where not even that can be done.
func (m checkModel) trialScript(span time.Duration) string {
	return m.scriptEndingIn(span, ` |> keep(columns: ["_level"]) |> limit(n: 1)`)
}

// fieldsScript has a row for each field that a run over the span writes, from each measurement that it reads.
func (m checkModel) fieldsScript(span time.Duration) string {
	return m.scriptEndingIn(span, ` |> trialTools.unpivot()`+
		` |> keep(columns: ["_source_measurement", "_field", "_value", "_time"]) |> limit(n: 1)`)
}

// scriptEndingIn passes the check's statuses through more stages.
func (m checkModel) scriptEndingIn(span time.Duration, stages string) string {
	check := m.body()
	imports, _, query := flux.SplitImports(check.Query.Text)
	source := "data"
	if span > m.runSpan() {
		source += " |> limit(n: 3)"
	}
	statements := slices.Concat([]string{dataOf(check, query, span)}, definitionsOf(check))
	statuses := source + statusesOf(check) + stages
	switch {
	case m.onlyReads():
		statements = append(statements, statuses+` |> yield(name: "trial")`)
	case flux.IsOneBlock(query):
		uncalled := "trial = () => {\n" + strings.Join(statements, "\n") + "\nreturn " + statuses + "\n}"
		statements = []string{uncalled, nothingFrom(flux.PipelineOf(query))}
	default:
		return ""
	}
	head := []string{imports, `import "influxdata/influxdb/monitor"`, `import "influxdata/influxdb/v1"`}
	if check.Type == "deadman" {
		head = append(head, `import "experimental"`)
	}
	head = append(head,
		`import trialTools "experimental"`,
		"option monitor.write = (tables=<-) => tables",
		fmt.Sprintf("option task = {name: %s, every: %s, offset: 0s}", flux.String(check.Name), check.Every),
	)
	return strings.Join(slices.Concat(head, statements), "\n")
}

// dataOf is the query as the server rewrites it.
func dataOf(check influxv2.CheckBody, query string, span time.Duration) string {
	if check.Type == "deadman" {
		query = flux.WithoutStage(query, "aggregateWindow")
	}
	query = flux.WithProperty(query, "start", "-"+duration.Format(span))
	query = flux.WithProperty(query, "stop", "now()")
	query = flux.WithProperty(query, "every", duration.Format(span))
	// A run has one window. A trial starts at any time, so it has parts of two, and one of them may be empty.
	query = flux.WithProperty(query, "createEmpty", "false")
	query = flux.WithDefault(query, "aggregateWindow", "createEmpty", "false")
	if flux.Assigns(query, "data") {
		return query
	}
	return "data = " + flux.WithoutStage(query, "yield")
}

func definitionsOf(check influxv2.CheckBody) []string {
	var tags []string
	for _, tag := range check.Tags {
		tags = append(tags, flux.String(tag.Key)+": "+flux.String(tag.Value))
	}
	return []string{
		fmt.Sprintf(`check = {_check_id: "0000000000000001", _check_name: %s, _type: %s, tags: {%s}}`,
			flux.String(check.Name), flux.String(check.Type), strings.Join(tags, ", ")),
		"messageFn = (r) => " + messageLiteral(check.StatusMessageTemplate),
	}
}

// messageLiteral leaves what the message interpolates as code.
func messageLiteral(message string) string {
	return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(message) + `"`
}

// statusesOf continues the pipeline of the check's data.
func statusesOf(check influxv2.CheckBody) string {
	stages, levels := " |> v1.fieldsAsCols()", ""
	if check.Type == "deadman" {
		stages += " |> monitor.deadman(t: now())"
		levels = ", crit: (r) => r.dead"
	}
	// Only the types matter, and every kind of threshold compares the field with a float.
	if fields := flux.FieldsSelected(check.Query.Text); len(check.Thresholds) > 0 && len(fields) == 1 {
		levels = ", crit: (r) => r[" + flux.String(fields[0]) + "] > 0.0"
	}
	return stages + " |> monitor.check(data: check, messageFn: messageFn" + levels + ")"
}

// nothingFrom is a query without rows, which fails if the pipeline's bucket is missing.
func nothingFrom(stages []flux.Stage) string {
	source := "buckets()"
	if len(stages) > 0 && readsOwnServer(stages[0]) && flux.OnlyReads(stages[0].Source) {
		source = stages[0].Source + " |> range(start: -1s)"
	}
	return source + " |> limit(n: 0)"
}

// reshaping are the functions that can take away a column that the server's script needs, whatever the points are.
var reshaping = slices.Concat(timeless, []string{
	"drop", "duplicate", "group", "keep", "pivot", "rename", "schema.fieldsAsCols", "v1.fieldsAsCols", "window",
})

// sampleScript is the trial on a made-up point, for a query that finds none. It is empty unless the query reshapes its
// points, and does nothing else that could depend on the real ones.
func (m checkModel) sampleScript() string {
	query := m.Query.ValueString()
	stages := flux.PipelineOf(query)
	reshapes := func(s flux.Stage) bool { return slices.Contains(reshaping, s.Name) }
	unforeseen := func(s flux.Stage) bool { return !reshapes(s) && !slices.Contains(keepingColumns, s.Name) }
	if !slices.ContainsFunc(stages, reshapes) || slices.ContainsFunc(stages, unforeseen) || !m.onlyReads() {
		return ""
	}
	field := append(flux.FieldsSelected(query), "sample")[0]
	point := fmt.Sprintf(`sampled.from(rows: [{_time: now(), _measurement: "m", _field: %s, _value: 1.0}])`,
		flux.String(field))
	series := point + ` |> timeShift(duration: -1ms, columns: ["_time"]) |> group(columns: ["_measurement", "_field"])`
	imports, _, body := flux.SplitImports(query)
	body = strings.Replace(flux.WithoutStage(body, "filter"), stages[0].Source, series, 1)
	m.Query = types.StringValue(imports + "\nimport sampled \"array\"\n" + body)
	m.StatusMessageTemplate = types.StringValue("")
	return m.trialScript(m.runSpan())
}
