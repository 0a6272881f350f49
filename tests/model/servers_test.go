package model

import (
	"cmp"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/testserver"
)

// key names an object as state does.
type key struct {
	kind *kind
	id   string
}

func (k key) String() string { return k.kind.name + " " + k.id }

// object is what the server says of one thing that a history has made.
type object struct {
	key
	// parent is the container's ID.
	parent            string
	name, description string
	retention         days
	// grant is an authorization's action and bucket ID. hash tells a token of InfluxDB 3 from an earlier one of its name.
	grant, hash string
}

// server works on one generation by hand, and shares no code with the provider.
type server interface {
	base() *testserver.Server
	reportingTo(testing.TB) server
	// kinds are by role.
	kinds() []*kind
	// survey lists containers before their contents, in an order that no random ID affects.
	survey() []object
	countPoints(object) int
	writePoint(object)
	createStore(parent object, name string)
	// change sets what the kind has of name, description and retention.
	change(object)
	remove(object)
	accepts(token string) bool
}

type influxDB1 struct{ *testserver.Server }

func (s influxDB1) base() *testserver.Server        { return s.Server }
func (s influxDB1) reportingTo(t testing.TB) server { return influxDB1{s.For(t)} }
func (influxDB1) kinds() []*kind                    { return []*kind{v1Database, v1Policy} }
func (influxDB1) accepts(string) bool               { return false }

func (s influxDB1) survey() (objects []object) {
	for _, database := range s.Rows("SHOW DATABASES", "name") {
		objects = append(objects, object{key: key{v1Database, database}, name: database})
		for _, row := range s.Rows("SHOW RETENTION POLICIES ON "+database, "name", "duration") {
			name, text, _ := strings.Cut(row, " ")
			retention, err := time.ParseDuration(text)
			require.NoError(s.T, err)
			objects = append(objects, object{key: key{v1Policy, database + "/" + name}, parent: database, name: name, retention: daysOfSeconds(int64(retention.Seconds()))})
		}
	}
	return objects
}

func (s influxDB1) countPoints(o object) int {
	return int(s.InfluxQL(fmt.Sprintf("SELECT count(value) FROM %s.%s.probe", o.parent, o.name)).Get("0.values.0.1").Int())
}

func (s influxDB1) writePoint(o object) { s.WritePointV1(o.parent, o.name, time.Now()) }

func (s influxDB1) createStore(parent object, name string) {
	s.InfluxQL(fmt.Sprintf("CREATE RETENTION POLICY %s ON %s DURATION INF REPLICATION 1", name, parent.id))
}

func (s influxDB1) change(o object) {
	if o.kind == v1Policy {
		s.InfluxQL(fmt.Sprintf("ALTER RETENTION POLICY %s ON %s DURATION %ds SHARD DURATION 1d", o.name, o.parent, o.retention.seconds()))
	}
}

func (s influxDB1) remove(o object) {
	if o.kind == v1Policy {
		s.InfluxQL(fmt.Sprintf("DROP RETENTION POLICY %s ON %s", o.name, o.parent))
	} else {
		s.InfluxQL("DROP DATABASE " + o.name)
	}
}

type influxDB2 struct{ *testserver.Server }

var v2Paths = map[*kind]string{organization: "/api/v2/orgs/", bucket: "/api/v2/buckets/", authorization: "/api/v2/authorizations/"}

func (s influxDB2) base() *testserver.Server               { return s.Server }
func (s influxDB2) reportingTo(t testing.TB) server        { return influxDB2{s.For(t)} }
func (influxDB2) kinds() []*kind                           { return []*kind{organization, bucket, authorization} }
func (s influxDB2) countPoints(o object) int               { return s.CountPoints(o.parent, o.id) }
func (s influxDB2) writePoint(o object)                    { s.WritePoint(o.parent, o.id, time.Now()) }
func (s influxDB2) createStore(parent object, name string) { s.CreateBucket(parent.id, name) }
func (s influxDB2) remove(o object)                        { s.Call(http.MethodDelete, v2Paths[o.kind]+o.id, nil) }
func (s influxDB2) accepts(token string) bool {
	return s.As(token).Status("/api/v2/buckets") == http.StatusOK
}

