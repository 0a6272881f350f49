package review

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/caller"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/crud"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/provider"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/rules"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/settings"
)

// Request is what the command adds to the plan.
type Request struct {
	// Settings come before the plan's own, for the server that they name.
	Settings  settings.Input
	UserAgent string
	// Health also asks whether the last run of each task, or the like, failed.
	Health bool
	// Progress, if set, hears of each resource that a stage has finished, from several goroutines.
	Progress func(stage string, done, total int)
}

// item is a Change with all that the review has learnt of it. A stage changes only its own item.
type item struct {
	Change
	kind     crud.Kind
	proposal crud.Proposal
	server   *server
	// Forecast is nil if the resource could not be looked at.
	*crud.Forecast
	live, planned rules.Profile
	// deleted are the stores that go with the change.
	deleted []rules.Store
	// refusal is why the step would be refused. spared tells that a deletion leaves the object to another resource.
	refusal  *rules.Finding
	spared   bool
	findings []Finding
}

// place is an object on one server, which several providers may share.
type place struct {
	address string
	rules.Object
}

func (it *item) at(target rules.Object) place { return place{it.server.address(), target} }

// deletes tells whether the plan means to delete an object that is there.
func (it *item) deletes() bool {
	return it.Live != nil && !it.spared && (it.Action == rules.Delete || it.Action == rules.Replace)
}

// calling is the context in which the item's kind knows what the engine would tell it.
func (it *item) calling(ctx context.Context) context.Context {
	call := &caller.Call{Resource: it.Resource, Declared: it.Declared, Ignored: it.Ignored, Run: it.server.run}
	return caller.With(ctx, call)
}

type review struct {
	plan    Plan
	request Request
	kinds   map[string]crud.Kind
	servers map[*Provider]*server
	changes

	mutex   sync.Mutex
	secrets []string
}

// Review returns the findings in the plan's order. Whatever keeps it from checking a resource is a finding too.
func Review(ctx context.Context, plan Plan, request Request) ([]Finding, error) {
	r := &review{plan: plan, request: request, kinds: map[string]crud.Kind{}, secrets: plan.Secrets}
	for _, kind := range provider.Catalog() {
		r.kinds[kind.Name()] = kind
	}
	r.servers = r.connectAll(ctx)
	all := r.enterKept(ctx)
	seen := r.look(ctx, filter(all, func(it *item) bool { return !it.Supposed }))
	r.changes = changesOf(ctx, seen)
	r.each(ctx, "Looking for what depends on them", seen, func(ctx context.Context, it *item) {
		if it.refusal != nil {
			r.explainRefusal(ctx, it)
			return
		}
		r.checkDependents(ctx, it)
		r.checkMinRetentions(ctx, it)
	})
	r.foldRenames(seen)
	r.explainFailure(ctx, filter(all, func(it *item) bool { return it.Supposed }))
	if request.Health {
		all = append(all, r.checkHealth(ctx)...)
	}
	return r.worded(all), ctx.Err()
}

func filter(items []*item, wanted func(*item) bool) []*item {
	return slices.DeleteFunc(slices.Clone(items), func(it *item) bool { return !wanted(it) })
}

// enterKept tells each server's run what stays as it is, and returns what changes.
func (r *review) enterKept(ctx context.Context) (changing []*item) {
	for i, change := range r.plan.Changes {
		it := r.itemOf(i, change)
		if change.Action != rules.Keep {
			changing = append(changing, it)
			continue
		}
		if it.kind != nil && change.Provider != nil {
			it.use(r.servers[change.Provider])
			kept, _ := it.kind.Foresee(it.calling(ctx), it.server.Connection, it.proposal) // It makes no request.
			it.server.run.Enter(kept.Step)
		}
	}
	return changing
}

func (r *review) itemOf(index int, change Change) *item {
	it := &item{Change: change, kind: r.kinds[strings.TrimPrefix(change.Type, rules.TypePrefix)]}
	if it.kind != nil {
		it.proposal = proposalOf(r.plan.Engine, it.kind, change)
		it.proposal.Holder = rules.Holder{ID: strconv.Itoa(index), Resource: change.Resource}
	}
	return it
}

func (it *item) use(s *server) { it.server, it.proposal.Holder.Provider = s, s.id }

