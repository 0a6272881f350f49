package middleware

import (
	"context"
	"strings"

	host "github.com/pulumi/pulumi/pkg/v3/resource/provider"
	"github.com/pulumi/pulumi/sdk/v3/go/common/diag"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
)

// bridgeLog is the engine's log, without what the bridge writes there and nobody needs.
type bridgeLog struct{ *host.HostClient }

// Log drops the bridge's lines about its delta (see leanState). There is one for every unset attribute; each costs a
// call to the engine, and can quote any value.
func (l bridgeLog) Log(ctx context.Context, severity diag.Severity, urn resource.URN, message string) error {
	if severity == diag.Debug && strings.HasPrefix(message, "[rawstate]") {
		return nil
	}
	return l.HostClient.Log(ctx, severity, urn, withoutLabel(severity, message))
}

// severityLabels are what the bridge puts before a diagnostic. The engine adds a label of its own.
var severityLabels = map[diag.Severity]string{diag.Warning: "[WARNING] ", diag.Error: "[ERROR] "}

func withoutLabel(severity diag.Severity, message string) string {
	return strings.TrimPrefix(message, severityLabels[severity])
}
