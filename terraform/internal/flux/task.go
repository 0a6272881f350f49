package flux

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/influxdata/cron"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/duration"
)

// TaskOption holds the properties of a script's `option task` statement, each as its Flux source.
type TaskOption map[string]string

// ReadTaskOption fails with a message that continues a sentence about the script. Messages never quote the script.
func ReadTaskOption(script string) (TaskOption, error) {
	const example = `option task = {name: "hourly", every: 1h}`
	tokens := tokenize(script)
	var values [][]string
	for i := range tokens {
		if rest := tokens[i:]; len(rest) > 3 && slices.Equal(rest[:3], []string{"option", "task", "="}) {
			values = append(values, rest[3:])
		}
	}
	switch {
	case len(values) == 0:
		return nil, errors.New("gives the task no name or schedule: after any imports, add a line such as " + example)
	case len(values) > 1:
		return nil, errors.New("sets the option task twice: keep one")
	case values[0][0] != "{":
		return nil, errors.New(
			"computes the option task, which the server reads without running the script: write it out, as in " + example,
		)
	}
	return properties(values[0][1:]), nil
}

// properties reads a record from after its opening brace.
func properties(tokens []string) TaskOption {
	option, depth := TaskOption{}, 0
	var key, previous string
	for _, t := range tokens {
		switch {
		case depth == 0 && t == "}":
			return option
		case depth == 0 && t == ",":
			key = ""
		case key == "" && t == ":":
			key = strings.Trim(previous, `"`)
			option[key] = ""
		case key != "":
			option[key] += t
		}
		previous = t
		if strings.ContainsAny(t[:1], "{[(") {
			depth++
		} else if t == "}" || t == "]" || t == ")" {
			depth--
		}
	}
	return option
}

// Check refuses what the server would, in the manner of ReadTaskOption.
func (o TaskOption) Check() error {
	_, hasEvery := o["every"]
	_, hasCron := o["cron"]
	switch name, _ := text(o["name"]); {
	case name == "":
		return errors.New(`gives the task no name: add one to the option task as plain text, such as name: "hourly"`)
	case hasEvery && hasCron:
		return errors.New("gives the task both every and cron: keep one of the two")
	case !hasEvery && !hasCron:
		return errors.New(`gives the task no schedule: add every: 1h or cron: "0 * * * *" to the option task`)
	}
	for _, property := range []struct {
		key   string
		check func(source string) error
	}{{"every", checkEvery}, {"cron", checkCron}, {"offset", checkOffset}, {"concurrency", upTo(100)}, {"retry", upTo(10)}} {
		if source, given := o[property.key]; given {
			if err := property.check(source); err != nil {
				return fmt.Errorf("gives the task's %s a value that %w", property.key, err)
			}
		}
	}
	return nil
}

var calendarUnit = regexp.MustCompile(`mo|y`)

func checkEvery(source string) error {
	// The exact length of a month or a year does not matter here.
	switch every, err := duration.Parse(calendarUnit.ReplaceAllString(source, "d")); {
	case err != nil:
		return errors.New("is not a plain duration: write one such as 1h, without quotes")
	case every < time.Second:
		return errors.New("is under a second: use at least 1s")
	case every%time.Second != 0:
		return errors.New("has a fraction of a second: use whole seconds")
	}
	return nil
}

func checkOffset(source string) error {
	switch offset, err := duration.Parse(strings.TrimLeft(source, "+-")); {
	case err != nil || source == "0" || strings.ContainsAny(source, "dw"):
		return errors.New("is not a plain duration in hours, minutes or seconds: write one such as 5m or 48h, without quotes")
	case offset%time.Second != 0:
		return errors.New("has a fraction of a second: use whole seconds")
	}
	return nil
}

// checkCron uses the server's own parser.
func checkCron(source string) (err error) {
	malformed := errors.New(`is not a cron expression: write five to seven fields as plain text, such as "0 3 * * *"`)
	// The parser reads past the end of some truncated expressions.
	defer func() {
		if recover() != nil {
			err = malformed
		}
	}()
	expression, plain := text(source)
	schedule, err := cron.ParseUTC(expression)
	if !plain || expression == "" || err != nil {
		return malformed
	}
	now := time.Now().UTC().Truncate(time.Second)
	if next, err := schedule.Next(now); err != nil || next.Sub(now) < time.Second {
		return errors.New("names no time to come, or an interval under a second: correct it")
	}
	return nil
}

func upTo(most int) func(string) error {
	return func(source string) error {
		if count, err := strconv.Atoi(source); err != nil || count < 1 || count > most {
			return fmt.Errorf("is out of range: use a whole number from 1 to %d", most)
		}
		return nil
	}
}

// Ignored lists the properties that mean nothing to the server, as a misspelt one does.
func (o TaskOption) Ignored() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(o)), func(name string) bool {
		return slices.Contains([]string{"name", "every", "cron", "offset", "concurrency", "retry"}, name)
	})
}
