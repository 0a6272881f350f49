package alerting

import (
	"context"
	"net/http"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx/influxv2"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/report"
)

// scriptDrifts tell that a hidden task does not do what its check or rule says. An update has it written anew.
func scriptDrifts[T influxv2.Object](
	ctx context.Context,
	all influxv2.Collection[T],
	m monitorModel,
) ([]string, error) {
	own, err := all.RunsOwnScript(ctx, m.ID.ValueString(), m.TaskID.ValueString())
	// The script of a rule takes the right to read its endpoint, which the rule itself does not.
	if _, denied := influx.HasStatus(err, http.StatusUnauthorized, http.StatusForbidden); denied {
		report.Warn(ctx, "script-not-compared", "Changes to a hidden task cannot be detected",
			"The server runs %s as a hidden task. The credentials may not read the script that this task should "+
				"have, so a change made to it by hand would go unnoticed: %s.", m.Name, err)
		return nil, nil
	}
	if own || err != nil {
		return nil, err
	}
	return []string{"Its hidden task has another script than the server writes for it."}, nil
}
