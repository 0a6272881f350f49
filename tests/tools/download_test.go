package tools

import (
	"context"
	"net/http"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"sync"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/testserver"
)

const linux = "Linux x86_64"

// sourceVersion is the version that a build from source has.
func sourceVersion(t *testing.T, folder, module string) string {
	t.Helper()
	requirements := read(t, filepath.Join(testserver.Root(), "tools", folder, "go.mod"))
	return regexp.MustCompile(regexp.QuoteMeta(module) + ` v(\S+)`).FindStringSubmatch(requirements)[1]
}

func versions(t *testing.T) (pulumi, influxd string) {
	t.Helper()
	return sourceVersion(t, "pulumi", "pulumi/pkg/v3"), sourceVersion(t, "influxd2", "influxdb/v2")
}

func TestEachPlatformDownloadsItsArchivesOnce(t *testing.T) {
	t.Parallel()
	p, i := versions(t)
	pulumi := "/github.com/pulumi/pulumi/releases/download/v" + p + "/pulumi-v" + p
	influxd := "/dl.influxdata.com/influxdb/releases/influxdb2-" + i
	for uname, want := range map[string][]string{
		linux:           {pulumi + "-linux-x64.tar.gz", influxd + "_linux_amd64.tar.gz"},
		"Linux aarch64": {pulumi + "-linux-arm64.tar.gz", influxd + "_linux_arm64.tar.gz"},
		"Darwin x86_64": {pulumi + "-darwin-x64.tar.gz", influxd + "_darwin_amd64.tar.gz"},
		"Darwin arm64":  {pulumi + "-darwin-arm64.tar.gz", influxd + "_darwin_amd64.tar.gz"},
	} {
		t.Run(uname, func(t *testing.T) {
			t.Parallel()
			m := newMachine(t, uname)
			m.script("arch", "exit 0") // Rosetta is installed.
			programs, said := m.locate("any-pulumi", "influxd2")
			assert.Equal(t, want, programs)
			assert.Regexp(t, `^Downloading pulumi-.*\nDownloading influxdb2-.*\n$`, said)

			programs, said = m.locate("yaml-host", "python-host", "influxd2")
			assert.Equal(t, []string{want[0], want[0], want[1]}, programs)
			assert.Empty(t, said)
			assert.Equal(t, want, m.requested())
			assert.Len(t, m.cached("downloads/*"), 2)
		})
	}
}

func TestBuildsFromSourceAndSaysWhy(t *testing.T) {
	t.Parallel()
	_, version := versions(t)
	const failed = `the download of https://\S+ failed`
	for name, c := range map[string]struct {
		uname, reason string
		requests      int
		prepare       func(*machine)
	}{
		"asked to":         {linux, "FROM_SOURCE is 1", 0, func(m *machine) { m.env = append(m.env, "FROM_SOURCE=1") }},
		"unknown platform": {"Linux riscv64", "no archive is pinned for linux-riscv64", 0, func(*machine) {}},
		"no Rosetta":       {"Darwin arm64", "softwareupdate --install-rosetta", 0, func(m *machine) { m.script("arch", "exit 1") }},
		"dead host": {linux, failed, 0, func(m *machine) {
			m.env = append(m.env, "PULUMI_INFLUXDB_MIRROR=http://"+testserver.FreeAddress(m.t))
		}},
		"missing file": {linux, failed, 1, func(m *machine) {
			m.answer(func(w http.ResponseWriter, r *http.Request, _ []byte) { http.NotFound(w, r) })
		}},
		"cut short": {linux, failed, 1, func(m *machine) { m.answer(sendHalf) }},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			m := newMachine(t, c.uname)
			c.prepare(m)
			programs, said := m.locate("influxd2", "influxd2")
			assert.Equal(t, []string{"built", "built"}, programs)
			assert.Regexp(t, c.reason+`.*\nBuilding InfluxDB \S+ from source .*\n$`, said)
			assert.FileExists(t, filepath.Join(m.cache, "influxd-"+version, "influxd"))
			assert.Len(t, m.requested(), c.requests)
			assert.Empty(t, m.cached("downloads/*"))
		})
	}
}

