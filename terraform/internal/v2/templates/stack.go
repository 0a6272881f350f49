package templates

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework-validators/mapvalidator"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/attrs"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/crud"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx/influxv2"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/lookup"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/report"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/rules"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/v2/v2kind"
)

type stackModel struct {
	ID           types.String `tfsdk:"id"`
	OrgID        types.String `tfsdk:"org_id"`
	Name         types.String `tfsdk:"name"`
	Description  types.String `tfsdk:"description"`
	Template     types.String `tfsdk:"template"`
	Parameters   types.Map    `tfsdk:"parameters"`
	Secrets      types.Map    `tfsdk:"secrets"`
	ObjectIDs    types.Map    `tfsdk:"object_ids"`
	BorrowedKeys types.List   `tfsdk:"borrowed_keys"`
	Checksums    types.Map    `tfsdk:"checksums"`
	Drifts       types.List   `tfsdk:"drifts"`
}

func (m *stackModel) fromAPI(s influxv2.Stack) {
	m.ID, m.OrgID = types.StringValue(s.ID), types.StringValue(s.OrgID)
	m.Name, m.Description = types.StringValue(s.Title().Name), types.StringValue(s.Title().Description)
	m.ObjectIDs = attrs.StringMap(s.ObjectIDs())
	var borrowed []string
	for _, object := range s.Notes().Borrowed {
		borrowed = append(borrowed, object.Key())
	}
	m.BorrowedKeys = attrs.StringList(slices.Sorted(slices.Values(borrowed)))
	if m.Template.IsNull() {
		m.Checksums, m.Drifts = attrs.StringMap(nil), attrs.StringList(nil)
	}
}

func (m *stackModel) body() influxv2.StackBody {
	return influxv2.StackBody{Name: m.Name.ValueString(), Description: m.Description.ValueString()}
}

// needsApplying tells whether the template must be applied again.
func (m *stackModel) needsApplying(prior stackModel) bool {
	return !m.Template.IsNull() &&
		(!m.Template.Equal(prior.Template) || !m.Parameters.Equal(prior.Parameters) || len(prior.Drifts.Elements()) > 0)
}

func stackSchema() schema.Schema {
	noNulls := []validator.Map{mapvalidator.NoNullValues()}
	return schema.Schema{
		MarkdownDescription: "Applies a template to InfluxDB 2, and manages the buckets, dashboards and other " +
			"objects that it makes. Together they form a template stack, which InfluxDB itself just calls a stack, " +
			"as in `influx stacks`. The preview lists the objects that are added and removed, " +
			"and a warning or an error names any part of the template that the server would ignore or misread.\n\n" +
			"Deleting the resource deletes its objects, except for shared ones. Deleting or replacing it, or " +
			"dropping a bucket from the template, is refused while a bucket that would be deleted holds points.\n\n" +
			"Import by ID. The server does not keep the template, " +
			"so the objects stay as they are until the program gives one.",
		Attributes: map[string]schema.Attribute{
			"id":          v2kind.ID(),
			"org_id":      v2kind.OrgID(),
			"name":        attrs.Required("The template stack's name, which need not be unique."),
			"description": v2kind.Description(),
			"template": attrs.File(
				sameTemplate.On(
					attrs.Optional("The template's text, in YAML or JSON, as `influx export` writes it; "+
						"at most 16 MiB. Formatting and the order of objects do not count as changes. An object's "+
						"`metadata.name` identifies it, so changing that replaces the object, while its `spec.name` "+
						"can change in place. It is needed to create the resource. If it is left out later, "+
						"the objects stay as they are, and a refresh no longer looks for changes to them.", isTemplate),
				),
			),
			"parameters": schema.MapAttribute{
				Optional:    true,
				ElementType: types.StringType,
				Validators:  noNulls,
				MarkdownDescription: "The values of the template's `envRef` entries, by key. " +
					"One that the template does not use is an error, as is a missing one without a default.",
			},
			"secrets": schema.MapAttribute{
				Optional:    true,
				Sensitive:   true,
				ElementType: types.StringType,
				Validators:  noNulls,
				MarkdownDescription: "The values of the template's `secretRef` entries, by key. They become secrets " +
					"of the organization, and stay there when they are left out or the resource is deleted, since " +
					"other objects may use them. A key that the organization has already, with another value, " +
					"is refused. A value changed by hand cannot be seen.",
			},
			"object_ids": schema.MapAttribute{
				Computed:    true,
				ElementType: types.StringType,
				MarkdownDescription: "The ID of each object of the template, under its `kind` and `metadata.name`, " +
					"as in `Bucket/raw`. The keys of all checks start with `Check/`, " +
					"and those of all endpoints with `NotificationEndpoint/`.",
			},
			"borrowed_keys": schema.ListAttribute{
				Computed:    true,
				ElementType: types.StringType,
				MarkdownDescription: "The keys in `object_ids` of the labels and variables that this resource shares " +
					"but did not make, because they existed already.",
			},
			"checksums": schema.MapAttribute{
				Computed:    true,
				ElementType: types.StringType,
				MarkdownDescription: "A digest of each object as the template last left it, under the keys of `object_ids`. " +
					"A refresh compares the objects with these.",
			},
			"drifts": schema.ListAttribute{
				Computed:    true,
				ElementType: types.StringType,
				MarkdownDescription: "The objects that the last refresh found changed, added or deleted by hand. " +
					"If there are any, the next update applies the template again.",
			},
		},
	}
}

