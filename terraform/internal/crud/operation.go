package crud

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"slices"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/diag"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/crud/caller"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/crud/object"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/crud/promise"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/crud/report"
)

// memory is what the adapter keeps in a resource's private state. Pulumi stores that unencrypted.
type memory struct {
	// Mark tells the resource from another one that holds the same object.
	Mark string       `json:"k,omitempty"`
	Home promise.Home `json:"s,omitzero"`
	// Undeclared are the attributes that an import brought, and that the program has not given since.
	Undeclared []string `json:"u,omitempty"`
	// Tenant is a digest of the provider's `org`, if the object has its tenant from there.
	Tenant string `json:"o,omitempty"`
	// Spellings are the texts that the server holds with decomposed Unicode. Only Terraform needs them, which encrypts nothing.
	Spellings []string `json:"n,omitempty"`
	// Seen is when Terraform last read or changed the object of a Timed kind.
	Seen time.Time `json:"t,omitzero"`
	// Importing is set between an import and the read that completes it.
	Importing bool `json:"i,omitempty"`
	// Unsettled is set if an update failed and the object could not be read afterwards.
	Unsettled bool `json:"x,omitempty"`
	// Planned is never stored: Terraform hands it from a plan to the second plan and the delete of a replacement.
	Planned *planned `json:"p,omitempty"`
}

type planned struct {
	ID                string
	Forced, Replacing bool
	// Successor is the replacement's key.
	Successor string
}

const memoryKey = "memory"

// private and newPrivate are the framework's private state, whose type is internal.
type (
	private interface {
		GetKey(ctx context.Context, key string) ([]byte, diag.Diagnostics)
	}
	newPrivate interface {
		SetKey(ctx context.Context, key string, value []byte) diag.Diagnostics
	}
)

// operation is one call of the engine about one resource.
type operation[C, M any] struct {
	*managed[C, M]
	*report.Report
	call   *caller.Call
	memory memory
	// defaulting is set by a plan that takes its tenant from the provider's `org`.
	defaulting bool
	// applying is set in an update, and retimed holds the retentions that it sets.
	applying bool
	retimed  []promise.Retention
}

// begin starts an operation, whose messages hide the secrets of the given objects. It restores their spellings.
func (r *managed[C, M]) begin(ctx context.Context, diagnostics *diag.Diagnostics, stored private, objects ...object.Fields) (context.Context, *operation[C, M]) {
	o := &operation[C, M]{managed: r, call: caller.Of(ctx)}
	ctx, o.Report = report.New(withRequest(ctx), r.engine, diagnostics)
	o.Show = o.call.Show
	if len(objects) > 0 {
		o.Subject = func() string { return r.subject(objects[0]) }
	}
	o.Secrets = func() (secrets []string) {
		for _, given := range objects {
			secrets = slices.Concat(secrets, r.secretsIn(ctx, given), r.maybeSecretIn(given))
		}
		return secrets
	}
	if stored != nil {
		text, _ := stored.GetKey(ctx, memoryKey)
		_ = json.Unmarshal(text, &o.memory) // State from before there was a memory has none.
	}
	o.restoreSpellings(objects...)
	return ctx, o
}

func (m memory) store(ctx context.Context, in newPrivate) diag.Diagnostics {
	text, _ := json.Marshal(m) // Plain data always encodes.
	return in.SetKey(ctx, memoryKey, text)
}

// settle notes that the resource holds the object on this server, before its state is stored.
func (o *operation[C, M]) settle(ctx context.Context, held object.Fields) {
	const markLength = 12
	o.memory.Mark = cmp.Or(o.memory.Mark, rand.Text()[:markLength])
	o.memory.Importing, o.memory.Unsettled, o.memory.Planned = false, false, nil
	o.noteSeen(o.connection, held)
	o.noteTenant(held)
	o.noteHome(ctx)
	o.noteSpellings(held)
	o.noteTime(ctx)
}

func (o *operation[C, M]) ledger() *promise.Ledger {
	return cmp.Or(o.call.Ledger, &o.connection.ledger)
}

func (k *kind[C, M]) objectOf(held object.Fields) promise.Object {
	return promise.Object{Kind: k.Name, ID: held.Text("id")}
}

// scope is what a Spec's functions can reach of their operation, through their context.
type scope struct {
	consent        promise.Consent
	ledger         *promise.Ledger
	judgeRetention func(context.Context, promise.Retention) error
	applied        []string
	// undo, if set, takes back a step that state could not show.
	undo func(context.Context) error
}

type scopeKey struct{}

func (o *operation[C, M]) scoped(ctx context.Context, consent promise.Consent) (context.Context, *scope) {
	s := &scope{consent: consent, ledger: o.ledger(), judgeRetention: o.judgeRetention}
	return context.WithValue(ctx, scopeKey{}, s), s
}

// scopeOf panics outside a Spec's Plan, Create, Update and Delete.
func scopeOf(ctx context.Context) *scope { return ctx.Value(scopeKey{}).(*scope) }
