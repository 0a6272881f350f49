package sdks

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/testserver"
)

// This is the one proof that may skip in CI, since it needs nuget.org. The compatibility workflow runs it.
func TestDotnet(t *testing.T) {
	t.Parallel()
	if _, err := exec.LookPath("dotnet"); err != nil {
		testserver.Without(t, "dotnet")
	}
	p := newProject(t, "dotnet")
	p.addEnums("dotnet")
	builtPackage(t, "dotnet", "*."+version(t)+".nupkg")
	p.installAsTheReadmeSays("dotnet")
	build := func() {
		// NuGet's shared cache could hold an older build of the same version.
		p.exec("env", "NUGET_PACKAGES="+t.TempDir(), "CLONE="+testserver.Root(),
			"dotnet", "build", "--nologo", "--disable-build-servers", "--output", "bin")
	}
	build()
	p.proveWith(command("dotnet", "bin/Quickstart.dll"))
	p.WriteFile("Program.cs", readFile(t, adoptedProject(t, "csharp"), "Program.cs"))
	build()
}

// Without Pulumi's own library the compiler stops before method bodies, but it checks syntax and declarations.
func TestCSharpDeclarations(t *testing.T) {
	t.Parallel()
	root := testserver.Root()
	assert.Empty(t, csharpErrors(t,
		"-recurse:"+filepath.Join(root, "sdk", "dotnet", "*.cs"), filepath.Join(root, "examples", "quickstart", "dotnet", "Program.cs"),
		filepath.Join(root, "tests", "sdks", "testdata", "enums", "Enums.cs")))
	assert.Empty(t, csharpErrors(t, "-recurse:"+filepath.Join(root, "sdk", "dotnet", "*.cs"), filepath.Join(adoptedProject(t, "csharp"), "Program.cs")))
}

func TestCSharpCheckFindsFaults(t *testing.T) {
	t.Parallel()
	for fault, c := range map[string]struct{ source, code string }{
		"property named like its class": {"class Token : Pulumi.CustomResource { public Output<string> Token { get; } }", "CS0542"},
		"missing brace":                 {"class Token : Pulumi.CustomResource {", "CS1513"},
	} {
		file := filepath.Join(t.TempDir(), "Token.cs")
		require.NoError(t, os.WriteFile(file, []byte(c.source), 0o600))
		assert.Contains(t, strings.Join(csharpErrors(t, file), "\n"), c.code, fault)
	}
}

// pulumiIsMissing matches the errors that come only from compiling without Pulumi's library.
var pulumiIsMissing = regexp.MustCompile(`error CS0(246|400): [^']*'(Pulumi|Input\w*|Output\w*|Invoke\w*Options|CustomResourceOptions)(<,?>)?'` +
	`|error CS0616: '\w+ResourceTypeAttribute'`)

func csharpErrors(t *testing.T, sources ...string) []string {
	t.Helper()
	dotnet, err := filepath.EvalSymlinks(testserver.Tool(t, "dotnet"))
	require.NoError(t, err)
	last := func(pattern string) string {
		matches, _ := filepath.Glob(filepath.Join(filepath.Dir(dotnet), pattern))
		require.NotEmpty(t, matches, "%s has no %s", filepath.Dir(dotnet), pattern)
		return matches[len(matches)-1]
	}
	libraries, err := filepath.Glob(filepath.Join(last("packs/Microsoft.NETCore.App.Ref/*/ref/*"), "*.dll"))
	require.NoError(t, err)

	// The SDK targets .NET 6, whose language version is 10.
	output, _ := tryRun(t, t.TempDir(), "env", slices.Concat([]string{
		"DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1", dotnet, last("sdk/*/Roslyn/bincore/csc.dll"),
		"-nologo", "-noconfig", "-warn:0", "-nullable:enable", "-langversion:10", "-reference:" + strings.Join(libraries, ","),
	}, sources)...)
	require.Contains(t, output, "error CS", "the compiler did not run")
	return slices.DeleteFunc(strings.Split(strings.TrimSpace(output), "\n"), pulumiIsMissing.MatchString)
}
