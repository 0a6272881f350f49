package v3_test

import (
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/hashicorp/terraform-plugin-testing/plancheck"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/acctest"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/testserver"
)

func TestTokenLifecycle(t *testing.T) {
	t.Parallel()
	s := start(t)
	lasts := func(want time.Duration) func(state) {
		return func(current state) {
			assert.True(t, s.accepts(current["token"]))
			if row := s.token("c&i é"); want == 0 {
				assert.False(t, row.Get("expiry").Exists())
			} else {
				expiry, err := time.Parse("2006-01-02T15:04:05", row.Get("expiry").Str)
				require.NoError(t, err)
				assert.WithinDuration(t, time.Now().Add(want), expiry, time.Hour)
			}
		}
	}
	acctest.Lifecycle{
		Address: "influxdb_v3_token.it",
		Stages: []acctest.Stage{
			{Config: block("v3_token", `name = "c&i é"`), Check: lasts(0)},
			{Config: block("v3_token", "name = \"c&i é\"\nexpiry = \"90d\""), Action: plancheck.ResourceActionReplace, Check: lasts(90 * 24 * time.Hour)},
		},
		Unreadable:   []string{"token"},
		DeleteByHand: func(state) { s.remove("token", url.Values{"token_name": {"c&i é"}}) },
		Exists:       func(state) bool { return s.token("c&i é").Exists() },
	}.Run(t, s.Server)
}

func TestTokenRefusesBadInputAtPlan(t *testing.T) {
	t.Parallel()
	refusesAtPlan(t, "v3_token", values{"name": "t", "permissions": []string{"db:a/b,c:read,write", "system:*:read", acctest.Unknown}}, map[string]values{
		"_admin is the operator token":             {"name": "_admin"},
		`"0s" is too short`:                        {"expiry": "0s"},
		"over 100 years":                           {"expiry": "40000d"},
		"at least 1":                               {"permissions": []string{}},
		`"db:a" is not a permission`:               {"permissions": []string{"db:a"}},
		"a part of the system that does not exist": {"permissions": []string{"system:helth:read"}},
		"has * beside other names":                 {"permissions": []string{"db:*,a:read"}},
		"can only be read":                         {"permissions": []string{"system:health:write"}},
	})
}

func TestTokenIsKnownByMoreThanItsName(t *testing.T) {
	t.Parallel()
	s := start(t)
	p := acctest.Connect(t, s.Server)
	made := p.Create("v3_token", values{"name": "t", "expiry": "1d"}).OK(t)
	settled(t, p, "v3_token", made.State, values{"name": "t", "expiry": "24h"})
	imported := p.Import("v3_token", "t").OK(t)

	itself := acctest.Connect(t, s.As(made.Get("token").Str))
	require.ErrorContains(t, itself.Delete("v3_token", made.State).Err, "lock itself out")
	require.ErrorContains(t, itself.Plan("v3_token", imported.State, values{"name": "t"}).Err, "lock itself out")

	s.remove("token", url.Values{"token_name": {"t"}})
	time.Sleep(2 * time.Millisecond) // Creation times have milliseconds.
	other := s.Configure3(http.MethodPost, "token/named_admin", values{"token_name": "t"}).Get("token").Str
	for _, old := range []values{made.State, imported.State} {
		assert.Nil(t, p.Read("v3_token", old).OK(t).State)
		p.Delete("v3_token", old).OK(t)
	}
	assert.True(t, s.accepts(other))

	s.Configure3(http.MethodPost, "token/named_admin", values{"token_name": "old", "expiry_secs": 0})
	assert.Contains(t, p.Import("v3_token", "old").OK(t).Warnings, "has expired")
}

func TestTokenPermissionsOnEnterprise(t *testing.T) {
	t.Parallel()
	s := furnished(t, testserver.Enterprise)
	proxy := testserver.NewProxy(t, s.Server)
	p := acctest.Connect(t, proxy.Front)
	with := func(permissions ...string) values { return values{"name": "t", "permissions": permissions} }
	write := func(token acctest.Result) int {
		status, _ := s.As(token.Get("token").Str).Send(http.MethodPost, "/api/v3/write_lp?db=plant", "cpu usage=1")
		return status
	}
	require.ErrorContains(t, p.Create("v3_token", with("db:typo:read")).Err, "create each database first")

	made := p.Create("v3_token", with("db:plant:read,write", "db:*:create,describe,delete", "system:health:read")).OK(t)
	assert.Equal(t, http.StatusNoContent, write(made))
	settled(t, p, "v3_token", made.State, with("system:health:read", "db:*:delete,describe,create", "db:plant:write", "db:plant:read"))
	assert.ElementsMatch(t, made.State["permissions"], p.Import("v3_token", "t").OK(t).State["permissions"])

	narrowed := p.Apply("v3_token", made.State, with("db:plant:read")).OK(t)
	assert.Equal(t, http.StatusUnauthorized, write(made))
	assert.Equal(t, http.StatusForbidden, write(narrowed))

	listedAs := func(text string) {
		proxy.Inject(testserver.Rewrite(func(_ *testserver.Request, reply *httptest.ResponseRecorder) {
			body := strings.ReplaceAll(reply.Body.String(), "db:plant:read", text)
			reply.Body.Reset()
			reply.Body.WriteString(body)
		}))
	}
	listedAs("Database(1)=Read")
	settled(t, p, "v3_token", narrowed.State, with("db:plant:read"))
	require.ErrorContains(t, p.Import("v3_token", "t").Err, "cannot express")
	listedAs("db:plant-20260101T000000:read")
	assert.Contains(t, p.Read("v3_token", narrowed.State).OK(t).Warnings, "replace the token")
}
