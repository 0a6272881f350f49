package rules

import (
	"context"
	"fmt"
	"slices"
	"strings"
)

// TokenChanges: a token or a login is replaced, so clients that hold the old one are refused.
const TokenChanges Code = "token-changes"

// announceNewToken warns that a token is replaced, or may be if none of the causes is known yet.
func announceNewToken(_ context.Context, step *Step, _ *Run) ([]Finding, error) {
	const effect = "its value changes, and clients that still use the old one are refused"
	if !step.Kind.IssuesToken || step.Action == Update && len(step.Effects.Undecided) == 0 {
		return nil, nil
	}
	finding := Finding{Code: TokenChanges, Severity: Warn, Title: "A token's value changes"}
	causes := "`" + strings.Join(slices.Concat(step.Effects.Replaces, step.Effects.Undecided), "`, `") + "`"
	switch subject := step.Prior.Subject; {
	case len(step.Effects.Replaces) > 0:
		finding.Message = fmt.Sprintf("Changing %s replaces %s: %s", causes, subject, effect)
	case len(step.Effects.Undecided) > 0:
		finding.Title = "A token's value may change"
		finding.Message = fmt.Sprintf("The value of %s is not known yet, so this run may replace %s. Then %s",
			causes, subject, effect)
	default:
		finding.Message = fmt.Sprintf("%s is replaced: %s", subject, effect)
	}
	return found(finding)
}
