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

Says what a plan will cost on the live server: points that it deletes or expires, tokens and tasks that it breaks, and
steps that will be refused. It only reads. Settings come from the options, the plan, and the environment variables that
the provider reads.

Exit status: 0 nothing, or all allowed; 1 bad input or failure; 2 bad options; 3 only warnings, or something could not
be checked; 4 something is lost or breaks.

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
		var known bool
		if o.write, known = formats[name]; !known {
			return errors.New("use text, markdown or json")
		}
		return nil
	})
	flags.Func("allow", "accept the findings of the resource with this logical `name`, URN or address; may be repeated", func(name string) error {
		if o.allow = append(o.allow, name); name == "" {
			return errors.New("give a resource's name")
		}
		return nil
	})
	err := cli.Parse(flags, &o.request.Settings, arguments, usage, help)
	return o, err
}

// resolve finds the one changing resource that each name stands for.
func (p plan) resolve(names []string, notices io.Writer) (map[string]bool, error) {
	allowed := map[string]bool{}
	for _, name := range names {
		var meant []string
		for _, change := range p.Changes {
			if change.Action != review.Keep && (name == change.Resource || name == p.logicalNames[change.Resource]) && !slices.Contains(meant, change.Resource) {
				meant = append(meant, change.Resource)
			}
		}
		switch len(meant) {
		case 0:
			fmt.Fprintf(notices, "note: --allow %q names no resource that the plan changes.\n", name)
		case 1:
			allowed[meant[0]] = true
		default:
			return nil, fmt.Errorf("--allow %q could mean several resources: give one of %s", name, strings.Join(meant, ", "))
		}
	}
	return allowed, nil
}
