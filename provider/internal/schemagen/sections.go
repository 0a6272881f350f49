package schemagen

import (
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/pulumi/pulumi-terraform-bridge/v3/pkg/tfbridge/info"
	"github.com/pulumi/pulumi/pkg/v3/codegen/schema"

	"github.com/seriesops/pulumi-influxdb/provider"
	"github.com/seriesops/pulumi-influxdb/provider/internal/names"
)

// importOpening starts the last paragraph of the description of a resource that can be imported.
const importOpening = "Import by "

// addSections lays each description out as text, examples, import and notes. The notes come last because the Registry
// moves all that precedes the import above the examples.
func addSections(spec *schema.PackageSpec, bridged info.Provider, root string, warnings io.Writer) error {
	renderer, err := newRenderer(*spec)
	if err != nil {
		return err
	}
	notes, err := readNotes(os.DirFS(filepath.Join(root, "terraform", "notes")))
	if err != nil {
		return err
	}
	examplesOf := func(sort, name string) string {
		examples, err := renderer.renderAll(filepath.Join(root, "examples", sort, shortName(name)))
		if err != nil {
			_, _ = fmt.Fprintf(warnings, "warning: %s has no example in the schema: %v\n", name, err)
			return ""
		}
		return exampleSection(examples)
	}
	for _, name := range slices.Sorted(maps.Keys(bridged.DataSources)) {
		token := string(bridged.DataSources[name].Tok)
		function := spec.Functions[token]
		function.Description = page(function.Description, examplesOf("functions", name))
		spec.Functions[token] = function
	}
	for _, name := range slices.Sorted(maps.Keys(bridged.Resources)) {
		token := string(bridged.Resources[name].Tok)
		resource := spec.Resources[token]
		text, howToImport, importable := strings.Cut(resource.Description, "\n\n"+importOpening)
		imports := ""
		if importable {
			imports, err = importSection(root, name, importOpening+strings.TrimSpace(howToImport))
			if err != nil {
				_, _ = fmt.Fprintf(warnings, "warning: %s has no import in the schema: %v\n", name, err)
			}
		}
		resource.Description = page(text, examplesOf("resources", name), imports, notes[shortName(name)])
		spec.Resources[token] = resource
	}
	return nil
}

// shortName turns influxdb_v3_database into v3_database, which names its example and its notes.
func shortName(typeName string) string {
	return strings.TrimPrefix(typeName, provider.Name+"_")
}

// page joins the sections that are not empty.
func page(sections ...string) string {
	var present []string
	for _, section := range sections {
		if section != "" {
			present = append(present, strings.TrimSpace(section))
		}
	}
	return strings.Join(present, "\n\n") + "\n"
}

// exampleSection uses the shortcodes by which each SDK's generator keeps only its own language.
func exampleSection(examples []example) string {
	section := "{{% examples %}}\n## Example Usage\n"
	for _, e := range examples {
		section += "{{% example %}}\n\n"
		if e.title != "" {
			section += "### " + e.title + "\n\n"
		}
		for _, s := range e.snippets {
			section += "```" + s.language + "\n" + strings.TrimSpace(s.code) + "\n```\n"
		}
		section += "{{% /example %}}\n"
	}
	return section + "{{% /examples %}}"
}

// importLine matches the resource's name and the ID in an import.sh.
var importLine = regexp.MustCompile(`(?m)^terraform import \w+\.(\w+) (.+)$`)

// importSection takes its ID from the Terraform example, with which the tests import the example's own object.
func importSection(root, typeName, howTo string) (string, error) {
	file := filepath.Join(root, "terraform", "examples", "resources", typeName, "import.sh")
	script, err := os.ReadFile(file)
	if err != nil {
		return "", err
	}
	line := importLine.FindStringSubmatch(string(script))
	if line == nil {
		return "", fmt.Errorf("%s has no import command", file)
	}
	command := fmt.Sprintf("pulumi import %s %s %s", names.ResourceToken(typeName), names.Property(line[1]), line[2])
	return "## Import\n\n" + howTo + "\n\n```sh\n$ " + command + "\n```", nil
}
