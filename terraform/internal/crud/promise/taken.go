package promise

import (
	"fmt"
	"strings"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/crud/report"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/dialect"
)

// Taken adds the ways out to the refusal of a create whose key an existing object has. Import comes last, because after
// a rename it would leave two resources with one object.
func Taken(engine dialect.Engine, typeName, id string, cause error) error {
	remedies := dialect.RemediesOf(engine)
	return fmt.Errorf("%w, with the ID %s. If you renamed or moved this resource in the program, %s. If you are forcing its replacement, %s. "+
		"If the object is not this stack's, choose another name, or adopt it with:\n%s",
		cause, id, remedies.Rename, remedies.ForcedReplacement, ImportCommand(engine, typeName, id))
}

// ImportCommand is ready to paste.
func ImportCommand(engine dialect.Engine, typeName, id string) string {
	return engine.ImportCommand(typeName, ShellWord(id))
}

// TakenBy refuses to give an existing resource another object's key. The ID may be empty.
func TakenBy(attribute, value, id string) error {
	if id != "" {
		id = ", with the ID " + id
	}
	return report.Invalid(attribute, "is %q, but that is taken: such an object already exists%s. Choose another, or first rename or delete that object in a run of its own", value, id)
}

// ShellWord quotes a text, if it needs that, for a command that users paste.
func ShellWord(text string) string {
	if text != "" && strings.Trim(text, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-./%") == "" {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}
