package adopt

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seriesops/pulumi-influxdb/provider/cmd"
	"github.com/seriesops/pulumi-influxdb/provider/internal/project"
)

func TestEachLanguageIsToldHowToGetAnUnpublishedProvider(t *testing.T) {
	want := map[string]string{
		"csharp": "dotnet restore", "go": "go mod edit", "java": "mvn ", "python": "PIP_FIND_LINKS",
		"typescript": "npm install", "yaml": "pulumi plugin install", "hcl": "docs/terraform.md",
	}
	for _, language := range project.Languages() {
		require.Contains(t, want, language)
		o := options{language: language, out: "infra", format: formats["pulumi"]}
		var summary strings.Builder
		closingMessage{options: o}.write(&summary)
		hasSDK := language != "yaml" && language != project.HCL
		for _, text := range []string{summary.String(), guide{options: o}.markdown()} {
			assert.Contains(t, text, want[language])
			assert.Equal(t, hasSDK, strings.Contains(text, "pulumi install"), language)
		}
	}
}

func TestAPythonProjectHasAVirtualEnvironment(t *testing.T) {
	generated, err := project.Generate(nil, "infra", "python", cmd.Schema, "2.0.0")
	require.NoError(t, err)
	assert.YAMLEq(t, `{name: infra, runtime: {name: python, options: {toolchain: pip, virtualenv: venv}}}`,
		string(generated.Files["Pulumi.yaml"]))
	assert.Contains(t, string(generated.Files[".gitignore"]), "venv/")
}