func templateStack() crud.Kind {
	return v2kind.Define(crud.Spec[*influxv2.Client, stackModel]{
		Name:   "template_stack",
		Schema: stackSchema,
		Attrs: crud.Attrs{
			"org_id":      v2kind.InOrg,
			"name":        {Harmless: true},
			"description": {Harmless: true},
			"secrets":     {Harmless: true},
			"parameters":  {MaybeSecret: true},
			"object_ids":  {DerivedFrom: []string{"template", "parameters"}},
			"drifts":      {DerivedFrom: []string{"template", "parameters"}},
			"checksums":   {DerivedFrom: []string{"template", "parameters"}},
		},
		Links: crud.Links[*influxv2.Client, stackModel]{DeletesWith: ownedByStack, HeldKeys: keysOf},
		Data: crud.Data[*influxv2.Client, stackModel]{
			What: "the template stack's buckets",
			Stores: func(ctx context.Context, c *influxv2.Client, m stackModel) ([]rules.Store, error) {
				stack, err := c.Stack(ctx, m.ID.ValueString())
				if err != nil {
					return nil, err
				}
				return storesAmong(ctx, c, stack.Current().Objects)
			},
		},
		Needs:          crud.Needs{ToList: []string{"orgs"}},
		Validate:       validateStack,
		Plan:           planStack,
		Create:         createStack,
		Read:           readStack,
		Update:         updateStack,
		Delete:         deleteStack,
		List:           listStacks,
		GenerateConfig: generateStack,
		LastFailure:    lastStackFailure,
		Lookup: lookup.Spec{
			Plural: "template_stacks", Optional: []string{"id", "name", "org_id"}, Filters: []string{"org_id"},
			Omit: []string{"template", "parameters", "checksums", "drifts"},
			One:  "Finds a template stack of InfluxDB 2 by its ID or name. A name that several have is an error.",
			All:  "Lists the template stacks of InfluxDB 2, with the IDs of their objects.",
		},
	})
}

func validateStack(_ context.Context, config stackModel) error {
	if config.Template.IsNull() && len(config.Parameters.Elements()) > 0 {
		return report.Invalid("parameters", "have no effect without `template`: give that too")
	}
	if config.Parameters.IsUnknown() {
		return nil
	}
	entries, _ := parseTemplate(config.Template.ValueString()) // The attribute's own validator reports a broken template.
	required, given := parametersOf(entries), config.Parameters.Elements()
	for _, key := range slices.Sorted(maps.Keys(required)) {
		if required[key] && given[key] == nil {
			return report.Invalid("parameters", "lacks %q, for which the template has no default: add it", key)
		}
	}
	return nil
}

func createStack(ctx context.Context, c *influxv2.Client, m *stackModel) error {
	if err := tryAlerts(ctx, c, stackModel{}, *m); err != nil {
		return err
	}
	defer c.HoldNames()()
	body := m.body()
	body.OrgID = m.OrgID.ValueString()
	r, err := rehearse(ctx, c, influxv2.Stack{OrgID: body.OrgID}, stackModel{}, *m)
	if err != nil {
		return err
	}
	if err := r.refuseMissingSecrets(*m); err != nil {
		return err
	}
	if err := refuseOverwrites(ctx, c, stackModel{}, *m); err != nil {
		return err
	}
	switch stack, err := c.CreateStack(ctx, body); {
	case influxv2.MayNotWriteStacks(err):
		r.title = body
	case err != nil:
		return err
	default:
		r.stack, m.ID = stack, types.StringValue(stack.ID)
	}
	err = r.perform(ctx, c, m)
	if err == nil {
		err = writeSecrets(ctx, c, stackModel{}, m)
	}
	if !attrs.Given(m.ID) {
		return err
	}
	return crud.HalfMade(err)
}