func TestFromSourcePassesOverAnEarlierDownload(t *testing.T) {
	t.Parallel()
	m := newMachine(t, linux)
	m.locate("any-pulumi")
	m.env = append(m.env, "FROM_SOURCE=1")
	programs, _ := m.locate("any-pulumi", "yaml-host")
	assert.Equal(t, []string{"built", "built"}, programs)

	m.env = append(m.env, "FROM_SOURCE=yes")
	assert.Contains(t, m.refusal("any-pulumi"), "FROM_SOURCE must be 1")
}

func TestTheTestsTakeEitherEndOfPulumi(t *testing.T) {
	t.Parallel()
	oldest, newest := sourceVersion(t, "pulumi", "pulumi/pkg/v3"), sourceVersion(t, "pulumi-newest", "pulumi/pkg/v3")
	for _, c := range []struct{ end, onPath, want string }{
		{"", oldest, "pulumi-" + newest + "/pulumi"},
		{"newest", "3.999.0", "bin/pulumi"},
		{"oldest", newest, "pulumi-" + oldest + "/pulumi"},
		{"oldest", oldest, "bin/pulumi"},
	} {
		m := newMachine(t, linux)
		m.env = append(m.env, "FROM_SOURCE=1", "TEST_PULUMI="+c.end)
		m.script("pulumi", "echo v"+c.onPath)
		path, err := m.command(t.Context(), "pulumi").Output()
		require.NoError(t, err)
		assert.Contains(t, string(path), c.want, "%+v", c)
	}
}

func TestWrongChecksumIsAnErrorAndLeavesNothing(t *testing.T) {
	t.Parallel()
	m := newMachine(t, linux)
	other := archiveFor(t, "another pulumi")
	m.answer(func(w http.ResponseWriter, _ *http.Request, _ []byte) { _, _ = w.Write(other) })
	assert.Regexp(t, `error: .* SHA-256 [0-9a-f]{64}, but tools/downloads.txt pins [0-9a-f]{64}`, m.refusal("any-pulumi"))
	assert.Empty(t, m.cached("*/*"))
}

func TestKilledDownloadIsNotTakenForAFinishedOne(t *testing.T) {
	t.Parallel()
	m := newMachine(t, linux)
	whole := m.serve
	ctx, kill := context.WithCancel(t.Context())
	defer kill()
	m.answer(func(w http.ResponseWriter, r *http.Request, archive []byte) {
		sendHalf(w, r, archive)
		kill()
		<-r.Context().Done()
	})
	command := m.command(ctx, "any-pulumi")
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	command.Cancel = func() error { return syscall.Kill(-command.Process.Pid, syscall.SIGKILL) }
	require.Error(t, command.Run())

	m.answer(whole)
	programs, _ := m.locate("any-pulumi")
	require.Len(t, m.requested(), 2)
	assert.Equal(t, m.requested()[1:], programs)
}

func TestTwoRunsAtOnceLeaveOneCopy(t *testing.T) {
	t.Parallel()
	m := newMachine(t, linux)
	var asked sync.WaitGroup
	asked.Add(2)
	m.answer(func(w http.ResponseWriter, _ *http.Request, archive []byte) {
		asked.Done()
		asked.Wait()
		_, _ = w.Write(archive)
	})
	other := m.command(t.Context(), "influxd2")
	require.NoError(t, other.Start())
	m.locate("influxd2")
	require.NoError(t, other.Wait())
	assert.Len(t, m.cached("downloads/*/*"), 1)
}

func sendHalf(w http.ResponseWriter, _ *http.Request, archive []byte) {
	w.Header().Set("Content-Length", strconv.Itoa(len(archive)))
	_, _ = w.Write(archive[:len(archive)/2])
	_ = http.NewResponseController(w).Flush()
}

func (m *machine) refusal(tool string) string {
	m.t.Helper()
	output, err := m.command(m.t.Context(), tool).CombinedOutput()
	var exit *exec.ExitError
	require.ErrorAs(m.t, err, &exit, string(output))
	return string(output)
}
