package v1_test

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/acctest"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/testserver"
)

func users(s *testserver.Server) []string { return s.Rows("SHOW USERS", "user", "admin") }

func TestUserLifecycle(t *testing.T) {
	t.Parallel()
	s := testserver.InfluxDB1(t)
	stage := func(password, more, listed string) acctest.Stage {
		return acctest.Stage{
			Config: fmt.Sprintf("resource \"influxdb_v1_user\" \"it\" {\nname = %q\npassword = %q\n%s\n}", `a"b`, password, more),
			Check: func(acctest.Attributes) {
				assert.Contains(t, users(s), listed)
				assert.True(t, s.CanLogIn(`a"b`, password))
			},
		}
	}
	acctest.Lifecycle{
		Address:      "influxdb_v1_user.it",
		Stages:       []acctest.Stage{stage("it's", "admin = true", `a"b true`), stage(` back\slash `, "", `a"b false`)},
		Unreadable:   []string{"password"},
		DeleteByHand: func(acctest.Attributes) { s.InfluxQL(`DROP USER "a\"b"`) },
		Exists:       func(acctest.Attributes) bool { return slices.Contains(s.Rows("SHOW USERS", "user"), `a"b`) },
	}.Run(t, s)
}

func TestUserRefusesBadInputAtPlan(t *testing.T) {
	t.Parallel()
	refusesAtPlan(t, "v1_user", values{"name": "grafana", "password": "Reader-1"}, map[string]values{
		"`password` is needed": {"password": nil},
		"password: [invalid-input] Invalid value: it must not be empty": {"password": ""},
		"72 bytes":                            {"password": strings.Repeat("x", 73)},
		"carriage return":                     {"password": "Reader-1\r\n"},
		"name: [invalid-input] Invalid value": {"name": "a\x00b"},
	})
}

func TestUserPassword(t *testing.T) {
	onEachVersion(t, func(t *testing.T, s *testserver.Server) {
		s.InfluxQL("CREATE USER grafana WITH PASSWORD 'By-hand-1'")
		p := acctest.Connect(t, s)
		promoted := p.Apply("v1_user", p.Import("v1_user", "grafana").OK(t).State, values{"name": "grafana", "admin": true}).OK(t)
		assert.Contains(t, users(s), "grafana true")
		assert.True(t, s.CanLogIn("grafana", "By-hand-1"), "an imported password is never blanked")
		require.ErrorContains(t, p.Plan("v1_user", promoted.State, values{"name": "renamed"}).Err, "`password` is needed")

		managed := p.Apply("v1_user", promoted.State, values{"name": "grafana", "password": "kept out of logs"}).OK(t)
		p.Apply("v1_user", managed.State, values{"name": "grafana"}).OK(t)
		assert.True(t, s.CanLogIn("grafana", "kept out of logs"))
		assert.False(t, s.CanLogIn("grafana", "By-hand-1"))

		p.Create("v1_user", values{"name": "last", "password": "also out of logs"}).OK(t)
		s.InfluxQL("SHOW GRANTS FOR last")
		assert.Contains(t, s.Log(), "CREATE USER last")
		assert.NotRegexp(t, "of.logs", s.Log())
	})
}

func TestFirstAdministrator(t *testing.T) {
	onEachVersion(t, func(t *testing.T, s *testserver.Server) {
		p := acctest.Connect(t, s)
		require.ErrorContains(t, p.Create("v1_database", values{"name": "plant"}).Err, "no users yet: create an `influxdb_v1_user`")
		require.ErrorContains(t, p.Create("v1_user", values{"name": "grafana", "password": "Reader-1"}).Err, "no users yet")
		config := values{"name": s.Username, "password": s.Password, "admin": true}
		require.ErrorContains(t, p.Plan("v1_user", nil, acctest.With(config, values{"admin": nil})).Err, "`admin` must be true")
		assert.Nil(t, p.Read("v1_user", values{"id": s.Username}).OK(t).State, "a server that was wiped gets its administrator again")

		p.Create("v1_user", config).OK(t)
		p.Create("v1_database", values{"name": "plant"}).OK(t)
		assert.Equal(t, []string{"admin true"}, users(s))
		assert.Equal(t, []string{"plant"}, databases(s))
	}, testserver.NotSetUp)
}

