package storage

import (
	"context"
	"fmt"
	"strings"
	"unicode"

	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/attrs"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/crud"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx/influxv2"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/lookup"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/report"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/rules"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/v2/v2kind"
)

type dbrpModel struct {
	ID              types.String `tfsdk:"id"`
	OrgID           types.String `tfsdk:"org_id"`
	BucketID        types.String `tfsdk:"bucket_id"`
	Database        types.String `tfsdk:"database"`
	RetentionPolicy types.String `tfsdk:"retention_policy"`
	Default         types.Bool   `tfsdk:"default"`
	Virtual         types.Bool   `tfsdk:"virtual"`
}

func (m *dbrpModel) fromAPI(d influxv2.DBRP) {
	m.ID, m.OrgID, m.BucketID = types.StringValue(d.ID), types.StringValue(d.OrgID), types.StringValue(d.BucketID)
	m.Database, m.RetentionPolicy = types.StringValue(d.Database), types.StringValue(d.RetentionPolicy)
	m.Default, m.Virtual = types.BoolValue(d.Default), types.BoolValue(d.Virtual)
}

// written keeps a planned `default` of false, which Terraform demands and which another mapping of the same run may yet
// make true.
func (m *dbrpModel) written(ctx context.Context, d influxv2.DBRP) {
	declined := m.declinesDefault()
	m.fromAPI(d)
	if declined && d.Default {
		m.Default = types.BoolValue(false)
		warnOnlyMapping(ctx, d.Database)
	}
}

func (m *dbrpModel) declinesDefault() bool { return m.Default.Equal(types.BoolValue(false)) }

func warnOnlyMapping(ctx context.Context, database string) {
	report.Warn(ctx, "only-mapping-is-default", "The only mapping is the default",
		"`default` is false, but this is the only mapping of the database %q, "+
			"so the server makes it the default until there is another.", database)
}

func (m *dbrpModel) body() influxv2.DBRPBody {
	body := influxv2.DBRPBody{
		OrgID:           m.OrgID.ValueString(),
		BucketID:        m.BucketID.ValueString(),
		Database:        m.Database.ValueString(),
		RetentionPolicy: m.RetentionPolicy.ValueString(),
	}
	if attrs.Given(m.Default) {
		body.Default = m.Default.ValueBoolPointer()
	}
	return body
}

var legacyName = attrs.Check(func(name string) error {
	unfit := func(c rune) bool { return c == '/' || c == '\\' || !unicode.IsPrint(c) }
	if name == "" || name == "." || name == ".." || strings.ContainsFunc(name, unfit) {
		return fmt.Errorf(
			"%q is not a name that InfluxDB 1 allows: use printable characters other than / and \\, "+
				"and neither . nor .. by itself",
			name,
		)
	}
	return nil
})

func dbrpSchema() schema.Schema {
	return schema.Schema{
		MarkdownDescription: "Tells InfluxDB 2 which bucket a 1.x database and retention policy mean, so that " +
			"InfluxQL queries and 1.x writes reach it. Deleting the mapping leaves the bucket and its points.\n\n" +
			"Import by ID. The virtual mappings, which the server derives from the names of buckets, " +
			"cannot be imported.",
		Attributes: map[string]schema.Attribute{
			"id":        v2kind.ID(),
			"org_id":    v2kind.OrgID(),
			"bucket_id": attrs.Required("The ID of the bucket that holds the points.", v2kind.IsID),
			"database":  attrs.Required("The database name that 1.x clients send.", legacyName),
			"retention_policy": attrs.Defaulted(
				"autogen",
				"The retention policy name that 1.x clients send, unique in its database. "+
					"It is only a name: the bucket decides how long points are kept. Defaults to `autogen`.",
				legacyName,
			),
			"default": schema.BoolAttribute{
				Optional: true,
				Computed: true,
				MarkdownDescription: "Whether clients that name no retention policy get this mapping. A database has " +
					"exactly one default, so set it on at most one; a database's only mapping is the default " +
					"whatever this says. When left out, the server decides. If a bucket has the database's name, " +
					"those clients reach it until the database gets its first mapping, " +
					"and then go to that mapping's bucket. The preview warns of this.",
			},
			"virtual": schema.BoolAttribute{
				Computed:            true,
				MarkdownDescription: "Whether the server derives the mapping from a bucket's name, which only lookups can show.",
			},
		},
	}
}

