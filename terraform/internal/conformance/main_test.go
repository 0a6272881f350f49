package conformance

import (
	"bytes"
	"context"
	"fmt"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/hashicorp/terraform-plugin-log/tflogtest"
	"github.com/stretchr/testify/assert"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/acctest"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/testserver"
)

func TestMain(m *testing.M) { acctest.Main(m) }

type values = acctest.Values

// rig is a provider behind a proxy. Its embedded Server is asked directly.
type rig struct {
	*testserver.Server
	proxy    *testserver.Proxy
	provider *acctest.Direct
	// connect starts another provider behind the proxy.
	connect func(settings ...values) *acctest.Direct
}

// newRig also fails the test if the provider logs a credential, at any level.
func newRig(t *testing.T, s *testserver.Server, settings ...values) rig {
	t.Helper()
	log := &traceLog{}
	t.Cleanup(func() { assertNoSecret(t, log.String(), s.Token, s.Password, secretValue) })
	proxy := testserver.NewProxy(t, s)
	connect := func(settings ...values) *acctest.Direct {
		return acctest.Connect(traced{t, tflogtest.RootLogger(t.Context(), log)}, proxy.Front, settings...)
	}
	return rig{s.For(t), proxy, connect(settings...), connect}
}

// secretValue is in every secret that the tests give to a resource or a header.
const secretValue = "Hush-hush-42"

func assertNoSecret(t *testing.T, text string, secrets ...string) {
	t.Helper()
	for _, secret := range secrets {
		if secret != "" {
			assert.NotContains(t, text, secret)
		}
	}
}

type traced struct {
	testing.TB
	ctx context.Context
}

func (t traced) Context() context.Context { return t.ctx }

type traceLog struct {
	sync.Mutex
	text bytes.Buffer
}

func (l *traceLog) Write(line []byte) (int, error) {
	l.Lock()
	defer l.Unlock()
	return l.text.Write(line)
}

func (l *traceLog) String() string {
	l.Lock()
	defer l.Unlock()
	return l.text.String()
}

// on runs a parallel subtest with a rig of its own.
func on(t *testing.T, s *testserver.Server, name string, test func(*testing.T, rig), settings ...values) {
	t.Run(name, func(t *testing.T) {
		t.Parallel()
		test(t, newRig(t, s, settings...))
	})
}

var names atomic.Int64

// unique is a name that no other test uses, and that is not the start of another.
func unique() string { return fmt.Sprintf("n%05d", names.Add(1)) }

func (r rig) bucket(name string) values { return values{"org_id": r.OrgID, "name": name} }

func (r rig) token(description string) values {
	return values{"org_id": r.OrgID, "description": description, "read_bucket_ids": []string{r.BucketID}}
}

func (r rig) tokenIDs(description string) []string {
	return r.ids("/api/v2/authorizations", fmt.Sprintf(`authorizations.#(description==%q)#.id`, description))
}

func (r rig) ids(path, selector string) (ids []string) {
	for _, id := range r.Get(path).Get(selector).Array() {
		ids = append(ids, id.String())
	}
	return ids
}

func inParallel(count int, work func(i int)) {
	var group sync.WaitGroup
	for i := range count {
		group.Go(func() { work(i) })
	}
	group.Wait()
}

func assertFails(t *testing.T, err error, phrases ...string) {
	t.Helper()
	for _, phrase := range phrases {
		assert.ErrorContains(t, err, phrase)
	}
}
