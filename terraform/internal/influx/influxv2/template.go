package influxv2

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/duration"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx"
)

// Template is a list of objects and the values of their envRef entries. It has no secrets: sent with a template, they
// would make the server delete every other secret of the organization.
type Template struct {
	Objects    []any
	Parameters map[string]any
	Notes      StackNotes
}

// Impact is what applying a template does.
type Impact struct {
	Changes []TemplateChange
	// ParameterTypes names every parameter that the server found, with its type if it can write a Flux literal for it.
	ParameterTypes map[string]string
	// MissingSecrets are the keys that the template refers to and the organization lacks.
	MissingSecrets []string
}

// TemplateChange is one object of an Impact. Old is nil unless the object is on the server.
type TemplateChange struct {
	StackObject
	// Status is "new", "exists" or "remove". An object of the stack that was deleted by hand still "exists".
	Status   string
	Old, New *TemplateValues
}

// Removes tells whether the object leaves the stack and the server.
func (t TemplateChange) Removes() bool { return t.Status == "remove" }

// TemplateValues are the fields of a change that matter before it is applied.
type TemplateValues struct {
	Name           string
	Description    string
	RetentionRules []RetentionRule
	// Color is a label's, Args a variable's, and EndpointName the metadata.name of the endpoint that a rule will use.
	Color        string
	Args         VariableArguments
	EndpointName string
}

// Retention is that of a bucket.
func (v TemplateValues) Retention() time.Duration {
	return Bucket{RetentionRules: v.RetentionRules}.Retention()
}

// TemplateFault is one reason why a template is invalid. Indexes hold the position within each of the Fields that is a
// list, starting with the object's own.
type TemplateFault struct {
	Fields  []string `json:"fields"`
	Indexes []*int   `json:"idxs"`
	Reason  string   `json:"reason"`
}

// InvalidTemplateError is the server's refusal of a template's content.
type InvalidTemplateError struct{ Faults []TemplateFault }

func (e *InvalidTemplateError) Error() string {
	reasons := make([]string, len(e.Faults))
	for i, fault := range e.Faults {
		reasons[i] = fault.Reason
	}
	return strings.Join(reasons, "; ")
}

// diffID is a number on the open-source server and text on Cloud.
type diffID string

func (d *diffID) UnmarshalJSON(text []byte) error {
	if number, err := strconv.ParseUint(string(text), 10, 64); err == nil {
		*d = diffID(fmt.Sprintf("%016x", number))
		return nil
	}
	return json.Unmarshal(text, (*string)(d))
}

type applyReply struct {
	StackID string
	Diff    map[string][]struct {
		ID                            diffID
		StateStatus, TemplateMetaName string
		Old, New                      *TemplateValues
	}
	Summary map[string]json.RawMessage
	Errors  []TemplateFault
}

// kindsInDiff is needed because a removal does not name its kind.
var kindsInDiff = map[string]string{
	"buckets": BucketKind, "checks": CheckKind, "dashboards": DashboardKind, "labels": LabelKind, "notificationEndpoints": EndpointKind,
	"notificationRules": RuleKind, "tasks": TaskKind, "telegrafConfigs": TelegrafKind, "variables": VariableKind,
}

func (r applyReply) impact() Impact {
	impact := Impact{ParameterTypes: map[string]string{}}
	for _, list := range slices.Sorted(maps.Keys(kindsInDiff)) {
		for _, entry := range r.Diff[list] {
			object := StackObject{Kind: kindsInDiff[list], TemplateName: entry.TemplateMetaName, ID: string(entry.ID)}
			impact.Changes = append(impact.Changes, TemplateChange{StackObject: object, Status: entry.StateStatus, Old: entry.Old, New: entry.New})
		}
	}
	_ = json.Unmarshal(r.Summary["missingSecrets"], &impact.MissingSecrets) // Absent means none.
	for _, list := range r.Summary {
		var objects []struct {
			EnvReferences []struct {
				EnvRefKey, ValueType string
				Value, DefaultValue  any
			}
		}
		_ = json.Unmarshal(list, &objects) // Some lists hold names instead.
		for _, object := range objects {
			for _, reference := range object.EnvReferences {
				if reference.Value == nil && reference.DefaultValue == nil {
					reference.ValueType = ""
				}
				impact.ParameterTypes[reference.EnvRefKey] = strings.ToLower(reference.ValueType)
			}
		}
	}
	return impact
}

