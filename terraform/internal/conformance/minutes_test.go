package conformance

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/acctest"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/provider"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/testserver"
)

// The warning comes from validation, so it is there whether or not the rest of the configuration would do.
func TestRetentionThatReadsLikeMonthsWarns(t *testing.T) {
	t.Parallel()
	p, err := acctest.Configure(t, values{"url": "http://" + testserver.FreeAddress(t)})
	require.NoError(t, err)
	for _, kind := range provider.Catalog() {
		if !kind.Has("retention") {
			continue
		}
		for retention, warns := range map[string]bool{"6m": true, "120m": true, "1440m": false, "1h30m": false, "360s": false} {
			warnings := p.Plan(kind.Name(), nil, values{"retention": retention}).Warnings
			if warns {
				assert.Contains(t, warnings, "minutes, not months", "%s of %s", retention, kind.TypeName())
			} else {
				assert.Empty(t, warnings, "%s of %s", retention, kind.TypeName())
			}
		}
	}
}
