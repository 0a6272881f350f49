package templates

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx/influxv2"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/report"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/rules"
)

// loan is a label or variable of the template that exists already. It has the template's key and values, and the ID
// of the object on the server.
type loan struct {
	common
	// rewrite gives that object the template's values. Otherwise it keeps its own for the keys in unapplied.
	rewrite   bool
	unapplied []string
}

// share decides which labels and variables the stack borrows, and which it keeps for others. It takes both out of the
// changes, which are then those that the server is to make.
func (r *rehearsal) share(ctx context.Context, c *influxv2.Client, variables []influxv2.Variable) (err error) {
	if !slices.ContainsFunc(r.Changes, func(t influxv2.TemplateChange) bool { return shareable(t.StackObject) }) {
		return nil
	}
	r.commons, err = surveyCommons(ctx, c, r.stack.OrgID, variables)
	if err != nil {
		return unansweredError{err}
	}
	held := r.commons.heldBy(r.stack)
	var refusals []error
	for _, change := range r.Changes {
		if !shareable(change.StackObject) || change.Removes() {
			continue
		}
		existing, taken := r.commons.named(change.Kind, change.New.Name)
		// The server may match one that a listing has left out.
		if !taken && change.Old != nil && !r.stack.Holds(change.StackObject) {
			existing, taken = common{StackObject: change.StackObject, TemplateValues: *change.Old}, true
		}
		if taken && !slices.ContainsFunc(held, func(o common) bool {
			return o.Key() == change.Key() && o.ID == existing.ID
		}) {
			refusals = append(refusals, r.borrow(r.wanted(change), existing))
		}
	}
	r.Changes = slices.DeleteFunc(r.Changes, func(t influxv2.TemplateChange) bool { return r.borrows(t.Key()) })
	for _, object := range held {
		refusals = append(refusals, r.hold(object))
	}
	count := len(variables)
	for _, change := range r.Changes {
		if change.Kind == influxv2.VariableKind && !change.Removes() && change.Old == nil {
			count++
		} else if change.Kind == influxv2.VariableKind && change.Removes() && change.Old != nil {
			count--
		}
	}
	if err := c.CheckVariableCount(ctx, count); err != nil {
		refusals = append(refusals, report.Refuse(rules.LimitReached, "template",
			"adds variables to those of the organization, and %w", err))
	}
	return errors.Join(refusals...)
}

func (r *rehearsal) wanted(change influxv2.TemplateChange) common {
	wanted := common{StackObject: change.StackObject, TemplateValues: *change.New}
	for _, choice := range listAt(r.entries[change.Key()].value, "spec", "selected") {
		if text := resolve(choice, r.parameters); text != "" {
			wanted.selected = append(wanted.selected, text)
		}
	}
	return wanted
}

func (r *rehearsal) borrows(key string) bool {
	return slices.ContainsFunc(r.loans, func(l loan) bool { return l.Key() == key })
}

func (r *rehearsal) borrow(wanted, existing common) error {
	wanted.ID = existing.ID
	l := loan{common: wanted, unapplied: wanted.details(existing)}
	users, byHand := r.commons.otherUsers(existing.StackObject, r.stack.ID), r.commons.madeByHand(existing.StackObject)
	differs := !wanted.agrees(existing)
	l.rewrite = !byHand && (len(users) == 0 || differs && r.restores(wanted))
	if l.rewrite {
		l.rewrite, l.unapplied = differs || len(l.unapplied) > 0, nil
	}
	r.loans = append(r.loans, l)
	if !differs || l.rewrite {
		return nil
	}
	origin := "no template stack uses"
	if len(users) > 0 {
		origin = "is used by " + strings.Join(users, " and ")
	}
	return report.Refuse(rules.ResourcesConflict, "template",
		"defines %s differently from the existing variable %q (ID %s), which %s. An organization cannot have two "+
			"variables of the same name: make the two definitions the same, or choose another name",
		wanted.Key(), existing.Name, existing.ID, origin)
}

