package influxv3

import (
	"cmp"
	"context"
	"encoding/json"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/duration"
)

// Node is a row of system.nodes. Core has one, and Enterprise one for each process of its cluster.
type Node struct {
	Name     string   `json:"node_id"`
	Position int      `json:"node_catalog_id"`
	Instance string   `json:"instance_id"`
	Modes    []string `json:"mode"`
	State    string   `json:"state"`
	// Since is when the node got its state.
	Since Time  `json:"updated_at"`
	Flags Flags `json:"cli_params"`
}

// Nodes are in the order of their names. There are none if the server's version does not list them.
func (c *Client) Nodes(ctx context.Context) ([]Node, error) {
	nodes, err := systemRows[Node](ctx, c, InternalDatabase, "nodes")
	if namesUnknown(err) {
		return nil, nil
	}
	slices.SortFunc(nodes, func(a, b Node) int { return strings.Compare(a.Name, b.Name) })
	return nodes, err
}

// Runs tells whether the node is up.
func (n Node) Runs() bool { return n.State == "running" }

// Does tells whether a node of Enterprise has a mode, such as "query".
func (n Node) Does(mode string) bool {
	return slices.Contains(n.Modes, mode) || slices.Contains(n.Modes, "all")
}

// RunsPlugins tells whether the node is up with its processing engine.
func (n Node) RunsPlugins() bool {
	if n.Flags != nil {
		return n.Runs() && (n.Flags["plugin-dir"] != "" || slices.Contains(n.Modes, "process"))
	}
	return n.Runs() && n.Does("process")
}

// placeOn pins what a request makes to some nodes of Enterprise. The form is that of the type which Core shares with
// it. That type refuses the form of the API's specification, so a wrong one would not pass in silence.
func placeOn(nodes []string, body map[string]any) {
	if len(nodes) > 0 {
		body["node_spec"] = map[string]any{"nodes": nodes}
	}
}

// Flags are those that a node was given, by its command line or its environment, without their dashes. They are nil if
// the server does not tell.
type Flags map[string]string

// UnmarshalJSON reads JSON within a string. A value of another form tells nothing.
func (f *Flags) UnmarshalJSON(encoded []byte) error {
	var text string
	var flags map[string]string
	if json.Unmarshal(encoded, &text) == nil && json.Unmarshal([]byte(text), &flags) == nil && len(flags) > 0 {
		*f = flags
	}
	return nil
}

// On tells whether a flag without a value was given.
func (f Flags) On(name string) bool { return f[name] != "" && f[name] != "false" }

// MostRequestSize is in bytes. It is not told if the flag has another form than a number.
func (f Flags) MostRequestSize() (size int64, told bool) {
	const byDefault = "10485760"
	size, err := strconv.ParseInt(cmp.Or(f["max-http-request-size"], byDefault), 10, 64)
	return size, err == nil
}

func (f Flags) number(name string, otherwise int64) int64 {
	value, err := strconv.ParseInt(f[name], 10, 64)
	if err != nil {
		return otherwise
	}
	return value
}

const (
	month = 2_630_016 * time.Second
	year  = 365*duration.Day + 6*time.Hour
)

var (
	durationTerm = regexp.MustCompile(`([0-9.]+)\s*([a-zA-Z]+)`)
	// durationUnits are those of the Rust library humantime.
	durationUnits = map[time.Duration][]string{
		time.Millisecond: {"ms", "msec", "millis"},
		time.Second:      {"s", "sec", "secs", "second", "seconds"},
		time.Minute:      {"m", "min", "mins", "minute", "minutes"},
		time.Hour:        {"h", "hr", "hrs", "hour", "hours"},
		duration.Day:     {"d", "day", "days"},
		7 * duration.Day: {"w", "wk", "wks", "week", "weeks"},
		month:            {"M", "month", "months"},
		year:             {"y", "yr", "yrs", "year", "years"},
	}
)

// duration reads a value that the server has accepted, such as "1month 2d".
func (f Flags) duration(name string, otherwise time.Duration) time.Duration {
	if f[name] == "" {
		return otherwise
	}
	var total time.Duration
	for _, term := range durationTerm.FindAllStringSubmatch(f[name], -1) {
		count, _ := strconv.ParseFloat(term[1], 64) // What is no number counts for nothing.
		for unit, names := range durationUnits {
			if slices.Contains(names, term[2]) {
				total += min(times(count, unit), LongestRetention-total)
			}
		}
	}
	return total
}

// times multiplies without overflow.
func times(count float64, unit time.Duration) time.Duration {
	return time.Duration(min(count*float64(unit), float64(LongestRetention)))
}
