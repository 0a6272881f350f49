package storage

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/attrs"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/blueprint"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/crud"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/duration"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx/influxv2"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/lookup"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/report"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/rules"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/v2/v2kind"
)

type bucketModel struct {
	ID              types.String `tfsdk:"id"`
	OrgID           types.String `tfsdk:"org_id"`
	Name            types.String `tfsdk:"name"`
	Description     types.String `tfsdk:"description"`
	Retention       types.String `tfsdk:"retention"`
	RetentionPeriod types.Int64  `tfsdk:"retention_period"`
	ShardDuration   types.String `tfsdk:"shard_duration"`
	SchemaType      types.String `tfsdk:"schema_type"`
	Type            types.String `tfsdk:"type"`
	LabelIDs        types.Set    `tfsdk:"label_ids"`
	CreatedAt       types.String `tfsdk:"created_at"`
	UpdatedAt       types.String `tfsdk:"updated_at"`
}

func (m *bucketModel) fromAPI(b influxv2.Bucket) {
	m.ID, m.OrgID = types.StringValue(b.ID), types.StringValue(b.OrgID)
	m.Name, m.Description, m.Type = types.StringValue(b.Name), types.StringValue(b.Description), types.StringValue(b.Type)
	m.RetentionPeriod = types.Int64Value(int64(b.Retention() / time.Second))
	// Filling both forms would make imported code conflict with itself.
	if !m.Retention.IsNull() {
		m.Retention = attrs.RetentionValue(m.Retention, b.Retention())
	}
	if shard := b.ShardDuration(); shard != 0 {
		m.ShardDuration = attrs.DurationValue(m.ShardDuration, shard)
	}
	if b.SchemaType == influxv2.ExplicitSchema || !m.SchemaType.IsNull() && b.SchemaType != "" {
		m.SchemaType = types.StringValue(b.SchemaType)
	}
	m.LabelIDs = attrs.StringSet(b.Labels.IDs())
	m.CreatedAt, m.UpdatedAt = attrs.Time(b.CreatedAt), attrs.Time(b.UpdatedAt)
}

func (m *bucketModel) retention() time.Duration {
	return time.Duration(m.RetentionPeriod.ValueInt64()) * time.Second
}

func bucketSchema() schema.Schema {
	const withNeither = " With neither, a new bucket keeps points forever, and an existing one keeps its retention."
	return schema.Schema{
		MarkdownDescription: "A bucket of InfluxDB 2, which stores points for as long as its retention says. " +
			"Deleting or replacing it is refused while it holds points, unless `force_destroy` is set. A system " +
			"bucket can be imported to change its retention; deleting that resource leaves the bucket in place.\n\n" +
			"Import by ID, or by `org/name` with the organization's name or ID.",
		Attributes: map[string]schema.Attribute{
			"id":     v2kind.ID(),
			"org_id": v2kind.OrgID(),
			"name": attrs.Required(
				"The bucket's name, unique in its organization. It may not start with `_` or contain a double quote. "+
					"Renaming keeps the points, but writers and queries must then use the new name.",
				attrs.NotBlank,
			),
			"description": v2kind.Description(),
			"retention": attrs.Retention(attrs.Optional("How long points are kept, such as `7d` or `forever`; at least `1h`. "+
				"Conflicts with `retention_period`."+withNeither), time.Hour),
			"retention_period": schema.Int64Attribute{
				Optional: true,
				Computed: true,
				MarkdownDescription: "How long points are kept, in seconds, where 0 is forever. Otherwise at least 3600. " +
					"Conflicts with `retention`." + withNeither,
			},
			"shard_duration": attrs.Duration(
				attrs.Reported(
					"The span of time that each shard group covers, such as `1d`. At least `1h`, and at most the retention. "+
						"When left out it stays as it is until the retention changes, and then becomes the server's default for "+
						"that retention. InfluxDB Cloud has none.",
				),
				time.Hour,
			),
			"schema_type": attrs.Optional(
				"On InfluxDB Cloud, `explicit` if the bucket accepts only points that fit an `influxdb_measurement_schema`. "+
					"Otherwise `implicit`, the default. It is fixed at creation, so a change needs a new `name` too, "+
					"and replaces the bucket. "+
					"The open-source server has none. It has been tested against a fake, and not run on Cloud.",
				attrs.OneOf("implicit", influxv2.ExplicitSchema),
			),
			"type": attrs.Reported(
				"Either `user`, or `system` for the buckets that the server makes itself. Only `user` buckets can be created.",
				attrs.OneOf("user", "system"),
			),
			"created_at": v2kind.CreatedAt(),
			"updated_at": v2kind.UpdatedAt(),
		},
	}
}

