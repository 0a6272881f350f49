package middleware

import (
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/common/diag"
)

func TestASeverityIsNotSaidTwice(t *testing.T) {
	for _, c := range []struct {
		severity      diag.Severity
		message, want string
	}{
		{diag.Warning, "[WARNING] [hot] Careful", "[hot] Careful"},
		{diag.Error, "[ERROR] [hot] Cannot boil", "[hot] Cannot boil"},
		{diag.Warning, `[hot] "[WARNING] x" boils`, `[hot] "[WARNING] x" boils`},
		{diag.Info, "[WARNING] x", "[WARNING] x"},
	} {
		if got := withoutLabel(c.severity, c.message); got != c.want {
			t.Errorf("got %s, want %s", got, c.want)
		}
	}
}
