package rules

import (
	"context"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx"
)

// Unsupported: the server's generation, edition or version lacks the kind of object, or one of its inputs.
const Unsupported Code = "unsupported"

// Need is something that not every server offers.
type Need struct {
	// Attribute is empty if the kind itself has the need. Otherwise Check's message continues a sentence about it.
	Attribute string
	Check     func(influx.Server) error
}

// serverSupports refuses what the server would reject or ignore.
func serverSupports(ctx context.Context, step *Step, _ *Run) ([]Finding, error) {
	if len(step.Needs) == 0 {
		return nil, nil
	}
	server, err := step.Server.Identify(ctx)
	if err != nil {
		return nil, err
	}
	for _, need := range step.Needs {
		// A server may not name its edition until the run has made the credentials.
		if need.Attribute != "" && server.Build == "" && !step.Due {
			continue
		}
		switch err := need.Check(server); {
		case err == nil:
		case need.Attribute == "":
			return found(NotSupported(err))
		default:
			return found(Blame(Unsupported, need.Attribute, "%w", err))
		}
	}
	return nil, nil
}

// NotSupported is the refusal of a whole kind.
func NotSupported(cause error) Finding {
	return Finding{Code: Unsupported, Message: cause.Error(), Cause: cause}
}
