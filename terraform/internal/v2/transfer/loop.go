package transfer

import (
	"context"
	"fmt"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx/influxv2"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/report"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/rules"
)

// refuseLoop blames an attribute for a loop, and only warns of one that may lead to a copy of this server.
func refuseLoop(ctx context.Context, attribute string, loop *influxv2.Loop) error {
	if loop == nil {
		return nil
	}
	finding := fmt.Sprintf(
		"closes a loop: the replications %q lead back to the bucket where they start, "+
			"and would forward each point without end",
		loop.Names,
	)
	if loop.Certain {
		return report.Refuse(rules.WriteLoop, attribute,
			"%s. Send the points elsewhere, or remove one of them first", finding)
	}
	report.Warn(
		ctx,
		rules.WriteLoop,
		"Replications may form a loop",
		"If the remote connections name this server, as their `remote_org_id` suggests, `%s` %s. "+
			"In that case, send the points elsewhere or remove one of the replications now.",
		attribute,
		finding,
	)
	return nil
}

func (m *replicationModel) refuseLoop(ctx context.Context, c *influxv2.Client) error {
	attribute := "remote_bucket_name"
	if m.RemoteBucketName.IsNull() {
		attribute = "remote_bucket_id"
	}
	return refuseLoop(ctx, attribute, c.FindLoop(ctx, influxv2.Replication{ReplicationBody: m.body()}))
}

func (m *remoteModel) refuseLoop(ctx context.Context, c *influxv2.Client) error {
	pending := influxv2.Remote{Meta: influxv2.Meta{ID: m.ID.ValueString()}, RemoteBody: m.body()}
	users, _ := c.ReplicationsTo(ctx, pending.OrgID, pending.ID) // Those that cannot be read cannot be followed.
	for _, r := range users {
		if loop := c.FindLoop(ctx, r, pending); loop != nil {
			return refuseLoop(ctx, "url", loop)
		}
	}
	return nil
}
