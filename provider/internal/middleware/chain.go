// Package middleware builds the plugin's server: the bridge, with layers on both sides that fill its gaps.
// Chain lists them all. Each has a file, and they speak to one another through the step in a call's context.
package middleware

import (
	"context"

	"github.com/pulumi/pulumi-terraform-bridge/v3/pkg/pf/tfbridge"
	"github.com/pulumi/pulumi-terraform-bridge/v3/pkg/tfbridge/info"
	host "github.com/pulumi/pulumi/pkg/v3/resource/provider"
	rpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

	"github.com/seriesops/pulumi-influxdb/provider/internal/peers"
	"github.com/seriesops/pulumi-influxdb/terraform/shim"
)

// Plugin is what the chain is built from.
type Plugin struct {
	Info     info.Provider
	Metadata tfbridge.ProviderMetadata
	// Carrier belongs to the framework provider in Info.
	Carrier *shim.Carrier
	// Build tells this plugin from any other that may have written the state.
	Build string
	// Engine is nil under a debugger, where the engine attaches later.
	Engine *host.HostClient
	// Journal reaches the stack's other providers.
	Journal *peers.Journal
}

// pulumiServer speaks the engine's protocol, and frameworkServer speaks Terraform's.
// A layer embeds the next one, and so passes on each call that it has no method for.
type (
	pulumiServer    = rpc.ResourceProviderServer
	frameworkServer = shim.Server
)

// Chain returns the server that the engine calls.
//
// Read it from the bottom: each line wraps those above it, and its comment names the gap that it fills.
func Chain(ctx context.Context, p Plugin) (rpc.ResourceProviderServer, error) {
	shimmed := p.Info.P.(shimProvider) // The bridge's ShimProvider has made it.
	bare, err := shimmed.Server(ctx)
	if err != nil {
		return nil, err
	}

	// Between the bridge and the framework. The bridge, or the framework where it is named:
	f := p.Carrier.Serve(bare) // takes quadratic time over a set
	f = unicodeAsWritten{f}    // composes the Unicode of a proposed state
	f = unknownElements{f}     // (the framework) takes an unknown list element for an incomplete one
	f = warningFilter{f}       // shows warnings when nothing is planned, and does not say that there were any
	f = replacingUpdate{f}     // applies an update's plan in place, even if that is a replacement
	f = redaction{f}           // prints the program's secrets in messages
	f = secretIDWarning{f}     // puts a secret into an ID in silence
	f = notesFor(f, p.Engine)  // can show nothing milder than a warning
	f = wording{f}             // prints each error twice, with Terraform's names
	f = missingImport{f}       // reports an import that finds nothing as a success
	f = holdFailure{f}         // drops the state of a failed apply (see reportFailure)
	f = restorePrivate{f}      // sends no private state with a delete (see savePrivate)
	p.Info.P = servedBy{shimmed, f}

	s, err := newBridge(ctx, p)
	if err != nil {
		return nil, err
	}

	stack := &runStack{}

	// Between the engine and the bridge. The bridge:
	s = leanStateFor(s, p.Engine)                  // stores an encrypted entry for each attribute that is unset
	s = &fastPath{pulumiServer: s, build: p.Build} // converts every value several times, even if nothing changes
	s = inputOrder{s}                              // sorts a set among the inputs at each refresh
	s = lookupSecrets{s, p.Info}                   // takes the marks of secrets off a lookup's result
	s = secretMarksFor(s, p.Journal)               // drops the marks of secrets
	s = savePrivate{s}                             // sends no private state with a delete (see restorePrivate)
	s = reportFailure{s}                           // drops the state of a failed apply (see holdFailure)
	s = viewedOutputs{s}                           // cannot tell a `get` from an import, which has fewer outputs
	s = refusedImport{s}                           // cannot tell a `get` from an import, which may be refused
	s = importedInputs{s}                          // treats an import, a `get` and a refresh alike
	s = absentObject{s}                            // cannot answer that an object is not there (see missingImport)
	s = &storedSettings{pulumiServer: s}           // does not tell that a refresh has the last update's settings
	s = deleteFirst{s}                             // cannot decide for one replacement that it deletes first
	s = &goingBack{pulumiServer: s, stack: stack}  // is never offered a token that waits for its delete
	s = outlookFor(s, stack, p.Journal)            // is shown each delete alone, when it is due
	s = &refreshDiff{pulumiServer: s}              // cannot tell a refresh's comparison from a plan
	s = &withdrawnConsent{pulumiServer: s}         // shows a delete nothing of the program
	s = progress{s, p.Engine}                      // has no way to show how far a step is
	s = &interrupts{pulumiServer: s}               // lets no running step hear of Ctrl-C
	s = planTimeCheck{s}                           // gives a preview and its saved plan's update no common clock
	s = stepContext{s}                             // passes on neither URN, last inputs nor ignoreChanges
	return s, nil
}
