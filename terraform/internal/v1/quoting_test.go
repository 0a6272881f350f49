package v1_test

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/acctest"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/testserver"
)

var (
	folderPieces = []string{
		`"`, `'`, ";", " ", ".", ",", "--", "*", "$x", "%", "%2F", "%s", "&q=", "+", "=", ":", "é", "日本", "😀", "1h", "7", "a", "_",
		"select", "ALL", "true", "inf", "past", " ON ", " BEGIN ", " END", `"; DROP DATABASE "canary`,
	}
	anyPieces = slices.Concat(folderPieces, []string{`\`, `\"`, `\n`, "\n", "\t", "/", "/*", "\u2028", `'; DROP DATABASE canary --`})
)

func compose(random *rand.Rand, pieces []string) string {
	var text strings.Builder
	for range 1 + random.IntN(4) {
		text.WriteString(pieces[random.IntN(len(pieces))])
	}
	if strings.Trim(text.String(), ".") == "" || text.Len() > 72 {
		return compose(random, pieces)
	}
	return text.String()
}

// TestAnyNameStaysText compares what the server lists with what the program said, for names full of InfluxQL.
func TestAnyNameStaysText(t *testing.T) {
	onEachVersion(t, func(t *testing.T, s *testserver.Server) {
		s.InfluxQL("CREATE DATABASE canary")
		p, destination := acctest.Connect(t, s), newSink(t)
		random := rand.New(rand.NewPCG(1, 2))
		for round := range 40 {
			database, policy := compose(random, folderPieces), compose(random, folderPieces)
			user, password, name := compose(random, anyPieces), compose(random, anyPieces), compose(random, anyPieces)
			t.Logf("database %q, policy %q, user %q, password %q, name %q", database, policy, user, password, name)
			address := destination.withPassword("it's;") + `/\'`
			examples := []example{
				{kind: "v1_database", config: values{"name": database}},
				{kind: policyKind, config: values{"database": database, "name": policy, "default": true}},
				{kind: queryKind, config: values{"database": database, "name": name, "query": hourly, "resample_for": "2h"}},
				{kind: subscriptionKind, config: values{"database": database, "retention_policy": policy, "name": name, "destinations": []string{address}}},
			}
			// Hashing a password is slow by design.
			withUser := round%4 == 0
			if withUser {
				examples = append(examples,
					example{kind: "v1_user", config: values{"name": user, "password": password}},
					example{kind: "v1_grant", config: values{"user": user, "database": database, "privilege": "READ"}})
			}
			var made []acctest.Result
			for i, e := range examples {
				made = append(made, p.Create(e.kind, e.config).OK(t))
				assert.Equal(t, made[i].State, p.Read(e.kind, made[i].State).OK(t).State)
			}

			require.Equal(t, []string{"canary", database}, databases(s))
			assert.Equal(t, []string{database + " " + name}, s.Rows("SHOW CONTINUOUS QUERIES", "series", "name"))
			assert.Equal(t, []string{database + " " + policy + " " + name}, s.Rows("SHOW SUBSCRIPTIONS", "series", "retention_policy", "name"))
			assert.Equal(t, address, s.InfluxQL("SHOW SUBSCRIPTIONS").Get("0.values.0.3.0").Str)
			if withUser {
				assert.Equal(t, []string{"admin true", user + " false"}, users(s))
				assert.True(t, s.CanLogIn(user, password))
				changed := compose(random, anyPieces)
				p.Apply("v1_user", made[4].State, values{"name": user, "password": changed}).OK(t)
				assert.True(t, s.CanLogIn(user, changed))
			}

			for i, e := range slices.Backward(examples) {
				p.Delete(e.kind, made[i].State).OK(t)
				assert.Nil(t, p.Read(e.kind, made[i].State).OK(t).State)
			}
			require.Equal(t, []string{"canary"}, databases(s))
			require.Equal(t, []string{"admin true"}, users(s))
		}
	})
}
