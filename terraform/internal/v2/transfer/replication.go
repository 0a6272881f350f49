package transfer

import (
	"context"
	"math"
	"strconv"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/float64default"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/attrs"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/crud"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/duration"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx/influxv2"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/lookup"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/report"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/rules"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/v2/v2kind"
)

const (
	smallestQueue = 33554430
	defaultQueue  = 2 * smallestQueue
	largestQueue  = 1 << 53
)

type replicationModel struct {
	ID               types.String `tfsdk:"id"`
	OrgID            types.String `tfsdk:"org_id"`
	Name             types.String `tfsdk:"name"`
	Description      types.String `tfsdk:"description"`
	RemoteID         types.String `tfsdk:"remote_id"`
	LocalBucketID    types.String `tfsdk:"local_bucket_id"`
	RemoteBucketID   types.String `tfsdk:"remote_bucket_id"`
	RemoteBucketName types.String `tfsdk:"remote_bucket_name"`
	// A float, because the integers of the .NET and Java SDKs end at 2 GiB.
	MaxQueueSizeBytes    types.Float64 `tfsdk:"max_queue_size_bytes"`
	MaxAge               types.String  `tfsdk:"max_age"`
	DropNonRetryableData types.Bool    `tfsdk:"drop_non_retryable_data"`
}

// body lacks the maximum age, which depends on the server.
func (m *replicationModel) body() influxv2.ReplicationBody {
	return influxv2.ReplicationBody{
		OrgID:            m.OrgID.ValueString(),
		Name:             m.Name.ValueString(),
		Description:      m.Description.ValueString(),
		RemoteID:         m.RemoteID.ValueString(),
		LocalBucketID:    m.LocalBucketID.ValueString(),
		RemoteBucketID:   m.RemoteBucketID.ValueString(),
		RemoteBucketName: m.RemoteBucketName.ValueString(),
		MaxQueueSizeBytes: int64(
			m.MaxQueueSizeBytes.ValueFloat64(),
		),
		DropNonRetryableData: m.DropNonRetryableData.ValueBool(),
	}
}

// send makes the request of a create or an update, and takes in its reply.
func (m *replicationModel) send(
	ctx context.Context, c *influxv2.Client, request func(influxv2.ReplicationBody) (influxv2.Replication, error),
) error {
	server, err := c.Server(ctx)
	if err != nil {
		return err
	}
	age, err := ageToSend(server, m.MaxAge)
	if err != nil {
		return err
	}
	body := m.body()
	body.MaxAgeSeconds = int64(age / time.Second)
	written, err := request(body)
	m.fromAPI(written, server, crud.Refresh)
	return err
}

func (m *replicationModel) fromAPI(r influxv2.Replication, server influx.Server, why crud.Reason) {
	m.ID, m.OrgID, m.Name, m.Description = types.StringValue(
		r.ID,
	), types.StringValue(
		r.OrgID,
	), types.StringValue(
		r.Name,
	), types.StringValue(
		r.Description,
	)
	m.RemoteID, m.LocalBucketID = types.StringValue(r.RemoteID), types.StringValue(r.LocalBucketID)
	if r.RemoteBucketName != "" {
		r.RemoteBucketID = "" // Left over from before, and unused.
	}
	m.RemoteBucketID, m.RemoteBucketName = attrs.OrNull(r.RemoteBucketID), attrs.OrNull(r.RemoteBucketName)
	m.MaxQueueSizeBytes, m.DropNonRetryableData = types.Float64Value(
		float64(r.MaxQueueSizeBytes),
	), types.BoolValue(
		r.DropNonRetryableData,
	)
	age := ageInEffect(server, r.MaxAgeSeconds)
	if !m.MaxAge.IsNull() || age != omittedAge(server) || why == crud.Lookup && age != duration.Forever {
		m.MaxAge = attrs.RetentionValue(m.MaxAge, age)
	}
}

func replicationSchema() schema.Schema {
	return schema.Schema{
		MarkdownDescription: "Makes the open-source InfluxDB 2 forward each new write to a bucket to another server, " +
			"through a queue on disk. " +
			"Earlier points and deletions are not forwarded. Deleting or replacing it, or its bucket, " +
			"is refused while the queue holds points that have not reached the other server. " +
			"The server attaches no labels to a replication.\n\n" +
			"A refresh warns if the latest write failed.\n\n" +
			"Import by ID.",
		Attributes: map[string]schema.Attribute{
			"id":              v2kind.ID(),
			"org_id":          v2kind.OrgID(),
			"name":            attrs.Required("The replication's name, unique in its organization.", attrs.NotBlank),
			"description":     v2kind.Description(),
			"remote_id":       attrs.Required("The ID of the `influxdb_remote_connection` to the other server.", v2kind.IsID),
			"local_bucket_id": attrs.Required("The ID of the bucket whose writes are forwarded.", v2kind.IsID),
			"remote_bucket_id": attrs.Optional(
				"The ID of the receiving bucket on the other server. Set either this or `remote_bucket_name`.",
				v2kind.IsID,
			),
			"remote_bucket_name": attrs.Optional(
				"The name of the receiving bucket or database on the other server. Set either this or `remote_bucket_id`.",
				attrs.NotBlank,
			),
			"max_queue_size_bytes": schema.Float64Attribute{
				Optional: true,
				Computed: true,
				Default:  float64default.StaticFloat64(defaultQueue),
				MarkdownDescription: "How many bytes may wait for the other server, as a whole number. At least 33554430. " +
					"Defaults to 67108860, about 64 MiB.",
			},
			"max_age": attrs.Retention(
				attrs.Optional("How long a write may wait in the queue before it is dropped, such as `7d` or `forever`. "+
					"InfluxDB 2.9 allows only `60s` to `60d`. When left out, it is the longest that the server allows. "+
					"A change takes effect when the server restarts."),
				time.Second,
			),
			"drop_non_retryable_data": offByDefault(
				"Drops a write that the other server rejects as invalid, instead of holding up the queue with it.",
			),
		},
	}
}

