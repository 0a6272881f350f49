package serve

import (
	"context"

	"github.com/hashicorp/terraform-plugin-go/tfprotov5"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/caller"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/collections"
)

// attend lets a call that may take long hear of the run's end, and show how far it is.
func attend(ctx, run context.Context) context.Context {
	return caller.With(ctx, &caller.Call{Interrupt: run, Show: showProgress})
}

// attending6 attends the applies and the reads.
type attending6 struct {
	collections.Server
	run context.Context
}

func (s attending6) ApplyResourceChange(
	ctx context.Context,
	req *tfprotov6.ApplyResourceChangeRequest,
) (*tfprotov6.ApplyResourceChangeResponse, error) {
	return s.Server.ApplyResourceChange(attend(ctx, s.run), req)
}

func (s attending6) ReadResource(
	ctx context.Context,
	req *tfprotov6.ReadResourceRequest,
) (*tfprotov6.ReadResourceResponse, error) {
	return s.Server.ReadResource(attend(ctx, s.run), req)
}

// attending5 does the same in the older protocol.
type attending5 struct {
	tfprotov5.ProviderServer
	run context.Context
}

func (s attending5) ApplyResourceChange(
	ctx context.Context,
	req *tfprotov5.ApplyResourceChangeRequest,
) (*tfprotov5.ApplyResourceChangeResponse, error) {
	return s.ProviderServer.ApplyResourceChange(attend(ctx, s.run), req)
}

func (s attending5) ReadResource(
	ctx context.Context,
	req *tfprotov5.ReadResourceRequest,
) (*tfprotov5.ReadResourceResponse, error) {
	return s.ProviderServer.ReadResource(attend(ctx, s.run), req)
}
