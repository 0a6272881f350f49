package conformance

import (
	"maps"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/acctest"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/dialect"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/rules"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/testserver"
)

// pulumiDialect selects Pulumi's schema and remedies, and keeps Terraform's names.
type pulumiDialect struct{}

func (pulumiDialect) Name() string                 { return "Pulumi" }
func (pulumiDialect) Word(name string) string      { return name }
func (pulumiDialect) KeepsSecretsOutOfState() bool { return false }

func (pulumiDialect) ImportCommand(kind, id string) string {
	return "pulumi import " + kind + " NAME " + id
}

// engine is a provider in one engine's dialect. Many kinds share it, since it builds every schema when it starts.
type engine struct {
	dialect.Engine
	// offline has no server.
	plugin, offline *acctest.Direct
}

func startEngine(t *testing.T, d dialect.Engine) engine {
	e := engine{Engine: d, plugin: acctest.Start(t, d)}
	if !e.isTerraform() {
		e.offline = acctest.Start(t, d)
		require.NoError(t, e.offline.Configure(values{"url": acctest.Unknown}))
	}
	return e
}

func (e engine) isTerraform() bool { return dialect.IsTerraform(e.Engine) }

// These name the resources of a stack. The sample's questions are about the object of the first.
const own, another = "first", "second"

// A declaration is one resource of a program.
type declaration struct {
	name   string
	config values
	// adopts is the ID of an object that exists, and how says what the program does with it.
	adopts string
	how    adoption
	// ignored is an attribute whose changes the program ignores.
	ignored string
}

// inputs are what Pulumi stores of the declaration: an ignored one is as the program last gave it.
func (d declaration) inputs(prior *record) values {
	if d.ignored == "" || prior == nil {
		return d.config
	}
	return acctest.With(d.config, values{d.ignored: prior.inputs[d.ignored]})
}

type adoption int

const (
	byImport adoption = iota + 1
	byGet
)

type program []declaration

func declaring(config values) program { return program{{name: own, config: config}} }

// A record is one resource of a state, with the inputs that the program last gave it.
type record struct {
	acctest.Result
	inputs values
}

// held is nil for a resource that is not in state.
func (r *record) held() values {
	if r == nil {
		return nil
	}
	return r.Held()
}

// stack is the state of a few resources of one kind, which it changes in its engine's order.
type stack struct {
	*trial
	engine
	records map[string]*record
	// only, if set, names the inputs that are varied.
	only []string
	// stored tells that the own object was given a point.
	stored bool
	// afterDelete, if set, looks at the server before the run goes on.
	afterDelete func()
	// settled is the last program that was applied in full.
	settled program
	// renaming tells that the program renames its resource without an alias.
	renaming bool
}

// newStack gives the trial's object a new name. When the test ends, it deletes what the stack holds.
func newStack(t *testing.T, shared *trial, e engine) *stack {
	c := *shared
	c.t, c.Server = t, shared.For(t)
	delete(c.names, "self")
	delete(c.names, "other")
	st := &stack{trial: &c, engine: e, records: map[string]*record{}}
	st.launch()
	t.Cleanup(func() {
		for _, r := range st.records {
			st.plugin.Delete(st.Kind, st.forced(r.Held())).OK(t)
		}
	})
	return st
}

// newSharedTrial is for the stacks of several scenarios.
func (s *subject) newSharedTrial(t *testing.T, edition string) *trial {
	c := s.newTrial(t, s.fleet, edition)
	switch edition {
	case "v2":
		t.Cleanup(c.removeOrganizations)
	case "cloud":
		// The fake keeps no tokens, so the check could not tell that its listings are whole. This says so of any token.
		c.proxy.Inject(testserver.On("GET /api/v2/config", testserver.Answer(http.StatusOK, "{}")))
	}
	return c
}

// removeOrganizations spares later reviews their listings.
func (c *trial) removeOrganizations() {
	c.Send(http.MethodDelete, "/api/v2/orgs/"+c.OrgID, nil)
	for name, made := range c.needed {
		if strings.HasPrefix(name, "organization") {
			c.Send(http.MethodDelete, "/api/v2/orgs/"+made.ID(), nil)
		}
	}
}