func bucket() crud.Kind {
	return v2kind.Define(crud.Spec[*influxv2.Client, bucketModel]{
		Name:             "bucket",
		Schema:           bucketSchema,
		TerraformVersion: 1,
		Key:              []string{"org_id", "name"},
		Attrs: crud.Attrs{
			"org_id":           v2kind.InOrg,
			"retention":        {Form: crud.Exclusive},
			"retention_period": {Form: crud.Exclusive, KeepZero: true, Is: crud.Retention},
			"schema_type":      {Needs: hasSchemaTypes},
			"shard_duration":   {Needs: hasShards},
			"updated_at":       {Volatile: true},
			"name":             {AutoName: true},
		},
		Data: crud.Data[*influxv2.Client, bucketModel]{
			What:      "the bucket",
			Stores:    bucketStores,
			Permanent: func(m bucketModel) bool { return m.Type.ValueString() == "system" },
			Prefetch: func(ctx context.Context, c *influxv2.Client, m bucketModel) {
				c.PrepareBucketDeletion(ctx, m.ID.ValueString())
			},
		},
		Labels:   crud.Labels[*influxv2.Client]{Labeller: func(c *influxv2.Client) crud.Labeller { return c.BucketLabels() }},
		Needs:    crud.Needs{ToList: []string{"buckets"}},
		FastPath: true,
		Validate: validateBucket,
		Plan:     planBucket,
		Create: func(ctx context.Context, c *influxv2.Client, m *bucketModel) error {
			b, err := c.CreateBucket(ctx, influxv2.BucketBody{
				OrgID:       m.OrgID.ValueString(),
				Name:        m.Name.ValueString(),
				Description: m.Description.ValueStringPointer(),
				RetentionRules: influxv2.Expire(
					m.retention(),
					attrs.DurationOf(m.ShardDuration),
				),
				SchemaType: m.SchemaType.ValueString(),
			})
			m.fromAPI(b)
			return err
		},
		Read: func(ctx context.Context, c *influxv2.Client, m *bucketModel, why crud.Reason) error {
			b, err := c.Bucket(ctx, m.ID.ValueString())
			m.fromAPI(b)
			if why == crud.Lookup {
				m.Retention = attrs.RetentionValue(m.Retention, b.Retention())
			}
			return err
		},
		Update: updateBucket,
		Delete: func(ctx context.Context, c *influxv2.Client, m bucketModel) error {
			err := c.DeleteBucket(ctx, m.ID.ValueString())
			if errors.Is(err, influxv2.ErrSystemBucket) {
				report.Warn(ctx, "left-in-place", "System bucket left in place",
					"The server needs the bucket %s, so it was only removed from state.", m.Name)
				return nil
			}
			return err
		},
		Import:         findBucket,
		List:           listBuckets,
		GenerateConfig: generateBucket,
		Lookup: lookup.Spec{
			Plural:   "buckets",
			Required: []string{"name"},
			Optional: []string{"org_id"},
			Filters:  []string{"org_id"},
			One: "Finds a bucket of InfluxDB 2 by its name. A name that several organizations use is an error unless " +
				"`org_id` or the provider's `org` says which.",
			All: "Lists the buckets of InfluxDB 2, system buckets included.",
		},
	})
}

// updateBucket sends only what the program changed, so that it never undoes a longer retention that state has not seen.
func updateBucket(ctx context.Context, c *influxv2.Client, prior bucketModel, m *bucketModel) error {
	var body influxv2.BucketBody
	if !m.Name.Equal(prior.Name) {
		body.Name = m.Name.ValueString()
	}
	if m.Description.ValueString() != prior.Description.ValueString() {
		body.Description = m.Description.ValueStringPointer()
	}
	if shard := attrs.DurationOf(m.ShardDuration); m.retention() != prior.retention() {
		body.RetentionRules = influxv2.Expire(m.retention(), cmp.Or(shard, duration.DefaultShard(m.retention())))
	} else if attrs.Given(m.ShardDuration) && shard != attrs.DurationOf(prior.ShardDuration) {
		body.RetentionRules = influxv2.Reshard(shard)
	}
	b, err := c.UpdateBucket(ctx, m.ID.ValueString(), body)
	m.fromAPI(b)
	return err
}

func bucketStores(_ context.Context, c *influxv2.Client, m bucketModel) ([]rules.Store, error) {
	return []rules.Store{v2kind.BucketStore(c, "the bucket", m.OrgID.ValueString(), m.ID.ValueString())}, nil
}

// findBucket tries each slash in turn, because both names may hold slashes.
func findBucket(ctx context.Context, c *influxv2.Client, text string) (string, error) {
	if influxv2.IsID(text) {
		return text, nil
	}
	var ids []string
	problem := report.Fail(rules.InvalidInput, "give the bucket's ID, or org/name")
	for at := 1; at < len(text)-1; at++ {
		if text[at] != '/' {
			continue
		}
		orgID, err := findOrganization(ctx, c, text[:at])
		if err != nil {
			problem = err
			continue
		}
		buckets, err := c.BucketsNamed(ctx, orgID, text[at+1:])
		if err != nil {
			return "", err
		}
		problem = report.Fail(rules.NothingFound,
			"the organization %q has no readable bucket named %q", text[:at], text[at+1:])
		for _, b := range buckets {
			ids = append(ids, b.ID)
		}
	}
	switch len(ids) {
	case 0:
		return "", problem
	case 1:
		return ids[0], nil
	}
	return "", report.Fail(rules.Ambiguous,
		"it matches several buckets, so import by ID: %s", strings.Join(ids, " or "))
}

func listBuckets(ctx context.Context, c *influxv2.Client, l *crud.Listing[bucketModel]) (err error) {
	var buckets []influxv2.Bucket
	complete := true
	if orgID, name := l.Filter("org_id"), l.Filter("name"); orgID != "" && name != "" {
		buckets, err = c.BucketsNamed(ctx, orgID, name)
	} else {
		buckets, complete, err = c.ListBuckets(ctx, orgID)
	}
	if !complete {
		l.Incomplete("The provider's credentials may not read every bucket")
	}
	for _, b := range buckets {
		item := l.Add(b.Name)
		item.Model.fromAPI(b)
		item.Model.Retention = attrs.RetentionValue(item.Model.Retention, b.Retention())
		if b.IsSystem() {
			item.SkipAsPart("system bucket")
		}
	}
	return err
}

func generateBucket(_ context.Context, _ *influxv2.Client, m bucketModel, r *blueprint.Resource) error {
	delete(r.Inputs, "retention_period")
	delete(r.Inputs, "type")
	if attrs.DurationOf(m.ShardDuration) == duration.DefaultShard(m.retention()) {
		delete(r.Inputs, "shard_duration")
	}
	return nil
}
