package provider

import (
	"context"
	"fmt"
	"strings"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"github.com/seriesops/pulumi-influxdb/provider/internal/secrets"
)

// redact hides what the program marks secret, of which the framework knows nothing.
func redact(ctx context.Context, diagnostics []*tfprotov6.Diagnostic, further ...string) []*tfprotov6.Diagnostic {
	known := secrets.Of(ctx)
	for _, d := range diagnostics {
		d.Summary, d.Detail = known.Redact(d.Summary, further...), known.Redact(d.Detail, further...)
	}
	return diagnostics
}

// redactWith also hides the derived secrets of a new state, such as the error of a secret script's last run.
func (s server) redactWith(ctx context.Context, diagnostics []*tfprotov6.Diagnostic, typeName string, state *tfprotov6.DynamicValue) []*tfprotov6.Diagnostic {
	derived := secrets.Of(ctx).Derived
	if len(diagnostics) == 0 || len(derived) == 0 || state == nil {
		return redact(ctx, diagnostics)
	}
	var texts []string
	if values, err := s.decode(ctx, typeName, state); err == nil {
		for _, attribute := range derived {
			_ = tftypes.Walk(partsOf[map[string]tftypes.Value](values[0])[attribute], func(_ *tftypes.AttributePath, value tftypes.Value) (bool, error) {
				var text string
				if value.Type() != nil && value.As(&text) == nil {
					texts = append(texts, text)
				}
				return value.Type() != nil, nil
			})
		}
	}
	return redact(ctx, diagnostics, texts...)
}

// warnOfID is for the one output that cannot be marked.
func (s server) warnOfID(ctx context.Context) []*tfprotov6.Diagnostic {
	attributes := secrets.Of(ctx).InID
	if len(attributes) == 0 {
		return nil
	}
	return []*tfprotov6.Diagnostic{{
		Severity: tfprotov6.DiagnosticSeverityWarning, Summary: "A secret is part of the ID",
		Detail: fmt.Sprintf("The resource's ID repeats `%s`, and Pulumi stores and shows IDs unencrypted. Give a value that need not be secret.",
			s.vocabulary.Code(strings.Join(attributes, "`, `"))),
	}}
}