// look has the rules judge the changes, and returns those that it could look at.
func (r *review) look(ctx context.Context, items []*item) []*item {
	// An update's draft may ask what the run deletes.
	for _, updates := range []bool{false, true} {
		some := filter(items, func(it *item) bool { return (it.Action == rules.Update) == updates })
		r.each(ctx, "Reading", some, r.foresee)
		for _, it := range some {
			if it.Forecast != nil {
				it.server.run.Enter(it.Step)
			}
		}
	}
	seen := r.confirmServers(ctx, items, whatItDoes)
	r.each(ctx, "Looking for points", seen, r.judge)
	return seen
}

func (r *review) each(ctx context.Context, stage string, items []*item, work func(context.Context, *item)) {
	const sideBySide = 8
	var group errgroup.Group
	var done atomic.Int64
	group.SetLimit(sideBySide)
	for _, it := range items {
		group.Go(func() error {
			work(ctx, it)
			if r.request.Progress != nil {
				r.request.Progress(stage, int(done.Add(1)), len(items))
			}
			return nil
		})
	}
	_ = group.Wait()
}

const whatItDoes = "what this change does"

// forecaster is a method of a kind.
type forecaster func(crud.Kind, context.Context, *crud.Connection, crud.Proposal) (*crud.Forecast, error)

// reach gets an item's Forecast from its server. If it cannot, it doubts the question and returns nil.
func (r *review) reach(ctx context.Context, it *item, question string, forecastOf forecaster) *crud.Forecast {
	if it.kind == nil {
		it.doubt(question, withCode(UnknownStep,
			errors.New("this version of influxdb-check does not know its type, "+
				"so use the one that came with the provider")))
		return nil
	}
	s, err := r.serverOf(ctx, it)
	if err == nil {
		it.use(s)
		err = s.serves(it.kind)
	}
	if err != nil {
		it.doubt(question, withCode(UnknownServer, err))
		return nil
	}
	forecast, err := forecastOf(it.kind, it.calling(ctx), s.Connection, it.proposal)
	if errors.Is(err, crud.ErrElsewhere) {
		err = withCode(rules.OtherServer,
			fmt.Errorf("%w (%s). Name its own server with `--url`, or refresh first", err, s.Transport.Settings.URL))
	}
	if err != nil {
		it.doubt(question, err)
		return nil
	}
	if forecast.OnOwnServer {
		s.proven.Store(true)
	}
	return forecast
}

// foresee leaves the item without a Forecast if it has no step to judge.
func (r *review) foresee(ctx context.Context, it *item) {
	forecast := r.reach(ctx, it, whatItDoes, crud.Kind.Foresee)
	if forecast == nil {
		return
	}
	if forecast.Step == nil {
		if it.Action == rules.Update {
			it.doubt(whatItDoes, errGone)
		}
		return
	}
	it.Forecast = forecast
	it.live, it.planned = it.kind.Profile(ctx, forecast.Live), it.kind.Profile(ctx, forecast.Plan)
	r.hide(slices.Concat(
		it.kind.Secrets(ctx, forecast.Live), it.kind.Secrets(ctx, forecast.Plan), hiddenIn(it.proposal.Prior, it.Live),
	)...)
}

// confirmServers returns the items that were looked at on their own server.
func (r *review) confirmServers(ctx context.Context, items []*item, question string) (seen []*item) {
	inDoubt := func(it *item) bool { return it.server.guessed && !it.server.proven.Load() }
	items = filter(items, func(it *item) bool { return it.Forecast != nil })
	for _, it := range items {
		// No two servers give the same ID.
		exists := func(link rules.Link) bool { return it.nameOf(ctx, link.Target) != "" }
		if inDoubt(it) && it.kind.Is(crud.HasServerID) && slices.ContainsFunc(it.planned.Links, exists) {
			it.server.proven.Store(true)
		}
	}
	for _, it := range items {
		if inDoubt(it) {
			it.doubt(question, withCode(UnknownServer, errWhichServer))
		} else {
			seen = append(seen, it)
		}
	}
	return seen
}

// nameOf is empty for an object that has no key, or cannot be read.
func (it *item) nameOf(ctx context.Context, target rules.Object) string {
	found, _ := it.Step.Server.Find(ctx, target)
	return found.Name
}
