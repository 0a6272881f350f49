package crud

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"golang.org/x/sync/errgroup"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/caller"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/dialect"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/object"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/report"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/rules"
)

// Pulumi plans no deletions, and deletes a bucket's tokens before it asks for the bucket. So a run's first deletion
// has the rules judge all the others.

const (
	// Protected: the run would delete a resource that has Pulumi's option `protect`.
	Protected rules.Code = "protected"
	// DeletionsUnseen: the provider could not read Pulumi's state, and so checks each deletion only when it is due.
	DeletionsUnseen rules.Code = "deletions-unseen"
)

// verdict is what the rules say of the deletions in an Outlook.
type verdict struct {
	refused []*upcoming
	// told is set once an error has given the reasons in full.
	told atomic.Bool
}

// upcoming is the step of a resource that the engine has not asked for yet.
type upcoming struct {
	caller.Resource
	kind    Kind
	state   object.Fields
	step    *rules.Step
	refusal *rules.Finding
	// surveys are shared by all of an outlook. Each deletion looks again for itself when it is due.
	surveys *sync.Map
}

// foretell refuses a deletion if a later one of the same run will be refused.
func (o *operation[C, M]) foretell(ctx context.Context, own rules.Object) error {
	if o.call.Outlook == nil {
		return nil
	}
	outlook, err := o.call.Outlook(ctx)
	if err != nil {
		report.Warn(ctx, DeletionsUnseen, "Deletions are checked one at a time",
			"The provider could not see what else this run deletes, so a later deletion may still be refused: %s.", err)
	}
	if outlook == nil {
		return nil
	}
	if outlook.Protected != "" {
		return report.Fail(Protected, "it was kept, because this run would also delete %q, which has the option "+
			"`protect`. Leave that resource in the program, or first run `pulumi state unprotect` on it", outlook.Protected)
	}
	v, _ := once(&o.connection.answers, outlook, func() (*verdict, error) {
		return o.connection.judge(ctx, o.engine, o.run(), outlook, own), nil
	})
	isOwn := func(u *upcoming) bool { return u.step.Prior.Object == own }
	if len(v.refused) == 0 || slices.ContainsFunc(v.refused, isOwn) {
		return nil // Its own rules say why.
	}
	return v.refusal()
}

func (v *verdict) refusal() error {
	const shown = 5
	first := v.refused[0]
	if v.told.Swap(true) {
		return report.Fail(first.refusal.Code,
			"it was kept, because this run cannot delete %s", first.step.Prior.Subject)
	}
	lines := []string{"it was kept, because another deletion of this run is refused."}
	for _, u := range v.refused[:min(len(v.refused), shown)] {
		lines = append(lines, fmt.Sprintf("Cannot delete %s: %s.", u.step.Prior.Subject, u.refusal))
	}
	if len(v.refused) > shown {
		lines = append(lines, fmt.Sprintf("%d more deletions are refused.", len(v.refused)-shown))
	}
	return report.Fail(first.refusal.Code, "%s", strings.Join(lines, "\n"))
}

// judge enters the outlook's steps in the run, and finds those that will be refused.
func (c *Connection) judge(
	ctx context.Context,
	engine dialect.Engine,
	run *rules.Run,
	outlook *caller.Outlook,
	asking rules.Object,
) *verdict {
	var all []*upcoming
	replaced := map[rules.Object]bool{}
	surveys := &sync.Map{}
	for _, resource := range outlook.Resources {
		u := &upcoming{Resource: resource, kind: c.kindOf(resource), surveys: surveys}
		if u.kind == nil {
			continue
		}
		u.state = stateOf(engine, u.kind, resource)
		u.step = u.kind.storedStep(ctx, c, engine, u)
		replaced[u.step.Prior.Object] = replaced[u.step.Prior.Object] || u.Fate == caller.Replaced
		all = append(all, u)
	}
	var judged []*upcoming
	for _, u := range all {
		inReplaced := slices.ContainsFunc(u.step.Prior.Parents(), func(parent rules.Object) bool { return replaced[parent] })
		if (u.Fate == caller.Awaited || u.Fate == caller.Follows) && !inReplaced {
			continue
		}
		run.Enter(u.step)
		if u.Fate == caller.Deleted || u.Fate == caller.Replaced {
			judged = append(judged, u)
		}
	}
	if len(judged) == 1 && judged[0].step.Prior.Object == asking {
		return &verdict{}
	}
	const sideBySide = 24
	var judging errgroup.Group
	judging.SetLimit(sideBySide)
	for _, u := range judged {
		judging.Go(func() error {
			u.judge(report.Muted(ctx), c, engine, run)
			return nil
		})
	}
	_ = judging.Wait()
	return &verdict{refused: slices.DeleteFunc(judged, func(u *upcoming) bool { return u.refusal == nil })}
}

func (u *upcoming) judge(ctx context.Context, c *Connection, engine dialect.Engine, run *rules.Run) {
	hidden := func(name string) bool { return !u.state[name].IsFullyKnown() }
	if u.step.Kind.Guarded && (u.Provider != "" || slices.ContainsFunc(u.kind.Key(), hidden)) {
		// The server has the names that the engine hides, and tells whether another provider's object is its own.
		proposal := Proposal{Action: rules.Delete, Engine: engine, Prior: u.state, Private: u.Private}
		forecast, err := u.kind.Foresee(ctx, c, proposal)
		if err != nil || forecast.Step == nil {
			return
		}
		u.step.Server, u.step.Identity = forecast.Step.Server, rules.ServerIdentity{}
	} else if u.Provider != "" {
		return
	}
	for finding := range rules.Check(ctx, rules.Foretell, u.step, run) {
		if finding.Severity == rules.Warn || finding.Severity == rules.Unknown {
			continue
		}
		// Another provider may have the rights that this one lacks, and its own access rests on other objects.
		ownConcern := finding.Unverified || finding.Code == rules.Lockout
		gone := errors.Is(&finding, influx.ErrNotFound)
		// The value of a rotating token tells whether it is the provider's, and is hidden until its deletion is due.
		unproven := finding.Code == rules.Lockout && u.step.Kind.Rotates
		if finding.Severity == rules.Refuse && !gone && !unproven && (u.Provider == "" || !ownConcern) {
			u.refusal = &finding
		}
		return
	}
}

// storedStep is the step that a resource's fate gives it.
func (k *kind[C, M]) storedStep(ctx context.Context, c *Connection, engine dialect.Engine, u *upcoming) *rules.Step {
	asking := caller.Of(ctx)
	call := &caller.Call{Resource: u.Name, ConsentWithdrawn: u.ConsentWithdrawn, Run: asking.Run, Stack: asking.Stack}
	r := &managed[C, M]{k, engine, c}
	ctx, o := r.begin(caller.With(ctx, call), new(diag.Diagnostics), storedPrivate(u.Private))
	action := rules.Delete
	switch {
	case u.Fate == caller.Replaced:
		action = rules.Replace
	// Where names are IDs, the plan of a resource that follows its container makes it again.
	case u.Fate == caller.Stays || u.Fate == caller.Awaited || u.Fate == caller.Follows && k.generation.GivesIDs:
		action = rules.Keep
	}
	step := o.step(ctx, action, u.state)
	step.Server = &server[C, M]{o: o, prior: u.state, surveys: u.surveys}
	step.Holder.Provider = u.Provider
	step.Incidental = u.Fate == caller.DeletedWith
	step.Consent.Unseen = !u.state[rules.ForceDestroy].IsKnown()
	return step
}
