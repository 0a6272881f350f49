package conformance

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/acctest"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/crud"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/testserver"
)

var noRetries = values{"max_retries": 0}

// longUpdate adds to the sample's Edit what takes requests of its own: other labels, and a new secret.
func (s *subject) longUpdate() values {
	change := acctest.With(s.Edit, nil)
	if s.spec.Is(crud.HasLabels) {
		change["label_ids"] = []any{"${label#2.id}"}
	}
	for _, secret := range s.spec.Attrs().WriteOnly() {
		change[secret] = "${secret}x"
	}
	return change
}

// revertsFailedUpdate fails each request of an update, and then applies the earlier program to whatever state is left.
func revertsFailedUpdate(t *testing.T, c *trial) {
	before, after := c.config(c.More), c.config(c.More, c.longUpdate())
	held := c.apply(nil, before).OK(t)
	c.restart(testserver.Pass)
	updated := c.apply(held.Held(), after).OK(t)
	requests := len(c.proxy.Requests())
	held = c.apply(updated.Held(), before).OK(t)

	for i := range requests {
		for _, lasting := range []bool{false, true} {
			accepted := &traceLog{}
			c.restart(failingAt(i+1, lasting, overheard(accepted)), noRetries)
			failed := c.apply(held.Held(), after)
			state, history := stateAfter(failed, held), fmt.Sprint("after ", c.proxy.Requests())
			if !lasting {
				assert.Equal(t, c.generated(c.stranger().Read(c.Kind, state).OK(t).State), c.generated(state), "state is not what the server holds %s", history)
			}

			c.restart(overheard(accepted))
			reverted := c.apply(state, before)
			if failed.Salvaged != nil && reverted.Err == nil && !reverted.Changes {
				// Pulumi updates a resource whose last update failed, whatever its diff. Terraform refreshes first.
				reverted = c.provider.Execute(c.Kind, state, before, reverted)
			}
			require.NoError(t, reverted.Err, history)
			held = c.provider.Read(c.Kind, reverted.State).OK(t)
			require.False(t, c.provider.Plan(c.Kind, held.Held(), before).OK(t).Changes, "the server keeps %v %s", held.State, history)
			if len(c.spec.Attrs().WriteOnly()) > 0 {
				sent := accepted.String()
				assert.False(t, strings.HasPrefix(sent[max(0, strings.LastIndex(sent, secretValue)):], secretValue+"x"), "the server keeps the new secret %s", history)
			}
		}
	}
}

// failingAt refuses the nth request. A lasting failure is that the server acts on it, and that no reply comes from then on.
func failingAt(n int, lasting bool, pass testserver.Fault) testserver.Fault {
	var count atomic.Int64
	return func(w http.ResponseWriter, r *testserver.Request) {
		switch at := int(count.Add(1)); {
		case lasting && at >= n:
			pass(httptest.NewRecorder(), r)
			testserver.DropRequest(w, r)
		case at == n:
			quoteRequest(w, r)
		default:
			pass(w, r)
		}
	}
}

func survivesRejectedReplacement(t *testing.T, c *trial) {
	made := c.create().OK(t)
	refused := c.apply(made.Held(), c.config(c.Rejected))
	require.Error(t, refused.Err)
	c.assertWhole(acctest.Result{State: stateAfter(refused, made)}, c.config())
}

// inPlace is the first input that replaces the object under the same key, or nil if there is none or the object could not be put back.
func (s *subject) inPlace() values {
	for _, in := range s.Inputs {
		for name := range in.Set {
			replaces := s.spec.Attrs()[name].Replace && !slices.Contains(s.spec.Key(), name)
			if replaces && in.Server == "" && len(s.spec.Key()) > 0 && !s.spec.Is(crud.HoldsPoints) && s.spec.Attrs().Named(crud.Token) == "" {
				return in.Set
			}
		}
	}
	return nil
}

// survivesFailedReplacement fails each request of a replacement that must delete first. The old object or the new one is left.
func survivesFailedReplacement(t *testing.T, c *trial) {
	before, after := c.config(), c.config(c.inPlace())
	held := c.apply(nil, before).OK(t)
	require.True(t, c.provider.Plan(c.Kind, held.Held(), after).OK(t).DeletesFirst)
	for request := 1; ; request++ {
		c.restart(testserver.Nth(request, quoteRequest))
		replaced := c.apply(held.Held(), after)
		requests := c.proxy.Requests()
		if len(requests) < request {
			c.assertWhole(replaced, after)
			return
		}
		require.Equal(t, 1, c.objects(), "after %s: %v", requests, replaced.Err)
		c.restart(testserver.Pass)
		reverted := c.apply(stateAfter(replaced, held), before).OK(t)
		held = c.provider.Read(c.Kind, reverted.State).OK(t)
		c.assertWhole(held, before)
	}
}

// interruptAt stops the run while the server works on a request of the create.
func (c *trial) interruptAt(request int) {
	config := c.config(c.More)
	ctx, interrupt := context.WithCancel(c.t.Context())
	defer interrupt()
	c.provider = c.provider.Until(ctx)
	c.proxy.Inject(testserver.Nth(request, testserver.Rewrite(func(*testserver.Request, *httptest.ResponseRecorder) { interrupt() })))
	if made := c.apply(nil, config); made.Err == nil {
		c.assertWhole(made, config)
	} else {
		assert.Zero(c.t, c.objects(), "it is outside state after %s: %v", c.proxy.Requests(), made.Err)
	}
}
