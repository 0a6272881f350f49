package core

import (
	"regexp"
	"testing"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/testserver"
	"github.com/seriesops/pulumi-influxdb/terraform/tests/pulumitest"
)

var frameworkWording = regexp.MustCompile(`[a-z]+_(id|ids|period|duration|bucket|authorization)\b|AttributeName|(?i:terraform)`)

func TestBadInputFailsAtPreviewInPulumisWords(t *testing.T) {
	t.Parallel()
	server := testserver.InfluxDB2(t)
	const org = "orgId: 0123456789abcdef, "
	for name, c := range map[string]struct {
		class, properties string
		want              []string
	}{
		"short retention":   {"Bucket", org + "retentionPeriod: 600", []string{"retentionPeriod", "3600"}},
		"no duration":       {"Bucket", org + "retention: soon", []string{"bad.retention", "forever"}},
		"both retentions":   {"Bucket", org + "retention: 1d, retentionPeriod: 86400", []string{"`retention`", "`retentionPeriod`"}},
		"long shard":        {"Bucket", org + "retention: 1d, shardDuration: 2d", []string{"`shardDuration`", "shorten"}},
		"reserved name":     {"Bucket", org + "name: _mine", []string{"`name`", "another name"}},
		"malformed id":      {"Bucket", "orgId: home", []string{"bad.orgId", "16"}},
		"blank name":        {"Organization", "name: ' '", []string{"bad.name", "empty"}},
		"no permission":     {"Authorization", org, []string{"`permissions`", "`writeBucketIds`"}},
		"bucket by name":    {"Authorization", org + "permissions: [{action: read, resource: {type: buckets, name: first}}]", []string{"`permissions`", "`id`"}},
		"malformed in set":  {"Authorization", org + "readBucketIds: [first]", []string{"bad.readBucketIds"}},
		"malformed in list": {"Authorization", org + "permissions: [{action: read, resource: {type: buckets, orgId: home}}]", []string{"bad.permissions[0].resource.orgId"}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			result := pulumitest.New(t, program(resource("bad", c.class, "%s", c.properties)), pulumitest.On(server)).TryPreview().ExpectFailure(c.want...)
			if word := frameworkWording.FindString(result.Output); word != "" {
				t.Errorf("the message says %q:\n%s", word, result.Output)
			}
		})
	}
}
