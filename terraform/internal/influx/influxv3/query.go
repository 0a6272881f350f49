package influxv3

import (
	"context"
	"fmt"
	"net/http"
	"strings"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx"
)

// InternalDatabase is the server's own, which holds the catalogue of all others.
const InternalDatabase = "_internal"

func query[T any](ctx context.Context, c *Client, database, sql string, parameters map[string]string) ([]T, error) {
	body := map[string]any{"db": database, "q": sql, "format": "json"}
	if len(parameters) > 0 {
		body["params"] = parameters
	}
	reply, err := c.do(ctx, influx.Request{Method: http.MethodPost, Path: "/api/v3/query_sql", JSON: body, Repeatable: true})
	if err != nil {
		return nil, err
	}
	// A query that fails late is cut short under status 200, which no longer decodes.
	var rows []T
	err = reply.Decode(&rows)
	return rows, err
}

// condition compares a column with a bound value. An empty value matches every row.
type condition struct{ column, value string }

// systemRows selects every column, because naming one that the server's version lacks is an error.
func systemRows[T any](ctx context.Context, c *Client, database, table string, conditions ...condition) ([]T, error) {
	var clauses []string
	parameters := map[string]string{}
	for _, condition := range conditions {
		if condition.value != "" {
			name := string(rune('a' + len(clauses)))
			parameters[name] = condition.value
			clauses = append(clauses, fmt.Sprintf("%s = $%s", quote(condition.column), name))
		}
	}
	if table == "databases" || table == "tables" {
		// Deleting only renames and flags these.
		clauses = append(clauses, "deleted = false")
	}
	sql := "SELECT * FROM system." + table
	if len(clauses) > 0 {
		sql += " WHERE " + strings.Join(clauses, " AND ")
	}
	return query[T](ctx, c, database, sql, parameters)
}

func quote(identifier string) string { return `"` + strings.ReplaceAll(identifier, `"`, `""`) + `"` }
