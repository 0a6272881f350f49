package sdks

import (
	"archive/zip"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gopkg.in/yaml.v3"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/testserver"
	"github.com/seriesops/pulumi-influxdb/terraform/tests/pulumitest"
)

func TestSnapshotYieldsAPluginThatRuns(t *testing.T) {
	t.Parallel()
	p := emptyProject(t, testserver.Tool(t, "yaml-host"))
	dist := filepath.Join(t.TempDir(), "dist")
	run(t, testserver.Root(), "env", "VERSION="+version(t), testserver.Tool(t, "goreleaser"),
		"release", "--snapshot", "--skip=sign", "--config", releaseConfigForThisPlatform(t, ".goreleaser.yml", dist))

	name := fmt.Sprintf("pulumi-resource-influxdb-v%s-%s-%s.tar.gz", version(t), runtime.GOOS, runtime.GOARCH)
	checksum := fmt.Sprintf("%x  %s\n", sha256.Sum256([]byte(readFile(t, dist, name))), name)
	assert.Contains(t, readFile(t, dist, "pulumi-influxdb_"+version(t)+"_checksums.txt"), checksum)

	run(t, dist, "tar", "-xzf", strings.Replace(name, "pulumi-resource-influxdb", "influxdb-adopt", 1))
	assert.Contains(t, run(t, dist, "./influxdb-adopt", "--version"), version(t))

	p.installPlugin(filepath.Join(dist, name))
	p.pulumiNew("yaml", "--generate-only")
	assert.Contains(t, p.Run("package", "get-schema", "influxdb")[:200], `"version": "`+version(t)+`"`)
	p.prove()
}

func TestTerraformSnapshotIsNamedAndSignedForTheRegistry(t *testing.T) {
	t.Parallel()
	testserver.Program(t, "gpg")
	// The agent's socket lives here, and the path of a test's own folder is too long for one.
	keys, err := os.MkdirTemp("", "gpg")
	require.NoError(t, err)
	t.Cleanup(func() {
		_ = exec.Command("gpgconf", "--homedir", keys, "--kill", "gpg-agent").Run()
		_ = os.RemoveAll(keys)
	})
	run(t, keys, "gpg", "--homedir", keys, "--batch", "--pinentry-mode", "loopback", "--passphrase", "throwaway", "--quick-generate-key", "Test", "rsa2048", "sign")
	dist := filepath.Join(t.TempDir(), "dist")
	run(t, filepath.Join(testserver.Root(), "terraform"), "env", "VERSION="+version(t), "GNUPGHOME="+keys, "GPG_PASSPHRASE=throwaway", testserver.Tool(t, "goreleaser"),
		"release", "--snapshot", "--config", releaseConfigForThisPlatform(t, "terraform/.goreleaser.yml", dist))

	stem := "terraform-provider-influxdb_" + version(t) + "_"
	name := stem + runtime.GOOS + "_" + runtime.GOARCH + ".zip"
	assert.ElementsMatch(t, []string{
		fmt.Sprintf("%x  %s", sha256.Sum256([]byte(readFile(t, dist, name))), name),
		fmt.Sprintf("%x  %smanifest.json", sha256.Sum256([]byte(readFile(t, testserver.Root(), "terraform", "terraform-registry-manifest.json"))), stem),
	}, strings.Split(strings.TrimSpace(readFile(t, dist, stem+"SHA256SUMS")), "\n"))
	run(t, dist, "gpg", "--homedir", keys, "--verify", stem+"SHA256SUMS.sig", stem+"SHA256SUMS")

	archive, err := zip.OpenReader(filepath.Join(dist, name))
	require.NoError(t, err)
	defer archive.Close()
	_, err = fs.Stat(archive, "terraform-provider-influxdb_v"+version(t))
	assert.NoError(t, err)
}

// releaseConfigForThisPlatform narrows every build, since the free GoReleaser cannot release a single target.
func releaseConfigForThisPlatform(t *testing.T, original, dist string) string {
	t.Helper()
	var config map[string]any
	require.NoError(t, yaml.Unmarshal([]byte(readFile(t, testserver.Root(), original)), &config))
	config["dist"] = dist
	for _, entry := range config["builds"].([]any) {
		build := entry.(map[string]any)
		assert.Subset(t, build["goos"], []string{"linux", "darwin", "windows"}, "build %s", build["id"])
		assert.Subset(t, build["goarch"], []string{"amd64", "arm64"}, "build %s", build["id"])
		build["goos"], build["goarch"] = []string{runtime.GOOS}, []string{runtime.GOARCH}
	}
	narrowed, err := yaml.Marshal(config)
	require.NoError(t, err)
	file := filepath.Join(t.TempDir(), "goreleaser.yml")
	require.NoError(t, os.WriteFile(file, narrowed, 0o600))
	return file
}

func TestMakeInstall(t *testing.T) {
	t.Parallel()
	pulumitest.Plugin(t)
	testserver.Tool(t, "any-pulumi")
	home := t.TempDir()
	run(t, testserver.Root(), "env", "PULUMI_HOME="+home, "PULUMI_SKIP_UPDATE_CHECK=true", "make", "install")
	assert.FileExists(t, filepath.Join(home, "plugins", "resource-influxdb-v"+version(t), "pulumi-resource-influxdb"))
}

func TestRenameOwner(t *testing.T) {
	t.Parallel()
	const present = "seriesops"
	testserver.Program(t, "perl")
	clone := cloneWorkingTree(t, ".", ":!sdk")

	for _, bad := range []string{"", "two words", "a/b", "9lives", "dash-"} {
		output, err := tryRun(t, clone, "make", "prepare", "OWNER="+bad)
		require.Error(t, err, "OWNER=%q", bad)
		assert.Contains(t, output, "OWNER=name")
	}
	assert.Empty(t, run(t, clone, "git", "status", "--porcelain"))

	run(t, clone, "tools/rename-owner.sh", "Zeta-Labs")
	left, _ := tryRun(t, clone, "git", "grep", "--ignore-case", "-e", present, "-e", strings.ReplaceAll(present, "-", ""))
	assert.Empty(t, left, "lines that still name the old owner")
	assert.NotContains(t, strings.ToLower(run(t, clone, "git", "ls-files")), present)
	assert.Contains(t, readFile(t, clone, "provider", "go.mod"), "module github.com/zeta-labs/pulumi-influxdb/provider")
	for _, name := range []string{`"@zeta-labs/influxdb"`, `"com.zetalabs"`, `"ZetaLabs"`} {
		assert.Contains(t, readFile(t, clone, "provider", "languages.go"), name)
	}
	assert.Empty(t, run(t, clone, "gofmt", "-l", "."))
}
