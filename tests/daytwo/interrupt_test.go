//go:build unix

package daytwo

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/testserver"
)

// A terminal sends Ctrl-C to the whole process group, and a CI runner to the CLI alone.
func TestAnInterruptLeavesNoTokenOutsideState(t *testing.T) {
	underBothEngines(t, func(t *testing.T, s *story) {
		proxy2, proxy3 := testserver.NewProxy(t, testserver.InfluxDB2(t, testserver.HashedTokens)), testserver.NewProxy(t, testserver.InfluxDB3(t))
		s.pointAt(nil, proxy2.Front, proxy3.Front)
		var program []resource
		for name, sign := range map[string]int{"cli": 1, "group": -1} {
			program = append(program,
				s.inOrg("authorization", name+"2", `description: %q; read_bucket_ids: [%q]`, name+"2", s.v2.BucketID),
				declare("v3_token", name+"3", "name: %q", name+"3"))
			made, release := make(chan struct{}, 2), make(chan struct{})
			withheld := func(w http.ResponseWriter, r *testserver.Request) {
				reply := r.Ask()
				made <- struct{}{}
				select {
				case <-release:
					// The engine needs a moment to pass the interrupt on.
					testserver.Delay(time.Second, testserver.Answer(reply.Code, reply.Body.String(), "Content-Type", "application/json"))(w, r)
				case <-t.Context().Done():
				}
			}
			proxy2.Inject(testserver.On("POST /api/v2/authorizations", withheld))
			proxy3.Inject(testserver.On("POST /api/v3/configure/token", withheld))
			interrupt(t, s.edit(program...), sign, made, release)

			live := append(s.v2.Get("/api/v2/authorizations").Get("authorizations.#.description").Array(), s.v3.SQL("_internal", "SELECT * FROM system.tokens").Get("#.name").Array()...)
			inState := append(s.names(), "admin's Token", "_admin")
			assert.Len(t, live, len(inState))
			for _, token := range live {
				assert.Contains(t, inState, token.Str)
			}
		}
		proxy2.Reset()
		proxy3.Reset()
		s.upRefreshing().succeeds()
		assert.Len(t, s.names(), len(program))
	})
}

// interrupt signals a run once the servers have made all its tokens, and releases their replies once the CLI has noticed.
func interrupt(t *testing.T, s *story, sign int, made, release chan struct{}) {
	log, err := os.Create(filepath.Join(t.TempDir(), "output"))
	require.NoError(t, err)
	defer log.Close()
	output := func() string {
		text, _ := os.ReadFile(log.Name())
		return string(text)
	}
	command, ended := s.upCommand(), make(chan error, 1)
	command.SysProcAttr, command.Stdout, command.Stderr = &syscall.SysProcAttr{Setpgid: true}, log, log
	require.NoError(t, command.Start())
	go func() { ended <- command.Wait() }()
	for range cap(made) {
		select {
		case <-made:
		case err := <-ended:
			t.Fatalf("the run made no token: %v\n%s", err, output())
		}
	}
	require.NoError(t, syscall.Kill(sign*command.Process.Pid, syscall.SIGINT))
	noticed := func() bool { return strings.Contains(output(), s.either("^C received", "Interrupt received")) }
	assert.Eventually(t, noticed, time.Minute, 50*time.Millisecond)
	close(release)
	<-ended
	t.Log(output())
}
