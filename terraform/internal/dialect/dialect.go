// Package dialect lets one provider speak the language of whichever engine runs it.
package dialect

import (
	"fmt"
	"regexp"
	"strings"
)

// Engine is the program that runs the provider.
type Engine interface {
	// Name goes into the User-Agent header.
	Name() string
	// Word spells a Terraform attribute, resource or data source name as the engine's users write it.
	Word(name string) string
	// ImportCommand is the shell command that brings an existing object under management. The ID is already quoted.
	ImportCommand(resourceType, id string) string
	// KeepsSecretsOutOfState tells whether write-only attributes really stay out of state.
	KeepsSecretsOutOfState() bool
}

// quotedOrBackticked matches a user's text in double quotes, or a name of the schema in backticks.
var quotedOrBackticked = regexp.MustCompile(`"(?:\\.|[^"\\\n])*"|` + "`[a-z][a-z0-9]*(?:_[a-z0-9]+)+`")

// Translate respells every `backticked_name` of a message for the engine. It leaves alone what stands in double quotes,
// and the given texts of users wherever they stand.
func Translate(engine Engine, message string, verbatim ...string) string {
	// The search runs on a copy of the same length, in which the users' texts are blank.
	masked := message
	for _, text := range verbatim {
		if strings.Count(text, "`") >= 2 && quotedOrBackticked.MatchString(text) {
			masked = blankOut(masked, message, text)
		}
	}
	var translated strings.Builder
	copied := 0
	for _, match := range quotedOrBackticked.FindAllStringIndex(masked, -1) {
		start, end := match[0], match[1]
		if masked[start] == '`' {
			translated.WriteString(message[copied:start] + "`" + engine.Word(message[start+1:end-1]) + "`")
			copied = end
		}
	}
	return translated.String() + message[copied:]
}

// blankOut puts spaces into a message's copy wherever the message has the text.
func blankOut(masked, message, text string) string {
	parts := strings.Split(message, text)
	at := 0
	for i, part := range parts {
		parts[i] = masked[at : at+len(part)]
		at += len(part) + len(text)
	}
	return strings.Join(parts, strings.Repeat(" ", len(text)))
}

// Terraform is the dialect of Terraform and OpenTofu.
type Terraform struct{ OpenTofu bool }

// Name implements Engine.
func (t Terraform) Name() string {
	if t.OpenTofu {
		return "OpenTofu"
	}
	return "Terraform"
}

// Word implements Engine.
func (Terraform) Word(name string) string { return name }

// ImportCommand implements Engine.
func (t Terraform) ImportCommand(resourceType, id string) string {
	return fmt.Sprintf("%s import %s.NAME %s", t.program(), resourceType, id)
}

func (t Terraform) program() string {
	if t.OpenTofu {
		return "tofu"
	}
	return "terraform"
}

// KeepsSecretsOutOfState implements Engine.
func (Terraform) KeepsSecretsOutOfState() bool { return true }

// IsTerraform is also true of OpenTofu.
func IsTerraform(engine Engine) bool {
	_, is := engine.(Terraform)
	return is
}

// ShellWord quotes a text, if it needs that, for a command that users paste.
func ShellWord(text string) string {
	const plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-./%"
	if text != "" && strings.Trim(text, plain) == "" {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}

// Remedies are the steps that differ between the engines, each worded to end a sentence.
type Remedies struct{ Rename, ForcedReplacement, Forget, Retain, Refresh string }

// RemediesOf takes any engine but Terraform's for Pulumi.
func RemediesOf(engine Engine) Remedies {
	if t, isCLI := engine.(Terraform); isCLI {
		return Remedies{
			Rename:            "add a `moved` block from its old address",
			ForcedReplacement: "turn `create_before_destroy` off",
			Forget:            "run `" + t.program() + " state rm ADDRESS`, or use a `removed` block that does not destroy",
			Retain:            "run `" + t.program() + " state rm ADDRESS`",
			Refresh:           "plan again with a refresh",
		}
	}
	return Remedies{
		Rename:            "give its old name in the option `aliases`",
		ForcedReplacement: "set the option `deleteBeforeReplace`",
		Forget:            "run `pulumi state delete URN`",
		Retain:            "apply the option `retainOnDelete` before you remove it",
		Refresh:           "run `pulumi refresh`, or `pulumi up --refresh`",
	}
}
