package dropin

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/testserver"
	"github.com/seriesops/pulumi-influxdb/terraform/tests/pulumitest"
)

// TestRotationWithAnOverlap rotates a plain token by hand: add a second, switch the first off, remove it.
func TestRotationWithAnOverlap(t *testing.T) {
	t.Parallel()
	s := testserver.InfluxDB2(t, testserver.HashedTokens)
	token := func(name, status string) string {
		return fmt.Sprintf("  %s: {type: influxdb:Authorization, properties: {orgId: %q, writeBucketIds: [%q], status: %s}}\n", name, s.OrgID, s.BucketID, status)
	}
	stack := pulumitest.New(t, "resources:\n"+token("old", "active"), pulumitest.On(s))
	stack.Up()
	stack.SetProgram("resources:\n" + token("old", "active") + token("new", "active"))
	stack.Up().ExpectChanges(map[string]string{"new": "create"})

	state := stack.State()
	writes := func(name string) bool {
		status, _ := s.As(state.Output(name, "token").Str).Send(http.MethodPost, "/api/v2/write?org=home&bucket=first", "probe value=1")
		return status == http.StatusNoContent
	}
	assert.True(t, writes("old") && writes("new"))
	for _, step := range []struct {
		old, change string
		works       bool
	}{{token("old", "inactive"), "update", false}, {token("old", "active"), "update", true}, {"", "delete", false}} {
		stack.SetProgram("resources:\n" + step.old + token("new", "active"))
		stack.Up().ExpectChanges(map[string]string{"old": step.change})
		assert.Equal(t, step.works, writes("old"))
		assert.True(t, writes("new"))
	}
}
