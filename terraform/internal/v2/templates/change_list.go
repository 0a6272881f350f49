package templates

import (
	"context"
	"strings"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/report"
)

// changeList is what a preview says of a stack's objects, which the engine's own diff does not show.
type changeList struct {
	lines []string
	// needsAttention tells that something may be lost, or will not be as the template says.
	needsAttention bool
}

func (l *changeList) tell(line string) { l.lines = append(l.lines, line) }

func (l *changeList) caution(line string) {
	l.tell(line)
	l.needsAttention = true
}

func (l *changeList) add(object string) { l.tell("+ add " + object) }

func (l *changeList) remove(objects []string) {
	for _, object := range objects {
		l.caution("- remove " + object)
	}
}

func (l *changeList) announce(ctx context.Context, plan stackModel) {
	text := strings.Join(l.lines, "\n")
	switch {
	case l.needsAttention:
		report.Warn(ctx, "stack-changes", "Changes to the template stack "+plan.Name.String(), "%s", text)
	case text != "":
		report.Inform(ctx, "stack-changes", "Changes to the template stack "+plan.Name.String(), "%s", text)
	}
}
