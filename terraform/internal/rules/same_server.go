package rules

import (
	"context"
	"fmt"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/dialect"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/settings"
)

// OtherServer: a resource's state was written for another server, or for one that cannot be shown to be this one.
const OtherServer Code = "other-server"

// MatchOf compares a step's server with its state's. It makes no comparison if the state names none, or the user has
// accepted this one.
func MatchOf(ctx context.Context, step *Step) (match Match, compared bool, err error) {
	if step.Identity.Address == "" || step.Server.Address() == "" || step.Server.Accepted() {
		return Same, false, nil
	}
	match, err = step.Server.Match(ctx)
	return match, true, err
}

// sameServer lets nothing be changed or deleted on a server that is not proven to be the state's.
func sameServer(ctx context.Context, step *Step, _ *Run) ([]Finding, error) {
	return matchesAtLeast(ctx, step, Same)
}

// notAnotherServer lets a read reach a server that may be the state's.
func notAnotherServer(ctx context.Context, step *Step, _ *Run) ([]Finding, error) {
	return matchesAtLeast(ctx, step, Unproven)
}

// notMovedAway stops a whole run that points at another server, although it may change only objects that have no state
// yet. It makes no request while the address stays.
func notMovedAway(ctx context.Context, step *Step, run *Run) ([]Finding, error) {
	if step.Identity.Address == "" || step.Identity.Address == Digest(step.Server.Address()) {
		return nil, nil
	}
	if _, err := step.Server.Identify(ctx); err != nil {
		return nil, err
	}
	return notAnotherServer(ctx, step, run)
}

func matchesAtLeast(ctx context.Context, step *Step, tolerated Match) ([]Finding, error) {
	match, _, err := MatchOf(ctx, step)
	if err != nil || match <= tolerated {
		return nil, err
	}
	url := step.Server.URL()
	if match == Unproven {
		return found(Finding{
			Code:    OtherServer,
			Message: fmt.Sprintf("its state was written for another `url`, and nothing shows that %s is the same server", url),
			Remedy:  "If it is, refresh first: " + dialect.RemediesOf(step.Engine).Refresh,
		})
	}
	return found(AnotherServer(url))
}

// AnotherServer is the refusal of a server that is not the state's.
func AnotherServer(url string) Finding {
	return Finding{
		Code: OtherServer,
		Message: fmt.Sprintf("its state belongs to another server than the one now at %s, "+
			"so nothing there is changed or deleted", url),
		Remedy: fmt.Sprintf("Point the provider's `url` (or INFLUXDB_URL), and any tunnel or proxy behind it, "+
			"back at the original server. If this one is meant to take its place, as when the server was rebuilt, "+
			"refresh once with %s=%s in the environment",
			settings.AcceptServerVariable, dialect.ShellWord(url)),
	}
}
