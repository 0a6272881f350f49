package provider

import (
	"context"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/collections"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/report"
)

// coding gives a code to what the framework and its stock validators find in a configuration. Pulumi's server does not
// pass here, because the bridge recognises some of those summaries by their text.
type coding struct{ collections.Server }

func (s coding) ValidateProviderConfig(
	ctx context.Context, req *tfprotov6.ValidateProviderConfigRequest,
) (*tfprotov6.ValidateProviderConfigResponse, error) {
	resp, err := s.Server.ValidateProviderConfig(ctx, req)
	if err == nil {
		addCodes(resp.Diagnostics)
	}
	return resp, err
}

func (s coding) ValidateResourceConfig(
	ctx context.Context, req *tfprotov6.ValidateResourceConfigRequest,
) (*tfprotov6.ValidateResourceConfigResponse, error) {
	resp, err := s.Server.ValidateResourceConfig(ctx, req)
	if err == nil {
		addCodes(resp.Diagnostics)
	}
	return resp, err
}

func (s coding) ValidateDataResourceConfig(
	ctx context.Context, req *tfprotov6.ValidateDataResourceConfigRequest,
) (*tfprotov6.ValidateDataResourceConfigResponse, error) {
	resp, err := s.Server.ValidateDataResourceConfig(ctx, req)
	if err == nil {
		addCodes(resp.Diagnostics)
	}
	return resp, err
}

func (s coding) ValidateEphemeralResourceConfig(
	ctx context.Context, req *tfprotov6.ValidateEphemeralResourceConfigRequest,
) (*tfprotov6.ValidateEphemeralResourceConfigResponse, error) {
	resp, err := s.Server.ValidateEphemeralResourceConfig(ctx, req)
	if err == nil {
		addCodes(resp.Diagnostics)
	}
	return resp, err
}

func (s coding) ValidateListResourceConfig(
	ctx context.Context, req *tfprotov6.ValidateListResourceConfigRequest,
) (*tfprotov6.ValidateListResourceConfigResponse, error) {
	resp, err := s.Server.ValidateListResourceConfig(ctx, req)
	if err == nil {
		addCodes(resp.Diagnostics)
	}
	return resp, err
}

func addCodes(diagnostics []*tfprotov6.Diagnostic) {
	for _, d := range diagnostics {
		d.Summary = report.ValidationSummary(d.Summary)
	}
}
