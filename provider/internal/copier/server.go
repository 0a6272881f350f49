package copier

import (
	"errors"
	"flag"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/seriesops/pulumi-influxdb/provider/internal/cli"
	"github.com/seriesops/pulumi-influxdb/terraform/shim/transfer"
)

var prefixes = map[transfer.Side]string{transfer.Source: "from-", transfer.Target: "to-"}

// variableOf is an option's twin in the environment.
func variableOf(option string) string {
	return "INFLUXDB_" + strings.ToUpper(strings.ReplaceAll(option, "-", "_"))
}

// readByProvider are the settings that the provider takes from the environment itself. It sends a variable's
// credentials only to the server that the environment names, if it names one.
var readByProvider = []string{"url", "token", "username", "password"}

// defineServer adds one side's options. Call finish once they are parsed.
func defineServer(
	flags *flag.FlagSet, server *transfer.Server, side transfer.Side, getenv func(string) string,
) (finish func() error) {
	prefix := prefixes[side]
	finishSettings := cli.DefineSettings(flags, &server.Settings, prefix)
	flags.StringVar(&server.Settings.Org, prefix+"org", "", "")
	server.Getenv = func(name string) string {
		setting := strings.ToLower(strings.TrimPrefix(name, "INFLUXDB_"))
		switch {
		case slices.Contains(readByProvider, setting):
			return getenv(variableOf(prefix + setting))
		case name == "HOME" || name == "USERPROFILE" || name == "INFLUX_CONFIGS_PATH":
			return getenv(name)
		}
		return ""
	}
	return func() error { return errors.Join(setFromEnvironment(flags, prefix, getenv), finishSettings()) }
}

// setFromEnvironment gives each other option that was left out its variable's value.
func setFromEnvironment(flags *flag.FlagSet, prefix string, getenv func(string) string) (err error) {
	given := map[string]bool{}
	flags.Visit(func(option *flag.Flag) { given[option.Name] = true })
	flags.VisitAll(func(option *flag.Flag) {
		setting, isOwn := strings.CutPrefix(option.Name, prefix)
		value := getenv(variableOf(option.Name))
		if !isOwn || given[option.Name] || value == "" || slices.Contains(readByProvider, setting) {
			return
		}
		if failure := option.Value.Set(value); failure != nil {
			err = errors.Join(err, fmt.Errorf("%s: %w", variableOf(option.Name), failure))
		}
	})
	return err
}

var (
	providerSetting = regexp.MustCompile("`(url|token|username|password|profile|headers|ca_certificate|" +
		"client_certificate|client_key|request_timeout|max_retries|account_id|cluster_id)`")
	providerVariable = regexp.MustCompile(`\bINFLUXDB_(URL|TOKEN|USERNAME|PASSWORD)\b`)
)

// reword names this command's options and variables where a server's error names the provider's.
func reword(err error) string {
	blamed, found := errors.AsType[*transfer.SideError](err)
	if !found {
		return err.Error()
	}
	prefix := prefixes[blamed.Side]
	text := providerSetting.ReplaceAllStringFunc(err.Error(), func(setting string) string {
		return "--" + prefix + strings.NewReplacer("`", "", "_", "-", "headers", "header").Replace(setting)
	})
	return providerVariable.ReplaceAllString(text, variableOf(prefix)+"$1")
}
