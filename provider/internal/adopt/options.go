package adopt

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/seriesops/pulumi-influxdb/provider/internal/cli"
	"github.com/seriesops/pulumi-influxdb/provider/internal/names"
	"github.com/seriesops/pulumi-influxdb/provider/internal/project"
	"github.com/seriesops/pulumi-influxdb/terraform/shim/blueprint"
	"github.com/seriesops/pulumi-influxdb/terraform/shim/inventory"
)

const usage = `Usage: influxdb-adopt [options] > import.json
       influxdb-adopt [options] --language LANGUAGE --out FOLDER [--to 2|3]

Brings an existing InfluxDB server under Pulumi, Terraform or OpenTofu. It only reads the server.

  By default       it prints a file for "pulumi import --file", or import blocks with --format terraform.
  With --language  it writes a whole project: the code for everything on the server, and the file that imports it.
  With --to        it writes a project that sets up the same on a new InfluxDB 2 or 3, and a MIGRATION.md with the
                   steps that move the points and the clients.

Name the server with the options below, or with the provider's environment variables: INFLUXDB_URL, and INFLUXDB_TOKEN
or INFLUXDB_USERNAME and INFLUXDB_PASSWORD. For example:

  export INFLUXDB_URL=http://localhost:8086 INFLUXDB_TOKEN=...
  influxdb-adopt --language python --out infra

Exit status: 0 complete, 1 failed, 2 bad options, 3 written but possibly incomplete.

Options:
`

type options struct {
	request     inventory.Request
	format      format
	showVersion bool
	// language is empty unless the output is a project, in the folder out.
	language, out string
	move          blueprint.Move
}

func parseOptions(arguments []string, help io.Writer) (options, error) {
	o := options{format: formats["pulumi"]}
	flags := flag.NewFlagSet("influxdb-adopt", flag.ContinueOnError)
	flags.BoolVar(&o.showVersion, "version", false, "print the version")
	flags.StringVar(&o.request.Org, "org", "", "list only the organization with this `name` or ID")
	flags.Func("format", "the output's `format`: pulumi (the default) or terraform", func(name string) error {
		chosen, known := formats[name]
		if !known {
			return errors.New("use pulumi or terraform")
		}
		o.format = chosen
		return nil
	})
	const typeUsage = "list only this resource `type`, such as Bucket or v3.Database; repeat it or separate by commas"
	flags.Func("type", typeUsage, func(list string) error {
		for text := range strings.SplitSeq(list, ",") {
			resourceType, err := findType(strings.TrimSpace(text))
			if err != nil {
				return err
			}
			o.request.Types = append(o.request.Types, resourceType)
		}
		return nil
	})
	o.addProjectFlags(flags)
	if err := cli.Parse(flags, &o.request.Settings, arguments, usage, help); err != nil {
		return o, err
	}
	given := map[string]bool{}
	flags.Visit(func(f *flag.Flag) { given[f.Name] = true })
	if o.language == project.HCL {
		o.format = formats["terraform"]
	}
	return o, o.checkTogether(given)
}

func (o *options) addProjectFlags(flags *flag.FlagSet) {
	choice := func(name, usage string, choices []string, choose func(string)) {
		flags.Func(name, usage+": "+strings.Join(choices, ", "), func(text string) error {
			text = strings.ToLower(text)
			if !slices.Contains(choices, text) {
				return fmt.Errorf("use one of %s", strings.Join(choices, ", "))
			}
			choose(text)
			return nil
		})
	}
	choice("language", "write a project in this `language`", project.Languages(),
		func(text string) { o.language = text })
	flags.StringVar(&o.out, "out", "", "the new or empty `folder` for the project")
	choice("to", "write a project for the move to an empty server of this InfluxDB `version`", []string{"2", "3"},
		func(text string) { o.move.To, _ = strconv.Atoi(text) })
	choice("edition", "the `edition` of InfluxDB 3 for --to 3 (default core)", []string{"core", "enterprise"},
		func(text string) { o.move.Enterprise = text == "enterprise" })
	const databaseUsage = "with --to, move only `name`: a database, database/policy or bucket; may be repeated"
	flags.Func("database", databaseUsage, func(name string) error {
		o.move.Only = append(o.move.Only, name)
		return nil
	})
}

func (o *options) checkTogether(given map[string]bool) error {
	switch {
	case (o.language == "") != (o.out == ""):
		return errors.New("--language and --out go together: give both")
	case given["language"] && given["format"]:
		return errors.New("--language decides the format: leave out --format")
	case given["to"] && !given["language"]:
		return errors.New("--to writes a project: give --language and --out")
	case given["to"] && given["type"]:
		return errors.New("--to needs every type, so that it can list what stays behind: " +
			"leave out --type, or give --database")
	case given["database"] && !given["to"]:
		return errors.New("--database goes with --to")
	case given["edition"] && o.move.To != 3:
		return errors.New("--edition goes with --to 3")
	}
	return nil
}

// findType accepts a type as any engine or language spells it.
func findType(text string) (string, error) {
	var known []string
	for _, resourceType := range inventory.Types() {
		token := names.ResourceToken(resourceType)
		inCode := names.InCode(token)
		short := strings.TrimPrefix(inCode, names.Package+".")
		spellings := []string{
			resourceType, strings.TrimPrefix(resourceType, names.Package+"_"),
			token, inCode, short, strings.ReplaceAll(inCode, ".", ":"),
		}
		if slices.ContainsFunc(spellings, func(spelling string) bool { return strings.EqualFold(spelling, text) }) {
			return resourceType, nil
		}
		known = append(known, short)
	}
	return "", fmt.Errorf("use one of %s", strings.Join(known, ", "))
}
