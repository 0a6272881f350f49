package sdks

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gopkg.in/yaml.v3"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/testserver"
	"github.com/seriesops/pulumi-influxdb/terraform/tests/pulumitest"
)

const projectName = "iot"

// projectFile is the part of Pulumi.yaml that matters to a template.
type projectFile struct {
	Name, Description string
	Packages          map[string]struct{ Version string }
	Template          *struct {
		Description string
		Config      map[string]struct {
			Description, Default string
			Secret               bool
		}
	}
}

func readProjectFile(t *testing.T, folder string) (file projectFile) {
	t.Helper()
	require.NoError(t, yaml.Unmarshal([]byte(readFile(t, folder, "Pulumi.yaml")), &file))
	return file
}

func templateOf(language string) string {
	return filepath.Join(testserver.Root(), "examples", "quickstart", language)
}

// pulumiNew fills the project's empty folder from a quickstart.
func (p *project) pulumiNew(language string, args ...string) {
	t := p.t
	t.Helper()
	template := readProjectFile(t, templateOf(language))
	if pinned, isPinned := template.Packages["influxdb"]; isPinned {
		require.Equal(t, version(t), pinned.Version, "the version in the quickstart's Pulumi.yaml")
	}
	p.Run(append([]string{"new", templateOf(language), "--yes", "--name", projectName}, args...)...)

	made := readProjectFile(t, p.Dir)
	assert.Equal(t, projectName, made.Name)
	assert.Equal(t, template.Template.Description, made.Description)
	assert.Nil(t, made.Template)
}

// generate is `pulumi new --generate-only`. That starts the language's host, for which the small one stands in.
func (p *project) generate(language string) {
	p.t.Helper()
	_, port, _ := strings.Cut(listenAsHost(p.t, &smallHost{}), ":")
	runtime := strings.Replace(language, "typescript", "nodejs", 1)
	p.Set(pulumitest.Env("PULUMI_DEBUG_LANGUAGES", runtime+":"+port))
	p.pulumiNew(language, "--generate-only")
	p.Set(pulumitest.Env("PULUMI_DEBUG_LANGUAGES", ""))
}

// installAsTheReadmeSays runs the language's command in the table of the quickstarts' README, with more variables.
func (p *project) installAsTheReadmeSays(language string, variables ...string) {
	p.t.Helper()
	readme := readFile(p.t, testserver.Root(), "examples", "quickstart", "README.md")
	row := regexp.MustCompile("(?m)^\\| `" + language + "` \\| `(.+)` \\|$").FindStringSubmatch(readme)
	require.NotNil(p.t, row, "the README has no command for %s", language)
	p.exec("env", append(variables, "CLONE="+testserver.Root(), "sh", "-c", row[1])...)
}

func TestTemplatesAskForTheServerAndNeedNoCheckout(t *testing.T) {
	t.Parallel()
	for _, language := range []string{"yaml", "python", "typescript", "go", "java", "dotnet"} {
		config := readProjectFile(t, templateOf(language)).Template.Config
		assert.NotEmpty(t, config["influxdb:url"].Description, language)
		assert.Empty(t, config["influxdb:url"].Default, "%s: a default would win over INFLUXDB_URL", language)
		assert.True(t, config["influxdb:token"].Secret, language)

		files, err := os.ReadDir(templateOf(language))
		require.NoError(t, err)
		for _, file := range files {
			if !file.IsDir() {
				content := readFile(t, templateOf(language), file.Name())
				assert.NotContains(t, content, "../", "%s/%s", language, file.Name())
			}
		}
	}
}
