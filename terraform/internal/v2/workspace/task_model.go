package workspace

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/attrs"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx/influxv2"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/v2/v2kind"
)

type taskModel struct {
	v2kind.LastRun
	ID              types.String `tfsdk:"id"`
	OrgID           types.String `tfsdk:"org_id"`
	Flux            types.String `tfsdk:"flux"`
	Description     types.String `tfsdk:"description"`
	Status          types.String `tfsdk:"status"`
	LabelIDs        types.Set    `tfsdk:"label_ids"`
	Name            types.String `tfsdk:"name"`
	Every           types.String `tfsdk:"every"`
	Cron            types.String `tfsdk:"cron"`
	Offset          types.String `tfsdk:"offset"`
	Org             types.String `tfsdk:"org"`
	OwnerID         types.String `tfsdk:"owner_id"`
	AuthorizationID types.String `tfsdk:"authorization_id"`
	Labels          types.List   `tfsdk:"labels"`
	Links           types.Object `tfsdk:"links"`
	LatestCompleted types.String `tfsdk:"latest_completed"`
	CreatedAt       types.String `tfsdk:"created_at"`
	UpdatedAt       types.String `tfsdk:"updated_at"`
}

var taskLinks = []string{"labels", "logs", "members", "owners", "runs", "self"}

func (m *taskModel) fromAPI(t influxv2.Task) {
	text := types.StringValue
	m.ID, m.OrgID, m.Org, m.OwnerID, m.AuthorizationID = text(
		t.ID,
	), text(
		t.OrgID,
	), text(
		t.Org,
	), text(
		t.OwnerID,
	), text(
		t.AuthorizationID,
	)
	m.Flux, m.Description, m.Status = text(t.Flux), text(t.Description), text(t.Status)
	m.Name, m.Every, m.Cron, m.Offset = text(t.Name), text(t.Every), text(t.Cron), text(t.Offset)
	m.LatestCompleted, m.LastRun = text(t.LatestCompleted), v2kind.LastRunOf(t.LastRun)
	m.CreatedAt, m.UpdatedAt = attrs.Time(t.CreatedAt), attrs.Time(t.UpdatedAt)

	labels := make([]labelModel, len(t.Labels))
	for i, attached := range t.Labels {
		labels[i].fromAPI(attached)
	}
	m.Labels, m.LabelIDs = attrs.ObjectList(m.Labels, labels), attrs.StringSet(t.Labels.IDs())

	links := map[string]attr.Value{}
	for _, name := range taskLinks {
		links[name] = text(t.Links[name])
	}
	m.Links = types.ObjectValueMust(m.Links.AttributeTypes(context.Background()), links)
}

func (m *taskModel) body() influxv2.TaskBody {
	return influxv2.TaskBody{
		OrgID:       m.OrgID.ValueString(),
		Flux:        m.Flux.ValueString(),
		Description: m.Description.ValueString(),
		Status:      m.Status.ValueString(),
	}
}

func taskSchema() schema.Schema {
	links := map[string]schema.Attribute{}
	for _, name := range taskLinks {
		links[name] = attrs.Computed("The API path of the task's " + name + ".")
	}
	links["self"] = attrs.Computed("The API path of the task itself.")
	return schema.Schema{
		MarkdownDescription: "A Flux script that InfluxDB 2 runs on a schedule, with the rights of the user who " +
			"created it. It can write only if that user is an owner of the organization.\n\n" +
			"Import by ID.",
		Attributes: map[string]schema.Attribute{
			"id":     v2kind.ID(),
			"org_id": v2kind.OrgID(),
			"flux": attrs.File(
				attrs.Required(
					"The script, stored as written but for a byte-order mark. Its `option task` statement, "+
						"which follows any imports, "+
						"is the only source of the task's name and schedule.",
					attrs.NotBlank,
				),
			),
			"description":      v2kind.Description(),
			"status":           v2kind.Status("An inactive task does not run."),
			"name":             attrs.Computed("The name that the script gives the task."),
			"every":            attrs.Computed("The interval between runs, or empty if the script gives `cron`."),
			"cron":             attrs.Computed("The schedule as a cron expression, or empty if the script gives `every`."),
			"offset":           attrs.Computed("How long each run waits after its scheduled time, or empty."),
			"org":              attrs.Computed("The name of the organization that owns the task."),
			"owner_id":         attrs.Computed("The ID of the user whose permissions the runs have."),
			"authorization_id": attrs.Computed("The ID of the token that the runs use, which only InfluxDB Cloud reports."),
			"labels": schema.ListNestedAttribute{
				Computed: true, MarkdownDescription: "The labels attached to the task.",
				NestedObject: schema.NestedAttributeObject{Attributes: map[string]schema.Attribute{
					"id":     attrs.Computed("The label's ID."),
					"org_id": attrs.Computed("The ID of the organization that owns the label."),
					"name":   attrs.Computed("The label's name."),
					"properties": schema.MapAttribute{
						Computed:            true,
						ElementType:         types.StringType,
						MarkdownDescription: "The label's keys and values.",
					},
				}},
			},
			"links": schema.SingleNestedAttribute{
				Computed:            true,
				Attributes:          links,
				MarkdownDescription: "Where the API serves the task and what belongs to it.",
			},
			"latest_completed": attrs.Computed("The scheduled time of the latest finished run, in RFC 3339 form."),
			"last_run_status":  v2kind.LastRunStatus(),
			"last_run_error":   v2kind.LastRunError(),
			"created_at":       v2kind.CreatedAt(),
			"updated_at":       attrs.Computed("When the task was last changed, in RFC 3339 form, or empty if it never was."),
		},
	}
}