func dbrp() crud.Kind {
	return v2kind.Define(crud.Spec[*influxv2.Client, dbrpModel]{
		Name:   "dbrp",
		Schema: dbrpSchema,
		Key:    []string{"org_id", "database", "retention_policy"},
		Attrs: crud.Attrs{
			"org_id":    v2kind.InOrg,
			"bucket_id": {Ref: rules.Ref{Kind: "bucket", Within: true}, Replace: true},
			"database":  {Replace: true},
			"default":   {Volatile: true},
		},
		Links: crud.Links[*influxv2.Client, dbrpModel]{
			Dependent: true,
			Confers: func(_ context.Context, _ *influxv2.Client, m dbrpModel) ([]rules.Object, error) {
				name := v2kind.NameFor1x(m.BucketID.ValueString(), m.Database.ValueString(), m.RetentionPolicy.ValueString())
				return []rules.Object{name}, nil
			},
		},
		Needs: crud.Needs{ToList: []string{"buckets"}},
		Plan:  planDBRP,
		Create: func(ctx context.Context, c *influxv2.Client, m *dbrpModel) error {
			d, err := c.CreateDBRP(ctx, m.body())
			m.written(ctx, d)
			return err
		},
		Read: func(ctx context.Context, c *influxv2.Client, m *dbrpModel, why crud.Reason) error {
			d, err := c.FindDBRP(ctx, m.OrgID.ValueString(), m.ID.ValueString())
			viewed := why == crud.Lookup || m.Virtual.ValueBool()
			m.fromAPI(d)
			if d.Virtual && !viewed {
				return report.Fail(rules.NotManageable,
					"the mapping is virtual: the server derives it from the bucket's name, and can neither "+
						"change nor delete it. Create a mapping instead")
			}
			return err
		},
		Update: func(ctx context.Context, c *influxv2.Client, _ dbrpModel, m *dbrpModel) error {
			d, err := c.UpdateDBRP(ctx, m.ID.ValueString(), m.body())
			m.written(ctx, d)
			return err
		},
		Delete: func(ctx context.Context, c *influxv2.Client, m dbrpModel) error {
			err := c.DBRPs(m.OrgID.ValueString()).Delete(ctx, m.ID.ValueString())
			if err == nil && m.Default.ValueBool() {
				warnOfSuccessor(ctx, c, m)
			}
			return err
		},
		Import: func(_ context.Context, _ *influxv2.Client, text string) (string, error) {
			// Other tools write orgID/ID.
			return text[strings.LastIndex(text, "/")+1:], nil
		},
		List: func(ctx context.Context, c *influxv2.Client, l *crud.Listing[dbrpModel]) error {
			mappings, err := c.DBRPs("").Where("bucketID", l.Filter("bucket_id")).ListByOrg(ctx, l.Filter("org_id"))
			for _, d := range mappings {
				item := l.Add(d.Database + " " + d.RetentionPolicy)
				item.Model.fromAPI(d)
				if d.Virtual {
					item.SkipAsPart("virtual mapping")
				}
			}
			return err
		},
		Lookup: lookup.Spec{
			Plural:   "dbrps",
			Optional: []string{"id", "org_id", "database", "retention_policy"},
			Filters:  []string{"org_id", "bucket_id", "database"},
			One: "Finds one mapping of a 1.x database and retention policy to a bucket of InfluxDB 2. " +
				"Several matches are an error.",
			All: "Lists the mappings of 1.x databases and retention policies to the buckets of InfluxDB 2, " +
				"virtual ones included.",
		},
	})
}
