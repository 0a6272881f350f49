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
	program := "terraform"
	if t.OpenTofu {
		program = "tofu"
	}
	return fmt.Sprintf("%s import %s.NAME %s", program, resourceType, id)
}

// KeepsSecretsOutOfState implements Engine.
func (Terraform) KeepsSecretsOutOfState() bool { return true }
