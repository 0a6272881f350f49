package v2kind

import (
	"errors"
	"net/url"
	"strings"
	"unicode"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/attrs"
)

// IsURL refuses an address that the server would store but could never call. It never quotes it, as it may be a secret.
var IsURL = attrs.Check(func(text string) error {
	if strings.ContainsFunc(text, unicode.IsSpace) {
		return errors.New("the URL contains a space or a line break: remove it, or write a space as %20")
	}
	address, err := url.Parse(text)
	if err != nil || address.Scheme != "http" && address.Scheme != "https" || address.Hostname() == "" {
		return errors.New("it is not a complete URL: start it with http:// or https:// and a host")
	}
	return nil
})
