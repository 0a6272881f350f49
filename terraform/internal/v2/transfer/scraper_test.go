package transfer_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/acctest"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/testserver"
)

const metricsPage = "# TYPE oven_heat gauge\noven_heat 217.5\n"

func TestScraperLifecycle(t *testing.T) {
	t.Parallel()
	page, s := testserver.Listen(t, metricsPage), testserver.InfluxDB2(t)
	const fields = "[name,type,url,bucket,allowInsecure]"
	labelled := func(count int, check func(acctest.Attributes)) func(acctest.Attributes) {
		return func(state acctest.Attributes) {
			check(state)
			assert.Len(t, s.Get(scrapers+state["id"]+"/labels").Get("labels").Array(), count)
		}
	}
	acctest.LifecycleAt(s, "scraper", scrapers, acctest.Stage{
		Config: fmt.Sprintf("name = \"oven\"\nurl = %q\nbucket_id = %q\nallow_insecure = true\nlabel_ids = [%q]", page.URL, s.BucketID, s.CreateLabel(s.OrgID, "plant")),
		Check:  labelled(1, holds(s, scrapers, fields, fmt.Sprintf(`["oven","prometheus",%q,"first",true]`, page.URL))),
	}, acctest.Stage{
		Config: fmt.Sprintf("name = \"oven\"\nurl = %q\nbucket_id = %q", page.URL, s.CreateBucket(s.OrgID, "second")),
		Check:  labelled(0, holds(s, scrapers, fields, fmt.Sprintf(`["oven","prometheus",%q,"second"]`, page.URL))),
	}).Run(t, s)
}

func TestScraperOnTheServer(t *testing.T) {
	t.Parallel()
	page, s := testserver.ListenTLS(t, metricsPage), testserver.InfluxDB2(t)
	p := acctest.Connect(t, s)
	config := values{"org_id": s.OrgID, "name": "oven", "url": page.URL + "/metrics", "bucket_id": s.BucketID, "allow_insecure": true}
	require.ErrorContains(t, p.Plan("scraper", nil, with(config, values{"url": "localhost:9100"})).Err, "not a complete URL")
	require.ErrorContains(t, p.Create("scraper", with(config, values{"bucket_id": someID})).Err, "does not exist on this server")
	assert.Empty(t, s.Get("/api/v2/scrapers").Get("configurations").Array())

	brief := with(config, values{"bucket_id": s.CreateBucket(s.OrgID, "brief")})
	made := p.Create("scraper", brief).OK(t)
	require.ErrorContains(t, p.Apply("scraper", made.State, with(config, values{"bucket_id": someID})).Err, "does not exist on this server")
	narrow := acctest.Connect(t, s.As(s.CreateToken(s.OrgID, "read:scrapers")))
	assert.False(t, narrow.Plan("scraper", narrow.Read("scraper", made.State).OK(t).State, brief).OK(t).Changes, "hidden IDs are no drift")

	s.Call(http.MethodDelete, "/api/v2/buckets/"+made.Get("bucket_id").Str, nil)
	stranded := p.Read("scraper", made.State).OK(t)
	assert.Contains(t, stranded.Warnings, "may have lost its bucket")
	p.Apply("scraper", stranded.State, config).OK(t)
	testserver.Await(t, "the page's metric in the bucket", func() bool {
		return strings.Contains(s.Flux(s.OrgID, `from(bucket: "first") |> range(start: -1h)`), "217.5,gauge,oven_heat")
	})
}
