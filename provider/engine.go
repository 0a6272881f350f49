package provider

import "github.com/seriesops/pulumi-influxdb/provider/internal/names"

// engine tells the framework provider how to speak to Pulumi users.
type engine struct {
	vocabulary *Vocabulary
}

func (engine) Name() string { return "Pulumi" }

func (e engine) Word(name string) string { return e.vocabulary.Code(name) }

func (engine) ImportCommand(resourceType, id string) string {
	return names.ImportCommand(resourceType, id)
}

// KeepsSecretsOutOfState is false because Pulumi saves every input, write-only or not.
func (engine) KeepsSecretsOutOfState() bool { return false }
