package downsampling_test

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/acctest"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/testserver"
)

var influxDB2 = generation{
	name: "2", kind: "downsampling", parts: []string{"influxdb_task"},
	source: "source_bucket_id", target: "target_bucket_id", findBy: []string{"name", "org_id"},
	ends: func(source, target string) values {
		return values{"org_id": "00000000000000cc", "source_bucket_id": source, "target_bucket_id": target}
	},
	start: func(t *testing.T) *testserver.Server { return testserver.InfluxDB2(t) },
	newStores: func(s *testserver.Server, source, target time.Duration) stores {
		return buckets{s, newBucket(s, source), newBucket(s, target)}
	},
	isStep: func(r *testserver.Request) bool {
		return r.URL.Path == "/api/v2/query" && bytes.Contains(r.Content, []byte(`\u003e to(`))
	},
	own:      map[string]func(*testing.T, rig){"types that change": testRetypedField, "another organization": testForeignBucket, "reserved tags": testReservedTags, "a member": testMember, "a split window": testSplitWindow},
	unsigned: true, lastRun: true, stampsAtEnd: true, shards: true, atOnce: 8,
}

type buckets struct {
	*testserver.Server
	source, target string
}

// retentionRules make few shards, each of which takes the server a while.
func retentionRules(retention time.Duration) []values {
	shard := 520 * 7 * day
	if retention != forever {
		shard = retention
	}
	return []values{{"type": "expire", "everySeconds": retention / time.Second, "shardGroupDurationSeconds": shard / time.Second}}
}

func newBucket(s *testserver.Server, retention time.Duration) string {
	return s.Call(http.MethodPost, "/api/v2/buckets", values{"orgID": s.OrgID, "name": unique(), "retentionRules": retentionRules(retention)}).Get("id").Str
}

func (b buckets) inputs() values {
	return values{"org_id": b.OrgID, "source_bucket_id": b.source, "target_bucket_id": b.target}
}

func (b buckets) write(lines string) {
	b.Call(http.MethodPost, "/api/v2/write?orgID="+b.OrgID+"&bucket="+b.source, lines)
}

func (b buckets) setSourceRetention(retention time.Duration) {
	b.Call(http.MethodPatch, "/api/v2/buckets/"+b.source, values{"retentionRules": retentionRules(retention)})
}

func (b buckets) results() results {
	query := fmt.Sprintf(`from(bucketID: %q) |> range(start: 1900-01-01, stop: 2200-01-01) |> drop(columns: ["_start", "_stop"])`, b.target)
	status, reply := b.Send(http.MethodPost, "/api/v2/query?orgID="+b.OrgID, values{"query": query, "dialect": values{"annotations": []string{"datatype"}}})
	require.Equal(b.T, http.StatusOK, status, reply)
	reader := csv.NewReader(strings.NewReader(reply))
	reader.FieldsPerRecord = -1
	rows, err := reader.ReadAll()
	require.NoError(b.T, err)
	found := results{}
	var kinds, columns []string
	for _, row := range rows {
		switch {
		case row[0] == "#datatype":
			kinds, columns = row, nil
		case columns == nil:
			columns = row
		default:
			var p point
			p.tags = map[string]string{}
			for i, column := range columns {
				switch column {
				case "", "result", "table":
				case "_time":
					p.at, _ = time.Parse(time.RFC3339Nano, row[i])
				case "_measurement":
					p.measurement = row[i]
				case "_field":
					p.field = row[i]
				case "_value":
					p.value = typed(kinds[i], row[i])
				default:
					p.tags[column] = row[i]
				}
			}
			found[cellOf(p.measurement, p.tags, p.field, p.at)] = p.value
		}
	}
	return found
}

func (b buckets) handEdits(made acctest.Result) map[string]func() {
	path := "/api/v2/tasks/" + made.ID()
	patch := func(body values) func() { return func() { b.Call(http.MethodPatch, path, body) } }
	return map[string]func(){
		"deleted":     func() { b.Call(http.MethodDelete, path, nil) },
		"described":   patch(values{"status": "active", "description": "Mine"}),
		"edited":      func() { patch(values{"flux": strings.Replace(b.Get(path).Get("flux").Str, "fn: max", "fn: min", 1)})() },
		"paused":      patch(values{"status": "inactive"}),
		"renamed":     patch(values{"name": "other"}),
		"rescheduled": patch(values{"every": "5h"}),
	}
}

func (b buckets) reversed() stores { return buckets{b.Server, b.target, b.source} }

func (b buckets) fed() stores { return buckets{b.Server, newBucket(b.Server, forever), b.target} }

