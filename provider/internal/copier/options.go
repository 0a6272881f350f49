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

Copies the points that the target lacks, and then reads the target to prove that all are there. It only reads the
source, deletes nothing, and makes no bucket or database. Run it again to resume, or to catch up.

A source or target is database/policy on InfluxDB 1, organization/bucket on InfluxDB 2, and database on InfluxDB 3.

Options:
  --verify                  only read and compare
  --overwrite               replace a value of the target that differs; otherwise that is reported
  --map FILE                read the pairs from a file, one on each line, quoted as in a shell
  --start TIME              the first time to copy: 2026-01-31, 2026-01-31T12:00:00Z, or 30d for that long ago
  --stop TIME               the first time to leave, written likewise
  --cutover TIME            when the first client moved, or now if it is empty; for the lines of a map from
                            influxdb-adopt that leave a rollup's last windows to the new server
  --rate NUMBER             read about that many values a second from the source, by one query at a time
  --format text|json        the form of the report
  --version                 print the version

If the target cannot hold something, nothing is written until one of these says what becomes of it:
  --mixed-types split|skip  a field's other types go to FIELD_TYPE, or are left out
  --name-clash rename|skip  a field or tag whose name is taken goes to NAME_field or NAME_tag, or the field is left out
  --unsigned integer|skip   unsigned integers go to InfluxDB 1 as integers, or are left out
  --expired skip            points older than the target's retention are left out
  --unwritable skip         points that the target's line protocol cannot spell are left out
  --skip-measurement NAME   a measurement, or each that matches /PATTERN/, is left out; may be repeated

Each server takes the provider's settings, as --from-SETTING and --to-SETTING, or as INFLUXDB_FROM_SETTING and
INFLUXDB_TO_SETTING. The variables keep secrets out of the process list. INFLUXDB_URL and its like are never read.
  url, token, username, password, org, profile, ca-certificate, client-certificate, client-key,
  insecure-skip-verify, header, request-timeout, max-retries

Exit status: 0 equal, 1 failed, 2 bad options, 3 something could not be compared,
4 they differ or the target cannot hold it.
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
