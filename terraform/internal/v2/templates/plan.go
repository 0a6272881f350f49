package templates

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/attrs"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/crud"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx/influxv2"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/report"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/rules"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/v2/v2kind"
)

func planStack(ctx context.Context, c *influxv2.Client, change *crud.Change[stackModel]) error {
	plan, prior := &change.Plan, change.Prior
	fresh := change.Creating || change.Replacing()
	plan.Drifts = attrs.StringList(nil)
	if !fresh && change.Connected {
		if err := planSecrets(ctx, c, prior, *plan); err != nil {
			return err
		}
	}
	if change.Creating || !plan.Secrets.Equal(prior.Secrets) || !plan.Template.Equal(prior.Template) {
		warnOfUnusedSecrets(ctx, *plan)
	}
	switch {
	case plan.Template.IsNull() && fresh:
		return report.Invalid("template", "is needed to create a template stack: give the template's text")
	case plan.Template.IsNull():
		plan.Checksums = attrs.StringMap(nil)
		return nil
	case !fresh && !plan.needsApplying(prior):
		return nil
	}
	plan.ObjectIDs, plan.Checksums = types.MapUnknown(types.StringType), types.MapUnknown(types.StringType)
	plan.BorrowedKeys = types.ListUnknown(types.StringType)
	if change.Creating || !fresh {
		warnOfIgnored(ctx, *plan)
		if err := planAlerts(ctx, c, change); err != nil {
			return err
		}
	}
	switch {
	case change.Creating:
		return planNewStack(ctx, c, change)
	case fresh:
		// The engine plans the new stack next, as a create.
		var shown changeList
		shown.caution("Replacing the template stack deletes its objects, except for shared labels and variables.")
		shown.remove(slices.Sorted(maps.Keys(prior.ObjectIDs.Elements())))
		shown.announce(ctx, *plan)
		return nil
	case !change.Connected || !attrs.Known(plan.Template, plan.Parameters):
		var shown changeList
		shown.caution("Its template is not known yet, so what it adds and removes cannot be listed. " +
			"A bucket that holds points is still not deleted without `force_destroy`.")
		shown.announce(ctx, *plan)
		return nil
	}
	stack, err := c.Stack(ctx, prior.ID.ValueString())
	if err != nil {
		return fmt.Errorf("%w; if it was deleted by hand, refresh to have it made again", err)
	}
	r, err := rehearse(ctx, c, stack, prior, *plan)
	if err != nil {
		return err
	}
	shortened, err := r.shortenings(c, prior)
	if err != nil {
		return err
	}
	change.Drop(r.dropped, shortened)
	for _, object := range r.Changes {
		if !object.Removes() && object.Old != nil && object.Old.Name != object.New.Name {
			change.Rename(rules.Object{Kind: ResourceOf(object.StackObject), ID: object.ID})
		}
	}
	r.announce(ctx, *plan, attrs.Strings(prior.Drifts))
	r.warnOfTwins(ctx, c)
	plan.ObjectIDs = r.plannedIDs()
	return nil
}

// anyOrgID lets the server check a template whose organization the same run creates.
const anyOrgID = "ffffffffffffffff"

// planNewStack does without the server if it must: the same run may create it, or the credentials' permissions.
func planNewStack(ctx context.Context, c *influxv2.Client, change *crud.Change[stackModel]) error {
	plan := change.Plan
	up := change.Connected && attrs.Known(plan.Template, plan.Parameters)
	if up {
		_, up = c.ServerIfUp(ctx)
	}
	if up {
		stack := influxv2.Stack{OrgID: anyOrgID}
		if attrs.Given(plan.OrgID) {
			stack.OrgID = plan.OrgID.ValueString()
		}
		r, err := rehearse(ctx, c, stack, change.Prior, plan)
		if err == nil {
			r.announce(ctx, plan, nil)
			r.warnOfTwins(ctx, c)
			err = planSecrets(ctx, c, change.Prior, plan)
		}
		if _, unanswered := errors.AsType[unansweredError](err); !unanswered {
			return err
		}
	}
	entries, _ := parseTemplate(plan.Template.ValueString()) // Validated, or unknown.
	var shown changeList
	shown.tell("The server will check the template when it is applied.")
	for _, e := range entries {
		shown.add(e.String())
	}
	shown.announce(ctx, plan)
	return nil
}

// plannedIDs keeps the IDs of surviving objects known, so that what refers to them, such as a token, is not replaced.
func (r *rehearsal) plannedIDs() types.Map {
	ids := map[string]attr.Value{}
	for _, change := range r.Changes {
		switch {
		case change.Removes():
		case change.Old == nil:
			ids[change.Key()] = types.StringUnknown()
		default:
			ids[change.Key()] = types.StringValue(change.ID)
		}
	}
	// The same run may delete what the stack has yet to borrow, and the stack then makes its own.
	for _, l := range r.loans {
		ids[l.Key()] = types.StringUnknown()
		if r.stack.Uses(l.StackObject) {
			ids[l.Key()] = types.StringValue(l.ID)
		}
	}
	return types.MapValueMust(types.StringType, ids)
}

func (r *rehearsal) announce(ctx context.Context, plan stackModel, drifts []string) {
	var shown changeList
	if len(drifts) > 0 {
		shown.caution("Applying its template undoes what was done by hand: " + strings.Join(drifts, ", ") + ".")
	}
	for _, l := range r.loans {
		if len(l.unapplied) > 0 {
			shown.caution(fmt.Sprintf("= share %s %q, which exists already and keeps its own %s",
				l.Key(), l.Name, strings.Join(l.unapplied, " and ")))
		} else if !r.stack.Uses(l.StackObject) {
			shown.tell(fmt.Sprintf("= share %s %q, which exists already", l.Key(), l.Name))
		}
	}
	for _, object := range r.stack.Used() {
		_, stays := r.entries[object.Key()]
		if !stays && !slices.ContainsFunc(r.Changes, func(t influxv2.TemplateChange) bool { return t.Is(object) }) {
			shown.caution("- stop sharing " + object.Key() +
				", which is deleted only if a template stack made it and no other uses it")
		}
	}
	var removed []string
	for _, change := range r.Changes {
		switch {
		case change.Removes() && change.Old == nil:
		case change.Removes():
			removed = append(removed, fmt.Sprintf("%s %q", change.Key(), change.Old.Name))
		case change.Old == nil:
			shown.add(fmt.Sprintf("%s %q", change.Key(), change.New.Name))
		case change.Kind == influxv2.BucketKind && change.Old.Name != change.New.Name:
			v2kind.WarnOfBucketRename(ctx, change.Old.Name, change.New.Name)
		}
	}
	shown.remove(removed)
	shown.announce(ctx, plan)
}
