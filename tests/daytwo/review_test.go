package daytwo

import (
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/testserver"
	"github.com/seriesops/pulumi-influxdb/terraform/tests/terraformtest"
)

const (
	clean   = 0
	warned  = 3
	harmful = 4
)

// A reviewer runs influxdb-check on the plans of a story whose one provider is for any generation.
type reviewer struct {
	*story
	server *testserver.Server
	proxy  *testserver.Proxy
}

func (s *story) reviewOn(server *testserver.Server) reviewer {
	r := reviewer{s, server, testserver.NewProxy(s.t, server)}
	s.v2 = server
	for name, value := range terraformtest.Environment(r.proxy.Front) {
		s.setenv(name, value)
	}
	return r
}

func (r reviewer) edit(program ...resource) reviewer {
	program = slices.Clone(program)
	for i := range program {
		program[i].using = ""
	}
	r.set(program...)
	return r
}

func (r reviewer) check() review { r.t.Helper(); return r.checkPlan(r.document(false)) }

var (
	query     = regexp.MustCompile(`^POST /(query|api/v2/query|api/v3/query_sql|api/v3/plugin_test/schedule)$`)
	statement = regexp.MustCompile(`(?i)\b(CREATE|DROP|ALTER|DELETE|GRANT|REVOKE|INTO)\b|\bto\(`)
)

// checkPlan also holds the command to what is true of every run: it only reads, and prints no secret.
func (r reviewer) checkPlan(plan string, arguments ...string) review {
	r.t.Helper()
	r.proxy.Reset()
	found := reviewOf(r.t, plan, terraformtest.Environment(r.proxy.Front), arguments...)
	for _, request := range r.proxy.Seen() {
		assert.True(r.t, request.Method == http.MethodGet || query.MatchString(request.String()), "%s is no read", request)
		assert.NotRegexp(r.t, statement, request.URL.Query().Get("q")+string(request.Content))
	}
	for _, secret := range []string{r.server.Token, r.server.Password} {
		assert.False(r.t, secret != "" && strings.Contains(found.Stdout+found.Stderr, secret), "a secret is printed")
	}
	return found
}

type review struct {
	terraformtest.Checked
	t *testing.T
	// messages are by "kind name", with the resource's logical name.
	messages map[string]string
}

var lastName = regexp.MustCompile(`\w*$`)

func reviewOf(t *testing.T, plan string, env map[string]string, arguments ...string) review {
	t.Helper()
	found := review{terraformtest.Check(t, plan, env, append([]string{"--format", "json"}, arguments...)...), t, map[string]string{}}
	require.True(t, gjson.Get(found.Stdout, "findings").IsArray(), "%s\n%s", found.Stderr, plan)
	for _, finding := range gjson.Get(found.Stdout, "findings").Array() {
		found.messages[strings.TrimSpace(finding.Get("kind").Str+" "+lastName.FindString(finding.Get("resource").Str))] += finding.Get("message").Str + "\n"
	}
	return found
}

// finds requires exactly these findings.
func (r review) finds(status int, findings ...string) review {
	r.t.Helper()
	var found []string
	for finding := range r.messages {
		found = append(found, finding)
	}
	assert.ElementsMatch(r.t, findings, found, r.Stdout)
	assert.Equal(r.t, status, r.Status, r.Stdout)
	return r
}

func (r review) isSilent() { r.t.Helper(); r.finds(clean) }

func (r review) says(finding string, fragments ...string) review {
	r.t.Helper()
	for _, fragment := range fragments {
		assert.Contains(r.t, r.messages[finding], fragment, r.Stdout)
	}
	return r
}

func (r review) omits(fragments ...string) review {
	r.t.Helper()
	for _, fragment := range fragments {
		assert.NotContains(r.t, r.Stdout, fragment)
	}
	return r
}
