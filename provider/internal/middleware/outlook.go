package middleware

import (
	"context"
	"errors"
	"sync"

	rpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/protobuf/types/known/emptypb"

	"github.com/seriesops/pulumi-influxdb/provider/internal/peers"
	"github.com/seriesops/pulumi-influxdb/provider/internal/pulumicli"
	"github.com/seriesops/pulumi-influxdb/provider/internal/pulumistate"
	"github.com/seriesops/pulumi-influxdb/provider/internal/secrets"
	"github.com/seriesops/pulumi-influxdb/terraform/shim"
)

// outlook tells a step what else the stack holds, and a delete what else the run deletes. It notes each resource that
// the program declares; the others in the state are about to go.
type outlook struct {
	pulumiServer
	stack   *runStack
	journal *peers.Journal
	// providerID is this provider's in the state.
	providerID string

	mutex    sync.Mutex
	progress pulumicli.Progress
	final    *shim.Outlook
}

func outlookFor(next pulumiServer, stack *runStack, journal *peers.Journal) pulumiServer {
	return &outlook{pulumiServer: next, stack: stack, journal: journal}
}

func (l *outlook) offerStack(s *step) {
	if engineProcess() == nil {
		return
	}
	s.Stack = func(ctx context.Context) ([]shim.Resource, error) {
		stack, err := l.stack.read(ctx)
		if err != nil {
			return nil, err
		}
		return stack.Resources(), nil
	}
}

// note edits an event that starts with what has been seen of the resource, and tells the other providers of it.
func (l *outlook) note(urn string, edit func(*pulumicli.Event)) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	event := pulumicli.Event{URN: urn, Seen: l.progress.ByURN[urn]}
	edit(&event)
	l.progress.Enter(event)
	l.journal.Add(peers.Entry{Event: &event})
}

// wholeProgress includes the other providers'. The caller holds the mutex.
func (l *outlook) wholeProgress() pulumicli.Progress { return l.progress.With(l.journal.Progress()) }

func (l *outlook) Configure(ctx context.Context, request *rpc.ConfigureRequest) (*rpc.ConfigureResponse, error) {
	l.providerID = request.GetId()
	l.journal.Add(peers.Entry{Provider: l.providerID})
	return l.pulumiServer.Configure(ctx, request)
}

// Check comes without the last inputs if the resource is new, or is to be replaced for whatever reason.
func (l *outlook) Check(ctx context.Context, request *rpc.CheckRequest) (*rpc.CheckResponse, error) {
	l.note(request.GetUrn(), func(event *pulumicli.Event) {
		event.Seen.Declared = true
		event.Seen.Unforced = !secrets.Revealed(request.GetNews().GetFields()["forceDestroy"]).GetBoolValue()
		event.Seen.Anew = len(request.GetOlds().GetFields()) == 0
		kind := pulumistate.Kind(request.GetType())
		event.MakesContainer = event.Seen.Anew && kind != nil && kind.Is(shim.Guarded)
	})
	return l.pulumiServer.Check(ctx, request)
}

// purposeOfDiff tells why the engine plans a resource that the program has not given: it is about to delete what that
// depends on for a replacement, or it only wants to know what a deleted target would take along.
func (l *outlook) purposeOfDiff(urn string) (cascading, comparing bool) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if l.progress.ByURN[urn].Declared {
		return false, false
	}
	comparing = len(engineOptions().Targets) > 0 && !l.wholeProgress().IsReplacing()
	return !comparing, comparing
}

func (l *outlook) Diff(ctx context.Context, request *rpc.DiffRequest) (*rpc.DiffResponse, error) {
	s := stepOf(ctx)
	if !s.Comparing {
		s.Cascading, s.Comparing = l.purposeOfDiff(request.GetUrn())
	}
	if s.Comparing {
		return l.pulumiServer.Diff(ctx, request)
	}
	l.offerStack(s)
	response, err := l.pulumiServer.Diff(ctx, request)
	l.note(request.GetUrn(), func(event *pulumicli.Event) {
		replaces := len(response.GetReplaces()) > 0
		event.Seen.Cascades = event.Seen.Cascades || s.Cascading && replaces
		if !s.Cascading && !replaces {
			event.Kept = pulumicli.Object{Type: request.GetType(), ID: request.GetId()}
		}
	})
	return response, err
}

func (l *outlook) Create(ctx context.Context, request *rpc.CreateRequest) (*rpc.CreateResponse, error) {
	l.offerStack(stepOf(ctx))
	response, err := l.pulumiServer.Create(ctx, request)
	l.note(request.GetUrn(), func(event *pulumicli.Event) {
		event.Seen.Created, event.Seen.NewID = true, response.GetId()
	})
	return response, err
}

// Read notes the object that an import or a `get` gives a resource, for which the engine deletes any other that it had.
// The state may have been read too early to show that.
func (l *outlook) Read(ctx context.Context, request *rpc.ReadRequest) (*rpc.ReadResponse, error) {
	response, err := l.pulumiServer.Read(ctx, request)
	if err == nil && (isImport(request) || isGet(request)) {
		l.note(request.GetUrn(), func(event *pulumicli.Event) { event.Seen.NewID = response.GetId() })
	}
	return response, err
}

func (l *outlook) Delete(ctx context.Context, request *rpc.DeleteRequest) (*emptypb.Empty, error) {
	l.offerStack(stepOf(ctx))
	if engineProcess() != nil {
		stepOf(ctx).Outlook = func(ctx context.Context) (*shim.Outlook, error) { return l.outlookOf(ctx, request) }
	}
	response, err := l.pulumiServer.Delete(ctx, request)
	if err == nil {
		l.note(request.GetUrn(), func(event *pulumicli.Event) {
			event.Gone = pulumicli.Object{Type: request.GetType(), ID: request.GetId()}
		})
	}
	return response, err
}

func (l *outlook) outlookOf(ctx context.Context, request *rpc.DeleteRequest) (*shim.Outlook, error) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if l.final != nil {
		return l.final, nil
	}
	progress := l.wholeProgress()
	early := progress.ByURN[request.GetUrn()].IsEarly()
	if early && !progress.MakesContainer {
		return nil, nil
	}
	stack, err := l.stack.read(ctx)
	if err != nil {
		return nil, err
	}
	// The engine may only just have started a provider that has left the program.
	progress = l.wholeProgress()
	object := pulumicli.Object{Type: request.GetType(), ID: request.GetId()}
	deleted, found := stack.Find(l.providerID, request.GetUrn(), object)
	switch {
	case !found:
		return nil, errors.New("the state that `pulumi stack export` gives does not have this resource")
	case early || stack.MayFollowReplacement(deleted):
		return stack.EarlyOutlook(deleted, progress), nil
	}
	l.final = stack.FinalOutlook(deleted, progress)
	return l.final, nil
}
