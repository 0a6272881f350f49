package model

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/acctest"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/settings"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/testserver"
)

// simulation is what the two simulated engines share. They call the provider in process, one resource at a time, and
// stop at the first failure.
type simulation struct {
	t        testing.TB
	provider *acctest.Direct
	server   *testserver.Server
	records  []*record
	// shown is the outcome of the present command so far.
	shown outcome
}

// record is a resource in a simulated state.
type record struct {
	label  string
	kind   *kind
	values acctest.Values
	// inputs are the last that the program gave, with a *record for each reference.
	inputs                       acctest.Values
	pendingDelete, pendingCreate bool
}

func (r *record) entry() entry {
	e := entryOf(r.label, r.kind, acctest.Result{State: r.values}.Get)
	e.pendingDelete, e.pendingCreate = r.pendingDelete, r.pendingCreate
	return e
}

func (s *simulation) state() (entries []entry) {
	for _, r := range s.records {
		entries = append(entries, r.entry())
	}
	return entries
}

func (s *simulation) tokenValue(label string) string {
	value, _ := s.current(label).values["token"].(string)
	return value
}

func (s *simulation) forget(e entry) { s.drop(s.current(e.label)) }

func (s *simulation) current(label string) *record {
	return find(s.records, func(r *record) bool { return r.label == label && !r.pendingDelete })
}

func (s *simulation) drop(gone *record) {
	s.records = where(s.records, func(r *record) bool { return r != gone })
}

// dependentsFirst is the order of deletion.
func (s *simulation) dependentsFirst() []*record {
	return slices.SortedStableFunc(slices.Values(s.records), func(a, b *record) int { return int(b.kind.role - a.kind.role) })
}

// checkpoint lets the records be changed, and returns a function that takes the changes back.
func (s *simulation) checkpoint() (revert func()) {
	records, contents := slices.Clone(s.records), make([]record, len(s.records))
	for i, r := range records {
		contents[i] = *r
	}
	return func() {
		for i, r := range records {
			*r = contents[i]
		}
		s.records = records
	}
}

// environment is held while a provider reads the variable, which all histories of the process share.
var environment sync.Mutex

// launch stands for the start of the provider's process.
func (s *simulation) launch(c command) *acctest.Direct {
	config := acctest.Values{"url": s.server.URL, "max_retries": retries, "token": s.server.Token}
	if s.server.Token == "" {
		config["username"], config["password"] = s.server.Username, s.server.Password
	}
	environment.Lock()
	defer environment.Unlock()
	require.NoError(s.t, errors.Join(
		os.Setenv(settings.ForceDestroyVariable, c.consentValue()), s.provider.Configure(config), os.Unsetenv(settings.ForceDestroyVariable)))
	return s.provider.Run()
}

// ok shows a call's messages, and tells whether the command goes on.
func (s *simulation) ok(label string, result acctest.Result) bool {
	s.shown.warnings += oneLine(result.Warnings)
	return result.Err == nil || s.fail(label, result.Err.Error())
}

func (s *simulation) fail(label, message string) bool {
	s.shown.failure = fmt.Sprintf("%s: %s", label, oneLine(message))
	return false
}

func (s *simulation) outcome() (shown outcome) {
	shown, s.shown = s.shown, outcome{}
	return shown
}

func (s *simulation) refresh(provider *acctest.Direct) bool {
	for _, r := range where(s.records, func(r *record) bool { return !r.pendingCreate }) {
		read := provider.Read(r.kind.name, r.values)
		if !s.ok(r.label, read) {
			return false
		}
		if read.State == nil {
			s.drop(r)
		} else {
			r.values = read.Held()
		}
	}
	return true
}

func (s *simulation) followAliases(p program) {
	for _, r := range p {
		if old := s.current(r.alias); old != nil {
			old.label = r.label
		}
	}
}

// adopt carries out the resource's import, if it has one.
func (s *simulation) adopt(provider *acctest.Direct, r *resource) bool {
	if r.importID == "" {
		return true
	}
	imported := provider.Import(r.kind.name, r.importID)
	if !s.ok(r.label, imported) {
		return false
	} else if imported.State == nil {
		return s.fail(r.label, "the object to import does not exist")
	}
	s.records = append(s.records, &record{label: r.label, kind: r.kind, values: imported.Held()})
	s.shown.changes = append(s.shown.changes, r.label)
	return true
}

func (s *simulation) resolve(to *resource, attribute string) any {
	return s.current(to.label).values[attribute]
}

// converge plans again and applies, as both engines do. It creates if the record is nil, and keeps the state of a failed update.
func (s *simulation) converge(provider *acctest.Direct, r *resource, old *record) bool {
	config, prior := r.inputs(s.resolve), acctest.Values(nil)
	if old != nil {
		prior = old.values
	}
	plan := provider.Plan(r.kind.name, prior, config)
	// A warning that comes only now was not in the plan.
	if plan.Warnings = ""; !s.ok(r.label, plan) {
		return false
	}
	require.False(s.t, plan.Replaces, "%s was planned as an update, and its apply replaces it", r.label)
	applied := provider.Execute(r.kind.name, prior, config, plan)
	if applied.Warnings = ""; applied.State != nil || applied.Salvaged != nil {
		if old == nil {
			old = &record{label: r.label, kind: r.kind}
			s.records = append(s.records, old)
		}
		old.values = applied.Held()
	}
	return s.ok(r.label, applied)
}
