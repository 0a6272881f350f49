package testserver

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"testing"
	"time"

	"github.com/tidwall/gjson"
)

// direct ignores proxy variables, and keeps no connection that a restart would break.
var direct = &http.Client{Timeout: 2 * time.Minute, Transport: &http.Transport{DisableKeepAlives: true}}

// Server is a running server and its administrator. Its requests share no code with the provider.
type Server struct {
	*Process
	T                         testing.TB
	URL                       string
	Token, Username, Password string
	// Authorization is the header that the Server's own requests carry.
	Authorization string
	// OrgID, OrgName, BucketID and UserID are what setting up InfluxDB 2 made.
	OrgID, OrgName, BucketID, UserID string
	// PluginDir is where InfluxDB 3 keeps its plugin files, and DataDir is a real one's object store.
	PluginDir, DataDir string
	// EngineDir is where InfluxDB 2 keeps its points.
	EngineDir string
	// Patient lifts the time limit of the Server's own requests, for a benchmark's long queries.
	Patient bool
}

// As is the same server, asked with another token.
func (s *Server) As(token string) *Server {
	other := *s
	other.Token, other.Authorization = token, "Token "+token
	return &other
}

// For is the same server, reporting its failures to another test, such as a subtest.
func (s *Server) For(t testing.TB) *Server {
	other := *s
	other.T = t
	return &other
}

// Send makes a request and returns the status and body. A string body is sent as it is, anything else as JSON.
func (s *Server) Send(method, path string, body any) (int, string) {
	s.T.Helper()
	text, plain := body.(string)
	payload := []byte(text)
	if !plain && body != nil {
		payload, _ = json.Marshal(body)
	}
	request, err := http.NewRequest(method, s.URL+path, bytes.NewReader(payload))
	if err != nil {
		s.T.Fatal(err)
	}
	request.Header.Set("Accept", "application/json")
	if json.Valid(payload) {
		request.Header.Set("Content-Type", "application/json")
	}
	if s.Authorization != "" {
		request.Header.Set("Authorization", s.Authorization)
	}
	client := *direct
	if s.Patient {
		client.Timeout = 0
	}
	response, err := client.Do(request)
	if err != nil {
		s.T.Fatal(err)
	}
	defer response.Body.Close()
	reply, err := io.ReadAll(response.Body)
	if err != nil {
		s.T.Fatal(err)
	}
	return response.StatusCode, string(reply)
}

// Call is Send that fails the test unless the request succeeds.
func (s *Server) Call(method, path string, body any) gjson.Result {
	s.T.Helper()
	status, reply := s.Send(method, path, body)
	if status/100 != 2 {
		s.T.Fatalf("%s %s answered %d: %s", method, path, status, reply)
	}
	return gjson.Parse(reply)
}

// Get is Call for a GET.
func (s *Server) Get(path string) gjson.Result {
	s.T.Helper()
	return s.Call(http.MethodGet, path, nil)
}

// Status is the status of a GET.
func (s *Server) Status(path string) int {
	s.T.Helper()
	status, _ := s.Send(http.MethodGet, path, nil)
	return status
}

// Object is a JSON object in a request.
type Object = map[string]any