// restores tells that the template says of the object what it said before, so that applying it only undoes an edit by
// hand.
func (r *rehearsal) restores(wanted common) bool {
	if r.stack.ObjectIDs()[wanted.Key()] != wanted.ID {
		return false
	}
	before, err := r.before()
	return err == nil && slices.ContainsFunc(before, func(t influxv2.TemplateChange) bool {
		return t.Key() == wanted.Key() && !t.Removes() && wanted.agrees(common{TemplateValues: *t.New})
	})
}

// hold settles what becomes of an object that the stack holds so far.
func (r *rehearsal) hold(object common) error {
	users := r.commons.otherUsers(object.StackObject, r.stack.ID)
	for _, l := range r.loans {
		if l.Is(object.StackObject) {
			users = append(users, l.Key())
		}
	}
	if at := slices.IndexFunc(r.Changes, func(t influxv2.TemplateChange) bool {
		return t.Key() == object.Key()
	}); at >= 0 {
		if !r.Changes[at].Removes() {
			if wanted := r.wanted(r.Changes[at]); len(users) == 0 || wanted.agrees(object) || r.restores(wanted) {
				return nil
			}
			return report.Refuse(rules.ResourcesConflict, "template",
				"would change %s, the %s %q, which is also used by %s. Give the new one another spec.name and "+
					"another metadata.name, or take it out of the other templates first",
				object.Key(), strings.ToLower(object.Kind), object.Name, strings.Join(users, " and "))
		}
		r.Changes = slices.Delete(r.Changes, at, at+1)
	}
	if len(users) > 0 {
		r.kept = append(r.kept, object)
	} else {
		r.Changes = append(
			r.Changes,
			influxv2.TemplateChange{StackObject: object.StackObject, Status: "remove", Old: &object.TemplateValues},
		)
	}
	return nil
}

// withoutLoans is an object of the template as the server gets it, which knows only the labels that the template holds.
func (r *rehearsal) withoutLoans(e entry) any {
	associations := listAt(e.value, "spec", "associations")
	if len(r.loans) == 0 || len(associations) == 0 {
		return e.value
	}
	return withSpec(
		e.value,
		map[string]any{"associations": slices.DeleteFunc(slices.Clone(associations), func(a any) bool {
			return r.borrows(labelKey(a, r.parameters))
		})},
	)
}

// finishLoans does for borrowed objects what the server does for the others.
func (r *rehearsal) finishLoans(ctx context.Context, c *influxv2.Client, applied influxv2.Stack) error {
	for _, l := range r.loans {
		if !l.rewrite {
			continue
		}
		if err := l.write(ctx, c, applied.OrgID); err != nil {
			return fmt.Errorf("%s: %w", l.Key(), err)
		}
	}
	var borrowedIDs []string
	for _, o := range slices.Concat(r.stack.Notes().Borrowed, applied.Notes().Borrowed) {
		if o.Kind == influxv2.LabelKind {
			borrowedIDs = append(borrowedIDs, o.ID)
		}
	}
	// The server files an object's labels under its ID alone, which objects of two kinds can have in common.
	wanted, ids := map[string][]string{}, applied.ObjectIDs()
	for key, id := range ids {
		wanted[id] = append(wanted[id], r.entries[key].labelIDs(r.parameters, ids)...)
	}
	for _, object := range applied.Used() {
		if object.Kind == influxv2.LabelKind || len(borrowedIDs) == 0 && !r.borrows(object.Key()) {
			continue
		}
		labeller := c.LabellerOf(object)
		attached, err := labeller.Attached(ctx, object.ID)
		if err == nil {
			// The other labels of a shared variable may be another user's.
			shared := r.borrows(object.Key()) || len(r.commons.otherUsers(object, applied.ID)) > 0
			attached = slices.DeleteFunc(attached, func(id string) bool {
				return !slices.Contains(wanted[object.ID], id) && (shared || !slices.Contains(borrowedIDs, id))
			})
			err = labeller.Change(ctx, object.ID, attached, wanted[object.ID])
		}
		if err != nil {
			return fmt.Errorf("labelling %s: %w", object.Key(), err)
		}
	}
	return nil
}
