package flux

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/influxdata/cron"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/duration"
)

// A PlainRollup is a pipeline that aggregates whole measurements by time, into the same series of another bucket.
type PlainRollup struct {
	Source, Target Bucket
	// Measurements and Fields are empty for all.
	Measurements, Fields []string
	Every                time.Duration
	Function             string
	StampAtEnd           bool
	// Name, if set, is the one under which its only field is written. Prefix stands before the name of each field.
	Name, Prefix string
	// Period is the longest time between two runs. A run starts Offset late, and reads the time of Reach before it.
	Period, Offset, Reach time.Duration
}

// A Bucket is known by its ID or its name. Org is the name or the ID of its organization, or empty for the task's.
type Bucket struct{ ID, Name, Org string }

// PlainRollups reads a task that does nothing but such rollups, with the given functions. Its error continues a
// sentence about the task, and quotes nothing of the script but the name of a function.
func PlainRollups(script string, functions []string) (rollups []PlainRollup, err error) {
	s, simple := readSimple(script)
	if !simple {
		return nil, errors.New("is more than pipelines from one bucket to another")
	}
	if slices.Contains(s.options, "location") || slices.Contains(s.options, "now") {
		return nil, errors.New("shifts its windows")
	}
	for _, calls := range s.pipelines {
		r, err := readStages(calls, functions)
		if err != nil {
			return nil, err
		}
		if r.Target == (Bucket{}) {
			continue
		}
		if err := r.readSchedule(s.values); err != nil {
			return nil, err
		}
		rollups = append(rollups, r)
	}
	if len(rollups) == 0 {
		return nil, errors.New("writes to no bucket")
	}
	return rollups, nil
}

func readStages(calls []call, functions []string) (r PlainRollup, err error) {
	for i, c := range calls {
		aggregated, written := r.Every != 0, r.Target != Bucket{}
		switch {
		case c.name == "from" && i == 0:
			r.Source, err = bucketOf(c)
		case c.name == "range" && i == 1:
			err = r.readRange(c)
		case c.name == "filter" && i > 1 && !aggregated:
			err = r.readFilter(c)
		case c.name == "aggregateWindow" && i > 1 && !aggregated:
			err = r.readWindow(c, functions)
		case (c.name == "set" || c.name == "map") && aggregated && !written && r.Name+r.Prefix == "":
			err = r.readRenaming(c)
		case c.name == "to" && aggregated && !written:
			r.Target, err = bucketOf(c)
		case c.name == "yield" && aggregated:
		default:
			err = fmt.Errorf("calls %s() where a plain rollup does not", c.name)
		}
		if err != nil {
			return r, err
		}
	}
	return r, nil
}

// allow refuses a call with any other argument.
func (c call) allow(names ...string) error {
	for name := range c.arguments {
		if !slices.Contains(names, name) {
			return fmt.Errorf("gives %s() more than %s", c.name, strings.Join(names, ", "))
		}
	}
	return nil
}

func bucketOf(c call) (Bucket, error) {
	for _, value := range c.arguments {
		if value.text() == "" {
			return Bucket{}, fmt.Errorf("gives %s() more than plain names", c.name)
		}
	}
	b := Bucket{
		ID:   c.arguments["bucketID"].text(),
		Name: c.arguments["bucket"].text(),
		Org:  cmp.Or(c.arguments["orgID"].text(), c.arguments["org"].text()),
	}
	if b.ID+b.Name == "" {
		return b, fmt.Errorf("gives %s() no bucket", c.name)
	}
	return b, c.allow("bucket", "bucketID", "org", "orgID")
}

func (r *PlainRollup) readRange(c call) error {
	start := c.arguments["start"].String()
	if fallback, resumes := strings.CutPrefix(start, "tasks.lastSuccess(orTime:"); resumes {
		start = strings.TrimSuffix(fallback, ")")
	}
	length, isPast := strings.CutPrefix(start, "-")
	reach, err := duration.Parse(length)
	if stop := c.arguments["stop"].String(); err != nil || !isPast || stop != "" && stop != "now()" {
		return errors.New("reads another time than a fixed duration before each run")
	}
	r.Reach = reach
	return nil
}

var errCondition = errors.New("filters by more than the names of measurements and fields")

func (r *PlainRollup) readFilter(c call) error {
	row, body := rowFunction(c.arguments["fn"])
	if err := r.readCondition(row, body); err != nil {
		return err
	}
	return c.allow("fn")
}

// rowFunction takes `(r) => body` apart. Both parts are empty for anything else.
func rowFunction(e expression) (row string, body expression) {
	if len(e) < 2 || !e.startsWith("(", e[1], ")", "=", ">") {
		return "", nil
	}
	return e[1], e[5:].bare()
}

