package report

import (
	"context"
	"fmt"

	"github.com/hashicorp/terraform-plugin-log/tflog"
)

// Progress logs how far a long operation is.
func Progress(ctx context.Context, format string, arguments ...any) {
	tflog.Info(ctx, fmt.Sprintf(format, arguments...))
}
