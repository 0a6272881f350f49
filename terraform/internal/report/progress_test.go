package report

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/stretchr/testify/assert"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/dialect"
)

func watched(t *testing.T, secrets ...string) (context.Context, *[]string) {
	var lines []string
	ctx, r := New(t.Context(), dialect.Terraform{}, new(diag.Diagnostics))
	r.Secrets = func() []string { return secrets }
	r.Show = func(_ context.Context, _, line string) { lines = append(lines, line) }
	return ctx, &lines
}

func TestProgressIsSilentAtFirstAndThenSparse(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, lines := watched(t)
		for second := range 15 {
			Progress(ctx, "second %d", second)
			time.Sleep(time.Second)
		}
		assert.Equal(t, []string{"second 3", "second 8", "second 13"}, *lines)
	})
}

func TestProgressHidesSecrets(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, lines := watched(t, "correct-horse")
		time.Sleep(firstLineAfter)
		Progress(ctx, "reached %s", "correct-horse")
		assert.Len(t, *lines, 1)
		assert.NotContains(t, (*lines)[0], "correct-horse")
	})
}
