package templates

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx/influxv2"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/report"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/rules"
)

func deleteStack(ctx context.Context, c *influxv2.Client, m stackModel) error {
	defer c.HoldNames()()
	stack, err := c.Stack(ctx, m.ID.ValueString())
	if err != nil {
		return err
	}
	kept, err := usedByOthers(ctx, c, stack)
	if err != nil {
		return err
	}
	if len(kept) == 0 {
		err = c.DeleteStack(ctx, stack)
	}
	if len(kept) > 0 || influxv2.MayNotWriteStacks(err) {
		err = retire(ctx, c, stack, kept)
	}
	if err != nil {
		return err
	}
	left := stack.Notes().Borrowed
	// Another process may have deleted their last user meanwhile.
	for _, o := range kept {
		left = append(left, o.StackObject)
	}
	sweep(ctx, c, stack.OrgID, left)
	return nil
}

func usedByOthers(ctx context.Context, c *influxv2.Client, stack influxv2.Stack) ([]common, error) {
	if !slices.ContainsFunc(stack.Current().Objects, shareable) {
		return nil, nil
	}
	variables, err := c.VariablesForTemplates(ctx, stack.OrgID)
	if err != nil {
		return nil, err
	}
	s, err := surveyCommons(ctx, c, stack.OrgID, variables)
	return slices.DeleteFunc(s.heldBy(stack), func(o common) bool {
		return len(s.otherUsers(o.StackObject, stack.ID)) == 0
	}), err
}

// retiredName is that of a deleted stack whose record stays for the objects that others use.
const retiredName = "Shared labels and variables"

// retire deletes all of a stack but its record and the objects that others use.
func retire(ctx context.Context, c *influxv2.Client, stack influxv2.Stack, kept []common) error {
	if _, err := c.BucketsLostWith(ctx, stack.Current().Objects); err != nil {
		return err
	}
	t := influxv2.Template{Notes: influxv2.StackNotes{Retired: true}}
	keep(&t, kept, nil)
	emptied, err := c.ApplyTemplate(ctx, stack, t, nil)
	if err != nil {
		return err
	}
	if len(emptied.Used()) > 0 {
		return report.Fail(rules.NotManageable,
			"the template stack lists URLs of other templates, whose objects the server keeps in it. To keep those "+
				"objects, take this resource out of state. To delete them, run influx stacks rm --stack-id %s, "+
				"which also deletes the labels and variables that it shares", stack.ID)
	}
	if len(kept) == 0 {
		report.Warn(
			ctx,
			"left-in-place",
			"An empty template stack stays on the server",
			"All objects of the template are deleted. Deleting the empty template stack itself takes the permission "+
				"to write the organization, which an All Access token lacks. It does no harm, "+
				"and an owner can remove it with: influx stacks rm --stack-id %s",
			stack.ID,
		)
		return nil
	}
	var names []string
	for _, o := range kept {
		names = append(names, o.Key())
	}
	report.Inform(
		ctx,
		"left-in-place",
		"Shared labels and variables stay",
		"Other template stacks still use %s, so only the other objects were deleted. The server lists these under a "+
			"template stack named %q, which is deleted with them once nothing uses them.",
		strings.Join(names, ", "),
		retiredName,
	)
	// The name only explains the record to people.
	_, _ = c.UpdateStack(
		ctx,
		stack.ID,
		influxv2.StackBody{
			Name:        retiredName,
			Description: "Other template stacks use these. This one is deleted once none does.",
		},
	)
	return nil
}

// sweep deletes those of the objects that a stack holds but none uses, and the retired stacks that this empties. It
// only warns of a failure, since the step that let go of them is done, and no later run would know of them.
func sweep(ctx context.Context, c *influxv2.Client, orgID string, left []influxv2.StackObject) {
	if len(left) == 0 {
		return
	}
	stacks, err := c.ListStacks(ctx, orgID)
	s := commons{stacks: stacks}
	used := func(o influxv2.StackObject) bool { return len(s.otherUsers(o, "")) > 0 }
	unused := slices.DeleteFunc(slices.Clone(left), func(o influxv2.StackObject) bool {
		return used(o) || s.madeByHand(o)
	})
	for _, o := range unused {
		if failure := (common{StackObject: o}).remove(ctx, c); failure != nil {
			err = errors.Join(err, fmt.Errorf("%s (%s): %w", o.Key(), o.ID, failure))
		}
	}
	for _, stack := range stacks {
		if !stack.Notes().Retired || !slices.ContainsFunc(unused, stack.Holds) ||
			slices.ContainsFunc(stack.Current().Objects, used) {
			continue
		}
		if failure := c.DeleteStack(
			ctx,
			stack,
		); failure != nil && !errors.Is(failure, influx.ErrNotFound) &&
			!influxv2.MayNotWriteStacks(failure) {
			err = errors.Join(err, fmt.Errorf("the template stack with the ID %s: %w", stack.ID, failure))
		}
	}
	if err != nil {
		report.Warn(ctx, "left-in-place", "Shared labels and variables may be left behind",
			"Cleaning up the labels and variables that the template stack shared has failed: %s. They can stay, "+
				"or you can delete by hand those that nothing uses.", err)
	}
}
