// Package cli holds what the commands share: the provider's settings as options, and what a terminal needs.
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
	finish := DefineSettings(flags, settings, "")
	err := flags.Parse(arguments)
	if errors.Is(err, flag.ErrHelp) {
		fmt.Fprint(help, usage)
		flags.SetOutput(help)
		flags.PrintDefaults()
	}
	if err != nil {
		return err
	}
	if flags.NArg() > 0 {
		return errors.New("it takes options only; give the server as --url")
	}
	return finish()
}

// DefineSettings adds an option for each of the provider's settings, whose name starts with the prefix. Call finish
// once they are parsed.
func DefineSettings(flags *flag.FlagSet, s *inventory.Settings, prefix string) (finish func() error) {
	text := func(into *string, name, usage string) { flags.StringVar(into, prefix+name, "", usage) }
	text(&s.URL, "url", "the server's `address` (or INFLUXDB_URL)")
	text(&s.Token, "token", "an API `token`; INFLUXDB_TOKEN keeps it out of the process list")
	text(&s.Username, "username", "the `user` to sign in as (or INFLUXDB_USERNAME)")
	text(&s.Password, "password", "that user's `password`; INFLUXDB_PASSWORD keeps it out of the process list")
	text(&s.Profile, "profile", "the `name` of an entry in the influx CLI's configs file")
	text(&s.RequestTimeout, "request-timeout", "the `duration` that one request may take (default 1m)")
	text(&s.AccountID, "account-id", "the `ID` of a Cloud Dedicated account")
	text(&s.ClusterID, "cluster-id", "the `ID` of a Cloud Dedicated cluster")
	flags.Func(prefix+"ca-certificate", "a PEM `file` of certificate authorities to trust", pemInto(&s.CACertificate))
	flags.Func(prefix+"client-certificate", "the PEM `file` of a client certificate", pemInto(&s.ClientCertificate))
	flags.Func(prefix+"client-key", "the PEM `file` of that certificate's key", pemInto(&s.ClientKey))
	flags.BoolVar(&s.InsecureSkipVerify, prefix+"insecure-skip-verify", false, "accept any server certificate")
	flags.Func(prefix+"max-retries", "how many `times` to repeat a request that may work later (default 8)",
		func(text string) error {
			retries, err := strconv.ParseInt(text, 10, 64)
			s.MaxRetries = &retries
			return errors.Unwrap(err)
		})
	var headers []string
	flags.Func(prefix+"header", "an HTTP `header` for every request, as \"Name: value\"; may be repeated",
		func(header string) error {
			headers = append(headers, header)
			return nil
		})
	// Headers are checked afterwards, because the flag package would quote the value, which is a secret.
	return func() error {
		s.Headers = map[string]string{}
		for _, header := range headers {
			name, value, found := strings.Cut(header, ":")
			if !found {
				return fmt.Errorf(`write --%sheader as "Name: value"`, prefix)
			}
			s.Headers[name] = value
		}
		return nil
	}
}

func pemInto(into *string) func(string) error {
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
