package promise

import (
	"context"
	"strings"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/crud/report"
)

// LockoutError refuses to take away what the provider's own credentials rest on.
type LockoutError struct {
	// Role says what the object is to the provider, such as "the token that the provider runs with".
	Role string
}

func (e *LockoutError) Error() string {
	return "this is " + e.Role + ", and it would lock itself out. First give the provider other credentials (`token`, or `username` and `password`) " +
		"that do not depend on this object, or only remove the resource from state"
}

// AnnounceNewValue warns that a credential is replaced because of some attributes, or may be if none of them is known yet.
func AnnounceNewValue(ctx context.Context, subject string, attributes []string, certain bool) {
	const effect = "its value changes, and clients that hold the old one are refused"
	causes := "`" + strings.Join(attributes, "`, `") + "`"
	switch {
	case len(attributes) == 0:
		report.Warn(ctx, "A token's value changes", "%s is replaced: %s.", subject, effect)
	case certain:
		report.Warn(ctx, "A token's value changes", "Changing %s replaces %s: %s.", causes, subject, effect)
	default:
		report.Warn(ctx, "A token's value may change", "The value of %s is not known yet, so this run may replace %s. Then %s.", causes, subject, effect)
	}
}
