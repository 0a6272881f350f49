package testserver

import (
	"fmt"
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

// Option changes how a server starts. Any other value than the constants is passed as a command-line flag.
type Option string

const (
	// HashedTokens makes InfluxDB 2 show a token only once, as 2.9 does by default.
	HashedTokens Option = "--use-hashed-tokens"
	// NotSetUp leaves the server without an administrator.
	NotSetUp Option = "not set up"
)

// InfluxDB2 starts a real influxd, with one organization and one bucket unless it is NotSetUp.
func InfluxDB2(t testing.TB, options ...Option) *Server {
	t.Helper()
	address, folder := FreeAddress(t), t.TempDir()
	arguments := []string{
		"--http-bind-address", address, "--reporting-disabled", "--log-level", "warn",
		"--bolt-path", filepath.Join(folder, "bolt"), "--sqlite-path", filepath.Join(folder, "sqlite"), "--engine-path", filepath.Join(folder, "engine"),
	}
	if !slices.Contains(options, HashedTokens) {
		arguments = append(arguments, string(HashedTokens)+"=false")
	}
	for _, option := range options {
		if option != NotSetUp {
			arguments = append(arguments, string(option))
		}
	}
	s := &Server{T: t, URL: "http://" + address, EngineDir: filepath.Join(folder, "engine")}
	s.Process = NewProcess(t, s.URL+"/ready", Tool(t, "influxd2"), arguments, nil)
	s.Start()
	if slices.Contains(options, NotSetUp) {
		return s
	}
	s.Username, s.Password, s.OrgName = "admin", "Throwaway-password-1", "home"
	made := s.Call(http.MethodPost, "/api/v2/setup", Object{"username": s.Username, "password": s.Password, "org": s.OrgName, "bucket": "first"})
	s.OrgID, s.BucketID, s.UserID = made.Get("org.id").Str, made.Get("bucket.id").Str, made.Get("user.id").Str
	return s.As(made.Get("auth.token").Str)
}

// CreateOrg makes an organization by hand and returns its ID.
func (s *Server) CreateOrg(name string) string {
	s.T.Helper()
	return s.Call(http.MethodPost, "/api/v2/orgs", Object{"name": name}).Get("id").Str
}

// CreateBucket makes a bucket that keeps points forever and returns its ID.
func (s *Server) CreateBucket(orgID, name string) string {
	s.T.Helper()
	return s.Call(http.MethodPost, "/api/v2/buckets", Object{"orgID": orgID, "name": name}).Get("id").Str
}

// CreateLabel makes a label and returns its ID.
func (s *Server) CreateLabel(orgID, name string) string {
	s.T.Helper()
	return s.Call(http.MethodPost, "/api/v2/labels", Object{"orgID": orgID, "name": name}).Get("label.id").Str
}

// CreateToken makes a token and returns its value. Each permission is "action:type" for all objects of all
// organizations, or "action:type:id" for one.
func (s *Server) CreateToken(orgID string, permissions ...string) string {
	s.T.Helper()
	var list []Object
	for _, permission := range permissions {
		parts := strings.Split(permission, ":")
		resource := Object{"type": parts[1]}
		if len(parts) > 2 {
			resource["id"] = parts[2]
		}
		list = append(list, Object{"action": parts[0], "resource": resource})
	}
	return s.Call(http.MethodPost, "/api/v2/authorizations", Object{"orgID": orgID, "permissions": list}).Get("token").Str
}

// WritePoint stores one point at the given time.
func (s *Server) WritePoint(orgID, bucketID string, at time.Time) {
	s.T.Helper()
	s.Call(http.MethodPost, "/api/v2/write?orgID="+orgID+"&bucket="+bucketID, fmt.Sprintf("probe value=1 %d", at.UnixNano()))
}

// Flux runs a query and returns its CSV.
func (s *Server) Flux(orgID, query string) string {
	s.T.Helper()
	status, reply := s.Send(http.MethodPost, "/api/v2/query?orgID="+orgID, Object{"query": query})
	if status != http.StatusOK {
		s.T.Fatalf("the query answered %d: %s", status, reply)
	}
	return reply
}

// CountPoints counts a bucket's field values of any time.
func (s *Server) CountPoints(orgID, bucketID string) int {
	s.T.Helper()
	query := fmt.Sprintf(`from(bucketID: %q) |> range(start: 1678-01-01, stop: 2262-01-01) |> keep(columns: ["_time"])`, bucketID)
	return strings.Count(s.Flux(orgID, query), ",_result,")
}
