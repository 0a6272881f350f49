package crud

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/diag"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/caller"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/object"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/report"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/rules"
)

// operation is one call of the engine about one resource.
type operation[C, M any] struct {
	*managed[C, M]
	*report.Report
	call    *caller.Call
	private privateState
	// replanning marks the plan that Terraform repeats just before it applies an update.
	replanning bool
}

// begin starts an operation, whose messages hide the secrets of the given objects. It restores their spellings.
func (r *managed[C, M]) begin(
	ctx context.Context, diagnostics *diag.Diagnostics, private privateReader, objects ...object.Fields,
) (context.Context, *operation[C, M]) {
	o := &operation[C, M]{managed: r, call: caller.Of(ctx), private: readPrivate(ctx, private)}
	ctx = context.WithValue(ctx, scopeKey{}, &scope{request: ctx, run: o.run()})
	ctx, o.Report = report.New(ctx, r.engine, diagnostics)
	o.Show = o.call.Show
	if len(objects) > 0 {
		o.Subject = func() string { return r.subject(objects[0]) }
	}
	o.Secrets = func() (secrets []string) {
		for _, given := range objects {
			secrets = slices.Concat(secrets, r.Secrets(ctx, given), r.maybeSecretIn(given))
		}
		return secrets
	}
	o.Names = func() []string { return object.Texts(objects...) }
	o.restoreSpellings(objects...)
	return ctx, o
}

func (o *operation[C, M]) run() *rules.Run { return cmp.Or(o.call.Run, &o.connection.run) }

// settle notes that the resource holds the object on this server, before its state is stored.
func (o *operation[C, M]) settle(ctx context.Context, held object.Fields) {
	const idLength = 12
	o.private.HolderID = cmp.Or(o.private.HolderID, rand.Text()[:idLength])
	o.private.Importing, o.private.Unsettled, o.private.Planned = false, false, nil
	o.noteSeen(o.connection, held)
	o.noteOrgName(held)
	o.noteServer(ctx)
	o.noteSpellings(held)
	o.noteTime(ctx)
}

// errSkipped tells that a rule has dropped the step, and has said why.
var errSkipped = errors.New("the step is skipped")

// enforce presents what the rules find: it shows the warnings, and returns the first refusal. That is
// influx.ErrNotFound if the step's object is gone.
func (o *operation[C, M]) enforce(ctx context.Context, phase rules.Phase, step *rules.Step) error {
	for finding := range rules.Check(ctx, phase, step, o.run()) {
		switch finding.Severity {
		case rules.Refuse:
			// What is gone can lose nothing. Pulumi also plans an object that it has deleted for a replacement.
			if phase != rules.Preview || !errors.Is(&finding, influx.ErrNotFound) {
				return &finding
			}
		case rules.Skip:
			report.Inform(ctx, finding.Code, finding.Title, "%s.", &finding)
			return errSkipped
		case rules.Warn:
			report.Warn(ctx, finding.Code, finding.Title, "%s.", &finding)
		case rules.Unknown:
			// The apply sees every value, and its own request tells what the server has not.
		}
	}
	return nil
}

// enter adds the step to the run, and enforces a phase's rules.
func (o *operation[C, M]) enter(ctx context.Context, phase rules.Phase, step *rules.Step) error {
	o.run().Enter(step)
	return o.enforce(ctx, phase, step)
}
