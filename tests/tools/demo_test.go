package tools

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/testserver"
)

func TestTheDemoIsTheReadmesProgram(t *testing.T) {
	t.Parallel()
	read := func(path string) string {
		content, err := os.ReadFile(filepath.Join(testserver.Root(), path))
		require.NoError(t, err)
		return string(content)
	}
	assert.Contains(t, read("README.md"), "```python\n"+read("examples/demo/__main__.py")+"```\n")
}
