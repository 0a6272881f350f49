// Package shim lets the Pulumi provider reach the framework provider, which is internal to the terraform module.
// Go checks "internal" by import path, so this module's path lies below that module's, whatever its folder.
package shim

import (
	"context"
	"strings"

	framework "github.com/hashicorp/terraform-plugin-framework/provider"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/attrs"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/caller"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/collections"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/credential"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/crud"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/dialect"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/host"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/provider"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/report"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/rules"
)

// New returns the framework provider, which words its messages for the given engine.
func New(version string, engine dialect.Engine) framework.Provider {
	return provider.New(version, engine)
}

// Carrier knows which of the framework's lists stand for sets.
type Carrier = collections.Carrier

// NewCarrying is New with lists in place of sets of strings. The carrier must serve the framework's server.
func NewCarrying(version string, engine dialect.Engine) (framework.Provider, *Carrier) {
	return provider.NewCarrying(version, engine)
}

// Server is all of the protocol that the provider answers.
type Server = collections.Server

type (
	// Kind is one type of resource.
	Kind = crud.Kind
	// Attrs says of a kind's attributes what its schema cannot.
	Attrs = crud.Attrs
)

// HasFastPath is the trait of a kind whose unchanged objects need no plan.
const HasFastPath = crud.HasFastPath

const (
	// Guarded is the trait of a kind whose deletion can take points or other objects along.
	Guarded = crud.Guarded
	// HoldsPoints is that of one whose deletion can take points along.
	HoldsPoints = crud.HoldsPoints
	// HasServerID is that of one whose IDs the server gives.
	HasServerID = crud.HasServerID
	// HasPermits is that of a token or a login.
	HasPermits = crud.HasPermits
)

// Catalog gives every kind, by its type name.
func Catalog() map[string]Kind {
	kinds := map[string]Kind{}
	for _, kind := range provider.Catalog() {
		kinds[kind.TypeName()] = kind
	}
	return kinds
}

// Choice is the validator of an attribute that has fixed values.
type Choice = attrs.Choice

// Summary starts a diagnostic's summary with its code.
func Summary(code rules.Code, title string) string { return report.Summary(code, title) }

// IsNote tells whether a warning's summary marks it as only for information.
func IsNote(summary string) bool { return report.IsNote(summary) }

// ValidationSummary gives a code to a summary of the framework's own validators.
func ValidationSummary(summary string) string { return report.ValidationSummary(summary) }

// Redact hides each secret in a message, in all its spellings.
func Redact(message string, secrets []string) string { return influx.Redact(message, secrets) }

// HoldsCredential tells whether a text spells out a password, a token or the like. The key may be empty.
func HoldsCredential(key, text string) bool { return credential.In(key, text) }

// Call is what an engine knows of a step beyond the plugin protocol.
type Call = caller.Call

type (
	// Resource is one entry of an engine's state, and Fate is what a run is about to do with it.
	Resource = caller.Resource
	Fate     = caller.Fate
	// Outlook is what a run is about to delete, and what it leaves.
	Outlook = caller.Outlook
	// Host is the engine's own process.
	Host = host.Engine
)

// These are the fates.
const (
	Stays       = caller.Stays
	Deleted     = caller.Deleted
	Replaced    = caller.Replaced
	DeletedWith = caller.DeletedWith
	Awaited     = caller.Awaited
	Follows     = caller.Follows
	Elsewhere   = caller.Elsewhere
)

// FindHost returns the parent process if its program's name has the prefix, or nil.
func FindHost(prefix string) *Host { return host.Find(prefix) }

// SweepNotes removes the notes of engines that have ended.
func SweepNotes() { host.SweepNotes() }

// IsRunning tells whether a process may have the ID.
func IsRunning(pid int) bool { return host.IsRunning(pid) }

// WithCall hands the call to the provider, through a request's context.
func WithCall(ctx context.Context, call *Call) context.Context { return caller.With(ctx, call) }

// These are the codes that the plugin's own layers give, or act on.
const (
	CannotChange  = rules.CannotChange
	NotManageable = rules.NotManageable
	NothingFound  = rules.NothingFound
	Protected     = crud.Protected
	TokenChanges  = rules.TokenChanges
)

// HasCode tells whether an error starts with a summary that has the code.
func HasCode(err error, code rules.Code) bool {
	return err != nil && strings.HasPrefix(err.Error(), Summary(code, ""))
}
