package adopt

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"slices"
	"strconv"
	"strings"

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
	flags.SetOutput(io.Discard)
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
	headers := defineSettings(flags, &o.request.Settings)

	err := flags.Parse(arguments)
	if errors.Is(err, flag.ErrHelp) {
		fmt.Fprint(help, usage)
		flags.SetOutput(help)
		flags.PrintDefaults()
	}
	if err == nil && flags.NArg() > 0 {
		err = errors.New("it takes options only; give the server as --url")
	}
	// Checked here, because the flag package would quote the value, which is a secret.
	for _, header := range *headers {
		name, value, found := strings.Cut(header, ":")
		if !found && err == nil {
			err = errors.New(`write --header as "Name: value"`)
		}
		o.request.Settings.Headers[name] = value
	}
	return o, err
}

func defineSettings(flags *flag.FlagSet, s *inventory.Settings) (headers *[]string) {
	file := func(into *string) func(string) error {
		return func(path string) error {
			if strings.Contains(path, "-----BEGIN") {
				*into = path
				return nil
			}
			text, err := os.ReadFile(path)
			*into = string(text)
			return err
		}
	}
	flags.StringVar(&s.URL, "url", "", "the server's `address` (or INFLUXDB_URL)")
	flags.StringVar(&s.Token, "token", "", "an API `token`; INFLUXDB_TOKEN keeps it out of the process list")
	flags.StringVar(&s.Username, "username", "", "the `user` to sign in as (or INFLUXDB_USERNAME)")
	flags.StringVar(&s.Password, "password", "", "that user's `password`; INFLUXDB_PASSWORD keeps it out of the process list")
	flags.StringVar(&s.Profile, "profile", "", "the `name` of an entry in the influx CLI's configs file")
	flags.Func("ca-certificate", "a PEM `file` of certificate authorities to trust", file(&s.CACertificate))
	flags.Func("client-certificate", "the PEM `file` of a client certificate", file(&s.ClientCertificate))
	flags.Func("client-key", "the PEM `file` of that certificate's key", file(&s.ClientKey))
	flags.BoolVar(&s.InsecureSkipVerify, "insecure-skip-verify", false, "accept any server certificate")
	flags.StringVar(&s.RequestTimeout, "request-timeout", "", "the `duration` that one request may take (default 1m)")
	flags.Func("max-retries", "the `number` of repeats after a passing fault (default 8)", func(text string) error {
		retries, err := strconv.ParseInt(text, 10, 64)
		s.MaxRetries = &retries
		return errors.Unwrap(err)
	})
	flags.StringVar(&s.AccountID, "account-id", "", "the `ID` of a Cloud Dedicated account")
	flags.StringVar(&s.ClusterID, "cluster-id", "", "the `ID` of a Cloud Dedicated cluster")
	s.Headers, headers = map[string]string{}, new([]string)
	flags.Func("header", "an HTTP `header` for every request, as \"Name: value\"; may be repeated", func(header string) error {
		*headers = append(*headers, header)
		return nil
	})
	return headers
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