// config is the trial's, with what a client needs of it.
func (st *stack) config(changes ...values) values {
	return st.trial.config(append([]values{st.Client.Set}, changes...)...)
}

// access is the provider's settings.
func (st *stack) access() values {
	access := values{"url": st.proxy.Front.URL, "token": st.Token}
	if st.Token == "" {
		access["username"], access["password"] = st.Username, st.Password
	}
	return acctest.With(access, st.settings)
}

// launch stands for the start of the provider's process.
func (st *stack) launch() { require.NoError(st.t, st.plugin.Configure(st.access())) }

// settle applies a program without a review.
func (st *stack) settle(p program) {
	st.t.Helper()
	require.NoError(st.t, st.deploy(p))
}

// deploy applies a program, and stops at the first failure.
func (st *stack) deploy(p program) error {
	defer st.launch() // The next run must not go by what this one has seen.
	deploy := st.deployAsPulumi
	if st.isTerraform() {
		deploy = st.deployAsTerraform
	}
	err := deploy(p)
	if err == nil {
		st.settled = p
	}
	return err
}

func (st *stack) remove(run *acctest.Direct, state values) error {
	err := run.Delete(st.Kind, state).Err
	if st.afterDelete != nil {
		st.afterDelete()
	}
	return err
}

// deployAsTerraform plans everything, and applies in a new run that deletes first.
func (st *stack) deployAsTerraform(p program) error {
	steps := st.preview(st.plugin, p)
	if err := failureIn(steps); err != nil {
		return err
	}
	run := st.plugin.Run()
	for _, s := range steps {
		if s.action != rules.Delete && s.action != rules.Replace {
			continue
		}
		state := s.prior.Held()
		if s.action == rules.Replace {
			state[acctest.Private] = s.planned.Held()[acctest.Private]
		}
		if err := st.remove(run, state); err != nil {
			return err
		}
		delete(st.records, s.name)
	}
	for _, s := range steps {
		if s.adopts != "" {
			st.records[s.name] = s.prior
		}
		if s.action == rules.Delete || s.action == rules.Keep {
			continue
		}
		if err := st.converge(run, s.declaration); err != nil {
			return err
		}
	}
	return nil
}

// deployAsPulumi plans and applies each resource in turn. It deletes last and unplanned, unless a key stays.
func (st *stack) deployAsPulumi(p program) error {
	run := st.plugin.Run()
	var replaced []func() error
	for _, d := range p {
		s := st.planOne(run, d)
		if s.planned.Err != nil {
			return s.planned.Err
		}
		if d.adopts != "" {
			st.records[d.name] = s.prior
		}
		if s.action == rules.Keep {
			continue
		}
		if s.action == rules.Replace {
			remove := func() error {
				return st.remove(run.Withdrawing(d.config[rules.ForceDestroy] != true), s.prior.Held())
			}
			if !s.planned.DeletesFirst {
				replaced = append(replaced, remove)
			} else if err := remove(); err != nil {
				return err
			}
			delete(st.records, d.name)
		}
		if err := st.converge(run, d); err != nil {
			if s.action == rules.Replace && !s.planned.DeletesFirst {
				st.records[d.name] = s.prior
			}
			return err
		}
	}
	for _, remove := range replaced {
		if err := remove(); err != nil {
			return err
		}
	}
	for _, name := range st.leaving(p) {
		if err := st.remove(run, st.records[name].Held()); err != nil {
			return err
		}
		delete(st.records, name)
	}
	return nil
}

func (st *stack) leaving(p program) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(st.records)), func(name string) bool {
		return slices.ContainsFunc(p, func(d declaration) bool { return d.name == name })
	})
}

// converge creates or updates a resource, and keeps whatever state a failure leaves.
func (st *stack) converge(run *acctest.Direct, d declaration) error {
	prior := st.records[d.name]
	applied := run.Ignoring(d.ignored).Apply(st.Kind, prior.held(), d.config)
	if applied.State == nil && applied.Salvaged == nil {
		return applied.Err
	}
	if applied.State == nil {
		applied.State = applied.Salvaged
	}
	st.records[d.name] = &record{applied, d.inputs(prior)}
	if d.name == own || st.records[own] == nil {
		st.needed["self"] = applied
	}
	return applied.Err
}
