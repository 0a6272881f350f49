package transfer

import (
	"bytes"
	"fmt"
	"io"
	"math"
	"net/http"
	"net/url"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"
	"github.com/vmihailenco/msgpack/v5"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/settings"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/testserver"
)

// This file writes and reads points with code of its own, so that no fault of the product's can cancel itself out.

// A kind is a generation, or the other way to reach InfluxDB 2.
type kind string

const (
	one   kind = "1"
	two   kind = "2"
	flux  kind = "2 by Flux"
	three kind = "3"
)

// A place is a store that the test has made. Its shards are a day long unless it says otherwise.
type place struct {
	*testserver.Server
	kind kind
	// name is as the command takes it, and database as the server's own requests do.
	name, database string
	// direct may write to it and read it, which for Flux the product's credentials may not by InfluxQL.
	direct *testserver.Server
}

// fleet has one server of InfluxDB 1 and 2 for all subtests. Core holds too few databases to be shared.
type fleet struct {
	one, two *testserver.Server
	other    *testserver.Server
	otherOrg string
	made     atomic.Int64
}

func newFleet(t *testing.T) *fleet {
	f := &fleet{one: testserver.InfluxDB1(t), two: testserver.InfluxDB2(t)}
	f.otherOrg = f.two.CreateOrg("other/org")
	buckets := testserver.Object{"type": "buckets", "orgID": f.otherOrg}
	rights := []testserver.Object{{"action": "read", "resource": buckets}, {"action": "write", "resource": buckets}}
	token := f.two.Call("POST", "/api/v2/authorizations", testserver.Object{"orgID": f.otherOrg, "permissions": rights})
	f.other = f.two.As(token.Get("token").Str)
	return f
}

// TestCopying runs its parts on one fleet, since starting servers takes longer than most of them.
func TestCopying(t *testing.T) {
	servers := newFleet(t)
	for name, part := range map[string]func(*testing.T, *fleet){
		"random points":                 testRandomPoints,
		"what the target cannot hold":   testWhatTheTargetCannotHold,
		"what failed is never equal":    testWhatFailedIsNeverEqual,
		"names that Flux would misread": testNamesThatFluxWouldMisread,
		"holds":                         testHolds,
		"long series":                   testLongSeries,
		"many series":                   testManySeries,
		"an older, short shard":         testAnOlderShortShard,
		"namesakes":                     testNamesakes,
		"a split stays as it was":       testSplitStaysAsItWas,
		"Core's last nanosecond":        testCoresLastNanosecond,
		"bounds within shards":          testBoundsWithinShards,
		"resuming between two shards":   testResumingBetweenTwoShards,
		"slices that outgrow memory":    testSlicesThatOutgrowMemory,
		"Core past its file limit":      testCorePastItsFileLimit,
		"Core without room for tables":  testCoreWithoutRoomForTables,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			part(t, servers)
		})
	}
}

type keeping struct{ retention, shard int }

const day = 24 * 3600

func (f *fleet) place(t *testing.T, k kind, keeps ...keeping) *place {
	keep := append(keeps, keeping{shard: day})[0]
	p := &place{kind: k, database: fmt.Sprint("db", f.made.Add(1))}
	bucket := func(orgID string) {
		rules := []testserver.Object{{"type": "expire", "everySeconds": keep.retention, "shardGroupDurationSeconds": keep.shard}}
		p.Call("POST", "/api/v2/buckets", testserver.Object{"orgID": orgID, "name": p.database + "/raw", "retentionRules": rules})
	}
	switch k {
	case one:
		p.Server, p.name = f.one.For(t), p.database+"/raw"
		p.InfluxQL(fmt.Sprintf(`CREATE DATABASE %s WITH DURATION %ds SHARD DURATION %ds NAME raw`, p.database, keep.retention, keep.shard))
	case two:
		p.Server, p.name = f.two.For(t), f.two.OrgName+"/"+p.database+"/raw"
		bucket(p.OrgID)
	case flux:
		// The operator's own organization has a namesake, which InfluxQL would read in its place.
		p.Server, p.name, p.direct = f.two.For(t), "other/org/"+p.database+"/raw", f.other.For(t)
		bucket(p.OrgID)
		p.Call("POST", "/write?db="+p.database+"&rp=raw", "decoy v=1")
		bucket(f.otherOrg)
	case three:
		p = f.core(t)
		if keep.retention != 0 {
			p.Configure3("PUT", "database", testserver.Object{"db": p.database, "retention_period": fmt.Sprint(keep.retention, "s")})
		}
	}
	if p.direct == nil {
		p.direct = p.Server
	}
	return p
}

