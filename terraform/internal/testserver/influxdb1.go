package testserver

import (
	"encoding/base64"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"
)

const (
	// Oldest picks Debian's InfluxDB 1.6 instead of the pinned 1.13.
	Oldest Option = "oldest"
	// NoAuthentication lets anyone in, as InfluxDB 1 does by default.
	NoAuthentication Option = "INFLUXDB_HTTP_AUTH_ENABLED=false"
)

const influxDB1Config = `reporting-disabled = true
bind-address = %q
[meta]
dir = %q
[data]
dir = %q
wal-dir = %q
[monitor]
store-enabled = false
[http]
bind-address = %q
auth-enabled = true
`

// InfluxDB1 starts a real InfluxDB 1 with authentication on and one administrator. When it is NotSetUp, Username and
// Password name an account that is yet to be made. Other options are the server's variables, as in "INFLUXDB_X=y".
func InfluxDB1(t testing.TB, options ...Option) *Server {
	t.Helper()
	tool := "influxd1"
	if slices.Contains(options, Oldest) {
		tool = "influxd16"
	}
	address, folder := FreeAddress(t), t.TempDir()
	in := func(name string) string { return filepath.Join(folder, name) }
	config := fmt.Sprintf(influxDB1Config, FreeAddress(t), in("meta"), in("data"), in("wal"), address)
	if err := os.WriteFile(in("influxdb.conf"), []byte(config), 0o600); err != nil {
		t.Fatal(err)
	}
	var env []string
	for _, option := range options {
		if option != NotSetUp && option != Oldest {
			env = append(env, string(option))
		}
	}
	s := (&Server{T: t, URL: "http://" + address}).AsUser("admin", "Throwaway-password-1")
	s.Process = NewProcess(t, s.URL+"/ping", Tool(t, tool), []string{"run", "-config", in("influxdb.conf")}, env)
	s.Start()
	if !slices.Contains(options, NotSetUp) {
		s.InfluxQL(fmt.Sprintf("CREATE USER %s WITH PASSWORD '%s' WITH ALL PRIVILEGES", s.Username, s.Password))
	}
	return s
}

// AsUser is the same InfluxDB 1, asked as another user.
func (s *Server) AsUser(username, password string) *Server {
	other := *s
	other.Token, other.Username, other.Password = "", username, password
	other.Authorization = "Basic " + base64.StdEncoding.EncodeToString([]byte(username+":"+password))
	return &other
}

// InfluxQL runs statements that must all succeed, and returns the last one's series.
func (s *Server) InfluxQL(statements ...string) (series gjson.Result) {
	s.T.Helper()
	for _, statement := range statements {
		result := s.Call(http.MethodPost, "/query?q="+url.QueryEscape(statement), nil).Get("results.0")
		if problem := result.Get("error"); problem.Exists() {
			s.T.Fatalf("%s failed: %s", statement, problem)
		}
		series = result.Get("series")
	}
	return series
}

// Rows runs a statement and returns the given columns of each row, joined by spaces. The column "series" is the name
// of the row's series.
func (s *Server) Rows(statement string, columns ...string) []string {
	s.T.Helper()
	rows := []string{}
	for _, series := range s.InfluxQL(statement).Array() {
		for _, values := range series.Get("values").Array() {
			cells := map[string]string{"series": series.Get("name").Str}
			for i, column := range series.Get("columns").Array() {
				cells[column.Str] = values.Array()[i].String()
			}
			var row []string
			for _, column := range columns {
				row = append(row, cells[column])
			}
			rows = append(rows, strings.Join(row, " "))
		}
	}
	return rows
}

// CanLogIn tells whether InfluxDB 1 accepts the password. It uses parameters, as Basic cannot carry a name with a colon.
func (s *Server) CanLogIn(username, password string) bool {
	s.T.Helper()
	return s.Status("/query?"+url.Values{"q": {"SHOW DATABASES"}, "u": {username}, "p": {password}}.Encode()) == http.StatusOK
}

// WritePointV1 stores one point of the measurement "probe". An empty policy means the database's default.
func (s *Server) WritePointV1(database, policy string, at time.Time) {
	s.T.Helper()
	s.Call(http.MethodPost, "/write?"+url.Values{"db": {database}, "rp": {policy}}.Encode(), fmt.Sprintf("probe value=1 %d", at.UnixNano()))
}
