package downsampling_test

import (
	"bytes"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/influxdata/influxql"
	"github.com/stretchr/testify/assert"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/acctest"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/testserver"
)

func influxDB1(name string, options ...testserver.Option) generation {
	return generation{
		name: name, kind: "v1_downsampling", parts: []string{"influxdb_v1_continuous_query"},
		source: "source_policy", target: "target_policy", findBy: []string{"database", "name"},
		ends: func(source, target string) values {
			return values{"database": "plant", "source_policy": source, "target_policy": target}
		},
		start: func(t *testing.T) *testserver.Server {
			return testserver.InfluxDB1(t, options...)
		},
		newStores: func(s *testserver.Server, source, target time.Duration) stores {
			p := policies{s, unique(), "raw", `rolled "up".`}
			s.InfluxQL("CREATE DATABASE "+p.database,
				fmt.Sprintf(`CREATE RETENTION POLICY raw ON %s DURATION %s REPLICATION 1 %s`, p.database, seconds(source), shards(source)),
				fmt.Sprintf(`CREATE RETENTION POLICY "rolled \"up\"." ON %s DURATION %s REPLICATION 1 %s`, p.database, seconds(target), shards(target)))
			return p
		},
		isStep: func(r *testserver.Request) bool {
			return bytes.HasPrefix(r.Content, []byte("q=SELECT+mean")) && bytes.Contains(r.Content, []byte("+INTO+"))
		},
		own:             map[string]func(*testing.T, rig){"a type that comes later": testATypeThatComesLater, "a type that changed": testRetypedField},
		booleanExtremes: true, oneTypePerName: true, shards: true, atOnce: 8,
	}
}

type policies struct {
	*testserver.Server
	database, source, target string
}

func shards(retention time.Duration) string {
	if retention == forever {
		return "SHARD DURATION 520w"
	}
	return "SHARD DURATION " + seconds(retention)
}

func (p policies) inputs() values {
	return values{"database": p.database, "source_policy": p.source, "target_policy": p.target}
}

func (p policies) write(lines string) {
	p.Call(http.MethodPost, "/write?"+url.Values{"db": {p.database}, "rp": {p.source}}.Encode(), lines)
}

func (p policies) setSourceRetention(retention time.Duration) {
	p.InfluxQL(fmt.Sprintf("ALTER RETENTION POLICY raw ON %s DURATION %s %s", p.database, seconds(retention), shards(retention)))
}

// results asks for one measurement at a time, or the server would give a field one type in all.
func (p policies) results() results {
	found, target := results{}, p.database+"."+influxql.QuoteIdent(p.target)
	for _, measurement := range p.InfluxQL(fmt.Sprintf("SHOW FIELD KEYS ON %s FROM %s./.*/", p.database, target)).Array() {
		name, kinds := measurement.Get("name").Str, map[string]string{}
		for _, field := range measurement.Get("values").Array() {
			kinds[field.Get("0").Str] = field.Get("1").Str
		}
		for _, series := range p.InfluxQL(fmt.Sprintf("SELECT * FROM %s.%s GROUP BY *", target, influxql.QuoteIdent(name))).Array() {
			tags, columns := map[string]string{}, series.Get("columns").Array()
			for key, value := range series.Get("tags").Map() {
				tags[key] = value.Str
			}
			for _, row := range series.Get("values").Array() {
				for i, value := range row.Array()[1:] {
					if field := columns[i+1].Str; value.Value() != nil {
						found[cellOf(name, tags, field, row.Get("0").Time())] = typed(kinds[field], value.String())
					}
				}
			}
		}
	}
	return found
}

func (p policies) reversed() stores {
	p.source, p.target = p.target, p.source
	return p
}

func (p policies) fed() stores {
	p.source = unique()
	p.InfluxQL(fmt.Sprintf("CREATE RETENTION POLICY %s ON %s DURATION INF REPLICATION 1", p.source, p.database))
	return p
}

