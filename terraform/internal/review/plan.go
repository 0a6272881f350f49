// Package review says what a plan that an engine has made would cost, and only reads. The verdict on each
// step is that of package rules. This one adds what takes a plan file: its servers, its hidden values,
// a plan that failed, renames, and dependents outside the plan.
package review

import (
	"github.com/seriesops/pulumi-influxdb/terraform/internal/dialect"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/rules"
)

// Plan is what the engines' plans have in common.
type Plan struct {
	Engine  dialect.Engine
	Changes []Change
	// Providers are all that the plan tells of.
	Providers []*Provider
	// Secrets are values that the plan shows, but marks as sensitive.
	Secrets []string
	// Unusable marks a plan that failed, and that its engine will not apply.
	Unusable bool
	// Missed has, by type, a new resource that such a plan failed to show.
	Missed map[string]string
}

// Values are attributes as JSON gives them, under the engine's names. Any part may be Unknown or Secret.
type Values = map[string]any

// Unknown stands for a value that is not known yet.
type Unknown struct{}

// Secret stands for a value that the plan hides.
type Secret struct{}

// Provider is one configuration of the provider.
type Provider struct {
	Name string
	// Settings is nil if the plan leaves them out.
	Settings Values
}

// Change is one resource of a plan.
type Change struct {
	// Resource is the engine's name for it, and Type the framework's.
	Resource, Type string
	Action         rules.Action
	// Provider is nil if the plan does not say which one it is.
	Provider *Provider
	// Before is the state. After is the program's inputs under Pulumi, and the planned state under Terraform.
	// A deletion has After if the resource stays in the program, with another object.
	Before, After Values
	// Unchanged, if set, tells whether an attribute that After hides is as before.
	Unchanged func(attribute string) bool
	// Declared, if set, tells whether the program's last run gave an attribute.
	Declared func(attribute string) bool
	// Ignored, if set, tells whether the program ignores changes to an attribute.
	Ignored func(attribute string) bool
	// Omitted, if set, tells that the program does not give an attribute, although After has it as unknown.
	Omitted func(attribute string) bool
	// Private is the provider's private state, if the plan shows it.
	Private []byte
	// Incidental marks an object that the engine expects to go with another, and does not ask the provider to delete.
	Incidental bool
	// CreatesFirst tells that a replacement's new object is made while the old one exists.
	CreatesFirst bool
	// Supposed marks a resource that an Unusable plan failed to show.
	// It is given as an update, to what is known of its program.
	Supposed bool
}
