package settings

import (
	"fmt"
	"net/url"
)

// resolveConsole gives the management API of Cloud Dedicated. The environment may name another server, such as the
// cluster's query endpoint, which must not be sent a management token. Nor do that server's credentials come here.
func resolveConsole(in Input, getenv func(string) string) (*url.URL, Credentials, error) {
	console := &url.URL{Scheme: "https", Host: "console.influxdata.com"}
	variable := urlVariable(getenv)
	if named := firstGiven(getenv(variable)); named != "" && !SameServer(named, console) && firstGiven(in.Token) == "" {
		if !SameServer(getenv("INFLUX_HOST"), console) || firstGiven(getenv("INFLUX_TOKEN")) == "" {
			return nil, Credentials{}, fmt.Errorf(
				"`account_id` needs a management token, and the environment's credentials are not sent to InfluxData's console "+
					"while %s names another server: set `token`, or unset %[1]s if they are meant for the console",
				variable,
			)
		}
		in.Token = getenv("INFLUX_TOKEN")
	}
	credentials, err := resolveCredentials(in, console, getenv)
	return console, credentials, err
}
