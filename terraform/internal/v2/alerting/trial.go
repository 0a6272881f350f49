package alerting

import (
	"cmp"
	"context"
	"errors"
	"regexp"
	"slices"
	"time"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/attrs"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/crud"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/flux"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx/influxv2"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/report"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/rules"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/v2/v2kind"
)

const (
	// trialPatience bounds a trial. A check that the server cannot try in that time goes ahead untried.
	trialPatience = 15 * time.Second
	// bucketPatience is the wait for a bucket that the same run makes, and that the check does not depend on.
	bucketPatience = 5 * time.Second
)

// MissingBucketError refuses a check whose bucket is not there. It counts only in an apply, which may make the bucket.
type MissingBucketError struct {
	// Bucket is its name or its ID.
	Bucket string
}

func (e MissingBucketError) Error() string { return e.Unwrap().Error() }

func (e MissingBucketError) Unwrap() error {
	return report.Refuse(rules.MissingReference, "query",
		"reads the bucket %q, which the organization does not have, so every run would fail: "+
			"correct it, or create that bucket first and make this resource depend on it", e.Bucket)
}

// Foretell warns of the apply's refusal, unless the bucket is planned. A plan cannot refuse, since a bucket that the
// check does not depend on may be planned after it.
func (e MissingBucketError) Foretell(ctx context.Context, refusal error) {
	if !v2kind.BucketMayCome(ctx, e.Bucket) {
		report.Warn(ctx, rules.MissingReference, "A check will be refused, unless this run makes its bucket",
			"%s.", refusal)
	}
}

// awaitsBucket is what a plan leaves for the apply of the check that has this key.
type awaitsBucket struct{ orgID, name string }

func (m checkModel) awaiting() awaitsBucket {
	return awaitsBucket{m.OrgID.ValueString(), m.Name.ValueString()}
}

// planTrial has the server try a check that starts to run, or that changes what it computes. Both engines plan again
// just before they apply, when every value is known.
func planTrial(ctx context.Context, c *influxv2.Client, change *crud.Change[checkModel]) error {
	plan, prior := change.Plan, change.Prior
	due := plan.isActive() && plan.hasCondition() && (starts(change) || !plan.computesAs(prior))
	if !due || !plan.canBeTried() || crud.Comparing(ctx) || change.Reviewing() || !change.ServerIsUp(ctx) {
		return nil
	}
	flaw := plan.try(ctx, c)
	missing, lacksBucket := errors.AsType[MissingBucketError](flaw)
	switch {
	case flaw == nil:
	case !starts(change) && sameFlaw(flaw, prior.try(ctx, c)):
		warnOfFlaw(ctx, flaw)
	case lacksBucket:
		missing.Foretell(ctx, flaw)
		crud.Note(ctx, plan.awaiting())
	default:
		return flaw
	}
	return nil
}

// finishTrial comes first in a create or an update, for a check whose plan found no bucket.
func finishTrial(ctx context.Context, c *influxv2.Client, m checkModel) error {
	if !slices.Contains(crud.Notes[awaitsBucket](ctx), m.awaiting()) {
		return nil
	}
	return AwaitBucket(ctx, func() error { return m.try(ctx, c) })
}

// AwaitBucket repeats a trial for a few seconds while it ends in a MissingBucketError.
func AwaitBucket(ctx context.Context, try func() error) error {
	deadline := time.Now().Add(bucketPatience)
	for {
		flaw := try()
		if !errors.As(flaw, new(MissingBucketError)) || time.Now().After(deadline) {
			return flaw
		}
		if err := influx.Sleep(ctx, time.Second); err != nil {
			return err
		}
	}
}

func (m checkModel) computesAs(other checkModel) bool {
	return m.Query.Equal(other.Query) && m.StatusMessageTemplate.Equal(other.StatusMessageTemplate) &&
		m.Tags.Equal(other.Tags) && m.Deadman.IsNull() == other.Deadman.IsNull() && other.hasCondition()
}

func (m checkModel) canBeTried() bool {
	return attrs.Known(m.OrgID, m.Name, m.Every, m.Query, m.StatusMessageTemplate, m.Tags, m.Thresholds, m.Deadman)
}

