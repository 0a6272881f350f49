package access_test

import (
	"encoding/base64"
	"fmt"
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/acctest"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/testserver"
)

// loggedIn is the server as a client with a username and password sees it.
func loggedIn(s *testserver.Server, username, password string) *testserver.Server {
	client := s.As("")
	client.Authorization = "Basic " + base64.StdEncoding.EncodeToString([]byte(username+":"+password))
	return client
}

func signsIn(s *testserver.Server, username, password string) bool {
	status, _ := loggedIn(s, username, password).Send(http.MethodPost, "/api/v2/signin", nil)
	return status == http.StatusNoContent
}

func createUser(s *testserver.Server, name string) string {
	return s.Call(http.MethodPost, "/api/v2/users", testserver.Object{"name": name}).Get("id").Str
}

// roleIn is the user's role under a path such as /api/v2/orgs/ID: "member", "owner", both joined, or empty.
func roleIn(s *testserver.Server, parent, userID string) string {
	query := fmt.Sprintf("users.#(id==%q).role", userID)
	return s.Get(parent+"/members").Get(query).Str + s.Get(parent+"/owners").Get(query).Str
}

func TestUserLifecycle(t *testing.T) {
	t.Parallel()
	s := testserver.InfluxDB2(t)
	path := func(state acctest.Attributes) string { return "/api/v2/users/" + state["id"] }
	stage := func(name, password, role, more string) acctest.Stage {
		return acctest.Stage{
			Config: fmt.Sprintf("resource \"influxdb_user\" \"it\" {\nname = %q\npassword = %q\n%s\n}\n", name, password, more) +
				`data "influxdb_user" "it" { id = influxdb_user.it.id }`,
			Check: func(state acctest.Attributes) {
				assert.True(t, signsIn(s, name, password))
				assert.Equal(t, role, roleIn(s, "/api/v2/orgs/"+s.OrgID, state["id"]))
			},
		}
	}
	acctest.Lifecycle{
		Address: "influxdb_user.it", Unreadable: []string{"password"},
		Stages: []acctest.Stage{
			stage("ada", "first-password", "member", fmt.Sprintf("org_id = %q", s.OrgID)),
			stage(`a"b é`, "it's a second", "owner", fmt.Sprintf("org_id = %q\norg_role = \"owner\"", s.OrgID)),
			stage("ada", "it's a second", "", ""),
		},
		DeleteByHand: func(state acctest.Attributes) { s.Call(http.MethodDelete, path(state), nil) },
		Exists:       func(state acctest.Attributes) bool { return s.Status(path(state)) == http.StatusOK },
	}.Run(t, s)
}

func TestUserOnTheServer(t *testing.T) {
	t.Parallel()
	s := testserver.InfluxDB2(t, "--strong-passwords")
	proxy := testserver.NewProxy(t, s)
	p := acctest.Connect(t, proxy.Front)
	home := "/api/v2/orgs/" + s.OrgID

	t.Run("a failed create leaves nothing behind", func(t *testing.T) {
		good := acctest.Values{"name": "half", "password": "Strong-enough-1", "org_id": s.OrgID}
		for want, bad := range map[string]acctest.Values{
			"use 8 to 72 bytes":                {"password": "abc"},
			"`org_role` needs an organization": {"org_id": nil, "org_role": "owner"},
			"setting `password`":               {"password": "onlylowercase"},
			"`org_id` names":                   {"org_id": "0123456789abcdef"},
		} {
			require.ErrorContains(t, p.Create("user", acctest.With(good, bad)).Err, want)
			assert.Equal(t, http.StatusNotFound, s.Status("/api/v2/users?name=half"))
		}
		proxy.Inject(testserver.On("POST", testserver.When(func(*testserver.Request) bool { return proxy.Count("POST") != 3 }, testserver.DropReply)))
		made := p.Create("user", good).OK(t)
		proxy.Reset()
		assert.True(t, signsIn(s, "half", "Strong-enough-1"))
		assert.Equal(t, "member", roleIn(s, home, made.ID()))
		require.ErrorContains(t, p.Create("user", good).Err, "already exists, with the ID "+made.ID())
	})
	t.Run("an inactive user is created inactive", func(t *testing.T) {
		made := p.Create("user", acctest.Values{"name": "asleep", "status": "inactive", "password": "Strong-enough-1"}).OK(t)
		assert.Equal(t, "inactive", s.Get("/api/v2/users/"+made.ID()).Get("status").Str)
	})
	t.Run("adopting keeps the password and the membership", func(t *testing.T) {
		imported := p.Import("user", s.Username).OK(t)
		assert.False(t, p.Plan("user", imported.State, acctest.Values{"name": s.Username}).OK(t).Changes)
		proxy.Reset()
		p.Apply("user", imported.State, acctest.Values{"name": s.Username, "org_id": s.OrgID, "org_role": "owner"}).OK(t)
		assert.Equal(t, len(proxy.Requests()), proxy.Count("GET"))
		assert.True(t, signsIn(s, s.Username, s.Password))
	})
	t.Run("a membership changed by hand is restored", func(t *testing.T) {
		config := acctest.Values{"name": "drifter", "org_id": s.OrgID}
		made := p.Create("user", config).OK(t)
		for _, promoted := range []bool{false, true} {
			s.Call(http.MethodDelete, home+"/members/"+made.ID(), nil)
			if promoted {
				s.Call(http.MethodPost, home+"/owners", testserver.Object{"id": made.ID()})
			}
			p.Apply("user", p.Read("user", made.State).OK(t).State, config).OK(t)
			assert.Equal(t, "member", roleIn(s, home, made.ID()))
		}
		other := s.CreateOrg("other")
		p.Apply("user", made.State, acctest.With(config, acctest.Values{"org_id": other})).OK(t)
		assert.Equal(t, []string{"", "member"}, []string{roleIn(s, home, made.ID()), roleIn(s, "/api/v2/orgs/"+other, made.ID())})

		want := fmt.Sprintf(`{"id":%q,"name":"drifter","org_id":%q,"org_role":"member","password":"","status":"active"}`, made.ID(), other)
		assert.JSONEq(t, want, p.Lookup("user", acctest.Values{"id": made.ID()}).OK(t).Get("@this").Raw)
		assert.JSONEq(t, want, p.Lookup("users", nil).OK(t).Get(`users.#(name=="drifter")`).Raw)
	})
	t.Run("every page is listed", func(t *testing.T) {
		before := s.Get("/api/v2/users").Get("users.#").Int()
		for i := range 110 {
			createUser(s, fmt.Sprint("user-", i))
		}
		assert.Equal(t, before+110, p.Lookup("users", nil).OK(t).Get("users.#").Int())
	})
}