func replication() crud.Kind {
	return v2kind.Define(crud.Spec[*influxv2.Client, replicationModel]{
		Name:   "replication",
		Schema: replicationSchema,
		Key:    []string{"org_id", "name"},
		Attrs: crud.Attrs{
			"org_id":             v2kind.InOrg,
			"remote_id":          {Ref: rules.Ref{Kind: "remote_connection", Pins: true}},
			"local_bucket_id":    {Ref: rules.Ref{Kind: "bucket", Within: true, SameOrg: true}, Replace: true},
			"remote_bucket_id":   {Form: crud.Exclusive},
			"remote_bucket_name": {Form: crud.Exclusive},
		},
		Links: crud.Links[*influxv2.Client, replicationModel]{Dependent: true},
		Data: crud.Data[*influxv2.Client, replicationModel]{
			What: "the replication",
			Stores: func(_ context.Context, c *influxv2.Client, m replicationModel) ([]rules.Store, error) {
				return []rules.Store{v2kind.QueueStore(c, "the replication's queue", m.ID.ValueString())}, nil
			},
		},
		Needs:    crud.Needs{Server: v2kind.OpenSourceOnly, ToList: []string{"replications"}},
		Validate: validateReplication,
		Plan:     planMaxAge,
		Create: func(ctx context.Context, c *influxv2.Client, m *replicationModel) error {
			defer c.LockReplications()()
			if err := m.refuseLoop(ctx, c); err != nil {
				return err
			}
			return m.send(ctx, c, func(body influxv2.ReplicationBody) (influxv2.Replication, error) {
				return c.CreateReplication(ctx, body)
			})
		},
		Read: func(ctx context.Context, c *influxv2.Client, m *replicationModel, why crud.Reason) error {
			server, err := c.Server(ctx)
			if err != nil {
				return err
			}
			found, err := c.Replications().Get(ctx, m.ID.ValueString())
			m.fromAPI(found, server, why)
			if why != crud.Lookup {
				warnIfFailing(ctx, found)
			}
			return err
		},
		Update: func(ctx context.Context, c *influxv2.Client, prior replicationModel, m *replicationModel) error {
			if !m.RemoteID.Equal(prior.RemoteID) || !m.RemoteBucketID.Equal(prior.RemoteBucketID) ||
				!m.RemoteBucketName.Equal(prior.RemoteBucketName) {
				defer c.LockReplications()()
				if err := m.refuseLoop(ctx, c); err != nil {
					return err
				}
			}
			return m.send(ctx, c, func(body influxv2.ReplicationBody) (influxv2.Replication, error) {
				return c.Replications().Patch(ctx, m.ID.ValueString(), body)
			})
		},
		Delete: func(ctx context.Context, c *influxv2.Client, m replicationModel) error {
			return c.Replications().Delete(ctx, m.ID.ValueString())
		},
		LastFailure: lastReplicationFailure,
		List: func(ctx context.Context, c *influxv2.Client, l *crud.Listing[replicationModel]) error {
			server, err := c.Server(ctx)
			if err != nil {
				return err
			}
			all, err := c.Replications().Where("localBucketID", l.Filter("local_bucket_id")).ListByOrg(ctx, l.Filter("org_id"))
			for _, found := range all {
				l.Add(found.Name).Model.fromAPI(found, server, l.Why)
			}
			return err
		},
		Lookup: lookup.Spec{
			Plural:   "replications",
			Optional: []string{"id", "name", "org_id"},
			Filters:  []string{"org_id", "remote_id", "local_bucket_id"},
			One:      "Finds a replication of InfluxDB 2 by its ID or name.",
			All:      "Lists the replications of InfluxDB 2.",
		},
	})
}

func warnIfFailing(ctx context.Context, r influxv2.Replication) {
	if failure := failureOf(r); failure != "" {
		report.Warn(ctx, rules.LastRunFailed, "A replication is failing",
			"The latest write of %q to the other server %s. Check the remote bucket, and the connection's `url`, "+
				"`token` and `remote_org_id`.", r.Name, failure)
	}
}

func validateReplication(_ context.Context, config replicationModel) error {
	switch size := config.MaxQueueSizeBytes.ValueFloat64(); {
	case config.RemoteBucketID.IsNull() && config.RemoteBucketName.IsNull():
		return report.Invalid("remote_bucket_id", "or `remote_bucket_name` is needed: set one of the two")
	case attrs.Given(config.RemoteBucketID) && attrs.Given(config.RemoteBucketName):
		return report.Invalid("remote_bucket_id", "conflicts with `remote_bucket_name`: keep one of the two")
	case attrs.Given(config.MaxQueueSizeBytes) && (size != math.Trunc(size) || size < smallestQueue || size > largestQueue):
		return report.Invalid(
			"max_queue_size_bytes",
			"is %s: use a whole number of bytes from %d, about 32 MiB, to 2^53",
			strconv.FormatFloat(size, 'f', -1, 64),
			smallestQueue,
		)
	}
	return nil
}
