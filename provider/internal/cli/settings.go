// Package cli holds what the commands share: the provider's settings as options.
package cli

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"

	"github.com/seriesops/pulumi-influxdb/terraform/shim/inventory"
)

// Parse adds the provider's settings to a command's own options, and reads both.
// It returns flag.ErrHelp once it has shown the usage.
func Parse(flags *flag.FlagSet, settings *inventory.Settings, arguments []string, usage string, help io.Writer) error {
	flags.SetOutput(io.Discard)
	headers := defineSettings(flags, settings)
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
		settings.Headers[name] = value
	}
	return err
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
	flags.StringVar(&s.Password, "password", "",
		"that user's `password`; INFLUXDB_PASSWORD keeps it out of the process list")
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
	const headerUsage = "an HTTP `header` for every request, as \"Name: value\"; may be repeated"
	flags.Func("header", headerUsage, func(header string) error {
		*headers = append(*headers, header)
		return nil
	})
	return headers
}
