package templates

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx/influxv2"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/v2/alerting"
)

var hiddenFailureOf = map[string]func(ctx context.Context, c *influxv2.Client, id string) (string, error){
	influxv2.CheckKind: alerting.HiddenFailureOfCheck,
	influxv2.RuleKind:  alerting.HiddenFailureOfRule,
}

// lastStackFailure covers the tasks, checks and rules that a stack holds.
func lastStackFailure(ctx context.Context, c *influxv2.Client, m stackModel) (string, error) {
	stack, err := c.Stack(ctx, m.ID.ValueString())
	if err != nil {
		return "", err
	}
	_, failing, err := inspect(ctx, c, stack, m)
	if err != nil {
		return "", err
	}
	if len(failing) > 0 {
		return "to see why, open the run history of " + strings.Join(failing, ", ") + " in the web UI", nil
	}
	for _, object := range stack.Used() {
		find := hiddenFailureOf[object.Family()]
		if find == nil {
			continue
		}
		switch failure, err := find(ctx, c, object.ID); {
		case errors.Is(err, influx.ErrNotFound):
		case err != nil:
			return "", err
		case failure != "":
			return fmt.Sprintf("for %s (ID %s), %s", object.Key(), object.ID, failure), nil
		}
	}
	return "", nil
}
