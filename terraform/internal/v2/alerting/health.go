package alerting

import (
	"context"
	"fmt"
	"time"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx/influxv2"
)

// The server takes a run for a success if it had nothing to do, and also if the endpoint rejected its alerts. So a
// failure stands until a later run has done some work, or until the object is changed.

// HiddenFailureOfCheck says why a check does not work although its last run did not fail, or is empty.
func HiddenFailureOfCheck(ctx context.Context, c *influxv2.Client, id string) (string, error) {
	check, err := c.Checks().Get(ctx, id)
	if err != nil || check.Status != "active" {
		return "", err
	}
	failed, err := c.LastFailedRun(ctx, check.OrgID, check.TaskID, check.UpdatedAt)
	if err != nil || failed.At.IsZero() {
		return "", err
	}
	recovered, err := c.HasStatusAfter(ctx, check.OrgID, id, failed.At)
	if err != nil || recovered {
		return "", err
	}
	return describeFailedRun(failed, "written no status"), nil
}

// HiddenFailureOfRule says why a rule's alerts do not arrive although its last run did not fail, or is empty.
func HiddenFailureOfRule(ctx context.Context, c *influxv2.Client, id string) (string, error) {
	rule, err := c.NotificationRules().Get(ctx, id)
	if err != nil || rule.Status != "active" {
		return "", err
	}
	since := rule.UpdatedAt
	// An endpoint that cannot be read leaves the rule's own time.
	if endpoint, _ := c.NotificationEndpoints().Get(ctx, rule.EndpointID); endpoint.UpdatedAt.After(since) {
		since = endpoint.UpdatedAt
	}
	delivery, err := c.LastDelivery(ctx, rule.OrgID, id, since)
	if err != nil {
		return "", err
	}
	failed, err := c.LastFailedRun(ctx, rule.OrgID, rule.TaskID, since)
	switch {
	case failed.At.After(delivery.At):
		return withoutCredentials(rule.Type, describeFailedRun(failed, "sent nothing")), nil
	case delivery.Rejection != "":
		return fmt.Sprintf("its endpoint answered its latest alerts, of %s, with %s",
			delivery.At.Format(time.RFC3339), delivery.Rejection), nil
	}
	return "", err
}

func describeFailedRun(failed influxv2.FailedRun, idle string) string {
	return fmt.Sprintf("%s. That was the run of %s, and the later ones have %s",
		failed.Cause, failed.At.Format(time.RFC3339), idle)
}