func (c *Client) sendTemplate(ctx context.Context, stack Stack, t Template, dryRun bool) (applyReply, error) {
	body := map[string]any{"dryRun": dryRun, "orgID": stack.OrgID}
	if len(t.Objects) == 0 {
		// The server drops the sources of an empty template, so it gets an object that it is told to skip.
		const unused = "pulumi-influxdb-placeholder"
		t.Objects = []any{TemplateObject(LabelKind, unused, map[string]any{})}
		body["actions"] = []any{map[string]any{"action": "skipResource", "properties": map[string]string{"kind": LabelKind, "resourceTemplateName": unused}}}
	}
	template := map[string]any{"contentType": "json", "contents": t.Objects}
	if sources := t.Notes.sources(); sources != nil {
		template["sources"] = sources
	}
	body["template"] = template
	if stack.ID != "" {
		body["stackID"] = stack.ID
	}
	if len(t.Parameters) > 0 {
		body["envRefs"] = t.Parameters
	}
	var reply applyReply
	err := c.call(ctx, influx.Request{Method: http.MethodPost, Path: "/api/v2/templates/apply", JSON: body, Repeatable: dryRun}, &reply)
	if failure, invalid := influx.HasStatus(err, http.StatusUnprocessableEntity); invalid && dryRun {
		_ = failure.Decode(&reply)
		if len(reply.Errors) == 0 {
			reply.Errors = []TemplateFault{{Reason: failure.Message}}
		}
	}
	// Outside a dry run, an invalid template answers 201.
	if len(reply.Errors) > 0 {
		return reply, &InvalidTemplateError{reply.Errors}
	}
	return reply, err
}

// TemplateObject is one object of a template.
func TemplateObject(kind, name string, spec map[string]any) map[string]any {
	return map[string]any{"apiVersion": "influxdata.com/v2alpha1", "kind": kind, "metadata": map[string]any{"name": name}, "spec": spec}
}

const mostVariables = 99

// ErrTooManyVariables spares the open-source server, which would read the same page of variables without end.
var ErrTooManyVariables = influx.Refuse(influx.OverLimit,
	"with more than %d in one organization, InfluxDB 2 hangs and fills its memory when it checks, "+
		"applies or deletes a template stack", mostVariables)

// VariablesForTemplates lists an organization's variables, and fails if they are too many. It must precede every dry run.
func (c *Client) VariablesForTemplates(ctx context.Context, orgID string) ([]Variable, error) {
	variables, err := c.Variables().named(ctx, InOrg(orgID))
	if err != nil {
		return nil, err
	}
	return variables, c.CheckVariableCount(ctx, len(variables))
}

// CheckVariableCount refuses a number of variables with ErrTooManyVariables.
func (c *Client) CheckVariableCount(ctx context.Context, count int) error {
	if count <= mostVariables {
		return nil
	}
	if server, err := c.Server(ctx); err != nil || server.IsCloud() {
		return err
	}
	return fmt.Errorf("%d variables are too many: %w. Use another organization, "+
		"or delete some variables", count, ErrTooManyVariables)
}

// DryRun tells what applying the template would do. A stack without an ID is one that does not exist yet.
func (c *Client) DryRun(ctx context.Context, stack Stack, t Template) (Impact, error) {
	reply, err := c.sendTemplate(ctx, stack, t, true)
	return reply.impact(), err
}

