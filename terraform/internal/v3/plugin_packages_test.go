package v3_test

import (
	"archive/zip"
	"net/http"
	"os"
	"path/filepath"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/acctest"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/testserver"
)

const packagesKind = "v3_plugin_packages"

// wheelOf returns the requirement for a package whose one module knows its version.
func wheelOf(t *testing.T, version string) string {
	path, info := filepath.Join(t.TempDir(), "site_tools-"+version+"-py3-none-any.whl"), "site_tools-"+version+".dist-info/"
	file, err := os.Create(path)
	require.NoError(t, err)
	archive := zip.NewWriter(file)
	require.NoError(t, archive.AddFS(fstest.MapFS{
		"site_tools.py":   {Data: []byte("VERSION = '" + version + "'\n")},
		info + "METADATA": {Data: []byte("Metadata-Version: 2.1\nName: site-tools\nVersion: " + version + "\n")},
		info + "WHEEL":    {Data: []byte("Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n")},
		info + "RECORD":   {},
	}))
	require.NoError(t, archive.Close())
	require.NoError(t, file.Close())
	return "Site_Tools @ file://" + path
}

func TestATriggerImportsADeclaredPackage(t *testing.T) {
	t.Parallel()
	s := testserver.InfluxDB3(t, testserver.PluginUploads)
	if s.Process == nil {
		t.Skip("the fake of InfluxDB 3 runs no plugin: put influxdb3 on PATH")
	}
	p, config := acctest.Connect(t, s), acctest.Values{"packages": []string{wheelOf(t, "1.0")}}
	made := p.Create(packagesKind, config).OK(t)
	assert.JSONEq(t, `["site-tools",{"site-tools":"1.0"}]`, made.Get("[id,versions]").Raw)
	assert.False(t, p.Plan(packagesKind, p.Read(packagesKind, made.State).OK(t).State, config).OK(t).Changes)

	s.Configure3(http.MethodPost, "database", acctest.Values{"db": "site"})
	s.PutPlugin("version.py", "def process_request(local, query, headers, body, args=None):\n    import site_tools\n    return {'v': site_tools.VERSION}\n")
	p.Create("v3_trigger", acctest.Values{"database": "site", "name": "version", "plugin_file": "version.py", "specification": "request:version"}).OK(t)
	assert.Equal(t, "1.0", s.Get("/api/v3/engine/version").Get("v").Str)

	s.Configure3(http.MethodPost, "plugin_environment/install_packages", acctest.Values{"packages": []string{wheelOf(t, "2.0")}})
	drifted := p.Read(packagesKind, made.State).OK(t)
	assert.Equal(t, "2.0", drifted.Get("versions.site-tools").Str)
	made = p.Apply(packagesKind, drifted.State, config).OK(t)
	assert.Contains(t, made.Warnings, "went from 2.0 to 1.0")
	assert.JSONEq(t, `["site-tools"]`, p.Import(packagesKind, "site.tools").OK(t).Get("packages").Raw)

	failed := p.Create(packagesKind, acctest.Values{"packages": []string{"absent @ file:///nowhere/absent-1.0-py3-none-any.whl"}})
	assert.ErrorContains(t, failed.Err, "`packages` asks for [\"absent\"]")
}

func TestOnlyARequirementReachesTheInstaller(t *testing.T) {
	t.Parallel()
	p, err := acctest.Configure(t, acctest.Values{"url": "http://" + testserver.FreeAddress(t)})
	require.NoError(t, err)
	plan := func(text string) error {
		return p.Plan(packagesKind, nil, acctest.Values{"packages": []string{text}}).Err
	}
	for _, text := range []string{"pandas", "a.b_c[x,y] >=2.2, <3", "a==1.*", "a @ https://user:word@example.com/a.whl"} {
		assert.NoError(t, plan(text), text)
	}
	for _, text := range []string{"--index-url=https://example.com", "-e .", "a b", "a=1", "a>=x", "a; python_version<'3'", "./a.whl", "a.whl", "a @ a.whl", ""} {
		assert.ErrorContains(t, plan(text), "is not a requirement", text)
	}
}
