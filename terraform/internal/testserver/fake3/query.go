package fake3

import (
	"cmp"
	"fmt"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"
)

// The fake knows one shape of SQL, and refuses any other rather than guess.
var (
	selectPattern = regexp.MustCompile(`^SELECT (DISTINCT )?(.+?) FROM (system\.\w+|"(?:[^"]|"")*")(?: WHERE (.+?))?(?: ORDER BY "?(\w+)"?( DESC)?)?(?: LIMIT (\d+))?$`)
	equality      = regexp.MustCompile(`^"?(\w+)"? = (?:\$(\w+)|(true|false))$`)
	timeBound     = regexp.MustCompile(`^time (<|>=?) to_timestamp_nanos\((-?\d+)\)$`)
	either        = regexp.MustCompile(`^\((.+)\)$`)
	affix         = regexp.MustCompile(`^(starts|ends)_with\((\w+), \$(\w+)\)$`)
)

func cannotPlan(format string, arguments ...any) {
	refuse(http.StatusInternalServerError, planningFailed+format, arguments...)
}

func (s *Server) query(r request) reply {
	body := r.json()
	d := s.database(body.text("db"))
	if d == nil {
		refuseInJSON(http.StatusNotFound, "query error: database not found: %s", body.text("db"))
	}
	parts := selectPattern.FindStringSubmatch(body.text("q"))
	if parts == nil {
		firstWord, _, _ := strings.Cut(body.text("q"), " ")
		cannotPlan(`SQL error: ParserError("Expected: an SQL statement, found: %s at Line: 1, Column: 1")`, firstWord)
	}
	distinct, columns, source, conditions, order := parts[1] != "", parts[2], parts[3], parts[4], parts[5]
	if columns == "retention_period_ns" && source == "system.tables" && !s.enterprise {
		cannotPlan("Schema error: No field named %s.", columns)
	}
	rows := s.rowsOf(d, source)
	if conditions != "" {
		for condition := range strings.SplitSeq(conditions, " AND ") {
			holds := predicate(condition, body.Get("params"))
			rows = slices.DeleteFunc(rows, func(row object) bool { return !holds(row) })
		}
	}
	slices.SortStableFunc(rows, func(a, b object) int { return cmp.Compare(fmt.Sprint(a[order]), fmt.Sprint(b[order])) })
	if parts[6] != "" {
		slices.Reverse(rows)
	}
	rows = project(rows, columns)
	if distinct {
		rows = slices.CompactFunc(rows, maps.Equal)
	}
	if limit, err := strconv.Atoi(parts[7]); err == nil {
		rows = rows[:min(len(rows), limit)]
	}
	return reply{http.StatusOK, rows}
}

func (s *Server) rowsOf(d *database, source string) []object {
	name, isSystem := strings.CutPrefix(source, "system.")
	if !isSystem {
		name = strings.ReplaceAll(source[1:len(source)-1], `""`, `"`)
		if d.table(name) == nil {
			cannotPlan("Error during planning: table 'public.iox.%s' not found", name)
		}
		return d.pointRows(d.table(name))
	}
	tables := map[string][]object{"influxdb_schema": d.columnRows(), "parquet_files": nil, "processing_engine_logs": slices.Clone(s.engine.log)}
	tables["last_caches"], tables["distinct_caches"] = d.cacheRows()
	tables["processing_engine_triggers"], tables["processing_engine_trigger_arguments"] = s.triggerRows(d)
	if d.name == internalDatabase {
		tables["databases"], tables["tables"], tables["tokens"], tables["plugin_files"] = s.databaseRows(), s.tableRows(), s.tokenRows(), s.pluginRows()
		tables["nodes"] = s.nodeRows()
	}
	rows, known := tables[name]
	if !known {
		cannotPlan("Error during planning: table 'public.%s' not found", source)
	}
	return rows
}

func predicate(condition string, parameters gjson.Result) func(object) bool {
	bound := func(name string) string {
		if !parameters.Get(name).Exists() {
			cannotPlan("no value for the placeholder $%s", name)
		}
		return parameters.Get(name).Str
	}
	// The fake keeps only a point's time, and takes it to have every field.
	if strings.HasSuffix(strings.TrimRight(condition, ")"), " IS NOT NULL") {
		return func(object) bool { return true }
	}
	if parts := either.FindStringSubmatch(condition); parts != nil {
		return func(row object) bool {
			holds := func(alternative string) bool { return predicate(alternative, parameters)(row) }
			return slices.ContainsFunc(strings.Split(parts[1], " OR "), holds)
		}
	}
	if parts := affix.FindStringSubmatch(condition); parts != nil {
		has, wanted := map[string]func(string, string) bool{"starts": strings.HasPrefix, "ends": strings.HasSuffix}[parts[1]], bound(parts[3])
		return func(row object) bool { return has(fmt.Sprint(row[parts[2]]), wanted) }
	}
	if parts := timeBound.FindStringSubmatch(condition); parts != nil {
		nanoseconds, _ := strconv.ParseInt(parts[2], 10, 64)
		orders := map[string][]int{"<": {-1}, ">": {1}, ">=": {0, 1}}[parts[1]]
		return func(row object) bool { return slices.Contains(orders, cmp.Compare(nanosecondsOf(row), nanoseconds)) }
	}
	if strings.HasPrefix(condition, "min_time < ") {
		return func(object) bool { return true }
	}
	parts := equality.FindStringSubmatch(condition)
	if parts == nil {
		cannotPlan("the fake does not know the condition %s", condition)
	}
	wanted := parts[3]
	if wanted == "" {
		wanted = bound(parts[2])
	}
	return func(row object) bool { return fmt.Sprint(row[parts[1]]) == wanted }
}

func project(rows []object, columns string) []object {
	if alias, counts := strings.CutPrefix(columns, "count(*) AS "); counts {
		return []object{{alias: len(rows)}}
	}
	if columns == "min(min_time) AS oldest, max(max_time) AS newest" {
		return []object{{}} // The fake keeps no files.
	}
	if columns == "CAST(min(time) AS BIGINT) AS oldest, CAST(max(time) AS BIGINT) AS newest" {
		if len(rows) == 0 {
			return []object{{}}
		}
		byTime := func(a, b object) int { return cmp.Compare(nanosecondsOf(a), nanosecondsOf(b)) }
		return []object{{"oldest": nanosecondsOf(slices.MinFunc(rows, byTime)), "newest": nanosecondsOf(slices.MaxFunc(rows, byTime))}}
	}
	projected := []object{}
	for _, row := range rows {
		if alias, constant := strings.CutPrefix(columns, "1 AS "); constant {
			row = object{alias: 1}
		} else if columns != "*" {
			row = maps.Clone(row)
			wanted := strings.Split(strings.ReplaceAll(columns, `"`, ""), ", ")
			maps.DeleteFunc(row, func(name string, _ any) bool { return !slices.Contains(wanted, name) })
		}
		projected = append(projected, row)
	}
	return projected
}

func nanosecondsOf(point object) int64 { return point["time"].(time.Time).UnixNano() }
