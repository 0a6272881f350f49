package middleware

import (
	"context"
	"sync"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	host "github.com/pulumi/pulumi/pkg/v3/resource/provider"
	"github.com/pulumi/pulumi/sdk/v3/go/common/diag"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"

	"github.com/seriesops/pulumi-influxdb/terraform/shim"
)

// notes shows as information those warnings that ask nothing of the user, such as a scheduled rotation.
type notes struct {
	frameworkServer
	// engine is nil under a debugger, where they stay warnings.
	engine *host.HostClient
	// shown holds each note with its URN. The bridge plans a step twice, and the engine merges only warnings.
	shown sync.Map
}

func notesFor(next frameworkServer, engine *host.HostClient) frameworkServer {
	return &notes{frameworkServer: next, engine: engine}
}

func (l *notes) ReadResource(
	ctx context.Context, req *tfprotov6.ReadResourceRequest,
) (*tfprotov6.ReadResourceResponse, error) {
	resp, err := l.frameworkServer.ReadResource(ctx, req)
	if err == nil {
		resp.Diagnostics = l.show(ctx, resp.Diagnostics)
	}
	return resp, err
}

func (l *notes) PlanResourceChange(
	ctx context.Context, req *tfprotov6.PlanResourceChangeRequest,
) (*tfprotov6.PlanResourceChangeResponse, error) {
	resp, err := l.frameworkServer.PlanResourceChange(ctx, req)
	if err == nil {
		resp.Diagnostics = l.show(ctx, resp.Diagnostics)
	}
	return resp, err
}

func (l *notes) ApplyResourceChange(
	ctx context.Context, req *tfprotov6.ApplyResourceChangeRequest,
) (*tfprotov6.ApplyResourceChangeResponse, error) {
	resp, err := l.frameworkServer.ApplyResourceChange(ctx, req)
	if err == nil {
		resp.Diagnostics = l.show(ctx, resp.Diagnostics)
	}
	return resp, err
}

// show logs the notes, and returns the other diagnostics.
func (l *notes) show(ctx context.Context, diagnostics []*tfprotov6.Diagnostic) (others []*tfprotov6.Diagnostic) {
	urn := resource.URN(stepOf(ctx).Resource)
	for _, d := range diagnostics {
		if l.engine == nil || !isWarning(d) || !shim.IsNote(d.Summary) {
			others = append(others, d)
			continue
		}
		note := d.Summary + ": " + d.Detail
		_, repeated := l.shown.LoadOrStore(string(urn)+note, true)
		if !repeated {
			_ = l.engine.Log(ctx, diag.Info, urn, note) // A lost note must not fail the step.
		}
	}
	return others
}