// try returns the refusal of a check whose runs would fail. It is nil if they would not, or if the server cannot tell.
func (m checkModel) try(ctx context.Context, c *influxv2.Client) error {
	ctx, cancel := context.WithTimeout(ctx, trialPatience)
	defer cancel()
	found, err := m.run(ctx, c, m.trialScript(m.recentSpan()))
	if found {
		return m.tryTypes(ctx, c, m.recentSpan())
	}
	if fault, failed := influxv2.FaultOfScript(err); failed {
		if span, works := m.workingSpan(ctx, c); works {
			return m.tryTypes(ctx, c, span)
		}
		return cmp.Or(m.absentColumn(ctx, c), m.failsWith(fault))
	}
	if flaw := m.trySample(ctx, c); flaw != nil || err == nil {
		return flaw
	}
	return m.missingBucket(ctx, c, err)
}

// run tells whether the script gave any status.
func (m checkModel) run(ctx context.Context, c *influxv2.Client, script string) (bool, error) {
	if script == "" {
		return false, nil
	}
	rows, err := c.TryQuery(ctx, m.OrgID.ValueString(), script)
	return len(rows) > 0, err
}

// workingSpan is for a check that fails on its recent points, of which the older ones may have been mended since. It
// looks for a span with only newer ones, between the longest that is empty and the shortest that fails.
func (m checkModel) workingSpan(ctx context.Context, c *influxv2.Client) (time.Duration, bool) {
	empty, failing := time.Duration(0), m.recentSpan()
	for span := m.runSpan(); failing-empty > max(m.runSpan(), 2*time.Second); {
		works, err := m.run(ctx, c, m.trialScript(span))
		switch {
		case works:
			return span, true
		case err == nil:
			empty = span
		default:
			failing = span
		}
		span = ((empty + failing) / 2).Truncate(time.Second)
	}
	return 0, false
}

// lostColumn finds the faults that do not depend on what the points hold. Flux names the column last.
var lostColumn = regexp.MustCompile(`column.*\b_(?:field|value|time|source_measurement)"?$`)

func (m checkModel) trySample(ctx context.Context, c *influxv2.Client) error {
	_, err := m.run(ctx, c, m.sampleScript())
	if fault, _ := influxv2.FaultOfScript(err); lostColumn.MatchString(fault) {
		return m.failsWith(fault)
	}
	return nil
}

var unfitField = regexp.MustCompile(`(?:string|bool|invalid) > float|unsupported input type`)

func (m checkModel) failsWith(fault string) error {
	remedy := "Correct it or `status_message_template`"
	switch {
	case lostColumn.MatchString(fault):
		remedy = "Leave its result a _time, a _value, and a _measurement and a _field to group by, as in " +
			`group(columns: ["_measurement", "_field"]). The server makes each field a column itself`
	case unfitField.MatchString(fault) && m.Deadman.IsNull():
		remedy = "`thresholds` need a number under the field's name: select such a field, or convert it with toFloat()"
	}
	return report.Refuse(CheckFails, "query",
		"makes a check that fails when the server tries it (%s), so it would write no status. %s", fault, remedy)
}

// missingBucket asks for proof, since a query answers alike for a bucket that these credentials may not read. For an
// unknown ID it does not say why it failed.
func (m checkModel) missingBucket(ctx context.Context, c *influxv2.Client, failure error) error {
	wanted := []string{influxv2.UnknownBucket(failure)}
	for _, call := range flux.OutlineOf(m.Query.ValueString()).Calls {
		if call.Text("org") != "" || call.Text("orgID") != "" || call.Text("host") != "" {
			return nil
		}
		wanted = append(wanted, call.Text("bucketID"))
	}
	wanted = slices.DeleteFunc(wanted, func(bucket string) bool { return bucket == "" })
	if len(wanted) == 0 {
		return nil
	}
	buckets, complete, _ := c.ListBuckets(ctx, m.OrgID.ValueString()) // One that fails is not complete.
	for _, bucket := range wanted {
		is := func(b influxv2.Bucket) bool { return b.Name == bucket || b.ID == bucket }
		if complete && !slices.ContainsFunc(buckets, is) {
			return MissingBucketError{bucket}
		}
	}
	return nil
}
