package copier

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/seriesops/pulumi-influxdb/terraform/shim/transfer"
)

const usage = `Usage: influxdb-copy [options] SOURCE TARGET [SOURCE TARGET]...
       influxdb-copy [options] --map FILE

Copies points between any of InfluxDB 1, 2 and 3, and then reads the target to verify that all are there. It only reads
the source, deletes nothing, and writes only what the target lacks, so run it again to resume or to catch up. The
target bucket or database must exist.

A source or target is database/policy on InfluxDB 1, organization/bucket on InfluxDB 2, and database on InfluxDB 3.
For example, from InfluxDB 1 to InfluxDB 3:

  export INFLUXDB_FROM_URL=http://old:8086 INFLUXDB_FROM_USERNAME=... INFLUXDB_FROM_PASSWORD=...
  export INFLUXDB_TO_URL=http://new:8181 INFLUXDB_TO_TOKEN=...
  influxdb-copy telegraf/autogen telegraf

Options:
  --verify                  only compare, and write nothing
  --overwrite               replace values of the target that differ; without it they are only reported
  --map FILE                read SOURCE TARGET pairs from a file, one on each line, quoted as in a shell
  --start TIME              copy from this time on: 2026-01-31, 2026-01-31T12:00:00Z, or 30d for that long ago
  --stop TIME               copy only what is before this time, written like --start
  --cutover TIME            with a map from influxdb-adopt: when the first client moved to the new server (default
                            now); the rollups' windows around that time are left for the new server to compute
  --rate NUMBER             read about that many values a second from the source, one query at a time
  --format text|json        the form of the report
  --version                 print the version

If the target cannot hold some points, nothing is written until you choose what to do with them:
  --mixed-types split|skip  if a field has several types, copy the others as FIELD_TYPE, or leave them out
  --name-clash rename|skip  a field or tag whose name is taken goes to NAME_field or NAME_tag, or the field is left out
  --unsigned integer|skip   unsigned integers go to InfluxDB 1 as integers, or are left out
  --expired skip            points older than the target's retention are left out
  --unwritable skip         points that the target's line protocol cannot express are left out
  --skip-measurement NAME   a measurement, or each that matches /PATTERN/, is left out; may be repeated

Each server takes the provider's settings, as --from-SETTING and --to-SETTING, or as INFLUXDB_FROM_SETTING and
INFLUXDB_TO_SETTING. The variables keep secrets out of the process list. Plain INFLUXDB_URL, INFLUXDB_TOKEN and so on
are never read. The settings are:
  url, token, username, password, org, profile, ca-certificate, client-certificate, client-key,
  insecure-skip-verify, header, request-timeout, max-retries

Exit status: 0 equal, 1 failed, 2 bad options, 3 something could not be compared,
4 source and target differ, or the target cannot hold some points.
`

type options struct {
	request     transfer.Request
	write       func(io.Writer, ending) error
	showVersion bool
	cutover     time.Time
}

