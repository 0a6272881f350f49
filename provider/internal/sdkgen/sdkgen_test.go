package sdkgen

import (
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func repositorySources(t *testing.T) sources {
	t.Helper()
	src, err := readSources("../../..")
	require.NoError(t, err)
	return src
}

func TestGeneratedSDKs(t *testing.T) {
	src := repositorySources(t)
	src.version = "2.71.828"
	generated, err := generate(src)
	require.NoError(t, err)

	t.Run("carry the version", func(t *testing.T) { expectVersion(t, src, generated) })
	t.Run("use their own names", func(t *testing.T) { expectOwnNames(t, src, generated) })
	t.Run("keep values and examples", func(t *testing.T) { expectPassages(t, generated) })
	t.Run("show no markup", func(t *testing.T) { expectNoMarkup(t, generated) })
}

// An SDK that does not carry the version asks for whichever plugin is newest.
func expectVersion(t *testing.T, src sources, generated files) {
	for _, carrier := range []string{
		"/version.txt", "/plugin.json", "/pulumi-plugin.json", ".csproj", "/pom.xml", "/package.json",
		"/pyproject.toml", "/pulumiUtilities.go",
	} {
		found := false
		for name, content := range generated {
			if strings.HasSuffix(name, carrier) {
				found = true
				assert.True(t, bytes.Contains(content, []byte(src.version)), "%s lacks the version", name)
			}
		}
		assert.True(t, found, "no %s was generated", carrier)
	}
	assert.Equal(t, src.logo, generated["dotnet/logo.png"])
	for name, content := range generated {
		assert.False(t, bytes.Contains(content, []byte("ctx.Invoke(")), "%s would fail on a secret result", name)
	}
}

func TestNewMajorVersionNeedsNewGoModulePath(t *testing.T) {
	src := repositorySources(t)
	src.version = "99.0.0"
	_, err := goModulePath(src)
	assert.ErrorContains(t, err, "/v99/go/influxdb")
}

func TestSyncFolder(t *testing.T) {
	folder := t.TempDir()
	require.NoError(t, syncFolder(folder, files{
		"same": []byte("1"), "a/changed": []byte("1"), "a/dropped": []byte("1"),
		"b/c/dropped": []byte("1"), "kept": []byte("1"),
	}))
	past := time.Unix(1_000_000_000, 0)
	require.NoError(t, os.Chtimes(filepath.Join(folder, "same"), past, past))

	require.NoError(t, syncFolder(folder, files{"same": []byte("1"), "a/changed": []byte("2")}, "kept"))

	changed, err := fs.ReadFile(os.DirFS(folder), "a/changed")
	require.NoError(t, err)
	assert.Equal(t, "2", string(changed))
	assert.NoFileExists(t, filepath.Join(folder, "a", "dropped"))
	assert.NoDirExists(t, filepath.Join(folder, "b"))
	assert.FileExists(t, filepath.Join(folder, "kept"))
	same, err := os.Stat(filepath.Join(folder, "same"))
	require.NoError(t, err)
	assert.True(t, same.ModTime().Equal(past), "an unchanged file was written again")
}
