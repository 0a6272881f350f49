package adopt

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/seriesops/pulumi-influxdb/provider/internal/cli"
	"github.com/seriesops/pulumi-influxdb/provider/internal/names"
	"github.com/seriesops/pulumi-influxdb/terraform/inventory"
)

const usage = `Usage: influxdb-adopt [options] > import.json

Lists what an InfluxDB server holds, and writes a file for "pulumi import --file", or import blocks for Terraform and
OpenTofu. It only reads. Settings come from the options, or from the environment variables that the provider reads.

Exit status: 0 complete, 1 failed, 2 unknown or unreadable option, 3 written but possibly incomplete.

Options:
`

type options struct {
	request     inventory.Request
	format      format
	showVersion bool
}

func parseOptions(arguments []string, help io.Writer) (options, error) {
	o := options{format: formats["pulumi"]}
	flags := flag.NewFlagSet("influxdb-adopt", flag.ContinueOnError)
	flags.BoolVar(&o.showVersion, "version", false, "print the version")
	flags.StringVar(&o.request.Org, "org", "", "list only the organization with this `name` or ID")
	flags.Func("format", "the output's `format`: pulumi (the default) or terraform", func(name string) error {
		var known bool
		if o.format, known = formats[name]; !known {
			return errors.New("use pulumi or terraform")
		}
		return nil
	})
	flags.Func("type", "list only this resource `type`, such as Bucket or v3.Database; repeat it or separate by commas", func(list string) error {
		for text := range strings.SplitSeq(list, ",") {
			resourceType, err := findType(strings.TrimSpace(text))
			if err != nil {
				return err
			}
			o.request.Types = append(o.request.Types, resourceType)
		}
		return nil
	})
	err := cli.Parse(flags, &o.request.Settings, arguments, usage, help)
	return o, err
}

// findType accepts a type as any engine or language spells it.
func findType(text string) (string, error) {
	var known []string
	for _, resourceType := range inventory.Types() {
		token := names.ResourceToken(resourceType)
		inCode := names.InCode(token)
		short := strings.TrimPrefix(inCode, names.Package+".")
		spellings := []string{resourceType, strings.TrimPrefix(resourceType, names.Package+"_"), token, inCode, short, strings.ReplaceAll(inCode, ".", ":")}
		if slices.ContainsFunc(spellings, func(spelling string) bool { return strings.EqualFold(spelling, text) }) {
			return resourceType, nil
		}
		known = append(known, short)
	}
	return "", fmt.Errorf("use one of %s", strings.Join(known, ", "))
}