func (b buckets) clear() {
	b.Call(http.MethodPost, "/api/v2/delete?orgID="+b.OrgID+"&bucketID="+b.source, values{"start": "1970-01-01T00:00:00Z", "stop": "2200-01-01T00:00:00Z"})
}

func (b buckets) declared(retention string) (kind, id string, config values) {
	return "bucket", b.source, values{"org_id": b.OrgID, "name": b.Get("/api/v2/buckets/" + b.source).Get("name").Str, "retention": retention, "shard_duration": "1h"}
}

func (b buckets) pause(made acctest.Result) func() {
	b.Call(http.MethodPatch, "/api/v2/tasks/"+made.ID(), values{"status": "inactive"})
	return func() { b.Call(http.MethodPatch, "/api/v2/tasks/"+made.ID(), values{"status": "active"}) }
}

func testReservedTags(t *testing.T, r rig) {
	for _, tag := range []string{"_value", "_start", "_stop", "_time"} {
		s := r.stores()
		s.write(fmt.Sprintf("good v=1\nbad,%s=x v=1", tag))
		assert.ErrorContains(t, r.provider.Plan(r.kind, nil, r.config(s, nil)).Err, `"bad" has the tag `+tag)
		r.destroy(r.create(r.config(s, values{"measurements": []string{"good"}, "backfill": "forever"})))
	}
	s := r.stores()
	made := r.create(r.config(s, values{"every": "2s", "lateness": "4s"}))
	defer r.destroy(made)
	good := []point{{"good", nil, "v", 1.5, time.Now()}}
	s.write("bad,_value=x v=1\n" + lineProtocol(good))
	r.await(rolledUp(good, 2*time.Second, "mean"), s)
}

// testSplitWindow has a field that changes its type in a window, which is late enough for the task to write.
func testSplitWindow(t *testing.T, r rig) {
	every, s := 7*time.Second, r.stores()
	r.setRetention(r.provider, s, "forever").OK(t)
	end := windowsBack(time.Hour, 0)[0]
	if windowOf(end, every).Equal(end) || time.Since(end) < every {
		end = end.Add(-time.Hour)
	}
	if windowOf(end, every).Equal(end) {
		end = end.Add(-time.Hour)
	}
	steady := []point{{"m", nil, "w", 1.5, end.Add(-1)}, {"m", nil, "w", 1.5, end}, {"m", nil, "v", int64(1), end.Add(-time.Minute)}}
	s.write(lineProtocol([]point{{"m", nil, "v", 1.5, end}}))
	s.write(lineProtocol(append(steady, point{"m", nil, "v", int64(1), end.Add(-1)})))
	defer r.destroy(r.create(r.config(s, values{"every": "7s", "lateness": "3h", "aggregates": []string{"count"}})))
	r.await(rolledUp(steady, every, "count"), s)
}

func testMember(t *testing.T, r rig) {
	s := r.stores()
	user := r.Call(http.MethodPost, "/api/v2/users", values{"name": unique()}).Get("id").Str
	r.Call(http.MethodPost, "/api/v2/orgs/"+r.OrgID+"/members", values{"id": user})
	permissions := []values{{"action": "read", "resource": values{"type": "orgs", "id": r.OrgID}}}
	for _, kind := range []string{"buckets", "tasks"} {
		for _, action := range []string{"read", "write"} {
			permissions = append(permissions, values{"action": action, "resource": values{"type": kind, "orgID": r.OrgID}})
		}
	}
	token := r.Call(http.MethodPost, "/api/v2/authorizations", values{"orgID": r.OrgID, "userID": user, "permissions": permissions}).Get("token").Str
	config := r.config(s, nil)
	assert.ErrorContains(t, acctest.Connect(t, r.As(token)).Create(r.kind, config).Err, "does not own")
	assert.False(t, r.listed(config))
}

func testForeignBucket(t *testing.T, r rig) {
	config := r.config(r.stores(), values{"target_bucket_id": r.CreateBucket(r.CreateOrg(unique()), "far")})
	assert.ErrorContains(t, r.provider.Create(r.kind, config).Err, "`target_bucket_id` names the `influxdb_bucket`")
}

func TestATaskThatIsNoDownsampling(t *testing.T) {
	t.Parallel()
	r := newRig(t, influxDB2, testserver.InfluxDB2(t))
	config := r.config(r.stores(), nil)
	made := r.create(config)
	r.Call(http.MethodPatch, "/api/v2/tasks/"+made.ID(), values{"flux": "option task = {name: \"mine\", every: 1h}\nbuckets()"})
	assert.ErrorContains(t, r.provider.Import(r.kind, made.ID()).Err, "import it as an `influxdb_task`")
	r.provider.Apply(r.kind, r.provider.Read(r.kind, made.Held()).OK(t).State, config).OK(t)
	assert.True(t, r.listed(config))
}
