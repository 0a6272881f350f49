package manual

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/testserver"
)

const day = 24 * time.Hour

// server is an InfluxDB 2 with the manual's organization, and with the defaults of 2.9.
type server struct{ *testserver.Server }

func newServer(t *testing.T) server {
	return setUp(testserver.InfluxDB2(t, testserver.NotSetUp, testserver.HashedTokens))
}

func setUp(s *testserver.Server) server {
	first := testserver.Object{"username": "admin", "password": "Throwaway-password-1", "org": "IoT", "bucket": "admin"}
	made := s.Call(http.MethodPost, "/api/v2/setup", first)
	s.OrgID = made.Get("org.id").Str
	return server{s.As(made.Get("auth.token").Str)}
}

// connect starts a server, and names it in the reader's environment.
func (r *reader) connect() server {
	s := newServer(r.t)
	r.export(map[string]string{"INFLUXDB_URL": s.URL, "INFLUXDB_TOKEN": s.Token, "INFLUXDB_ORG": "IoT"})
	return s
}

// bucket does not exist if the server has none of that name.
func (s server) bucket(name string) gjson.Result {
	return s.Get("/api/v2/buckets?limit=100").Get(fmt.Sprintf("buckets.#(name==%q)", name))
}

func (s server) retention(bucket string) time.Duration {
	return time.Duration(s.bucket(bucket).Get("retentionRules.0.everySeconds").Int()) * time.Second
}

func (s server) points(bucket string) int {
	return s.CountPoints(s.OrgID, s.bucket(bucket).Get("id").Str)
}

// fill writes one point for each of the last days.
func (s server) fill(bucket string, days int) {
	var lines strings.Builder
	for ago := range days {
		at := time.Now().Add(-time.Duration(ago)*day - 3*time.Hour)
		fmt.Fprintf(&lines, "temperature,sensor=boiler celsius=71.5 %d\n", at.Unix())
	}
	s.Call(http.MethodPost, "/api/v2/write?precision=s&org=IoT&bucket="+bucket, lines.String())
}

func (s server) acceptsWrite(token, bucket string) bool {
	status, _ := s.As(token).Send(http.MethodPost, "/api/v2/write?org="+s.OrgID+"&bucket="+bucket, "probe value=1")
	return status == http.StatusNoContent
}