func readStack(ctx context.Context, c *influxv2.Client, m *stackModel, _ crud.Reason) error {
	stack, err := c.Stack(ctx, m.ID.ValueString())
	if err != nil {
		return err
	}
	m.fromAPI(stack)
	if !m.Template.IsNull() {
		now, failing, err := inspect(ctx, c, stack, *m)
		if err != nil {
			return err
		}
		m.Drifts = attrs.StringList(drifts(attrs.Entries(m.Checksums), now))
		if len(failing) > 0 {
			report.Warn(ctx, rules.LastRunFailed, "Failing objects in the template stack "+m.Name.String(),
				"The last run of %s failed. To see why, open its run history in the web UI, "+
					"or read its lastRunError through the API.", strings.Join(failing, ", "))
		}
	}
	return forgetDeletedSecrets(ctx, c, m)
}

func updateStack(ctx context.Context, c *influxv2.Client, prior stackModel, m *stackModel) error {
	if err := tryAlerts(ctx, c, prior, *m); err != nil {
		return err
	}
	defer c.HoldNames()()
	title := m.body()
	stack, err := c.Stack(ctx, m.ID.ValueString())
	if err != nil {
		return err
	}
	if err := refuseOverwrites(ctx, c, prior, *m); err != nil {
		return err
	}
	applying := m.needsApplying(prior)
	if title != stack.Title() {
		switch renamed, err := c.UpdateStack(ctx, stack.ID, title); {
		case influxv2.MayNotWriteStacks(err) && stack.Current().Name == "" && !m.Template.IsNull():
			applying = true
		case influxv2.MayNotWriteStacks(err):
			return fmt.Errorf(
				"changing the `name` or `description` of this template stack takes the permission to write its "+
					"organization, which an All Access token lacks: use a token that has it, or undo the change: %w",
				err,
			)
		case err != nil:
			return err
		default:
			stack = renamed
		}
	}
	if !applying {
		m.fromAPI(stack)
	} else if err := reapply(ctx, c, stack, prior, m); err != nil {
		return err
	}
	return writeSecrets(ctx, c, prior, m)
}

func reapply(ctx context.Context, c *influxv2.Client, stack influxv2.Stack, prior stackModel, m *stackModel) error {
	r, err := rehearse(ctx, c, stack, prior, *m)
	if err != nil {
		return err
	}
	shortened, err := r.shortenings(c, prior)
	if err != nil {
		return err
	}
	if err := errors.Join(crud.Confirm(ctx, r.dropped, shortened), r.refuseMissingSecrets(*m)); err != nil {
		return err
	}
	if stack.Current().Name == "" {
		r.title = m.body()
	}
	if err := r.perform(ctx, c, m); err != nil {
		return err
	}
	crud.Applied(ctx, "template", "parameters", "checksums")
	return nil
}

func listStacks(ctx context.Context, c *influxv2.Client, l *crud.Listing[stackModel]) error {
	stacks, err := c.ListStacks(ctx, l.Filter("org_id"))
	for _, stack := range stacks {
		retired := stack.Notes().Retired
		if retired && l.Why != crud.Import {
			continue
		}
		item := l.Add(stack.Title().Name)
		item.Model.fromAPI(stack)
		if retired {
			item.SkipAsPart("what is left of a deleted template stack")
		}
	}
	return err
}

// resourceOf names the resource that can hold each kind of a template's objects.
var resourceOf = map[string]string{
	influxv2.BucketKind:    "bucket",
	influxv2.CheckKind:     "check",
	influxv2.DashboardKind: "dashboard",
	influxv2.LabelKind:     "label",
	influxv2.EndpointKind:  "notification_endpoint",
	influxv2.RuleKind:      "notification_rule",
	influxv2.TaskKind:      "task",
	influxv2.TelegrafKind:  "telegraf_config",
	influxv2.VariableKind:  "variable",
}

// ResourceOf names the resource that can hold a stack's object.
func ResourceOf(o influxv2.StackObject) string { return resourceOf[o.Family()] }

func ownedByStack(m stackModel) (owned []rules.Object) {
	borrowed := attrs.Strings(m.BorrowedKeys)
	for key, id := range attrs.Entries(m.ObjectIDs) {
		if kind, _, _ := strings.Cut(key, "/"); !slices.Contains(borrowed, key) {
			owned = append(owned, rules.Object{Kind: resourceOf[kind], ID: id})
		}
	}
	return owned
}
