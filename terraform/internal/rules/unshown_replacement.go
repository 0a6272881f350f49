package rules

import "context"

// ReplacementNotShown: what Terraform planned as an update has turned out to be a replacement that loses something.
const ReplacementNotShown Code = "replacement-not-shown"

// lossIsShown lets `force_destroy` count only for a replacement that the plan has shown. Nobody has approved another,
// and `prevent_destroy` has not seen it.
func lossIsShown(ctx context.Context, step *Step, run *Run) ([]Finding, error) {
	if !step.ShownAsUpdate || !step.Consent.Forced() {
		return nil, nil
	}
	unforced := *step
	unforced.Consent.Withdrawn = true
	for _, guard := range []Rule{guardPoints, foreseeContents} {
		losses, err := guard(ctx, &unforced, run)
		if err != nil {
			losses = append(losses, FindingOf(err))
		}
		if len(losses) > 0 {
			return found(notShownAsReplacement(losses[0]))
		}
	}
	return nil, nil
}

// notShownAsReplacement keeps the loss's cause, which tells if the object is gone already.
func notShownAsReplacement(loss Finding) Finding {
	return Finding{
		Code: ReplacementNotShown,
		Message: "the plan showed an update, but an input that it did not know yet turns out to replace it: " +
			loss.Message,
		Remedy: "To keep it, undo what changes that input. To replace it, plan again, which shows the replacement. " +
			"If the input is unknown in every plan, add the option -replace",
		Cause: loss.Cause,
	}
}
