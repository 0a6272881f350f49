package manual

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

var followers = map[string]func(*testing.T, *reader){
	"README.md":                          followReadme,
	"docs/adopting.md":                   followAdopting,
	"docs/alerting.md":                   followAlerting,
	"docs/checking-plans.md":             followCheckingPlans,
	"docs/copying.md":                    followCopying,
	"docs/deleting.md":                   followDeleting,
	"docs/downsampling.md":               followDownsampling,
	"docs/getting-started.md":            followGettingStarted,
	"docs/influxdb1.md":                  followInfluxDB1,
	"docs/influxdb3.md":                  followInfluxDB3,
	"docs/installation-configuration.md": followConfiguration,
	"docs/moving.md":                     followMoving,
	"docs/production.md":                 followProduction,
	"docs/recovery.md":                   followRecovery,
	"docs/renaming.md":                   followRenaming,
	"docs/retention.md":                  followRetention,
	"docs/secrets.md":                    followSecrets,
	"docs/templates.md":                  followTemplates,
	"docs/terraform.md":                  followTerraform,
	"docs/tokens.md":                     followTokens,
	"docs/troubleshooting.md":            followTroubleshooting,
}

var (
	// The tests of the SDKs, of the examples and of the community provider's state run what these show.
	runElsewhere = []string{"docs/_index.md", "docs/components.md", "docs/migrating.md"}
	// These are about working on the provider.
	forMaintainers = []string{"docs/architecture.md", "docs/performance.md", "docs/releasing.md"}
)

func TestPages(t *testing.T) {
	t.Parallel()
	for _, path := range filesLike(t, "README.md", "docs/*.md") {
		if len(readPage(t, path).blocks) == 0 || slices.Contains(slices.Concat(runElsewhere, forMaintainers), path) {
			continue
		}
		t.Run(strings.TrimSuffix(filepath.Base(path), ".md"), func(t *testing.T) {
			t.Parallel()
			if assert.Contains(t, followers, path, "no test follows this page") {
				r := newReader(t, path)
				followers[path](t, r)
				assert.Empty(t, r.unread, "the test leaves these blocks out")
			}
		})
	}
}
