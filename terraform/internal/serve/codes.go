package serve

import (
	"context"

	"github.com/hashicorp/terraform-plugin-go/tfprotov5"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/report"
)

// coding5 gives a code to what the framework finds in a configuration, as provider.NewServer does in protocol 6.
type coding5 struct{ tfprotov5.ProviderServer }

func (s coding5) PrepareProviderConfig(
	ctx context.Context, req *tfprotov5.PrepareProviderConfigRequest,
) (*tfprotov5.PrepareProviderConfigResponse, error) {
	resp, err := s.ProviderServer.PrepareProviderConfig(ctx, req)
	if err == nil {
		addCodes(resp.Diagnostics)
	}
	return resp, err
}

func (s coding5) ValidateResourceTypeConfig(
	ctx context.Context, req *tfprotov5.ValidateResourceTypeConfigRequest,
) (*tfprotov5.ValidateResourceTypeConfigResponse, error) {
	resp, err := s.ProviderServer.ValidateResourceTypeConfig(ctx, req)
	if err == nil {
		addCodes(resp.Diagnostics)
	}
	return resp, err
}

func (s coding5) ValidateDataSourceConfig(
	ctx context.Context, req *tfprotov5.ValidateDataSourceConfigRequest,
) (*tfprotov5.ValidateDataSourceConfigResponse, error) {
	resp, err := s.ProviderServer.ValidateDataSourceConfig(ctx, req)
	if err == nil {
		addCodes(resp.Diagnostics)
	}
	return resp, err
}

func addCodes(diagnostics []*tfprotov5.Diagnostic) {
	for _, d := range diagnostics {
		d.Summary = report.ValidationSummary(d.Summary)
	}
}
