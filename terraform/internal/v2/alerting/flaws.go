package alerting

import (
	"context"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/crud"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/report"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/rules"
)

const (
	// MissingColumn: a check's or a rule's message names a column that statuses lack, so every run would fail.
	MissingColumn rules.Code = "missing-column"
	// CheckNeverFires: a check could never give its level, or would miss it at times.
	CheckNeverFires rules.Code = "check-never-fires"
	// CheckFails: the server has tried a check's script, and it failed.
	CheckFails rules.Code = "check-fails"
	// RuleMissesChanges: a rule would never see some of the statuses, or changes of level, that it is to send.
	RuleMissesChanges rules.Code = "rule-misses-changes"
	// InactiveEndpointAlerts: an active rule would go on sending to an endpoint that is inactive.
	InactiveEndpointAlerts rules.Code = "inactive-endpoint-alerts"
)

// monitored is the model of a check or a rule.
type monitored interface{ isActive() bool }

// refuseFlaws refuses inputs that the server takes and cannot run as they are meant. Each function returns its refusal,
// or nil. An object that has the flaw already only draws a warning, so that it can be imported, paused and destroyed.
func refuseFlaws[M monitored](ctx context.Context, change *crud.Change[M], finders ...func(M) error) error {
	if crud.Comparing(ctx) {
		return nil
	}
	for _, flawOf := range finders {
		flaw := flawOf(change.Plan)
		if flaw == nil {
			continue
		}
		if starts(change) || !sameFlaw(flaw, flawOf(change.Prior)) {
			return flaw
		}
		if change.Plan.isActive() {
			warnOfFlaw(ctx, flaw)
		}
	}
	return nil
}

func warnOfFlaw(ctx context.Context, flaw error) {
	report.Warn(ctx, rules.FindingOf(flaw).Code, "A check or rule cannot work as declared", "%s.", flaw)
}

// starts tells whether the change makes a check or a rule, or switches it on.
func starts[M monitored](change *crud.Change[M]) bool {
	return change.Creating || change.Replacing() || change.Plan.isActive() && !change.Prior.isActive()
}

func sameFlaw(planned, stored error) bool { return stored != nil && stored.Error() == planned.Error() }
