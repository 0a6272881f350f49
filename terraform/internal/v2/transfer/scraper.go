package transfer

import (
	"context"
	"errors"

	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/attrs"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/crud"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx/influxv2"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/v2/common"
)

type scraperModel struct {
	ID            types.String `tfsdk:"id"`
	OrgID         types.String `tfsdk:"org_id"`
	Name          types.String `tfsdk:"name"`
	URL           types.String `tfsdk:"url"`
	BucketID      types.String `tfsdk:"bucket_id"`
	AllowInsecure types.Bool   `tfsdk:"allow_insecure"`
	LabelIDs      types.Set    `tfsdk:"label_ids"`
}

func (m *scraperModel) body() influxv2.ScraperBody {
	return influxv2.ScraperBody{
		OrgID: m.OrgID.ValueString(), BucketID: m.BucketID.ValueString(), Name: m.Name.ValueString(),
		Type: "prometheus", URL: m.URL.ValueString(), AllowInsecure: m.AllowInsecure.ValueBool(),
	}
}

// fromAPI keeps the IDs that the server still holds but does not show.
func (m *scraperModel) fromAPI(s influxv2.Scraper) {
	m.ID, m.Name, m.URL, m.AllowInsecure = types.StringValue(s.ID), types.StringValue(s.Name), types.StringValue(s.URL), types.BoolValue(s.AllowInsecure)
	if s.OrgID != "" {
		m.OrgID = types.StringValue(s.OrgID)
	}
	if s.BucketID != "" {
		m.BucketID = types.StringValue(s.BucketID)
	}
}

func scraperSchema() schema.Schema {
	return schema.Schema{
		MarkdownDescription: "Makes the open-source InfluxDB 2 fetch a page of Prometheus metrics every ten seconds and store them in a bucket. " +
			"The server keeps no description for a scraper.\n\n" +
			"Import by ID.",
		Attributes: map[string]schema.Attribute{
			"id":             common.ID(),
			"org_id":         common.OrgID(),
			"name":           attrs.Required("The scraper's name. It need not be unique.", attrs.NotBlank),
			"url":            attrs.Required("The address of the metrics page, as the server reaches it.", common.IsURL),
			"bucket_id":      attrs.Required("The ID of the bucket that receives the metrics.", common.IsID),
			"allow_insecure": allowInsecure(),
			"label_ids":      common.LabelIDs(),
		},
	}
}

func scraper() crud.Kind {
	return common.Define(crud.Spec[*influxv2.Client, scraperModel]{
		Name:    "scraper",
		Schema:  scraperSchema,
		Replace: []string{"org_id"},
		Needs:   common.OpenSourceOnly,
		Create: func(ctx context.Context, c *influxv2.Client, m *scraperModel) error {
			made, err := c.CreateScraper(ctx, m.body())
			if err != nil {
				return err
			}
			m.fromAPI(made)
			if made.BucketID == "" {
				if err := m.requireBucket(ctx, c); err != nil {
					return crud.HalfMade(err)
				}
			}
			return crud.HalfMade(c.Scrapers().Labeller().Change(ctx, made.ID, nil, attrs.Strings(m.LabelIDs)))
		},
		Read: readScraper,
		Update: func(ctx context.Context, c *influxv2.Client, prior scraperModel, m *scraperModel) error {
			if !m.BucketID.Equal(prior.BucketID) {
				if err := m.requireBucket(ctx, c); err != nil {
					return err
				}
			}
			updated, err := c.Scrapers().Patch(ctx, m.ID.ValueString(), m.body())
			if err != nil {
				return err
			}
			m.fromAPI(updated)
			return common.ApplyLabels(ctx, c.Scrapers().Labeller(), updated.ID, prior.LabelIDs, m.LabelIDs)
		},
		Delete: func(ctx context.Context, c *influxv2.Client, m scraperModel) error {
			return c.Scrapers().Delete(ctx, m.ID.ValueString())
		},
		List: func(ctx context.Context, c *influxv2.Client, l *crud.Listing[scraperModel]) error {
			all, err := c.Scrapers().ListByOrg(ctx, l.Filter("org_id"))
			for _, found := range all {
				item := l.Add(found.Name)
				if item.Model.fromAPI(found); found.BucketID == "" {
					item.Skip = "its bucket is deleted or may not be read"
				}
			}
			return err
		},
		Lookup: crud.Lookup{
			// Labels would cost a request for each scraper.
			Plural: "scrapers", Optional: []string{"id", "name", "org_id"}, Filters: []string{"org_id"}, Omit: []string{"label_ids"},
			One: "Finds a scraper of InfluxDB 2 by its ID or name. A name that several scrapers have is an error.",
			All: "Lists the scrapers of InfluxDB 2.",
		},
	})
}

func readScraper(ctx context.Context, c *influxv2.Client, m *scraperModel) error {
	fresh := m.Name.IsNull()
	found, err := c.Scrapers().Get(ctx, m.ID.ValueString())
	if err != nil {
		return err
	}
	if m.fromAPI(found); found.BucketID == "" {
		crud.Warn(ctx, "A scraper may have lost its bucket", "The bucket of %s is deleted or may not be read. If it is deleted, the scraper stores nothing until `bucket_id` names another.", m.Name)
	}
	if fresh || !m.LabelIDs.IsNull() {
		attached, err := c.Scrapers().Labeller().Of(ctx, found.ID)
		m.LabelIDs = common.LabelIDsValue(m.LabelIDs, attached, fresh)
		return err
	}
	return nil
}

// requireBucket makes the check that the server leaves out. A bucket that may not be read passes.
func (m *scraperModel) requireBucket(ctx context.Context, c *influxv2.Client) error {
	if _, err := c.Bucket(ctx, m.BucketID.ValueString()); errors.Is(err, influx.ErrNotFound) {
		return crud.Invalid("bucket_id", "is %s, but no such bucket exists: give the ID of one that does", m.BucketID)
	}
	return nil
}
