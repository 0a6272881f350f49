package pulumistate

import (
	"slices"

	"github.com/seriesops/pulumi-influxdb/provider/internal/names"
)

// ImportedKey marks inputs that an import made up. The engine replaces them by the program's on the next update.
const ImportedKey = "__imported"

// Imported tells whether stored inputs come from an import, and not from a program.
// The inputs are decoded JSON, or the fields of a protocol message.
func Imported[V comparable](inputs map[string]V) bool { return has(inputs, ImportedKey) }

// Declared returns the function that tells whether the program's last run gave an attribute.
// It is nil after an import, whose inputs say nothing of the program.
func Declared[V comparable](lastInputs map[string]V) func(attribute string) bool {
	if Imported(lastInputs) {
		return nil
	}
	return func(attribute string) bool { return has(lastInputs, names.Property(attribute)) }
}

// Ignored returns the function that tells whether the option ignoreChanges names an attribute as a whole.
func Ignored(ignoreChanges []string) func(attribute string) bool {
	return func(attribute string) bool { return slices.Contains(ignoreChanges, names.Property(attribute)) }
}

func has[V comparable](inputs map[string]V, property string) bool {
	var absent V
	return inputs[property] != absent
}
