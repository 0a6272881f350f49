package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/seriesops/pulumi-influxdb/provider/internal/names"
	"github.com/seriesops/pulumi-influxdb/terraform/inventory"
)

// format is what differs between the engines.
type format struct {
	typeName func(resourceType string) string
	// join makes an identifier of lower-case words.
	join  func(words []string) string
	write func(io.Writer, []adopted) error
}

var formats = map[string]format{
	"pulumi": {
		typeName: func(resourceType string) string { return names.InCode(names.ResourceToken(resourceType)) },
		join:     func(words []string) string { return names.Property(strings.Join(words, "_")) },
		write:    writeImportFile,
	},
	"terraform": {
		typeName: func(resourceType string) string { return resourceType },
		join:     func(words []string) string { return strings.Join(words, "_") },
		write:    writeImportBlocks,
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

func writeImportBlocks(out io.Writer, objects []adopted) error {
	buffered := bufio.NewWriter(out)
	for i, object := range objects {
		if i > 0 {
			fmt.Fprintln(buffered)
		}
		fmt.Fprintf(buffered, "import {\n  to = %s.%s\n  id = %s\n}\n", object.resourceType, object.logicalName, hclString(object.ID))
	}
	return buffered.Flush()
}

func hclString(text string) string {
	var literal strings.Builder
	for _, c := range strings.NewReplacer("${", "$${", "%{", "%%{").Replace(text) {
		if c == '"' || c == '\\' || c < ' ' {
			fmt.Fprintf(&literal, `\u%04x`, c)
		} else {
			literal.WriteRune(c)
		}
	}
	return `"` + literal.String() + `"`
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
