// Package dialect lets one provider speak the language of whichever engine runs it.
package dialect

import (
	"fmt"
	"regexp"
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

var backtickedName = regexp.MustCompile("`[a-z][a-z0-9]*(_[a-z0-9]+)+`")

// Translate respells every `backticked_name` of a message for the engine.
func Translate(engine Engine, message string) string {
	return backtickedName.ReplaceAllStringFunc(message, func(match string) string {
		return "`" + engine.Word(match[1:len(match)-1]) + "`"
	})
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

// Remedies are the steps that differ between the engines, each worded to end a sentence.
type Remedies struct{ Rename, ForcedReplacement, Forget, Refresh string }

// RemediesOf takes any engine but Terraform's for Pulumi.
func RemediesOf(engine Engine) Remedies {
	if t, isCLI := engine.(Terraform); isCLI {
		return Remedies{
			Rename:            "add a `moved` block from its old address",
			ForcedReplacement: "turn `create_before_destroy` off",
			Forget:            "run `" + t.program() + " state rm ADDRESS`, or use a `removed` block that does not destroy",
			Refresh:           "plan again with a refresh",
		}
	}
	return Remedies{
		Rename:            "give its old name in the option `aliases`",
		ForcedReplacement: "set the option `deleteBeforeReplace`",
		Forget:            "run `pulumi state delete URN`",
		Refresh:           "run `pulumi refresh`, or `pulumi up --refresh`",
	}
}
