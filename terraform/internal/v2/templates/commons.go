package templates

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/attrs"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx/influxv2"
)

// shareable tells the kinds of which several stacks can use one object.
func shareable(o influxv2.StackObject) bool {
	return o.Kind == influxv2.LabelKind || o.Kind == influxv2.VariableKind
}

// common is a label or a variable, on the server or in a template.
type common struct {
	influxv2.StackObject
	influxv2.TemplateValues
	selected []string
	labelIDs []string
}

// commons are an organization's labels and variables, and the stacks that may use them.
type commons struct {
	objects []common
	stacks  []influxv2.Stack
}

func surveyCommons(
	ctx context.Context,
	c *influxv2.Client,
	orgID string,
	variables []influxv2.Variable,
) (s commons, err error) {
	labels, err := c.Labels().List(ctx, influxv2.InOrg(orgID))
	if err != nil {
		return s, err
	}
	for _, l := range labels {
		s.objects = append(s.objects, common{
			StackObject: influxv2.StackObject{Kind: influxv2.LabelKind, ID: l.ID},
			TemplateValues: influxv2.TemplateValues{
				Name:        l.Name,
				Description: l.Properties["description"],
				Color:       l.Properties["color"],
			},
		})
	}
	for _, v := range variables {
		s.objects = append(s.objects, common{
			StackObject:    influxv2.StackObject{Kind: influxv2.VariableKind, ID: v.ID},
			TemplateValues: influxv2.TemplateValues{Name: v.Name, Description: v.Description, Args: v.Arguments},
			selected:       v.Selected, labelIDs: v.Labels.IDs(),
		})
	}
	if len(s.objects) > 0 {
		s.stacks, err = c.ListStacks(ctx, orgID)
	}
	return s, err
}

func (s commons) find(matches func(common) bool) (common, bool) {
	if at := slices.IndexFunc(s.objects, matches); at >= 0 {
		return s.objects[at], true
	}
	return common{}, false
}

// named finds the object that would make the server refuse another of the name.
func (s commons) named(kind, name string) (common, bool) {
	return s.find(func(o common) bool { return o.Kind == kind && sameName(o.Name, name) })
}

func sameName(a, b string) bool { return strings.EqualFold(strings.TrimSpace(a), strings.TrimSpace(b)) }

// heldBy finds the objects that a stack holds, and that still exist, under the stack's own keys.
func (s commons) heldBy(stack influxv2.Stack) (held []common) {
	for _, object := range stack.Current().Objects {
		if found, exists := s.find(func(o common) bool { return o.Is(object) }); exists {
			found.StackObject = object
			held = append(held, found)
		}
	}
	return held
}

// otherUsers names the stacks, but for one, that use the object.
func (s commons) otherUsers(o influxv2.StackObject, stackID string) (users []string) {
	for _, stack := range s.stacks {
		if stack.ID != stackID && stack.Uses(o) {
			users = append(users, fmt.Sprintf("the template stack %q (ID %s)", stack.Title().Name, stack.ID))
		}
	}
	return users
}

// madeByHand tells an object that no stack may change or delete.
func (s commons) madeByHand(o influxv2.StackObject) bool {
	return !slices.ContainsFunc(s.stacks, func(stack influxv2.Stack) bool { return stack.Holds(o) })
}

// agrees tells whether dashboards work the same with either object. Flux tells the cases of a variable's name apart.
func (o common) agrees(other common) bool {
	if o.Kind == influxv2.LabelKind {
		return sameName(o.Name, other.Name)
	}
	return o.Name == other.Name && o.definition() == other.definition()
}

func (o common) definition() string {
	if query, isQuery := at(o.Args.Values, "query").(string); isQuery && o.Args.Type == "query" {
		return attrs.FormatJSON(
			[]any{at(o.Args.Values, "language"), strings.TrimSpace(strings.ReplaceAll(query, "\r\n", "\n"))},
		)
	}
	text, _ := json.Marshal(o.Args) // It was decoded from JSON.
	return string(text)
}

// details names the keys of a template's object that differ on the server, although the two agree.
func (o common) details(held common) (keys []string) {
	for key, same := range map[string]bool{
		"name": o.Name == held.Name, "color": o.Color == held.Color, "description": o.Description == held.Description, "selected": slices.Equal(o.selected, held.selected),
	} {
		if !same {
			keys = append(keys, "spec."+key)
		}
	}
	slices.Sort(keys)
	return keys
}

// write gives the server's object these values.
func (o common) write(ctx context.Context, c *influxv2.Client, orgID string) (err error) {
	if o.Kind == influxv2.LabelKind {
		_, err = c.Labels().
			Patch(ctx, o.ID, influxv2.LabelBody{Name: o.Name, Properties: map[string]string{"color": o.Color, "description": o.Description}})
	} else {
		_, err = c.Variables().
			Put(ctx, o.ID, influxv2.VariableBody{OrgID: orgID, Name: o.Name, Description: o.Description, Selected: o.selected, Arguments: o.Args})
	}
	return err
}

func (o common) remove(ctx context.Context, c *influxv2.Client) error {
	remove := c.Variables().Delete
	if o.Kind == influxv2.LabelKind {
		remove = c.Labels().Delete
	}
	if err := remove(ctx, o.ID); !errors.Is(err, influx.ErrNotFound) {
		return err
	}
	return nil
}

// asIs is the template's object that leaves this one unchanged, with those of the given labels that it carries.
func (o common) asIs(labels []influxv2.StackObject) map[string]any {
	spec := map[string]any{"name": o.Name, "description": o.Description}
	switch {
	case o.Kind == influxv2.LabelKind:
		spec["color"] = o.Color
	case o.Args.Type == "query":
		spec["query"], spec["language"] = at(o.Args.Values, "query"), at(o.Args.Values, "language")
	default:
		spec["values"] = o.Args.Values
	}
	if o.Kind == influxv2.VariableKind {
		associations := []any{}
		for _, label := range labels {
			if label.Kind == influxv2.LabelKind && slices.Contains(o.labelIDs, label.ID) {
				associations = append(associations, map[string]any{"kind": label.Kind, "name": label.TemplateName})
			}
		}
		spec["type"], spec["selected"], spec["associations"] = o.Args.Type, o.selected, associations
	}
	return influxv2.TemplateObject(o.Kind, o.TemplateName, spec)
}

// keep adds to a template the objects that its stack must go on holding for others. The rest are those that the
// template itself goes on holding.
func keep(t *influxv2.Template, kept []common, rest []influxv2.StackObject) {
	for _, o := range kept {
		rest = append(rest, o.StackObject)
	}
	for _, o := range kept {
		t.Objects, t.Notes.Kept = append(t.Objects, o.asIs(rest)), append(t.Notes.Kept, o.Key())
	}
}