func (f *fleet) core(t *testing.T, options ...testserver.Option) *place {
	if _, err := exec.LookPath("influxdb3"); err != nil {
		testserver.Without(t, "a real InfluxDB 3 Core")
	}
	server := testserver.InfluxDB3(t, append(options, "--wal-flush-interval=50ms")...)
	server.Configure3("POST", "database", testserver.Object{"db": "plant"})
	return &place{Server: server, direct: server, kind: three, name: "plant", database: "plant"}
}

func (p *place) through(front *testserver.Server) Server {
	input := settings.Input{URL: front.URL, Token: p.Token}
	if p.kind == one {
		input = settings.Input{URL: front.URL, Username: p.Username, Password: p.Password}
	}
	input.RequestTimeout = "20s"
	return Server{Settings: input, Getenv: func(string) string { return "" }}
}

func between(source, target *place) Request {
	return Request{
		From: source.through(source.Server), To: target.through(target.Server),
		Pairs: []Pair{{Source: source.name, Target: target.name}},
	}
}

func (p *place) write(lines ...string) {
	path := "/write?rp=raw&db=" + p.database
	if p.kind == three {
		path = "/api/v3/write_lp?precision=nanosecond&db=" + p.database
	}
	p.direct.Call("POST", path, strings.Join(lines, "\n"))
}

// A stored value is told by its measurement, tags, field and time. The tags are sorted, and parted by NULs.
type stored struct {
	measurement, tags, field string
	at                       int64
}

// contents has float64, int64, uint64, bool and string values.
type contents map[stored]any

func joinTags(tags map[string]string) string {
	var parts []string
	for key, value := range tags {
		if value != "" {
			parts = append(parts, key+"\x00"+value)
		}
	}
	slices.Sort(parts)
	return strings.Join(parts, "\x00")
}

