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
	statement = regexp.MustCompile(`(?i)\b(CREATE|DROP|ALTER|DELETE|GRANT|REVOKE|INTO)\b[^(]|\bto\(`)
)

// checkPlan also holds the command to what is true of every run: it only reads, and prints no secret.
func (r reviewer) checkPlan(plan string, arguments ...string) review {
	r.t.Helper()
	r.proxy.Reset()
	found := reviewOf(r.t, plan, terraformtest.Environment(r.proxy.Front), arguments...)
	for _, request := range r.proxy.Seen() {
		dryRun := request.String() == "POST /api/v2/templates/apply" && gjson.GetBytes(request.Content, "dryRun").Bool()
		assert.True(r.t, request.Method == http.MethodGet || dryRun || query.MatchString(request.String()), "%s is no read", request)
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
	// messages and findings are by "kind name", with the resource's logical name.
	messages map[string]string
	findings map[string][]gjson.Result
}

var lastName = regexp.MustCompile(`\w*$`)

func reviewOf(t *testing.T, plan string, env map[string]string, arguments ...string) review {
	t.Helper()
	checked := terraformtest.Check(t, plan, env, append([]string{"--format", "json"}, arguments...)...)
	found := review{checked, t, map[string]string{}, map[string][]gjson.Result{}}
	require.True(t, gjson.Get(found.Stdout, "findings").IsArray(), "%s\n%s", found.Stderr, plan)
	for _, finding := range gjson.Get(found.Stdout, "findings").Array() {
		key := strings.TrimSpace(finding.Get("kind").Str + " " + lastName.FindString(finding.Get("resource").Str))
		found.messages[key] += finding.Get("message").Str + "\n"
		found.findings[key] = append(found.findings[key], finding)
		assert.NotEmpty(t, finding.Get("code").Str, finding.Raw)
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

// only requires one finding under a name.
func (r review) only(finding string) gjson.Result {
	r.t.Helper()
	require.Len(r.t, r.findings[finding], 1, "%s in %s", finding, r.Stdout)
	return r.findings[finding][0]
}

func (r review) hasCode(finding, code string) review {
	r.t.Helper()
	assert.Equal(r.t, code, r.only(finding).Get("code").Str, r.Stdout)
	return r
}

// findsRenames requires one finding for each of the resources and no other, and no advice that would lose points.
// The first resource is one whose name is taken.
func (r review) findsRenames(names ...string) review {
	r.t.Helper()
	for _, name := range names {
		r.only("looks-like-a-rename " + name)
	}
	assert.Equal(r.t, "will-be-refused", r.only("looks-like-a-rename "+names[0]).Get("causes.0").Str, r.Stdout)
	// A plan that the provider has refused is also said to be incomplete.
	assert.Len(r.t, r.findings, len(names)+min(1, len(r.findings["not-checked"])), r.Stdout)
	assert.Equal(r.t, harmful, r.Status)
	return r.omits(forceDestroyVariable, "force_destroy", "forceDestroy")
}

func (r review) omits(fragments ...string) review {
	r.t.Helper()
	for _, fragment := range fragments {
		assert.NotContains(r.t, r.Stdout, fragment)
	}
	return r
}
