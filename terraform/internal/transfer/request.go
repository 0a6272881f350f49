// Package transfer copies points from one server to another, and proves by reading the target that they arrived.
//
// A survey counts the source and finds what the target cannot hold. The points are then cut into slices that fit in
// memory. Each slice is read from the source, compared with the target, and what is missing is written. At the end
// the target is read again wherever something was written.
package transfer

import (
	"fmt"
	"regexp"
	"time"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx/scan"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/settings"
)

// Request says what to copy.
type Request struct {
	From, To  Server
	Pairs     []Pair
	UserAgent string
	// Start is the first time to copy, and Stop the first that is left. A zero one sets no bound.
	Start, Stop time.Time
	// Holds skip the last windows of rollups.
	Holds []Hold
	// Verify only reads. Overwrite replaces the target's value where it differs.
	Verify, Overwrite bool
	Choices
	// Rate, if positive, is how many values to read from the source in a second, by one query at a time.
	Rate int
	// Progress, if set, is kept up to date.
	Progress *Progress
	// Notify, if set, hears before the first write of what the user should know.
	Notify func(note string)

	// These let tests have many slices and batches of few points.
	sliceValues int64
	batchBytes  int
}

// A Server is one end. Getenv answers for the provider's variables, such as INFLUXDB_URL.
type Server struct {
	Settings settings.Input
	Getenv   func(string) string
}

// A Pair names a source and its target as imports do: database/policy, organization/bucket or database.
type Pair struct{ Source, Target string }

// Choices say what becomes of that which the target cannot hold. Without the one that it takes, nothing is written.
type Choices struct {
	MixedTypes, NameClash, Unsigned, Expired, Unwritable Choice
	// SkipMeasurements leaves out each one that any of them matches.
	SkipMeasurements []*regexp.Regexp
}

// A Choice is empty until the user has made it.
type Choice string

const (
	Skip      Choice = "skip"
	Split     Choice = "split"
	Rename    Choice = "rename"
	AsInteger Choice = "integer"
)

func (r Request) time() scan.Range {
	bounds := scan.Always
	if !r.Start.IsZero() {
		bounds.First = scan.Nanoseconds(r.Start)
	}
	if !r.Stop.IsZero() {
		bounds.Last = scan.Nanoseconds(r.Stop.Add(-1))
	}
	return bounds
}

// A Side is the source or the target.
type Side string

const (
	Source Side = "source"
	Target Side = "target"
)

// A SideError is one server's. It names settings as the provider does, in backticks.
type SideError struct {
	Side Side
	Err  error
}

func (e *SideError) Error() string { return fmt.Sprintf("the %s: %v", e.Side, e.Err) }
func (e *SideError) Unwrap() error { return e.Err }

// A RequestError is a fault of the request that no server was asked about.
type RequestError struct{ Err error }

func (e *RequestError) Error() string { return e.Err.Error() }
func (e *RequestError) Unwrap() error { return e.Err }

func (s Side) blame(err error) error {
	if err == nil {
		return nil
	}
	return &SideError{s, err}
}
