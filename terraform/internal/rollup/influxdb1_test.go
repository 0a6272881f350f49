package rollup_test

import (
	"bytes"
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/influxdata/influxql"
	"github.com/stretchr/testify/assert"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/acctest"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/testserver"
)

// influxDB1 limits a query's windows, so that backfills must also find a step that the server takes.
func influxDB1(name string, options ...testserver.Option) generation {
	return generation{
		name: name, kind: "v1_downsampling", parts: []string{"influxdb_v1_continuous_query"},
		source: "source_policy", target: "target_policy", findBy: []string{"database", "name"},
		ends: func(source, target string) values {
			return values{"database": "plant", "source_policy": source, "target_policy": target}
		},
		start: func(t *testing.T) *testserver.Server {
			return testserver.InfluxDB1(t, append(options, "INFLUXDB_COORDINATOR_MAX_SELECT_BUCKETS=100")...)
		},
		newStores: func(s *testserver.Server, source, target time.Duration) stores {
			p := policies{s, unique()}
			s.InfluxQL("CREATE DATABASE "+p.database,
				fmt.Sprintf(`CREATE RETENTION POLICY raw ON %s DURATION %s REPLICATION 1 %s`, p.database, seconds(source), shards(source)),
				fmt.Sprintf(`CREATE RETENTION POLICY "rolled \"up\"." ON %s DURATION %s REPLICATION 1 %s`, p.database, seconds(target), shards(target)))
			return p
		},
		isStep:          func(r *testserver.Request) bool { return bytes.HasPrefix(r.Content, []byte("q=SELECT+mean")) },
		own:             map[string]func(*testing.T, rig){"one name with two types": testOneNameWithTwoTypes},
		booleanExtremes: true, oneTypePerName: true, atOnce: 8,
	}
}

type policies struct {
	*testserver.Server
	database string
}

func shards(retention time.Duration) string {
	if retention == forever {
		return "SHARD DURATION 520w"
	}
	return "SHARD DURATION " + seconds(retention)
}

func (p policies) inputs() values {
	return values{"database": p.database, "source_policy": "raw", "target_policy": `rolled "up".`}
}

func (p policies) write(lines string) { p.Call(http.MethodPost, "/write?rp=raw&db="+p.database, lines) }

func (p policies) setSourceRetention(retention time.Duration) {
	p.InfluxQL(fmt.Sprintf("ALTER RETENTION POLICY raw ON %s DURATION %s %s", p.database, seconds(retention), shards(retention)))
}

// results asks for one measurement at a time, or the server would give a field one type in all.
func (p policies) results() results {
	found, target := results{}, p.database+`."rolled \"up\"."`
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

var queryName = regexp.MustCompile(`^CREATE CONTINUOUS QUERY (.*?) ON n\d+ RESAMPLE`)

func (p policies) handEdits(acctest.Result) map[string]func() {
	// redo drops the first so many queries, and makes each again unless the edit gives nothing.
	redo := func(count int, edit func(statement string) string) func() {
		return func() {
			for _, statement := range p.InfluxQL("SHOW CONTINUOUS QUERIES").Get(`#(name=="` + p.database + `").values.#.1`).Array()[:count] {
				p.InfluxQL(fmt.Sprintf("DROP CONTINUOUS QUERY %s ON %s", queryName.FindStringSubmatch(statement.Str)[1], p.database))
				if edited := edit(statement.Str); edited != "" {
					p.InfluxQL(edited)
				}
			}
		}
	}
	nothing := func(string) string { return "" }
	return map[string]func(){
		"deleted":     redo(2, nothing),
		"one dropped": redo(1, nothing),
		"edited":      redo(1, strings.NewReplacer("max(*)", "min(*)").Replace),
		"rescheduled": redo(1, strings.NewReplacer("FOR 2d", "FOR 3d").Replace),
	}
}

func testOneNameWithTwoTypes(t *testing.T, r rig) {
	s := r.stores()
	s.write("a v=1.5\nb v=\"on\"")
	config := r.config(s, nil)
	made := r.create(config)
	const warning = `"v" is float in "a" and string in "b"`
	assert.Contains(t, made.Warnings, warning)
	assert.Contains(t, r.provider.Read(r.kind, made.State).OK(t).Warnings, warning)
	made = r.provider.Apply(r.kind, made.State, acctest.With(config, values{"measurements": []string{"a", "b"}})).OK(t)
	defer r.destroy(made)
	assert.Empty(t, made.Warnings+r.provider.Read(r.kind, made.State).OK(t).Warnings)
}
