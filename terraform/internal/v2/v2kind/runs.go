package v2kind

import (
	"cmp"
	"context"

	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/attrs"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/crud"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx/influxv2"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/report"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/rules"
)

// LastRun is part of the model of a task, a check or a rule. Both attributes are Volatile.
type LastRun struct {
	LastRunStatus types.String `tfsdk:"last_run_status"`
	LastRunError  types.String `tfsdk:"last_run_error"`
}

// LastRunOf is for a model's fromAPI.
func LastRunOf(run influxv2.LastRun) LastRun {
	return LastRun{types.StringValue(run.LastRunStatus), types.StringValue(run.LastRunError)}
}

// LastRunStatus is the "last_run_status" attribute.
func LastRunStatus() schema.StringAttribute {
	return attrs.Computed(
		"How the latest run ended: `success`, `failed` or `canceled`, or empty before the first. " +
			"A refresh warns if it is `failed` and `status` is `active`.",
	)
}

// LastRunError is the "last_run_error" attribute.
func LastRunError() schema.StringAttribute {
	return attrs.Computed("The error of the latest run, or empty.")
}

// Failure is for a Spec's LastFailure. What is inactive has none.
func (r LastRun) Failure(status types.String) string {
	if status.ValueString() != "active" || r.LastRunStatus.ValueString() != "failed" {
		return ""
	}
	return cmp.Or(r.LastRunError.ValueString(), "the server does not say why")
}

// WarnIfFailing is for a Read.
func (r LastRun) WarnIfFailing(ctx context.Context, why crud.Reason, what string, name, id, status types.String) {
	failure := r.Failure(status)
	if why != crud.Lookup && failure != "" {
		report.Warn(ctx, rules.LastRunFailed, "A "+what+" is failing",
			"The latest run of %s failed: %s", describe(what, name.ValueString(), id.ValueString()), failure)
	}
}

// WarnIfRunsCannotWrite is for a Create. It does not refuse, since the same run may yet make the user an owner.
func WarnIfRunsCannotWrite(ctx context.Context, c *influxv2.Client, what, ownerID, orgID string) {
	if c.RunsCannotWrite(ctx, ownerID, orgID) {
		report.Warn(ctx, rules.UserNotOwner, "The "+what+"'s user does not own the organization",
			"The %s runs as %s, whose credentials made it. It has the rights of that user's role, not those of the "+
				"token, so every run that writes will fail until the user is an owner of the organization: "+
				"add an `influxdb_organization_member` with the `role` \"owner\".",
			what, DescribeUser(ctx, c, ownerID))
	}
}
