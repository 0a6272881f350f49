package main

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func collectFrom(t *testing.T, source string) (codes, error) {
	t.Helper()
	folder := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(folder, "a.go"), []byte("package a\n"+source), 0o600))
	return collect([]string{folder})
}

const documented = "// Hot: it is\n// too hot.\nconst Hot rules.Code = \"hot\"\n"

func TestThePageHasConstantsAndWarnings(t *testing.T) {
	found, err := collectFrom(t, documented+`func f() {
		const title = "Cold"
		report.Warn(ctx, "cold", title, "")
		report.Warn(ctx, "cold", "A "+what+" is cold", "")
		report.Warn(ctx, Hot, "Hot", "")
	}`)
	require.NoError(t, err)
	assert.Contains(t, found.page(), "| `hot` | It is too hot. |\n")
	assert.Contains(t, found.page(), "| `cold` | A … is cold. Cold. |\n")
}

func TestACodeHasOneMeaning(t *testing.T) {
	for want, source := range map[string]string{
		"needs a comment":    `const Hot Code = "hot"`,
		"repeats the code":   documented + documented,
		"has a constant":     documented + `func f() { report.Warn(ctx, "hot", "Hot", "") }`,
		"declare a constant": `func f() { report.Fail("hot", "") }`,
	} {
		_, err := collectFrom(t, source)
		assert.ErrorContains(t, err, want)
	}
}
