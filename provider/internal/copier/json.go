package copier

import (
	"encoding/json"
	"io"
	"time"

	"github.com/seriesops/pulumi-influxdb/terraform/shim/transfer"
)

// These are the report's form, which docs/copying.md describes.
type (
	jsonReport struct {
		Result  string     `json:"result"`
		Seconds float64    `json:"seconds"`
		Pairs   []jsonPair `json:"pairs"`
	}
	jsonPair struct {
		Source      string           `json:"source"`
		Target      string           `json:"target"`
		Result      string           `json:"result"`
		Points      int64            `json:"points"`
		Values      int64            `json:"values"`
		Written     int64            `json:"written"`
		Skipped     int64            `json:"skipped"`
		CannotHold  []jsonProblem    `json:"cannotHold"`
		Differences []jsonDifference `json:"differences"`
		NotCompared []jsonProblem    `json:"notCompared"`
		Notes       []string         `json:"notes"`
	}
	jsonProblem struct {
		Measurement string `json:"measurement,omitempty"`
		Problem     string `json:"problem"`
		Remedy      string `json:"remedy,omitempty"`
	}
	jsonDifference struct {
		Measurement string    `json:"measurement"`
		Missing     int64     `json:"missing"`
		Changed     int64     `json:"different"`
		First       time.Time `json:"first"`
		Last        time.Time `json:"last"`
		Point       string    `json:"point"`
		Found       string    `json:"found,omitempty"`
		Reason      string    `json:"cause,omitempty"`
	}
)

func writeJSON(out io.Writer, end ending) error {
	report := jsonReport{Result: outcomes[end.outcome()].name, Seconds: end.took.Round(time.Millisecond).Seconds()}
	for _, result := range end.results {
		report.Pairs = append(report.Pairs, jsonPairOf(result))
	}
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(report)
}

func jsonPairOf(r transfer.Result) jsonPair {
	pair := jsonPair{
		Source: r.Source, Target: r.Target, Result: outcomes[r.Outcome()].name,
		Points: r.Points, Values: r.Values, Written: r.Written, Skipped: r.Skipped,
		CannotHold: []jsonProblem{}, Differences: []jsonDifference{}, NotCompared: []jsonProblem{},
		Notes: append([]string{}, r.Notes...),
	}
	for _, obstacle := range r.Obstacles {
		pair.CannotHold = append(pair.CannotHold, jsonProblem(obstacle))
	}
	for _, difference := range r.Differences {
		pair.Differences = append(pair.Differences, jsonDifference(difference))
	}
	for _, unread := range r.Unread {
		pair.NotCompared = append(pair.NotCompared, jsonProblem{Measurement: unread.Measurement, Problem: reword(unread.Err)})
	}
	return pair
}
