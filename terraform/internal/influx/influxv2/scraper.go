package influxv2

import "context"

// Scraper copies a page of Prometheus metrics into a bucket. Its replies hold no labels, and leave out OrgID and
// BucketID when that object is deleted or may not be read.
type Scraper struct {
	Meta
	ScraperBody
}

// ScraperBody creates or changes a scraper. A PATCH blanks what it leaves out.
type ScraperBody struct {
	OrgID         string `json:"orgID"`
	BucketID      string `json:"bucketID"`
	Name          string `json:"name"`
	Type          string `json:"type"`
	URL           string `json:"url"`
	AllowInsecure bool   `json:"allowInsecure"`
}

// Scrapers is the collection of all scrapers.
func (c *Client) Scrapers() Collection[Scraper] {
	return Collection[Scraper]{client: c, path: "/api/v2/scrapers", listKey: "configurations"}
}

// CreateScraper succeeds even if the bucket does not exist.
func (c *Client) CreateScraper(ctx context.Context, body ScraperBody) (Scraper, error) {
	return c.Scrapers().Create(ctx, Creation[Scraper]{
		Body: body, Among: InOrg(body.OrgID),
		Same: func(s Scraper) bool {
			return s.Name == body.Name && s.URL == body.URL && s.AllowInsecure == body.AllowInsecure && (s.BucketID == body.BucketID || s.BucketID == "")
		},
	})
}