func TestFirstAdministratorWithAWordOfTheServersRefusal(t *testing.T) {
	t.Parallel()
	s := testserver.InfluxDB1(t, testserver.NotSetUp)
	for _, password := range []string{"admin", "user", "create admin user first"} {
		acctest.Connect(t, s.AsUser("admin", password)).Create("v1_user", values{"name": "admin", "password": password, "admin": true}).OK(t)
		assert.Equal(t, []string{"admin true"}, users(s.AsUser("admin", password)))
		s.AsUser("admin", password).InfluxQL("DROP USER admin")
	}
}

const sharedSecret = "throwaway-shared-secret"

func webToken(username string) string {
	encode := base64.RawURLEncoding.EncodeToString
	body := encode([]byte(`{"alg":"HS256","typ":"JWT"}`)) + "." + encode(fmt.Appendf(nil, `{"username":%q,"exp":%d}`, username, time.Now().Add(time.Hour).Unix()))
	signature := hmac.New(sha256.New, []byte(sharedSecret))
	signature.Write([]byte(body))
	return body + "." + encode(signature.Sum(nil))
}

func TestOwnAccountStays(t *testing.T) {
	onEachVersion(t, func(t *testing.T, s *testserver.Server) {
		for _, credentials := range []*testserver.Server{s, s.As(s.Username + ":" + s.Password), s.As(webToken(s.Username))} {
			p := acctest.Connect(t, credentials)
			own := p.Import("v1_user", s.Username).OK(t)
			require.ErrorContains(t, p.Delete("v1_user", own.State).Err, "the account that the provider signs in with")
			assert.False(t, p.Plan("v1_user", own.State, values{"name": s.Username}).OK(t).Changes, "what was never declared stays")
			require.ErrorContains(t, p.Plan("v1_user", own.State, values{"name": s.Username, "admin": false}).Err, "`admin` must be true")
			require.ErrorContains(t, p.Plan("v1_user", own.State, values{"name": "root", "password": "Other-1", "admin": true}).Err, "would lock itself out")
		}
		assert.Equal(t, []string{"admin true"}, users(s))
	}, "INFLUXDB_HTTP_SHARED_SECRET="+sharedSecret)
}

func TestOwnPasswordChangesInMidRun(t *testing.T) {
	onEachVersion(t, func(t *testing.T, s *testserver.Server) {
		proxy := testserver.NewProxy(t, s)
		p := acctest.Connect(t, proxy.Front)
		config := func(password string) values { return values{"name": s.Username, "password": password, "admin": true} }
		own := p.Import("v1_user", s.Username).OK(t)

		proxy.Inject(testserver.When(saying("SET PASSWORD"), testserver.Nth(1, testserver.DropReply)))
		var others sync.WaitGroup
		for i := range 8 {
			others.Go(func() { assert.NoError(t, p.Create("v1_database", values{"name": fmt.Sprint(i)}).Err) })
		}
		own = p.Apply("v1_user", own.State, config(" second ")).OK(t)
		others.Wait()
		assert.Contains(t, own.Warnings, "own password")
		p.Create("v1_database", values{"name": "after"}).OK(t)
		assert.Len(t, databases(s.AsUser(s.Username, " second ")), 9)
		acctest.Connect(t, s.AsUser(s.Username, " second ")).Import("v1_database", "after").OK(t)

		// One secret feeds both the provider's settings and the resource.
		ahead := s.AsUser(s.Username, "third")
		acctest.Connect(t, ahead).Apply("v1_user", refresh(t, ahead, "v1_user", own).State, config("third")).OK(t)
		assert.True(t, s.CanLogIn(s.Username, "third"))
	})
}
