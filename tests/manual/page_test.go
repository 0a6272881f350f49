package manual

import (
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/testserver"
)

type block struct{ language, text string }

// A page is what the tests need of a Markdown file.
type page struct {
	blocks         []block
	links, anchors []string
}

// readFile takes a path from the repository's root.
func readFile(t *testing.T, path string) string {
	t.Helper()
	content, err := os.ReadFile(filepath.Join(testserver.Root(), path))
	require.NoError(t, err)
	return string(content)
}

func readPage(t *testing.T, path string) page {
	t.Helper()
	source := []byte(readFile(t, path))
	markdown := goldmark.New(goldmark.WithParserOptions(parser.WithAutoHeadingID()))
	var p page
	collect := func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if !entering {
			return ast.WalkContinue, nil
		}
		switch node := node.(type) {
		case *ast.FencedCodeBlock:
			p.blocks = append(p.blocks, block{string(node.Language(source)), string(node.Lines().Value(source))})
		case *ast.Link:
			p.links = append(p.links, string(node.Destination))
		case *ast.Heading:
			id, _ := node.AttributeString("id")
			p.anchors = append(p.anchors, string(id.([]byte)))
		}
		return ast.WalkContinue, nil
	}
	require.NoError(t, ast.Walk(markdown.Parser().Parse(text.NewReader(source)), collect))
	return p
}

// filesLike gives paths from the repository's root.
func filesLike(t *testing.T, patterns ...string) (paths []string) {
	t.Helper()
	for _, pattern := range patterns {
		matches, err := fs.Glob(os.DirFS(testserver.Root()), pattern)
		require.NoError(t, err)
		require.NotEmpty(t, matches, pattern)
		paths = append(paths, matches...)
	}
	return paths
}