func (r *PlainRollup) readCondition(row string, condition expression) error {
	// "and" binds more tightly than "or".
	if parts := condition.split("and"); len(parts) > 1 && len(condition.split("or")) == 1 {
		for _, part := range parts {
			if err := r.readCondition(row, part.bare()); err != nil {
				return err
			}
		}
		return nil
	}
	for column, chosen := range map[string]*[]string{"_measurement": &r.Measurements, "_field": &r.Fields} {
		names, fits := namesOf(row, column, condition)
		if fits && len(*chosen) == 0 {
			*chosen = slices.Compact(slices.Sorted(slices.Values(names)))
			return nil
		}
	}
	return errCondition
}

// namesOf reads comparisons of one column with names, joined by "or". A pattern for every name gives none.
func namesOf(row, column string, condition expression) (names []string, fits bool) {
	for _, part := range condition.split("or") {
		test, isOfColumn := cutColumn(part.bare(), row, column)
		pattern := strings.ReplaceAll(test.String(), " ", "")
		switch {
		case !isOfColumn:
			return nil, false
		case slices.Contains([]string{"=~/.*/", "=~/.+/", "=~/./", "=~/^.*$/"}, pattern):
			return nil, true
		case !test.startsWith("=", "=") || test[2:].text() == "":
			return nil, false
		}
		names = append(names, test[2:].text())
	}
	return names, true
}

// cutColumn returns what follows a column of the row, in either of its spellings.
func cutColumn(e expression, row, column string) (rest expression, found bool) {
	for _, spelling := range []expression{{row + "." + column}, {row, "[", String(column), "]"}} {
		if e.startsWith(spelling...) {
			return e[len(spelling):], true
		}
	}
	return nil, false
}

func (r *PlainRollup) readWindow(c call, functions []string) (err error) {
	r.Function = c.arguments["fn"].String()
	if !slices.Contains(functions, r.Function) {
		return fmt.Errorf("computes something other than %s", strings.Join(functions, ", "))
	}
	r.Every, err = duration.Parse(c.arguments["every"].String())
	if err != nil || r.Every == 0 {
		return errors.New("has windows of no fixed length")
	}
	switch c.arguments["timeSrc"].String() {
	case "", `"_stop"`:
		r.StampAtEnd = true
	case `"_start"`:
	default:
		return errors.New("stamps its windows with neither their start nor their end")
	}
	return c.allow("every", "fn", "createEmpty", "timeSrc")
}

// readRenaming knows set(key: "_field", value: NAME) and map(fn: (r) => ({r with _field: PREFIX + r._field})).
func (r *PlainRollup) readRenaming(c call) error {
	if c.arguments["key"].text() == "_field" && len(r.Fields) == 1 {
		r.Name = c.arguments["value"].text()
	}
	row, body := rowFunction(c.arguments["fn"])
	if len(body) > 7 && body.startsWith("{", row, "with", "_field", ":", body[5], "+") {
		if rest, _ := cutColumn(body[7:], row, "_field"); rest.String() == "}" {
			r.Prefix = body[5:6].text()
		}
	}
	if r.Name+r.Prefix == "" {
		return fmt.Errorf("does more with %s() than name its fields", c.name)
	}
	return nil
}

// readSchedule refuses runs that begin or end within a window, since Flux then writes a part as if it were the whole.
func (r *PlainRollup) readSchedule(values map[string]expression) error {
	r.Offset, _ = duration.Parse(values["task.offset"].String()) // Without one, or with a negative one, it is zero.
	runs := runsOf(values["task.every"].String(), values["task.cron"].text())
	aligned := len(runs) > 0 && r.Reach >= r.Every && r.Reach%r.Every == 0
	for i, run := range runs {
		aligned = aligned && run.UnixNano()%int64(r.Every) == 0
		r.Period = max(r.Period, run.Sub(runs[max(i-1, 0)]))
	}
	if !aligned {
		return errors.New("reads a time that begins or ends within a window, and so writes parts of windows")
	}
	return nil
}

// runsOf is a sample of the times for which a task is scheduled. The server counts `every` from the year 1.
func runsOf(every, cronExpression string) (runs []time.Time) {
	const sample = 100
	at := time.Date(2024, time.January, 1, 0, 0, 0, 0, time.UTC)
	if period, err := duration.Parse(every); err == nil {
		return []time.Time{at.Truncate(period), at.Truncate(period).Add(period)}
	}
	if checkCron(String(cronExpression)) != nil {
		return nil
	}
	schedule, _ := cron.ParseUTC(cronExpression) // It was just checked.
	for len(runs) < sample {
		next, err := schedule.Next(at)
		if err != nil {
			break
		}
		runs, at = append(runs, next), next
	}
	return runs
}
