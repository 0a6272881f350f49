package rules

import (
	"context"
	"fmt"
)

// PointsStillNeeded: a shorter retention would expire points that a downsampling on the server has not rolled up.
const PointsStillNeeded Code = "points-still-needed"

// Backlog is how far a consumer is with the points that a RetentionChange would expire.
type Backlog struct {
	// Consumer names it in a message.
	Consumer string
	// Refusal is set if it still needs some.
	Refusal error
	// Note, if set, says which it has dealt with. It continues a sentence about the consumer.
	Note string
}

// consumersAreDone refuses a shorter retention that takes points from a consumer on the server.
func consumersAreDone(ctx context.Context, step *Step, _ *Run) ([]Finding, error) {
	changes, unknown := step.Shortenings(ctx)
	for _, change := range changes {
		backlogs, err := step.backlogs(ctx, change)
		if err != nil {
			return nil, err
		}
		for _, backlog := range backlogs {
			if backlog.Refusal == nil {
				continue
			}
			return found(Finding{
				Code: PointsStillNeeded,
				Message: fmt.Sprintf("changing %s would expire points that the %s still needs, so nothing was changed",
					change, backlog.Consumer),
				Remedy: fmt.Sprintf("Put the retention back, and resolve the cause in a run of its own. "+
					"The cause is that %s", backlog.Refusal),
			})
		}
	}
	return nil, unknown
}

// backlogs keeps the server's answer, which may take a long read.
func (s *Step) backlogs(ctx context.Context, change RetentionChange) ([]Backlog, error) {
	if known, asked := s.answers.backlogs[change.Store]; asked {
		return known, nil
	}
	backlogs, err := s.Server.Backlogs(ctx, change)
	if err != nil {
		return nil, err
	}
	if s.answers.backlogs == nil {
		s.answers.backlogs = map[Object][]Backlog{}
	}
	s.answers.backlogs[change.Store] = backlogs
	return backlogs, nil
}
