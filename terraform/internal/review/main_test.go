package review_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/acctest"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/dialect"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/review"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/testserver"
)

func TestMain(m *testing.M) { acctest.Main(m) }

// deletingLast stands for Pulumi, with Terraform's spelling.
type deletingLast struct{ dialect.Terraform }

// reviewOn checks a plan whose one provider points at the server.
func reviewOn(t *testing.T, s *testserver.Server, engine dialect.Engine, changes ...review.Change) []review.Finding {
	t.Helper()
	provider := &review.Provider{Name: "influxdb", Settings: review.Values{"url": s.URL, "token": s.Token}}
	for i := range changes {
		changes[i].Provider = provider
	}
	plan := review.Plan{Engine: engine, Changes: changes, Providers: []*review.Provider{provider}}
	findings, err := review.Review(t.Context(), plan, review.Request{})
	require.NoError(t, err)
	return findings
}
