package middleware

import (
	"context"
	"fmt"
	"strings"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"github.com/seriesops/pulumi-influxdb/provider/internal/pulumistate"
	"github.com/seriesops/pulumi-influxdb/provider/internal/secrets"
	"github.com/seriesops/pulumi-influxdb/terraform/shim"
)

// secretIDWarning warns when a new resource's ID will repeat a secret. It is the one output that cannot be marked.
type secretIDWarning struct{ frameworkServer }

func (l secretIDWarning) ValidateResourceConfig(
	ctx context.Context, req *tfprotov6.ValidateResourceConfigRequest,
) (*tfprotov6.ValidateResourceConfigResponse, error) {
	resp, err := l.frameworkServer.ValidateResourceConfig(ctx, req)
	attributes := secrets.Of(ctx).InID
	if err != nil || len(attributes) == 0 {
		return resp, err
	}
	resp.Diagnostics = append(resp.Diagnostics, &tfprotov6.Diagnostic{
		Severity: tfprotov6.DiagnosticSeverityWarning,
		Summary:  shim.Summary("secret-in-id", "A secret is part of the ID"),
		Detail: fmt.Sprintf("The resource's ID repeats `%s`, and Pulumi stores and shows IDs unencrypted. "+
			"Give a value that need not be secret.", pulumistate.Respell(strings.Join(attributes, "`, `"))),
	})
	return resp, nil
}
