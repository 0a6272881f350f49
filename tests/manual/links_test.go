package manual

import (
	"net/url"
	"os"
	"path"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/testserver"
)

func TestLinksLeadSomewhere(t *testing.T) {
	t.Parallel()
	for _, file := range filesLike(t, "*.md", "docs/*.md", "examples/*/README.md") {
		for _, link := range readPage(t, file).links {
			address, err := url.Parse(link)
			require.NoError(t, err, file)
			if address.IsAbs() || strings.HasPrefix(link, "/registry/") {
				continue
			}
			target := file
			if address.Path != "" {
				target = path.Join(path.Dir(file), address.Path)
			}
			_, err = os.Stat(filepath.Join(testserver.Root(), target))
			if assert.NoError(t, err, "%s links to %s", file, link) && address.Fragment != "" {
				if !strings.HasSuffix(target, ".md") {
					target = path.Join(target, "README.md")
				}
				assert.Contains(t, readPage(t, target).anchors, address.Fragment, "%s links to %s", file, link)
			}
		}
	}
}

func TestTheReadmeListsEveryPage(t *testing.T) {
	t.Parallel()
	links := readPage(t, "README.md").links
	links = append(links, "docs/_index.md") // That one is the Registry's own README.
	assert.Subset(t, links, filesLike(t, "docs/*.md"))
}