func (s influxDB2) survey() (objects []object) {
	for role, collection := range []string{"orgs", "buckets", "authorizations"} {
		listed := s.Get("/api/v2/" + collection + "?limit=100").Get(collection).Array()
		slices.SortFunc(listed, func(a, b gjson.Result) int { return a.Get("createdAt").Time().Compare(b.Get("createdAt").Time()) })
		for _, item := range listed {
			o := object{key: key{s.kinds()[role], item.Get("id").Str}, parent: item.Get("orgID").Str, name: item.Get("name").Str, description: item.Get("description").Str}
			switch o.kind {
			case bucket:
				o.retention = daysOfSeconds(item.Get("retentionRules.0.everySeconds").Int())
			case authorization:
				o.grant = item.Get("permissions.0.action").Str + " " + item.Get("permissions.0.resource.id").Str
			}
			if o.id != s.OrgID && o.parent != s.OrgID && item.Get("type").Str != "system" {
				objects = append(objects, o)
			}
		}
	}
	return objects
}

func (s influxDB2) change(o object) {
	body := testserver.Object{"description": o.description}
	if o.kind != authorization {
		body["name"] = o.name
	}
	if o.kind == bucket {
		body["retentionRules"] = []testserver.Object{{"type": "expire", "everySeconds": o.retention.seconds(), "shardGroupDurationSeconds": days(1).seconds()}}
	}
	s.Call(http.MethodPatch, v2Paths[o.kind]+o.id, body)
}

type influxDB3 struct{ *testserver.Server }

func (s influxDB3) base() *testserver.Server        { return s.Server }
func (s influxDB3) reportingTo(t testing.TB) server { return influxDB3{s.For(t)} }
func (influxDB3) kinds() []*kind                    { return []*kind{v3Database, v3Table, v3Token} }
func (s influxDB3) countPoints(o object) int        { return s.CountRows(o.parent, o.name) }

func (s influxDB3) accepts(token string) bool {
	return s.As(token).Status("/api/v3/configure/database?format=json") == http.StatusOK
}

// writePoint starts a new series each time, since the time is given only to the second.
func (s influxDB3) writePoint(o object) {
	s.Write3(o.parent, fmt.Sprintf("%s,host=%d value=1 %d", o.name, time.Now().UnixNano(), time.Now().Unix()))
}

func (s influxDB3) survey() (objects []object) {
	for _, row := range s.SQL("_internal", "SELECT database_name, retention_period_ns FROM system.databases WHERE deleted = false").Array() {
		if name := row.Get("database_name").Str; name != "_internal" {
			objects = append(objects, object{key: key{v3Database, name}, name: name, retention: daysOfSeconds(row.Get("retention_period_ns").Int() / int64(time.Second))})
		}
	}
	for _, row := range s.SQL("_internal", "SELECT database_name, table_name FROM system.tables WHERE deleted = false").Array() {
		database, name := row.Get("database_name").Str, row.Get("table_name").Str
		if slices.ContainsFunc(objects, func(o object) bool { return o.key == key{v3Database, database} }) {
			objects = append(objects, object{key: key{v3Table, database + "/" + name}, parent: database, name: name})
		}
	}
	for _, row := range s.SQL("_internal", "SELECT name, hash FROM system.tokens").Array() {
		if name := row.Get("name").Str; name != "_admin" {
			objects = append(objects, object{key: key{v3Token, name}, name: name, hash: row.Get("hash").Str})
		}
	}
	slices.SortFunc(objects, func(a, b object) int { return cmp.Or(int(a.kind.role-b.kind.role), strings.Compare(a.id, b.id)) })
	return objects
}

func (s influxDB3) createStore(parent object, name string) {
	s.Configure3(http.MethodPost, "table", testserver.Object{
		"db": parent.id, "table": name, "tags": []string{"host"}, "fields": []testserver.Object{{"name": "value", "type": "float64"}},
	})
}

func (s influxDB3) change(o object) {
	body := testserver.Object{"db": o.name, "retention_period": nil}
	if o.retention != forever {
		body["retention_period"] = o.retention.String()
	}
	if o.kind == v3Database {
		s.Configure3(http.MethodPut, "database", body)
	}
}

func (s influxDB3) remove(o object) {
	s.Configure3(http.MethodDelete, map[*kind]string{
		v3Database: "database?" + url.Values{"db": {o.name}}.Encode(),
		v3Table:    "table?" + url.Values{"db": {o.parent}, "table": {o.name}}.Encode(),
		v3Token:    "token?" + url.Values{"token_name": {o.name}}.Encode(),
	}[o.kind], nil)
}