func parseOptions(arguments []string, getenv func(string) string) (options, error) {
	o := options{write: writeText}
	flags := flag.NewFlagSet("influxdb-copy", flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	finishFrom := defineServer(flags, &o.request.From, transfer.Source, getenv)
	finishTo := defineServer(flags, &o.request.To, transfer.Target, getenv)
	maps := o.define(flags)
	o.defineChoices(flags)
	names, err := parseMixed(flags, arguments)
	if err != nil || o.showVersion {
		return o, err
	}
	if err := errors.Join(finishFrom(), finishTo()); err != nil {
		return o, err
	}
	chosen, err := pairsOf(names, *maps, o.cutover)
	if err != nil {
		return o, err
	}
	o.request.Pairs, o.request.Holds = chosen.pairs, chosen.holds
	return o, o.checkTogether()
}

// parseMixed lets options follow the names, where the flag package would stop.
func parseMixed(flags *flag.FlagSet, arguments []string) (names []string, err error) {
	for {
		if err := flags.Parse(arguments); err != nil {
			return nil, err
		}
		rest := flags.Args()
		parsed := arguments[:len(arguments)-len(rest)]
		if len(rest) == 0 || len(parsed) > 0 && parsed[len(parsed)-1] == "--" {
			return append(names, rest...), nil
		}
		names, arguments = append(names, rest[0]), rest[1:]
	}
}

func (o *options) define(flags *flag.FlagSet) (maps *[]string) {
	r := &o.request
	flags.BoolVar(&o.showVersion, "version", false, "")
	flags.BoolVar(&r.Verify, "verify", false, "")
	flags.BoolVar(&r.Overwrite, "overwrite", false, "")
	flags.IntVar(&r.Rate, "rate", 0, "")
	now := time.Now()
	flags.Func("start", "", timeInto(&r.Start, now))
	flags.Func("stop", "", timeInto(&r.Stop, now))
	o.cutover = now
	flags.Func("cutover", "", func(text string) error { return timeInto(&o.cutover, now)(cmp.Or(text, "now")) })
	flags.Func("format", "", func(name string) error {
		o.write = map[string]func(io.Writer, ending) error{"text": writeText, "json": writeJSON}[name]
		if o.write == nil {
			return errors.New("give text or json")
		}
		return nil
	})
	maps = new([]string)
	flags.Func("map", "", func(path string) error {
		*maps = append(*maps, path)
		return nil
	})
	return maps
}

func (o *options) defineChoices(flags *flag.FlagSet) {
	r := &o.request
	flags.Func("mixed-types", "", choiceInto(&r.MixedTypes, transfer.Split, transfer.Skip))
	flags.Func("name-clash", "", choiceInto(&r.NameClash, transfer.Rename, transfer.Skip))
	flags.Func("unsigned", "", choiceInto(&r.Unsigned, transfer.AsInteger, transfer.Skip))
	flags.Func("expired", "", choiceInto(&r.Expired, transfer.Skip))
	flags.Func("unwritable", "", choiceInto(&r.Unwritable, transfer.Skip))
	flags.Func("skip-measurement", "", func(name string) error {
		expression := "^" + regexp.QuoteMeta(name) + "$"
		if len(name) > 2 && strings.HasPrefix(name, "/") && strings.HasSuffix(name, "/") {
			expression = name[1 : len(name)-1]
		}
		pattern, err := regexp.Compile(expression)
		r.SkipMeasurements = append(r.SkipMeasurements, pattern)
		return err
	})
}

func choiceInto(into *transfer.Choice, allowed ...transfer.Choice) func(string) error {
	return func(text string) error {
		*into = transfer.Choice(text)
		if slices.Contains(allowed, *into) {
			return nil
		}
		if len(allowed) == 1 {
			return fmt.Errorf("give %s", allowed[0])
		}
		return fmt.Errorf("give %s or %s", allowed[0], allowed[1])
	}
}

// timeInto takes no time of day without a zone, which would be a guess.
func timeInto(into *time.Time, now time.Time) func(string) error {
	return func(text string) error {
		for _, layout := range []string{time.RFC3339Nano, time.DateOnly} {
			moment, err := time.Parse(layout, strings.TrimSpace(text))
			if err == nil {
				*into = moment
				return nil
			}
		}
		ago, err := transfer.ParseDuration(strings.TrimPrefix(text, "-"))
		if err != nil && text != "now" {
			return errors.New("write a day in UTC as 2026-01-31, a time with its zone as 2026-01-31T12:00:00Z, " +
				"or how long ago as 30d")
		}
		*into = now.Add(-ago)
		return nil
	}
}

func (o options) checkTogether() error {
	r := o.request
	switch {
	case r.Verify && r.Overwrite:
		return errors.New("--verify only reads, so it cannot go with --overwrite")
	case r.Rate < 0:
		return errors.New("--rate must be above zero")
	case !r.Start.IsZero() && !r.Stop.IsZero() && !r.Start.Before(r.Stop):
		return errors.New("--start must be before --stop")
	}
	return nil
}
