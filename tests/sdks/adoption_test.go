package sdks

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/testserver"
	"github.com/seriesops/pulumi-influxdb/terraform/tests/adopttest"
	"github.com/seriesops/pulumi-influxdb/terraform/tests/pulumitest"
)

// adoptedProject is the folder that influxdb-adopt writes for a server of every kind.
func adoptedProject(t *testing.T, language string) string {
	return adopttest.Generate(t, adopttest.AwkwardInfluxDB2(t), language).Dir
}

// proveAdoption imports a server of every kind as a project of the language, and builds an empty server with the same
// code. It borrows the libraries that the quickstart has installed.
func (p *project) proveAdoption(language string, launch launcher, build func(*project)) {
	t := p.t
	original, empty := adopttest.AwkwardInfluxDB2(t), testserver.InfluxDB2(t)
	proxy := testserver.NewProxy(t, original)
	generated := adopttest.Generate(t, original, language)
	path := filepath.Dir(testserver.Tool(t, "yaml-host")) + string(os.PathListSeparator) + os.Getenv("PATH")
	open := func(s *testserver.Server) *project {
		opened := &project{Stack: pulumitest.FromFolder(t, generated.Dir, pulumitest.On(s), pulumitest.Env("PATH", path)), t: t}
		// An import starts the project's language host, although it runs no program.
		opened.WriteFile("Pulumi.yaml", "name: "+adopttest.ProjectName+"\nruntime: yaml\n")
		opened.installPlugin(builtPlugin(t))
		return opened
	}
	imported, fresh := open(proxy.Front), open(empty)
	build(imported)
	host := startHost(t, imported.Dir, launch)
	adopttest.AssertImports(t, imported.Stack, proxy, host)
	generated.Configure(fresh.Stack)
	fresh.Up(host)
	assert.NotContains(t, fresh.RawState(), adopttest.NewSecret)
	adopttest.AssertSame(t, original, empty)
}
