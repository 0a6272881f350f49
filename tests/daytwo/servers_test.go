package daytwo

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/testserver"
)

const (
	orgs    = "/api/v2/orgs/"
	buckets = "/api/v2/buckets/"
	users   = "/api/v2/users/"
	tokens  = "/api/v2/authorizations/"
	logins  = "/private/legacy/authorizations"

	day = 24 * time.Hour
)

type object = testserver.Object

func createUser(s *testserver.Server, name string) string {
	return s.Call(http.MethodPost, "/api/v2/users", object{"name": name}).Get("id").Str
}

func signsIn(s *testserver.Server, username, password string) bool {
	status, _ := s.AsUser(username, password).Send(http.MethodPost, "/api/v2/signin", nil)
	return status == http.StatusNoContent
}

func databasesOf1(s *testserver.Server) []string { return s.Rows("SHOW DATABASES", "name") }

func databasesOf3(s *testserver.Server) any {
	return s.Configure3(http.MethodGet, "database?format=json", nil).Get("#.iox::database").Value()
}

func pointsOf1(s *testserver.Server, database, policy string) int {
	return len(s.Rows(`SELECT value FROM "`+database+`"."`+policy+`".probe`, "value"))
}

// retentionOf1 is negative for a policy that does not exist.
func retentionOf1(s *testserver.Server, database, policy string) time.Duration {
	for _, row := range s.Rows("SHOW RETENTION POLICIES ON "+database, "name", "duration") {
		if retention, err := time.ParseDuration(strings.TrimPrefix(row, policy+" ")); err == nil {
			return retention
		}
	}
	return -1
}

func retentionOf2(s *testserver.Server, bucketID string) time.Duration {
	return time.Duration(s.Get(buckets+bucketID).Get("retentionRules.0.everySeconds").Int()) * time.Second
}

func retentionOf3(s *testserver.Server, database string) time.Duration {
	rows := s.SQL("_internal", "SELECT * FROM system.databases")
	return time.Duration(rows.Get(`#(database_name=="` + database + `").retention_period_ns`).Int())
}

func assertStatus(t *testing.T, s *testserver.Server, status int, paths ...string) {
	t.Helper()
	for _, path := range paths {
		assert.Equal(t, status, s.Status(path), path)
	}
}
