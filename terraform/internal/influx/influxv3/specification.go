package influxv3

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/duration"
)

const allTables = "all_tables"

// ParseSpecification checks what makes a trigger run, and returns the one spelling that stands for it.
func ParseSpecification(text string) (string, error) {
	const longestInterval = 365*duration.Day + 6*time.Hour
	kind, value, _ := strings.Cut(strings.TrimSpace(text), ":")
	value = strings.TrimSpace(value)
	switch {
	case kind == allTables && value == "":
		return allTables, nil
	case value == "" || !slices.Contains([]string{"table", "cron", "every", "request"}, kind):
		return "", fmt.Errorf("%q is not a specification: write all_tables, table:NAME, every:DURATION, cron:SCHEDULE or request:PATH", text)
	case kind == "cron":
		parts := strings.Fields(value)
		if value[0] != '@' && len(parts) != 6 && len(parts) != 7 {
			return "", fmt.Errorf(`%q needs six fields, seconds first, and may add a year: "cron:0 0 * * * *" runs every hour`, text)
		}
		value = strings.Join(parts, " ")
	case kind == "every":
		interval, err := duration.Parse(value)
		if err != nil {
			return "", err
		} else if interval == 0 || interval > longestInterval {
			return "", fmt.Errorf("%q is out of range: use an interval above zero and of at most a year", text)
		}
		value = duration.Format(interval)
	}
	return kind + ":" + value, nil
}

// specificationOf undoes the JSON in which the server keeps a specification. A kind that we don't know stays JSON.
func specificationOf(stored string) string {
	if stored == `"all_tables_wal_write"` {
		return allTables
	}
	var kinds map[string]struct {
		Table          string `json:"table_name"`
		Schedule, Path string
		Duration       struct{ Secs, Nanos int64 }
	}
	_ = json.Unmarshal([]byte(stored), &kinds)
	for kind, value := range kinds {
		switch kind {
		case "single_table_wal_write":
			return "table:" + value.Table
		case "schedule":
			return "cron:" + value.Schedule
		case "request_path":
			return "request:" + value.Path
		case "every":
			return "every:" + duration.Format(time.Duration(value.Duration.Secs)*time.Second+time.Duration(value.Duration.Nanos))
		}
	}
	return stored
}
