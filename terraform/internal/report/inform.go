package report

import (
	"context"
	"strings"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/rules"
)

// noteMark follows the code of a warning that asks nothing of the user.
const noteMark = "Note: "

// Inform tells of something that a plan or an apply does as the program declares. Terraform's protocol has only
// warnings, so it is a marked one, which the Pulumi plugin shows as plain information.
func Inform(ctx context.Context, code rules.Code, title, format string, arguments ...any) {
	Warn(ctx, code, noteMark+title, format, arguments...)
}

// IsNote tells whether a warning's summary is from Inform.
func IsNote(summary string) bool {
	_, title, _ := strings.Cut(summary, "] ")
	return strings.HasPrefix(title, noteMark)
}
