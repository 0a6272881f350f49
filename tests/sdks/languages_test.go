package sdks

import (
	"os"
	"path/filepath"
	"strconv"
	"testing"

	rpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/testserver"
	"github.com/seriesops/pulumi-influxdb/terraform/tests/pulumitest"
)

func TestYAML(t *testing.T) {
	t.Parallel()
	p := emptyProject(t, testserver.Tool(t, "yaml-host"))
	p.installPlugin(builtPlugin(t))
	// `pulumi new` refuses a project that the backend has.
	require.NoError(t, os.RemoveAll(filepath.Join(p.Dir, "..", "backend", ".pulumi", "stacks")))
	// The new stack knows the server only by its configuration. A request to anywhere else would end at the proxy.
	proxy := testserver.Listen(t, "")
	p.Set(
		pulumitest.Env("INFLUXDB_URL", ""),
		pulumitest.Env("INFLUXDB_TOKEN", ""),
		pulumitest.Env("HTTPS_PROXY", proxy.URL),
	)
	p.pulumiNew("yaml", "--stack", pulumitest.StackName, "--config", "influxdb:url="+p.server.URL)
	p.Set(pulumitest.SecretConfig("influxdb:token", p.server.Token))

	// This is written only if the schema that the plugin serves has a version.
	assert.Contains(t, readFile(t, onlyMatch(t, p.Dir, "sdks", "influxdb", "*.yaml")), "version: "+version(t))
	p.prove()
	assert.Empty(t, proxy.Calls())
}

func TestPythonFromWheel(t *testing.T) {
	t.Parallel()
	testserver.Program(t, "python3")
	builtPackage(t, "python", "pulumi_influxdb-*.whl")
	install := func(p *project) launcher {
		p.installAsTheReadmeSays("python", "PIP_COMPILE=0", "PIP_DISABLE_PIP_VERSION_CHECK=1")
		return p.checkPython()
	}

	host, err := testserver.Locate("python-host")
	if err != nil {
		t.Log("Pulumi's Python host is not installed, so the program runs under the small host.")
		p := newProject(t, "python")
		p.proveWith(install(p))
		return
	}
	p := newProject(t, "python", host)
	install(p)
	p.prove()
}

func TestPythonFromGit(t *testing.T) {
	t.Parallel()
	testserver.Program(t, "python3")
	p := newProject(t, "python")
	p.addEnums("python")
	p.exec("python3", "-m", "venv", ".venv")
	p.exec(".venv/bin/pip", "install", "--quiet", "--no-compile", "--disable-pip-version-check",
		"git+file://"+cloneWorkingTree(t, "sdk/python")+"#subdirectory=sdk/python")
	launch := p.checkPython()
	p.proveWith(launch)
	p.proveAdoption("python", launch, func(*project) {})
}

// checkPython looks at the virtual environment that the project names, once the SDK is installed there.
func (p *project) checkPython() launcher {
	p.t.Helper()
	python := filepath.Join(p.Dir, ".venv", "bin", "python")
	// The SDK of this checkout must satisfy what the template asks for.
	p.exec(".venv/bin/pip", "install", "--no-index", "--disable-pip-version-check", "--requirement", "requirements.txt")
	onlyMatch(p.t, p.Dir, ".venv/lib/*/site-packages/pulumi_influxdb/py.typed")

	scripts := filepath.Join(testserver.Root(), "tests", "sdks", "testdata")
	p.exec(python, filepath.Join(scripts, "import_all.py"))
	return command(python, filepath.Join(scripts, "run_program.py"))
}

func TestTypeScript(t *testing.T) {
	t.Parallel()
	testserver.Program(t, "npm")
	p := newProject(t, "typescript")
	p.addEnums("typescript")
	builtPackage(t, "nodejs", "*-influxdb-"+version(t)+".tgz")
	p.installAsTheReadmeSays("typescript", "npm_config_prefer_offline=true", "npm_config_ignore_scripts=true",
		"npm_config_audit=false", "npm_config_fund=false")
	p.exec("npx", "--no", "--", "tsc", "--strict")

	launch := func(run *rpc.RunRequest, engine string) []string {
		return []string{
			"env", "PULUMI_NODEJS_TYPESCRIPT=true", "PULUMI_NODEJS_TRANSPILE_ONLY=true",
			"node", "node_modules/@pulumi/pulumi/cmd/run", "--monitor", run.GetMonitorAddress(), "--engine", engine,
			"--project", run.GetProject(), "--stack", run.GetStack(), "--dry-run=" + strconv.FormatBool(run.GetDryRun()), ".",
		}
	}
	p.proveWith(launch)
	p.proveAdoption("typescript", launch, func(adopted *project) {
		require.NoError(t, os.Symlink(filepath.Join(p.Dir, "node_modules"), filepath.Join(adopted.Dir, "node_modules")))
		adopted.exec("npx", "--no", "--", "tsc", "--noEmit", "--skipLibCheck")
	})
}

func TestGo(t *testing.T) {
	t.Parallel()
	const sdk = "github.com/seriesops/pulumi-influxdb/sdk/v2"
	p := newProject(t, "go")
	p.addEnums("go")
	p.installAsTheReadmeSays("go")
	// The quickstart does not import the other generations' packages.
	run(t, filepath.Join(testserver.Root(), "sdk"), "go", "build", "./...")
	p.exec("go", "build", "-ldflags=-s -w", "-o", "quickstart", ".")
	p.proveWith(command("./quickstart"))
	assert.True(t, p.Outputs().Get("found").Bool())
	p.proveAdoption("go", command("./adopted"), func(adopted *project) {
		assert.Contains(t, readFile(t, adopted.Dir, "go.mod"), sdk+" v"+version(t))
		// With the quickstart's versions, Pulumi's library is compiled already.
		adopted.WriteFile("go.mod", readFile(t, p.Dir, "go.mod"))
		adopted.WriteFile("go.sum", readFile(t, p.Dir, "go.sum"))
		adopted.exec("go", "build", "-mod=mod", "-ldflags=-s -w", "-o", "adopted", ".")
	})
}

func TestJava(t *testing.T) {
	t.Parallel()
	testserver.Program(t, "mvn")
	p := newProject(t, "java")
	p.addEnums("java")
	builtPackage(t, "java", "influxdb-"+version(t)+".jar")
	options := "MAVEN_OPTS=-XX:TieredStopAtLevel=1 -Dmaven.repo.local=" + testserver.Tool(t, "maven-repository")
	maven := func(args ...string) []string {
		return append([]string{options, "mvn", "--batch-mode", "--quiet", "-Dinfluxdb.version=" + version(t)}, args...)
	}
	p.installAsTheReadmeSays("java", options)

	// Pulumi's Java host runs these two commands: one to learn which plugins to download, one for the program.
	plugins := p.exec("env", maven("compile", "exec:java", "-DmainClass=com.pulumi.bootstrap.internal.Main", "-DmainArgs=packages")...)
	require.Contains(t, plugins, "github://api.github.com/seriesops/pulumi-influxdb")
	p.proveWith(command(append([]string{"env"}, maven("compile", "exec:java")...)...))
	run(t, adoptedProject(t, "java"), "env", maven("compile")...)
}
