package middleware

import (
	"context"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"github.com/seriesops/pulumi-influxdb/provider/internal/secrets"
)

// redaction hides in messages what the program marks secret, of which the framework knows nothing.
type redaction struct{ frameworkServer }

func (l redaction) ValidateResourceConfig(
	ctx context.Context, req *tfprotov6.ValidateResourceConfigRequest,
) (*tfprotov6.ValidateResourceConfigResponse, error) {
	resp, err := l.frameworkServer.ValidateResourceConfig(ctx, req)
	if err == nil {
		redact(ctx, resp.Diagnostics)
	}
	return resp, err
}

func (l redaction) PlanResourceChange(
	ctx context.Context, req *tfprotov6.PlanResourceChangeRequest,
) (*tfprotov6.PlanResourceChangeResponse, error) {
	resp, err := l.frameworkServer.PlanResourceChange(ctx, req)
	if err == nil {
		l.redactWithState(ctx, resp.Diagnostics, req.TypeName, resp.PlannedState)
	}
	return resp, err
}

func (l redaction) ApplyResourceChange(
	ctx context.Context, req *tfprotov6.ApplyResourceChangeRequest,
) (*tfprotov6.ApplyResourceChangeResponse, error) {
	resp, err := l.frameworkServer.ApplyResourceChange(ctx, req)
	if err == nil {
		l.redactWithState(ctx, resp.Diagnostics, req.TypeName, resp.NewState)
	}
	return resp, err
}

func (l redaction) ReadResource(
	ctx context.Context, req *tfprotov6.ReadResourceRequest,
) (*tfprotov6.ReadResourceResponse, error) {
	resp, err := l.frameworkServer.ReadResource(ctx, req)
	if err == nil {
		l.redactWithState(ctx, resp.Diagnostics, req.TypeName, resp.NewState)
	}
	return resp, err
}

func (l redaction) ReadDataSource(
	ctx context.Context, req *tfprotov6.ReadDataSourceRequest,
) (*tfprotov6.ReadDataSourceResponse, error) {
	resp, err := l.frameworkServer.ReadDataSource(ctx, req)
	if err == nil {
		redact(ctx, resp.Diagnostics)
	}
	return resp, err
}

func redact(ctx context.Context, diagnostics []*tfprotov6.Diagnostic, further ...string) {
	known := secrets.Of(ctx)
	for _, d := range diagnostics {
		d.Summary = known.Redact(d.Summary, further...)
		d.Detail = known.Redact(d.Detail, further...)
	}
}

// redactWithState also hides the derived secrets of a new state, such as the error of a secret script's last run.
func (l redaction) redactWithState(
	ctx context.Context, diagnostics []*tfprotov6.Diagnostic, typeName string, state *tfprotov6.DynamicValue,
) {
	derived := secrets.Of(ctx).Derived
	if len(diagnostics) == 0 || len(derived) == 0 || state == nil {
		redact(ctx, diagnostics)
		return
	}
	var texts []string
	if values, err := decode(ctx, l.frameworkServer, typeName, state); err == nil {
		for _, attribute := range derived {
			texts = append(texts, textsIn(attributesOf(values[0])[attribute])...)
		}
	}
	redact(ctx, diagnostics, texts...)
}

// textsIn lists the strings within a value, which may be missing.
func textsIn(value tftypes.Value) (texts []string) {
	_ = tftypes.Walk(value, func(_ *tftypes.AttributePath, part tftypes.Value) (bool, error) {
		if part.Type() == nil {
			return false, nil
		}
		var text string
		if err := part.As(&text); err == nil {
			texts = append(texts, text)
		}
		return true, nil
	})
	return texts
}
