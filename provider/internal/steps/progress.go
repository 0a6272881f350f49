package steps

import (
	"context"

	"github.com/pulumi/pulumi/sdk/v3/go/common/diag"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"

	"github.com/seriesops/pulumi-influxdb/provider/internal/secrets"
)

// Status is the engine's log of passing messages. A terminal shows the latest in its resource's row, other displays
// print each, and the closing summary repeats none.
type Status interface {
	LogStatus(ctx context.Context, severity diag.Severity, urn resource.URN, message string) error
}

// showProgress leaves out the subject, since the engine names the resource itself.
func (s *server) showProgress(ctx context.Context, _, line string) {
	if s.status == nil {
		return
	}
	urn := resource.URN(Of(ctx).Resource)
	_ = s.status.LogStatus(ctx, diag.Info, urn, secrets.Of(ctx).Redact(line)) // A lost line must not fail the step.
}