func (p *place) put(all contents) {
	escape := func(name, special string) string {
		if p.kind == three {
			name = strings.ReplaceAll(name, `\`, `\\`)
		}
		for _, character := range special {
			name = strings.ReplaceAll(name, string(character), `\`+string(character))
		}
		return name
	}
	var lines []string
	for s, value := range all {
		line := escape(s.measurement, ", ")
		for tag := range slices.Chunk(strings.FieldsFunc(s.tags, func(r rune) bool { return r == 0 }), 2) {
			line += "," + escape(tag[0], ", =") + "=" + escape(tag[1], ", =")
		}
		text := fmt.Sprint(value)
		switch value := value.(type) {
		case int64:
			text += "i"
		case uint64:
			text += "u"
		case float64:
			text = strconv.FormatFloat(value, 'e', -1, 64)
		case string:
			text = `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(value) + `"`
		}
		lines = append(lines, fmt.Sprintf("%s %s=%s %d", line, escape(s.field, ", ="), text, s.at))
	}
	slices.Sort(lines)
	if len(lines) > 0 {
		p.write(lines...)
	}
}

// epoch is a Monday, on which shards of a week start too.
const (
	epoch   = 1_767_571_200 * int64(1e9)
	dayLong = day * int64(1e9)
	days    = 4
)

func (p *place) read() contents {
	if p.kind == three {
		return p.readSQL()
	}
	all := contents{}
	unsigned := map[[2]string]bool{}
	for _, series := range p.ask("SHOW FIELD KEYS") {
		for _, row := range series.Values {
			unsigned[[2]string{series.Name, row[0].(string)}] = row[1] == "unsigned"
		}
	}
	// One statement gives a field one type, so each has one measurement and one shard.
	bounds := []int64{math.MinInt64 + 2}
	for i := range int64(days + 1) {
		bounds = append(bounds, epoch+i*dayLong)
	}
	bounds = append(bounds, math.MaxInt64)
	for _, listed := range p.ask("SHOW FIELD KEYS") {
		name := strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(listed.Name)
		for i := range len(bounds) - 1 {
			statement := fmt.Sprintf(`SELECT * FROM "%s" WHERE time >= %d AND time <= %d GROUP BY *`, name, bounds[i], bounds[i+1]-1)
			for _, series := range p.ask(statement) {
				series.addTo(all, unsigned)
			}
		}
	}
	return all
}

type answeredSeries struct {
	Name    string            `msgpack:"name"`
	Tags    map[string]string `msgpack:"tags"`
	Columns []string          `msgpack:"columns"`
	Values  [][]any           `msgpack:"values"`
}

func (s answeredSeries) addTo(all contents, unsigned map[[2]string]bool) {
	for _, row := range s.Values {
		for i, value := range row[1:] {
			field := s.Columns[i+1]
			if whole, isWhole := value.(int64); isWhole && unsigned[[2]string{s.Name, field}] {
				value = uint64(whole)
			}
			if value != nil {
				all[stored{s.Name, joinTags(s.Tags), field, row[0].(int64)}] = value
			}
		}
	}
}

func (p *place) ask(statement string) []answeredSeries {
	query := url.Values{"db": {p.database}, "rp": {"raw"}, "epoch": {"ns"}, "q": {statement}}
	request, err := http.NewRequest(http.MethodGet, p.URL+"/query?"+query.Encode(), nil)
	require.NoError(p.T, err)
	request.Header = http.Header{"Authorization": {p.direct.Authorization}, "Accept": {"application/x-msgpack"}}
	response, err := http.DefaultClient.Do(request)
	require.NoError(p.T, err)
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	require.NoError(p.T, err)
	var answer struct {
		Results []struct {
			Error  string           `msgpack:"error"`
			Series []answeredSeries `msgpack:"series"`
		} `msgpack:"results"`
	}
	decoder := msgpack.NewDecoder(bytes.NewReader(body))
	decoder.UseLooseInterfaceDecoding(true)
	require.NoError(p.T, decoder.Decode(&answer), "%s", body)
	require.Len(p.T, answer.Results, 1)
	require.Empty(p.T, answer.Results[0].Error)
	return answer.Results[0].Series
}

func (p *place) readSQL() contents {
	types := map[string]map[string]string{}
	for _, column := range p.SQL(p.database, "SELECT * FROM system.influxdb_schema").Array() {
		table := column.Get("measurement").String()
		if types[table] == nil {
			types[table] = map[string]string{}
		}
		types[table][column.Get("key").String()] = column.Get("data_type").String()
	}
	all := contents{}
	for table, columns := range types {
		sql := `SELECT *, CAST(time AS BIGINT) AS nanoseconds FROM "` + strings.ReplaceAll(table, `"`, `""`) + `"`
		for _, row := range p.SQL(p.database, sql).Array() {
			addRow(all, table, columns, row)
		}
	}
	return all
}

func addRow(all contents, table string, columns map[string]string, row gjson.Result) {
	tags, fields := map[string]string{}, map[string]any{}
	for name, cell := range row.Map() {
		switch columns[name] {
		case "tag":
			tags[name] = cell.String()
		case "integer":
			fields[name] = cell.Int()
		case "uinteger":
			fields[name] = cell.Uint()
		case "float", "string", "boolean":
			fields[name] = cell.Value()
		}
	}
	for name, value := range fields {
		all[stored{table, joinTags(tags), name, row.Get("nanoseconds").Int()}] = value
	}
}

// requireHolds compares floats by their bits, and shows only a few differences.
func (p *place) requireHolds(wanted contents) {
	p.T.Helper()
	found := p.read()
	show := func(value any) string { return fmt.Sprintf("%T %#v", value, value) }
	var differences []string
	for s, value := range wanted {
		if show(found[s]) != show(value) {
			differences = append(differences, fmt.Sprintf("%#v is %s, not %s", s, show(found[s]), show(value)))
		}
		delete(found, s)
	}
	for s, value := range found {
		differences = append(differences, fmt.Sprintf("%#v is %s, and should not be there", s, show(value)))
	}
	slices.Sort(differences)
	require.Empty(p.T, strings.Join(differences[:min(len(differences), 8)], "\n"), "%d of %d", len(differences), len(wanted))
}
