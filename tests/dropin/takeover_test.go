package dropin

import (
	"fmt"
	"net/http"
	"os"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/testserver"
	"github.com/seriesops/pulumi-influxdb/terraform/tests/pulumitest"
)

func TestTakeOverArchivedState(t *testing.T) {
	t.Parallel()
	program, state := archivedStack()
	takeOver(t, program, state, testserver.HashedTokens)
}

func TestFirstRunOnArchivedStateMayAlsoEdit(t *testing.T) {
	t.Parallel()
	s := testserver.InfluxDB2(t, testserver.HashedTokens)
	program, state := archivedStack()
	made := makeObjects(s, state)
	edited := strings.NewReplacer(
		`{"name":"Plant"}`, `{"name":"Plant","description":"New"}`,
		`"description":"Kept forever"`, `"description":"New"`,
		`"name":"bare"`, `"name":"bare","properties":{"description":"New"}`,
		`"flux":`, `"description":"New","flux":`,
		`"permissions":`, `"description":"New","permissions":`,
		`"orgRole":"member"`, `"orgRole":"owner"`,
	).Replace(program)
	stack := pulumitest.New(t, edited, pulumitest.On(s))
	load(stack, made.state)

	stack.Up().ExpectChanges(map[string]string{"plant": "update", "history": "update", "bare": "update", "nightly": "update", "reader": "update", "ada": "update"})
	stack.ExpectNoChanges("--refresh")
	assert.Equal(t, made.token, stack.State().Output("reader", "token").Str)
	assert.Equal(t, "New", s.Get("/api/v2/authorizations/"+stack.ID("reader")).Get("description").Str)
	assert.Equal(t, `["New",0]`, s.Get("/api/v2/buckets/"+stack.ID("history")).Get("[description,retentionRules.0.everySeconds]").Raw)
	assert.Contains(t, s.Get("/api/v2/orgs/"+stack.ID("plant")+"/owners").Get("users.#.name").Value(), "ada")
}

func TestTakeOverRecordedState(t *testing.T) {
	t.Parallel()
	program, err := os.ReadFile(testserver.Shared(t, "archived-provider/Pulumi.yaml"))
	require.NoError(t, err)
	state := readJSON(t, testserver.Shared(t, "archived-provider/stack.json")).Raw
	takeOver(t, string(program), strings.NewReplacer(":prod::", ":"+pulumitest.StackName+"::", `-prod"`, "-"+pulumitest.StackName+`"`).Replace(state))
}

func takeOver(t *testing.T, program, state string, options ...testserver.Option) {
	s := testserver.InfluxDB2(t, options...)
	made := makeObjects(s, state)
	proxy := testserver.NewProxy(t, s)
	stack := pulumitest.New(t, program, pulumitest.On(proxy.Front))
	load(stack, made.state)

	stack.ExpectNoChanges()
	stack.Up().ExpectChanges(nil)
	assert.Empty(t, proxy.Requests(), "an unchanged stack needs no request")
	stack.Refresh("--expect-no-changes")
	stack.Up().ExpectChanges(nil)
	assert.Equal(t, len(proxy.Requests()), proxy.Count("GET"), "nothing is written: %q", proxy.Requests())

	current := stack.State()
	assert.Equal(t, made.token, current.Output(made.tokenName, "token").Str)
	assert.True(t, current.IsSecret(made.tokenName, "token"))
	for _, name := range stack.Names() {
		if created := current.Output(name, "createdAt"); created.Exists() {
			_, err := time.Parse(time.RFC3339, created.Str)
			assert.NoError(t, err, name)
		}
	}

	// Destroy must also cope with state that this provider has never rewritten.
	load(stack, made.state)
	stack.Destroy()
	for _, path := range made.paths {
		assert.Equal(t, http.StatusNotFound, s.Status(path), path)
	}
}

// load gives the state the stack's secrets provider, without which `pulumi stack import` cannot encrypt its secrets.
func load(stack *pulumitest.Stack, state string) {
	if !strings.Contains(stack.RawState(), "secrets_providers") {
		stack.Refresh()
	}
	provider := gjson.Get(stack.RawState(), "checkpoint.latest.secrets_providers").Raw
	stack.SetState(regexp.MustCompile(`"deployment":\s*\{`).ReplaceAllLiteralString(state, `"deployment": {"secrets_providers": `+provider+`,`))
}

// madeObjects are the objects of a state on a real server, and that state with their IDs and token.
type madeObjects struct {
	state            string
	token, tokenName string
	paths            []string
}

// makeObjects sends what the archived provider sent. State lists each resource after those that it refers to.
func makeObjects(s *testserver.Server, state string) madeObjects {
	made := madeObjects{state: state}
	collections := map[string]string{"Organization": "orgs", "Bucket": "buckets", "Label": "labels", "Task": "tasks", "User": "users", "Authorization": "authorizations"}
	for i := range gjson.Get(state, "deployment.resources").Array() {
		entry := gjson.Get(made.state, fmt.Sprint("deployment.resources.", i))
		class := entry.Get("type").Str[strings.LastIndex(entry.Get("type").Str, ":")+1:]
		if collections[class] == "" {
			continue
		}
		// The server matches keys whatever their case, so it reads orgId as orgID.
		body, _ := entry.Get("inputs").Value().(object)
		delete(body, "password")
		if class == "Bucket" {
			body["retentionRules"] = []object{{"type": "expire", "everySeconds": entry.Get("outputs.retentionPeriod").Int()}}
		}
		reply := s.Call(http.MethodPost, "/api/v2/"+collections[class], body)
		id := reply.Get("id").Str + reply.Get("label.id").Str
		made.state = strings.ReplaceAll(made.state, entry.Get("id").Str, id)
		made.paths = append(made.paths, "/api/v2/"+collections[class]+"/"+id)
		if role := entry.Get("inputs.orgRole").Str; role != "" {
			s.Call(http.MethodPost, "/api/v2/orgs/"+entry.Get("inputs.orgId").Str+"/"+role+"s", object{"id": id})
		}
		if class == "Authorization" {
			made.token, made.tokenName = reply.Get("token").Str, entry.Get("urn").Str[strings.LastIndex(entry.Get("urn").Str, ":")+1:]
			made.state = strings.ReplaceAll(made.state, "placeholder-token", made.token)
		}
	}
	return made
}