// ApplyTemplate makes the stack's objects those of the template, and returns the stack afterwards. The changes are those
// of its dry run. For a stack without an ID, the server makes one without a name.
func (c *Client) ApplyTemplate(ctx context.Context, stack Stack, t Template, changes []TemplateChange) (Stack, error) {
	for _, change := range changes {
		if err := c.prepareBucket(ctx, change); err != nil {
			return stack, fmt.Errorf("%s: %w", change.Key(), err)
		}
	}
	stack, err := c.applyOnce(ctx, stack, t)
	// An object that was deleted by hand comes back without its labels.
	if err == nil && slices.ContainsFunc(changes, func(t TemplateChange) bool { return t.Status == "exists" && t.Old == nil }) {
		stack, err = c.applyOnce(ctx, stack, t)
	}
	for _, change := range changes {
		if err == nil {
			err = c.finishVariable(ctx, change)
		}
	}
	return stack, err
}

// applyOnce looks before it repeats, since two applications at the same time would each make their own dashboards and tasks.
func (c *Client) applyOnce(ctx context.Context, before Stack, t Template) (Stack, error) {
	after := before
	send := func(ctx context.Context) error {
		reply, err := c.sendTemplate(ctx, before, t, false)
		if err == nil && before.ID == "" {
			after.ID = reply.StackID
		}
		return err
	}
	landed := func(time.Time) (bool, error) {
		now, err := c.stacks().Get(ctx, before.ID)
		return now.Current().UpdatedAt.After(before.Current().UpdatedAt), err
	}
	if before.ID == "" {
		older, err := c.ListStacks(ctx, before.OrgID)
		if err != nil {
			return before, err
		}
		landed = func(time.Time) (bool, error) {
			stacks, err := c.ListStacks(ctx, before.OrgID)
			for _, stack := range stacks {
				if stack.Notes().Name == t.Notes.Name && !slices.ContainsFunc(older, func(s Stack) bool { return s.ID == stack.ID }) {
					after = stack
				}
			}
			return after.ID != "", err
		}
	}
	if err := c.transport.CreateOnce(ctx, send, landed); err != nil {
		return before, err
	}
	applied, err := c.stacks().Get(ctx, after.ID)
	if err != nil {
		return after, err
	}
	return applied, nil
}

// prepareBucket does what a template's change of retention leaves undone. The rename goes first for the reason that
// UpdateBucket gives, and a shard duration above the new retention would make the server refuse it.
func (c *Client) prepareBucket(ctx context.Context, change TemplateChange) error {
	if change.Kind != BucketKind || change.Removes() || change.Old == nil || !duration.Shortens(change.Old.Retention(), change.New.Retention()) {
		return nil
	}
	bucket, err := c.Bucket(ctx, change.ID)
	if err != nil {
		return err
	}
	var body BucketBody
	if bucket.Name != change.New.Name {
		body.Name = change.New.Name
	}
	if bucket.ShardDuration() > change.New.Retention() {
		body.RetentionRules = Expire(bucket.Retention(), duration.DefaultShard(change.New.Retention()))
	}
	_, err = c.UpdateBucket(ctx, change.ID, body)
	return err
}

// finishVariable does what a template leaves undone: it neither renames a variable alone nor clears its description.
func (c *Client) finishVariable(ctx context.Context, change TemplateChange) error {
	if change.Kind != VariableKind || change.Removes() || change.Old == nil ||
		change.Old.Name == change.New.Name && change.Old.Description == change.New.Description {
		return nil
	}
	fields, err := c.StackObjectFields(ctx, change.StackObject)
	if err != nil {
		return err
	}
	_, err = c.Variables().Put(ctx, change.ID, map[string]any{
		"name": change.New.Name, "description": change.New.Description,
		"orgID": fields["orgID"], "arguments": fields["arguments"], "selected": fields["selected"],
	})
	return err
}