// clear drops shards, since DELETE would reach every policy.
func (p policies) clear() {
	for _, row := range p.Rows("SHOW SHARDS", "id", "database", "retention_policy") {
		if id, own := strings.CutSuffix(row, " "+p.database+" "+p.source); own {
			p.InfluxQL("DROP SHARD " + id)
		}
	}
}

func (p policies) declared(retention string) (kind, id string, config values) {
	return "v1_retention_policy", p.database + "/raw", values{"database": p.database, "name": "raw", "retention": retention, "shard_duration": "1h"}
}

func (p policies) pause(acctest.Result) func() {
	p.redo(working, dropped)()
	return nil
}

var queryName = regexp.MustCompile(`^CREATE CONTINUOUS QUERY (.*?) ON n\d+ `)

func (p policies) queries() (statements []string) {
	for _, statement := range p.InfluxQL("SHOW CONTINUOUS QUERIES").Get(`#(name=="` + p.database + `").values.#.1`).Array() {
		statements = append(statements, statement.Str)
	}
	return statements
}

// redo drops the chosen queries, and makes each again unless the edit gives nothing.
func (p policies) redo(choose func(all []string) []string, edit func(statement string) string) func() {
	return func() {
		for _, statement := range choose(p.queries()) {
			p.InfluxQL(fmt.Sprintf("DROP CONTINUOUS QUERY %s ON %s", queryName.FindStringSubmatch(statement)[1], p.database))
			if edited := edit(statement); edited != "" {
				p.InfluxQL(edited)
			}
		}
	}
}

func working(all []string) []string {
	return slices.DeleteFunc(all, func(statement string) bool { return !strings.Contains(statement, " RESAMPLE ") })
}

func dropped(string) string { return "" }

func (p policies) handEdits(acctest.Result) map[string]func() {
	one := func(all []string) []string { return working(all)[:1] }
	record := func(all []string) []string {
		return slices.DeleteFunc(all, func(statement string) bool { return strings.Contains(statement, " RESAMPLE ") })
	}
	return map[string]func(){
		"deleted":        p.redo(slices.Clone, dropped),
		"one dropped":    p.redo(one, dropped),
		"record dropped": p.redo(record, dropped),
		"edited":         p.redo(one, strings.NewReplacer("max(*)", "min(*)").Replace),
		"rescheduled":    p.redo(one, strings.NewReplacer("FOR 2d", "FOR 3d").Replace),
	}
}

func testATypeThatComesLater(_ *testing.T, r rig) {
	s := r.stores()
	now := func(measurement string, value any) []point {
		return []point{{measurement, nil, "value", value, time.Now()}}
	}
	first := now("counter", int64(1<<53+1))
	s.write(lineProtocol(first))
	config := r.config(s, values{"every": "2s", "lateness": "6s", "aggregates": []string{"last"}})
	made := r.create(config)
	defer func() { r.destroy(made) }()
	r.await(rolledUp(first, 2*time.Second, "last"), s)

	points := slices.Concat(first, now("counter", int64(1<<53+3)), now("gauge", 1.5))
	s.write(lineProtocol(points))
	r.await(rolledUp(points, 2*time.Second, "last"), s)
	made = r.refreshed(made, config, "")

	// It shares the query for new measurements with the float, and so needs one of its own.
	points = append(points, now("note", "on")...)
	s.write(lineProtocol(points))
	made = r.refreshed(made, config, `\"value\" of \"note\"`)
	r.await(rolledUp(points, 2*time.Second, "last"), s)
	r.refreshed(made, config, "")
}

func TestAServerWithoutContinuousQueries(t *testing.T) {
	t.Parallel()
	g := influxDB1("1.13", "INFLUXDB_CONTINUOUS_QUERIES_ENABLED=false")
	r := newRig(t, g, g.start(t))
	assert.ErrorContains(t, r.provider.Plan(r.kind, nil, r.config(r.stores(), nil)).Err, "continuous queries are switched off")
}
