package transfer

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/attrs"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/blueprint"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/crud"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx/influxv2"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/lookup"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/report"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/rules"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/v2/v2kind"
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
	m.ID, m.Name, m.URL, m.AllowInsecure = types.StringValue(
		s.ID,
	), types.StringValue(
		s.Name,
	), types.StringValue(
		s.URL,
	), types.BoolValue(
		s.AllowInsecure,
	)
	if s.OrgID != "" {
		m.OrgID = types.StringValue(s.OrgID)
	}
	if s.BucketID != "" {
		m.BucketID = types.StringValue(s.BucketID)
	}
}

func scraperSchema() schema.Schema {
	return schema.Schema{
		MarkdownDescription: "Makes the open-source InfluxDB 2 fetch a page of Prometheus metrics every ten seconds and " +
			"store them in a bucket. " +
			"The server keeps no description for a scraper.\n\n" +
			"Import by ID.",
		Attributes: map[string]schema.Attribute{
			"id":             v2kind.ID(),
			"org_id":         v2kind.OrgID(),
			"name":           attrs.Required("The scraper's name. It need not be unique.", attrs.NotBlank),
			"url":            attrs.Required("The address of the metrics page, as the server reaches it.", v2kind.IsURL),
			"bucket_id":      attrs.Required("The ID of the bucket that receives the metrics.", v2kind.IsID),
			"allow_insecure": allowInsecure(),
		},
	}
}

func scraper() crud.Kind {
	return v2kind.Define(crud.Spec[*influxv2.Client, scraperModel]{
		Name:   "scraper",
		Schema: scraperSchema,
		Attrs: crud.Attrs{
			"org_id":    v2kind.InOrg,
			"bucket_id": {Ref: rules.Ref{Kind: "bucket"}},
		},
		Links:    crud.Links[*influxv2.Client, scraperModel]{Dependent: true},
		Labels:   v2kind.Labelled((*influxv2.Client).Scrapers),
		Needs:    crud.Needs{Server: v2kind.OpenSourceOnly, ToList: []string{"scrapers"}},
		FastPath: true,
		Create: func(ctx context.Context, c *influxv2.Client, m *scraperModel) error {
			made, err := c.CreateScraper(ctx, m.body())
			m.fromAPI(made)
			return err
		},
		Read: readScraper,
		Update: func(ctx context.Context, c *influxv2.Client, _ scraperModel, m *scraperModel) error {
			updated, err := c.Scrapers().Patch(ctx, m.ID.ValueString(), m.body())
			m.fromAPI(updated)
			return err
		},
		Delete: func(ctx context.Context, c *influxv2.Client, m scraperModel) error {
			return c.Scrapers().Delete(ctx, m.ID.ValueString())
		},
		List: func(ctx context.Context, c *influxv2.Client, l *crud.Listing[scraperModel]) error {
			all, err := c.Scrapers().ListByOrg(ctx, l.Filter("org_id"))
			for _, found := range all {
				item := l.Add(found.Name)
				item.Model.fromAPI(found)
				if found.BucketID == "" {
					item.Skip = "its bucket is deleted or may not be read"
				}
			}
			return err
		},
		GenerateConfig: func(ctx context.Context, c *influxv2.Client, m scraperModel, r *blueprint.Resource) error {
			attached, err := c.Scrapers().Labeller().Attached(ctx, m.ID.ValueString())
			if len(attached) > 0 {
				r.Inputs["label_ids"] = blueprint.IDsOf("label", attached)
			}
			return err
		},
		Lookup: lookup.Spec{
			// Labels would cost a request for each scraper.
			Plural:   "scrapers",
			Optional: []string{"id", "name", "org_id"},
			Filters:  []string{"org_id"},
			Omit:     []string{"label_ids"},
			One:      "Finds a scraper of InfluxDB 2 by its ID or name. A name that several scrapers have is an error.",
			All:      "Lists the scrapers of InfluxDB 2.",
		},
	})
}

func readScraper(ctx context.Context, c *influxv2.Client, m *scraperModel, why crud.Reason) error {
	found, err := c.Scrapers().Get(ctx, m.ID.ValueString())
	if err != nil {
		return err
	}
	m.fromAPI(found)
	if found.BucketID == "" {
		report.Warn(
			ctx,
			"scraper-without-bucket",
			"A scraper may have lost its bucket",
			"The bucket of the scraper %s is deleted, or the credentials may not read it. If it is deleted, "+
				"the scraper stores nothing until `bucket_id` names another.",
			m.Name,
		)
	}
	if why != crud.Refresh || !m.LabelIDs.IsNull() {
		attached, err := c.Scrapers().Labeller().Attached(ctx, found.ID)
		m.LabelIDs = attrs.StringSet(attached)
		return err
	}
	return nil
}
