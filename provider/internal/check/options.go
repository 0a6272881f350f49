package check

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/seriesops/pulumi-influxdb/provider/internal/cli"
	"github.com/seriesops/pulumi-influxdb/terraform/shim/review"
)

const usage = `Usage: pulumi preview --json | influxdb-check [options]
       tofu show -json PLAN  | influxdb-check [options]

Says what a plan would do to the live server: the points that it deletes or expires, the tokens and tasks that it
breaks, and the steps that will be refused. It only reads. Settings come from the options, the plan, and the environment
variables that the provider reads.

Exit status:
  0  no findings, or --allow accepts them all
  1  the input is not a plan, or influxdb-check itself failed
  2  the options are wrong
  3  there are only warnings, or something could not be checked
  4  the plan loses or breaks something, a step will be refused, or with --health something is failing

Options:
`

type options struct {
	request     review.Request
	write       func(io.Writer, []verdict) error
	allow       []string
	showVersion bool
}

func parseOptions(arguments []string, help io.Writer) (options, error) {
	o := options{write: writeText}
	flags := flag.NewFlagSet("influxdb-check", flag.ContinueOnError)
	flags.BoolVar(&o.showVersion, "version", false, "print the version")
	flags.Func("format", "the output's `format`: text (the default), markdown or json", func(name string) error {
		o.write = formats[name]
		if o.write == nil {
			return errors.New("use text, markdown or json")
		}
		return nil
	})
	flags.BoolVar(&o.request.Health, "health", false,
		"also report each task, check, rule, trigger, downsampling or replication whose last run failed; "+
			"under Pulumi, preview with --show-sames")
	const allowHelp = "accept the findings of the resource with this logical `name`, URN or address; may be repeated"
	flags.Func("allow", allowHelp, func(name string) error {
		if name == "" {
			return errors.New("give a resource's name")
		}
		o.allow = append(o.allow, name)
		return nil
	})
	err := cli.Parse(flags, &o.request.Settings, arguments, usage, help)
	return o, err
}

// resolve finds the one resource that each name of --allow stands for.
func (p plan) resolve(o options, notices io.Writer) (map[string]bool, error) {
	allowed, meanings := map[string]bool{}, p.meanings(o.request.Health)
	for _, name := range o.allow {
		meant := meanings[name]
		switch len(meant) {
		case 0:
			fmt.Fprintf(notices, "note: --allow %q names no resource that the plan changes.\n", name)
		case 1:
			allowed[meant[0]] = true
		default:
			return nil, fmt.Errorf("--allow %q could mean several resources: give one of %s",
				name, strings.Join(meant, ", "))
		}
	}
	return allowed, nil
}

// meanings has the resources that can have findings under their full and their logical names.
func (p plan) meanings(withUnchanged bool) map[string][]string {
	meanings := map[string][]string{}
	listed := map[string]bool{}
	for _, change := range p.Changes {
		if change.Action == review.Keep && !withUnchanged || listed[change.Resource] {
			continue
		}
		listed[change.Resource] = true
		for _, name := range slices.Compact([]string{change.Resource, p.logicalNames[change.Resource]}) {
			meanings[name] = append(meanings[name], change.Resource)
		}
	}
	return meanings
}
