package downsampling

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/attrs"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/report"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/rules"
)

// LastRun is embedded in the model of a generation whose server tells of its runs.
type LastRun struct {
	At     types.String `tfsdk:"last_run_at"`
	Status types.String `tfsdk:"last_run_status"`
	Error  types.String `tfsdk:"last_run_error"`
}

// LastRunOf takes empty texts where there was no run.
func LastRunOf(at, status, failure string) LastRun {
	return LastRun{types.StringValue(at), types.StringValue(status), types.StringValue(failure)}
}

// WarnIfFailing is for a refresh.
func (r LastRun) WarnIfFailing(ctx context.Context) {
	if r.Status.ValueString() == "failed" {
		report.Warn(ctx, rules.LastRunFailed, "A downsampling is failing",
			"Its last run failed: %s", r.Error.ValueString())
	}
}

// WithLastRun adds the attributes of LastRun.
func WithLastRun(attributes map[string]schema.Attribute) map[string]schema.Attribute {
	attributes["last_run_at"] = attrs.Computed(
		"When it last ran, in RFC 3339 form, or empty if the server reports no run.",
	)
	attributes["last_run_status"] = attrs.Computed("How the latest run ended, such as `success` or `failed`, or empty.")
	attributes["last_run_error"] = attrs.Computed("The error of the latest run, or empty.")
	return attributes
}
