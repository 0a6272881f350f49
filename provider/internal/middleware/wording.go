package middleware

import (
	"context"
	"errors"
	"strings"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"github.com/seriesops/pulumi-influxdb/provider/internal/pulumistate"
	"github.com/seriesops/pulumi-influxdb/terraform/shim"
)

// wording gives the framework's diagnostics the form in which the bridge prints them well.
type wording struct{ frameworkServer }

func (l wording) ValidateProviderConfig(
	ctx context.Context, req *tfprotov6.ValidateProviderConfigRequest,
) (*tfprotov6.ValidateProviderConfigResponse, error) {
	resp, err := l.frameworkServer.ValidateProviderConfig(ctx, req)
	if err == nil {
		rewordValidation(resp.Diagnostics)
	}
	return resp, err
}

func (l wording) ValidateResourceConfig(
	ctx context.Context, req *tfprotov6.ValidateResourceConfigRequest,
) (*tfprotov6.ValidateResourceConfigResponse, error) {
	resp, err := l.frameworkServer.ValidateResourceConfig(ctx, req)
	if err == nil {
		rewordValidation(resp.Diagnostics)
	}
	return resp, err
}

func (l wording) ConfigureProvider(
	ctx context.Context, req *tfprotov6.ConfigureProviderRequest,
) (*tfprotov6.ConfigureProviderResponse, error) {
	resp, err := l.frameworkServer.ConfigureProvider(ctx, req)
	if err != nil {
		return nil, err
	}
	return resp, rewordOutcome(resp.Diagnostics)
}

func (l wording) PlanResourceChange(
	ctx context.Context, req *tfprotov6.PlanResourceChangeRequest,
) (*tfprotov6.PlanResourceChangeResponse, error) {
	resp, err := l.frameworkServer.PlanResourceChange(ctx, req)
	if err != nil {
		return nil, err
	}
	return resp, rewordOutcome(resp.Diagnostics)
}

func (l wording) ApplyResourceChange(
	ctx context.Context, req *tfprotov6.ApplyResourceChangeRequest,
) (*tfprotov6.ApplyResourceChangeResponse, error) {
	resp, err := l.frameworkServer.ApplyResourceChange(ctx, req)
	if err != nil {
		return nil, err
	}
	return resp, rewordOutcome(resp.Diagnostics)
}

func (l wording) ImportResourceState(
	ctx context.Context, req *tfprotov6.ImportResourceStateRequest,
) (*tfprotov6.ImportResourceStateResponse, error) {
	resp, err := l.frameworkServer.ImportResourceState(ctx, req)
	if err != nil {
		return nil, err
	}
	return resp, rewordOutcome(resp.Diagnostics)
}

func (l wording) ReadResource(
	ctx context.Context, req *tfprotov6.ReadResourceRequest,
) (*tfprotov6.ReadResourceResponse, error) {
	resp, err := l.frameworkServer.ReadResource(ctx, req)
	if err != nil {
		return nil, err
	}
	return resp, rewordOutcome(resp.Diagnostics)
}

func (l wording) ReadDataSource(
	ctx context.Context, req *tfprotov6.ReadDataSourceRequest,
) (*tfprotov6.ReadDataSourceResponse, error) {
	resp, err := l.frameworkServer.ReadDataSource(ctx, req)
	if err != nil {
		return nil, err
	}
	return resp, rewordOutcome(resp.Diagnostics)
}

// rewordOutcome returns an operation's errors as one plain error. Given diagnostics, the bridge would print each error
// twice, once with its summary last, and would add the attribute's path in the framework's own spelling.
func rewordOutcome(diagnostics []*tfprotov6.Diagnostic) error {
	var failures, warnings []string
	for _, d := range diagnostics {
		putSummaryFirst(d)
		if isWarning(d) {
			warnings = append(warnings, "warning: "+d.Detail)
		} else {
			failures = append(failures, d.Detail)
		}
	}
	if len(failures) > 0 {
		return errors.New(strings.Join(append(failures, warnings...), "\n"))
	}
	return nil
}

// rewordValidation keeps attribute paths, which the bridge does translate when it validates.
func rewordValidation(diagnostics []*tfprotov6.Diagnostic) {
	for _, d := range diagnostics {
		// The framework's stock validators name attributes without backticks, out of the dialect's reach.
		if strings.HasPrefix(d.Summary, "Invalid Attribute ") || strings.HasPrefix(d.Summary, "Missing Attribute ") {
			d.Detail = pulumistate.Respell(d.Detail)
		}
		// The bridge knows this one by its text.
		if d.Summary != "Missing Configuration for Required Attribute" {
			d.Summary = shim.ValidationSummary(d.Summary)
		}
		if d.Attribute != nil {
			// The bridge adds a full stop and a sentence.
			d.Detail = strings.TrimSuffix(d.Detail, ".")
		} else if isWarning(d) {
			putSummaryFirst(d)
		}
	}
}

func isWarning(d *tfprotov6.Diagnostic) bool {
	return d.Severity == tfprotov6.DiagnosticSeverityWarning
}

func putSummaryFirst(d *tfprotov6.Diagnostic) {
	d.Detail = strings.TrimSuffix(d.Summary+": "+d.Detail, ": ")
	d.Summary = ""
	d.Attribute = nil
}
