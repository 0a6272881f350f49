package manual

import (
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/testserver"
)

// failed is the status of a Pulumi command whose program or provider reports an error.
const failed = 1

func followRetention(t *testing.T, r *reader) {
	s := r.connect()
	r.applyProgram()
	r.follow("pulumi preview")
	assert.Equal(t, 90*day, s.retention("signals"))
}

func followTokens(t *testing.T, r *reader) {
	s := r.connect()
	r.follow("pulumi up")
	first := r.output("token")
	rotating := r.follow("pulumi up")
	assert.Len(t, regexp.MustCompile(`(?m)^ *\[rotation-due]`).FindAllString(rotating, -1), 2, "preview and update")
	second := r.output("token")
	assert.NotEqual(t, first, second)
	assert.True(t, s.acceptsWrite(first, "signals"))
	assert.True(t, s.acceptsWrite(second, "signals"))

	r.follow("pulumi up")
	assert.False(t, s.acceptsWrite(first, "signals"))
	assert.False(t, s.acceptsWrite(second, "signals"))
	assert.True(t, s.acceptsWrite(r.output("token"), "signals"))

	r.quotes("examples/token-consumers/__main__.py")

	r.save(block{"yaml", r.take("influxdb:Authorization") + "outputs:\n  token: ${agent.token}\n"})
	r.do("pulumi up --skip-preview")
	plain := r.output("token")
	assert.Contains(t, r.do("pulumi stack --show-ids"), r.stack.ID("agent"))
	r.put("0f5c7a1e9b3d2000", r.stack.ID("agent"))
	r.follow("pulumi up")
	r.edit("-    options:\n-      import: " + r.stack.ID("agent") + "\n")
	r.edit("       description: Agent\n+      keepers: {reason: first}\n")
	r.do("pulumi up --skip-preview")
	assert.NotEqual(t, plain, r.output("token"))
	assert.True(t, s.acceptsWrite(r.output("token"), "signals"))
	assert.True(t, s.acceptsWrite(plain, "signals"))
}

func followDownsampling(t *testing.T, r *reader) {
	s := r.connect()
	r.applyProgram()
	s.fill("raw", 30)
	r.follow("pulumi up")
	assert.Equal(t, 2*30, s.points("history"))
	r.followTo(4, "influxdb-check")
	r.follow("pulumi up")
	assert.Equal(t, 7*day, s.retention("raw"))
}

func followAlerting(t *testing.T, r *reader) {
	s, slack := r.connect(), testserver.Listen(t, "")
	r.put("https://hooks.slack.com/services/...", slack.URL)
	r.follow("pulumi up")
	assert.Equal(t, `["active"]`, s.Get("/api/v2/checks?org=IoT").Get("checks.#.status").Raw)
	assert.Equal(t, `["active"]`, s.Get("/api/v2/notificationRules?org=IoT").Get("notificationRules.#.status").Raw)
	r.followTo(failed, "pulumi preview")

	r.quotes("examples/alerts-influxdb3/Pulumi.yaml")
	r.quotes("examples/alerts-influxdb3/README.md")
}

func followTemplates(t *testing.T, r *reader) {
	s := r.connect()
	r.follow("pulumi up")
	assert.Equal(t, 7*day, s.retention("signals"))
}

func followRenaming(t *testing.T, r *reader) {
	s := r.connect()
	r.applyProgram()
	s.fill("signals", 1)
	r.followTo(4, "influxdb-check")
	r.follow("pulumi up")
	r.follow("pulumi up")
	assert.Equal(t, 1, s.points("raw"))

	legacy := s.CreateBucket(s.OrgID, "legacy")
	assert.Contains(t, r.follow("pulumi import"), "type: influxdb:Bucket")
	assert.Equal(t, legacy, r.stack.ID("legacy"))
}

func followDeleting(t *testing.T, r *reader) {
	s := r.connect()
	r.applyProgram()
	for _, bucket := range []string{"scratch", "archive", "trial"} {
		s.fill(bucket, 3)
	}
	r.follow("pulumi up")
	r.follow("pulumi up")
	assert.False(t, s.bucket("scratch").Exists())

	r.follow("pulumi up")
	r.put("0b3d5f7a9c1e2000", r.stack.ID("trial"))
	r.followTo(failed, "pulumi up")
	assert.Equal(t, 3, s.points("trial"))

	r.write("Pulumi.yaml", projectHeader) // That removes the retained bucket too.
	r.follow("INFLUXDB_FORCE_DESTROY")
	assert.False(t, s.bucket("trial").Exists())
	assert.Empty(t, r.stack.Names())
	assert.Equal(t, 3, s.points("archive"))
}
