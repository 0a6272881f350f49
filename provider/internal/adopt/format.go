package adopt

import (
	"bufio"
	"encoding/json"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"

	"github.com/seriesops/pulumi-influxdb/provider/internal/names"
	"github.com/seriesops/pulumi-influxdb/terraform/shim/inventory"
)

// format is what differs between the engines.
type format struct {
	typeName func(resourceType string) string
	// join makes an identifier of lower-case words.
	join  func(words []string) string
	write func(io.Writer, []adopted) error
	// importFile is where a project keeps what write gives.
	importFile string
}

var formats = map[string]format{
	"pulumi": {
		typeName: func(resourceType string) string { return names.InCode(names.ResourceToken(resourceType)) },
		join:     func(words []string) string { return names.Property(strings.Join(words, "_")) },
		write:    writeImportFile, importFile: "import.json",
	},
	"terraform": {
		typeName: func(resourceType string) string { return resourceType },
		join:     func(words []string) string { return strings.Join(words, "_") },
		write:    writeImportBlocks, importFile: "imports.tf",
	},
}

func writeImportFile(out io.Writer, objects []adopted) error {
	type entry struct {
		Type string `json:"type"`
		Name string `json:"name"`
		ID   string `json:"id"`
	}
	entries := make([]entry, len(objects))
	for i, object := range objects {
		entries[i] = entry{names.ResourceToken(object.resourceType), object.logicalName, object.ID}
	}
	encoder := json.NewEncoder(out)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(map[string]any{"resources": entries})
}

// writeImportBlocks builds one block at a time, so that memory does not grow with the server.
func writeImportBlocks(out io.Writer, objects []adopted) error {
	buffered := bufio.NewWriter(out)
	for i, object := range objects {
		part := hclwrite.NewEmptyFile()
		if i > 0 {
			part.Body().AppendNewline()
		}
		block := part.Body().AppendNewBlock("import", nil).Body()
		block.SetAttributeTraversal("to", hcl.Traversal{
			hcl.TraverseRoot{Name: object.resourceType},
			hcl.TraverseAttr{Name: object.logicalName},
		})
		block.SetAttributeValue("id", cty.StringVal(object.ID))
		if _, err := part.WriteTo(buffered); err != nil {
			return err
		}
	}
	return buffered.Flush()
}

var backticked = regexp.MustCompile("`[a-z][a-z0-9_]*`")

// reword turns the provider's `names` for settings and types into this command's.
func (f format) reword(message string) string {
	return backticked.ReplaceAllStringFunc(message, func(match string) string {
		switch name := strings.Trim(match, "`"); {
		case slices.Contains(inventory.Types(), name):
			return f.typeName(name)
		case name == "headers":
			return "--header"
		default:
			return "--" + strings.ReplaceAll(name, "_", "-")
		}
	})
}

// rewordNote turns the provider's `names` for attributes and types into the engine's.
func (f format) rewordNote(note string) string {
	return backticked.ReplaceAllStringFunc(note, func(match string) string {
		name := strings.Trim(match, "`")
		if slices.Contains(inventory.Types(), name) {
			return f.typeName(name)
		}
		return "`" + f.join(strings.Split(name, "_")) + "`"
	})
}
