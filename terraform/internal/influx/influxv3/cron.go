package influxv3

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
)

// The server's dialect differs from cron's: seconds come first, Sunday is 1, and a day must fit both of its fields.
type cronField struct {
	what         string
	lowest, last int
	names        []string
	takesAny     bool
}

const dayField, monthField, weekdayField, yearField = 3, 4, 5, 6

var (
	cronShorthands = []string{"@yearly", "@monthly", "@weekly", "@daily", "@hourly"}
	cronFields     = []cronField{
		{what: "second", last: 59},
		{what: "minute", last: 59},
		{what: "hour", last: 23},
		{what: "day of the month", lowest: 1, last: 31, takesAny: true},
		{what: "month", lowest: 1, last: 12, names: strings.Fields("january february march april may june july august september october november december")},
		{what: "day of the week, where Sunday is 1", lowest: 1, last: 7, takesAny: true, names: strings.Fields("sunday monday tuesday wednesday thursday friday saturday")},
		{what: "year", lowest: 1970, last: 2100},
	}
)

// cronSchedule holds the values that each field allows. It is empty for a shorthand.
type cronSchedule [][]int

func parseCron(text string) (schedule cronSchedule, err error) {
	parts := strings.Fields(text)
	switch {
	case slices.Contains(cronShorthands, text):
		return nil, nil
	case len(parts) == yearField:
		parts = append(parts, "*")
	case len(parts) != len(cronFields):
		return nil, fmt.Errorf(`needs six fields, seconds first, and may add a year: "cron:0 0 * * * *" runs every hour. It may also be one of %s`, strings.Join(cronShorthands, ", "))
	}
	schedule = make(cronSchedule, len(parts))
	for i, field := range cronFields {
		for term := range strings.SplitSeq(parts[i], ",") {
			values := field.expand(term)
			if len(values) == 0 {
				return nil, fmt.Errorf("has %q as its %s, which is not valid: use *, or values and rising ranges from %d to %d",
					term, field.what, field.lowest, field.last)
			}
			schedule[i] = append(schedule[i], values...)
		}
	}
	return schedule, nil
}

// expand is empty for a term that the server refuses.
func (f cronField) expand(term string) (values []int) {
	span, stepText, stepped := strings.Cut(term, "/")
	from, to, ranged := strings.Cut(span, "-")
	first, last, step := f.value(from), f.value(to), 1
	switch {
	case span == "*" || span == "?" && f.takesAny:
		first, last = f.lowest, f.last
	case !ranged && stepped:
		last = f.last
	case !ranged:
		last = first
	}
	if stepped {
		step, _ = strconv.Atoi(stepText)
	}
	if first < f.lowest || last > f.last || step < 1 || step > f.last {
		return nil
	}
	for value := first; value <= last; value += step {
		values = append(values, value)
	}
	return values
}

// value is negative for what is neither a number nor a name.
func (f cronField) value(text string) int {
	if number, err := strconv.Atoi(text); err == nil {
		return number
	}
	const shortestName = 3
	for i, name := range f.names {
		if len(text) >= shortestName && strings.HasPrefix(name, strings.ToLower(text)) {
			return f.lowest + i
		}
	}
	return -1
}

// hasDayFrom tells whether the schedule allows the day of the moment, or any later one.
func (s cronSchedule) hasDayFrom(moment time.Time) bool {
	if len(s) == 0 {
		return true
	}
	for day := moment.UTC(); day.Year() <= cronFields[yearField].last; day = day.AddDate(0, 0, 1) {
		if slices.Contains(s[yearField], day.Year()) && slices.Contains(s[monthField], int(day.Month())) &&
			slices.Contains(s[dayField], day.Day()) && slices.Contains(s[weekdayField], int(day.Weekday())+1) {
			return true
		}
	}
	return false
}
