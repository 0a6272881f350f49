package schemagen

import (
	"fmt"
	"io"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pulumi/pulumi-terraform-bridge/v3/pkg/tfbridge/info"
	"github.com/pulumi/pulumi/pkg/v3/codegen/schema"

	"github.com/seriesops/pulumi-influxdb/provider"
)

// importOpening starts the last paragraph of the description of a resource that can be imported.
const importOpening = "Import by "

// addExamplesAndImports lays each description out as the Registry expects: text, example, import.
func addExamplesAndImports(
	spec *schema.PackageSpec, bridged info.Provider, examplesFolder string, warnings io.Writer,
) error {
	renderer, err := newRenderer(*spec)
	if err != nil {
		return err
	}
	withExample := func(text, sort, name string) string {
		folder := filepath.Join(examplesFolder, sort, strings.TrimPrefix(name, provider.Name+"_"))
		snippets, err := renderer.render(folder)
		if err != nil {
			_, _ = fmt.Fprintf(warnings, "warning: %s has no example in the schema: %v\n", name, err)
			return strings.TrimSpace(text)
		}
		return strings.TrimSpace(text) + "\n\n" + exampleSection(snippets)
	}
	for _, name := range slices.Sorted(maps.Keys(bridged.DataSources)) {
		token := string(bridged.DataSources[name].Tok)
		function := spec.Functions[token]
		function.Description = withExample(function.Description, "functions", name) + "\n"
		spec.Functions[token] = function
	}
	for _, name := range slices.Sorted(maps.Keys(bridged.Resources)) {
		token := string(bridged.Resources[name].Tok)
		resource := spec.Resources[token]
		text, howToImport, importable := strings.Cut(resource.Description, "\n\n"+importOpening)
		text = withExample(text, "resources", name)
		if importable {
			text += "\n\n" + importSection(token, importOpening+strings.TrimSpace(howToImport))
		}
		resource.Description = text + "\n"
		spec.Resources[token] = resource
	}
	return nil
}

// exampleSection uses the shortcodes by which each SDK's generator keeps only its own language.
func exampleSection(snippets []snippet) string {
	section := "{{% examples %}}\n## Example Usage\n{{% example %}}\n\n"
	for _, s := range snippets {
		section += "```" + s.language + "\n" + strings.TrimSpace(s.code) + "\n```\n"
	}
	return section + "{{% /example %}}\n{{% /examples %}}"
}

func importSection(token, howTo string) string {
	return "## Import\n\n" + howTo + "\n\n```sh\n$ pulumi import " + token + " NAME ID\n```"
}
